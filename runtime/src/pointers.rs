//! Memory that the program reaches through C pointers.
//!
//! A launch knows which arrays a kernel names, but not where a pointer leads. So once a pointer
//! into a device array has escaped, any kernel and any C function may use that array: its mirror is
//! flushed before each, and forgotten after. Programs without such pointers pay one load for this.
//! Likewise, a kernel that follows the pointers of the program's own heap may use any array.

pub mod heap;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, Weak};

use crate::array::Mirror;
use crate::cluster::{self, Manner};
use crate::compiled::SourceLine;
use crate::gpu::{self, Stream};
use crate::lock::lock;
use crate::memory::Address;
use crate::task::{self, Locale};

struct Entry {
    mirror: Weak<Mirror>,
    /// The array's GPU, once a pointer into it has escaped.
    escaped_on: Option<usize>,
}

static MIRRORS: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
/// How many mirrors there have been.
static REGISTERED: AtomicU64 = AtomicU64::new(0);
static HAS_ESCAPED: AtomicBool = AtomicBool::new(false);
static KNOWS_REMOTE_MIRROR: AtomicBool = AtomicBool::new(false);

/// Lets [`escape`] and [`mirror_at`] find the mirror for as long as it lives.
pub fn register(mirror: Mirror) -> Arc<Mirror> {
    let (mirror, mut entries) = (Arc::new(mirror), lock(&MIRRORS));
    if entries.len() == entries.capacity() {
        entries.retain(|entry| entry.mirror.strong_count() > 0);
    }
    entries.push(Entry { mirror: Arc::downgrade(&mirror), escaped_on: None });
    REGISTERED.fetch_add(1, Release);
    mirror
}

/// The address to give kernels and C code for what the host sees at `address`.
pub fn escape(address: Address) -> Address {
    if REGISTERED.load(Acquire) == 0 {
        return address;
    }
    let original = lock(&MIRRORS).iter_mut().find_map(|entry| {
        let (gpu, original) = entry.mirror.upgrade()?.original(address)?;
        entry.escaped_on = Some(gpu);
        HAS_ESCAPED.store(true, Release);
        Some(original)
    });
    original.unwrap_or(address)
}

/// The mirror that holds `address`, if any does. Atomic operations ask, so it takes no lock.
#[inline]
pub fn mirror_at(address: Address) -> Option<Arc<Mirror>> {
    type Spans = Vec<(Range<Address>, Weak<Mirror>)>;
    thread_local! {
        /// The mirrors as they were when so many had been registered.
        static KNOWN: RefCell<(u64, Spans)> = const { RefCell::new((0, Vec::new())) };
    }
    let registered = REGISTERED.load(Acquire);
    if registered == 0 {
        return None;
    }
    KNOWN.with_borrow_mut(|known| {
        if known.0 != registered {
            let span = |it: &Entry| Some((it.mirror.upgrade()?.span(), it.mirror.clone()));
            *known = (registered, lock(&MIRRORS).iter().filter_map(span).collect());
        }
        let mut holders = known.1.iter().filter(|(span, _)| span.contains(&address));
        holders.find_map(|(_, mirror)| mirror.upgrade())
    })
}

/// Says that this node has been given an address in another's mirror.
pub fn note_remote_mirror() {
    KNOWS_REMOTE_MIRROR.store(true, Release);
}

/// If `address` is in a mirror, on any node, keeps `size` bytes there coherent with the device.
pub fn pin(address: Address, size: usize) {
    let there = |(address, size)| _ = mirror_at(address).map(|it| it.pin(address, size));
    if size > 0 {
        at_home(address, size, there);
    }
}

pub fn unpin(address: Address) {
    at_home(address, 0, |(address, _)| _ = mirror_at(address).map(|it| it.unpin(address)));
}

#[inline]
fn at_home(address: Address, size: usize, service: fn((Address, usize))) {
    match address.remote_node() {
        None => service((address, size)),
        Some(node) if KNOWS_REMOTE_MIRROR.load(Acquire) => {
            cluster::synchronize();
            cluster::ask(node, Manner::Task, service, (address, size))
        }
        Some(_) => {}
    }
}

/// Where that which the host sees at `address` really lies.
pub fn home_of(address: Address) -> (Locale, Address) {
    let original = mirror_at(address).and_then(|mirror| mirror.original(address));
    original.map_or((Locale::Host, address), |(gpu, element)| (Locale::Gpu(gpu), element))
}

/// Runs `launch`. If the kernel may follow a pointer, it is complete when this returns.
#[inline]
pub fn around_kernel(follows_pointers: bool, launch: impl FnOnce()) {
    if !follows_pointers && !HAS_ESCAPED.load(Acquire) && !heap::is_shared() {
        return launch();
    }
    let reached = || match follows_pointers {
        true => Vec::from_iter(lock(&MIRRORS).iter().filter_map(|it| it.mirror.upgrade())),
        false => Vec::from_iter(escaped().into_iter().map(|(_, mirror)| mirror)),
    };
    reached().iter().for_each(|mirror| mirror.flush());
    // Each GPU has a stream of its own.
    if gpu::count() > 1 {
        task::wait();
    }
    launch();
    task::wait();
    reached().iter().for_each(|mirror| mirror.invalidate());
}

pub fn before_extern() {
    gpu::expect_c_code();
    escaped().iter().for_each(|(_, mirror)| mirror.flush());
    task::wait();
    // CUDA's libraries work on the GPU whose context is current.
    if let Some(gpu) = task::locale().gpu() {
        task::with_stream(gpu, SourceLine::NONE, Stream::select_for_c_code);
    }
}

pub fn after_extern() {
    for (gpu, mirror) in escaped() {
        wait_for_c_code(gpu);
        mirror.invalidate();
    }
    if let Some(gpu) = task::locale().gpu().filter(|_| heap::is_shared()) {
        wait_for_c_code(gpu);
    }
}

fn wait_for_c_code(gpu: usize) {
    task::with_stream(gpu, SourceLine::NONE, Stream::wait_for_c_code);
}

/// The mirrors of the arrays into which pointers have escaped, each with its GPU.
fn escaped() -> Vec<(usize, Arc<Mirror>)> {
    if !HAS_ESCAPED.load(Acquire) {
        return Vec::new();
    }
    let entries = lock(&MIRRORS);
    let live =
        entries.iter().filter_map(|entry| Some((entry.escaped_on?, entry.mirror.upgrade()?)));
    let live: Vec<_> = live.collect();
    HAS_ESCAPED.store(!live.is_empty(), Release);
    live
}
