//! Copies from one GPU to another. The driver takes them through the host unless access is enabled.

use std::collections::BTreeSet;
use std::sync::{Mutex, Once};

use super::device::Transfer;
use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::output::trace;
use crate::{settings, task};

pub fn can_access_peer(line: SourceLine, gpu: usize, peer: usize) -> bool {
    let ask = || super::all()[gpu].device.can_access(peer);
    gpu != peer && ask().unwrap_or_else(|error| task::fail(line, error))
}

pub fn set_peer_access(line: SourceLine, gpu: usize, peer: usize, is_enabled: bool) {
    static ENABLED: Mutex<BTreeSet<(usize, usize)>> = Mutex::new(BTreeSet::new());
    if is_enabled && !can_access_peer(line, gpu, peer) {
        task::fail(
            line,
            format_args!("GPU {gpu} cannot access the memory of GPU {peer} as a peer"),
        );
    }
    let mut enabled = lock(&ENABLED);
    if if is_enabled { enabled.insert((gpu, peer)) } else { enabled.remove(&(gpu, peer)) } {
        trace!("set the access of GPU {gpu} to GPU {peer} to {is_enabled}");
        let outcome = super::all()[gpu].device.set_access(peer, is_enabled);
        outcome.unwrap_or_else(|error| task::fail(line, error));
    }
}

/// Runs `transfers` on the stream of the GPU that they go to.
pub fn copy_between_gpus(
    line: SourceLine,
    to: usize,
    transfers: impl IntoIterator<Item = Transfer>,
) {
    static ENABLE_ALL: Once = Once::new();
    if settings::ENABLE_P2P.get() {
        ENABLE_ALL.call_once(|| enable_all(line));
    }
    // The source's stream neither leads nor follows that one.
    task::wait();
    task::with_stream(to, line, |stream| stream.copy(line, transfers));
    task::wait();
}

/// Lets `gpu` reach the memory of every other that is in use, or else names one that it cannot.
pub fn reach_all_peers(line: SourceLine, gpu: usize) -> Result<(), usize> {
    (0..super::count()).filter(|&peer| peer != gpu && super::is_used(peer)).try_for_each(|peer| {
        can_access_peer(line, gpu, peer).then(|| set_peer_access(line, gpu, peer, true)).ok_or(peer)
    })
}

fn enable_all(line: SourceLine) {
    for gpu in 0..super::count() {
        let peers = (0..super::count()).filter(|&peer| can_access_peer(line, gpu, peer));
        peers.for_each(|peer| set_peer_access(line, gpu, peer, true));
    }
}
