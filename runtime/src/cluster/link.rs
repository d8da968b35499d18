//! Messages of any size between nodes. Nothing here blocks, since MPI's own waits spin.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, OnceLock};

use super::Node;
use super::mpi::{Mpi, Transfer};
use crate::lock::lock;

/// MPI counts in 32 bits.
const LARGEST_PART: usize = 1 << 30;
const LAST_PART: i32 = 0;
const EARLIER_PART: i32 = 1;

pub struct Link {
    pub mpi: Mpi,
    outgoing: Vec<Transfer>,
    /// In the order in which they were announced.
    incoming: VecDeque<Transfer>,
    earlier_parts: BTreeMap<Node, Vec<u8>>,
}

pub enum News {
    Message(Node, Vec<u8>),
    /// Some message is on its way, and moves only while MPI is asked.
    Busy,
    Idle,
}

static LINK: OnceLock<Mutex<Link>> = OnceLock::new();

pub fn open(mpi: Mpi) {
    LINK.get_or_init(|| {
        Mutex::new(Link {
            mpi,
            outgoing: Vec::new(),
            incoming: VecDeque::new(),
            earlier_parts: BTreeMap::new(),
        })
    });
}

pub fn get() -> &'static Mutex<Link> {
    LINK.get().expect("there are other nodes")
}

pub fn send(node: Node, mut bytes: Vec<u8>) {
    let mut link = lock(get());
    while bytes.len() > LARGEST_PART {
        let rest = bytes.split_off(LARGEST_PART);
        link.send(node, EARLIER_PART, std::mem::replace(&mut bytes, rest));
    }
    link.send(node, LAST_PART, bytes);
}

/// Only one thread looks at a time.
pub fn poll() -> News {
    LINK.get().and_then(|it| it.try_lock().ok()).map_or(News::Idle, |mut link| link.poll())
}

/// Returns once all that this node has sent has left it. No other thread sends meanwhile.
pub fn drained() -> MutexGuard<'static, Link> {
    let mut link = lock(get());
    while !link.outgoing.is_empty() {
        link.poll();
    }
    link
}

impl Link {
    fn send(&mut self, node: Node, tag: i32, bytes: Vec<u8>) {
        let mut transfer = self.mpi.send(node, tag, bytes);
        if !self.mpi.is_done(&mut transfer) {
            self.outgoing.push(transfer);
        }
    }

    fn poll(&mut self) -> News {
        self.outgoing.retain_mut(|it| !self.mpi.is_done(it));
        self.incoming.extend(self.mpi.receive());
        let Some(transfer) = self.incoming.pop_front_if(|it| self.mpi.is_done(it)) else {
            return if self.outgoing.is_empty() && self.incoming.is_empty() {
                News::Idle
            } else {
                News::Busy
            };
        };
        let (node, tag, mut bytes) = (transfer.peer, transfer.tag, transfer.into_bytes());
        if let Some(earlier) = self.earlier_parts.remove(&node) {
            bytes = [earlier, bytes].concat();
        }
        if tag == LAST_PART {
            return News::Message(node, bytes);
        }
        self.earlier_parts.insert(node, bytes);
        News::Busy
    }
}
