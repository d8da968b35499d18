//! The memory behind `allocate`: C's heap, or on a GPU locale host memory that kernels can reach.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::Address;
use crate::task;

/// The driver maps whole pages, and slowly, so mapped blocks are kept for reuse.
const PAGE_SIZE: usize = 4096;

#[derive(Clone, Copy)]
struct Block {
    start: Address,
    size: usize,
}

struct Mapped {
    /// By the address that the program was given.
    live: BTreeMap<Address, Block>,
    idle: Vec<Block>,
}

static MAPPED: Mutex<Mapped> = Mutex::new(Mapped { live: BTreeMap::new(), idle: Vec::new() });
static IS_SHARED: AtomicBool = AtomicBool::new(false);

/// Whether the program holds memory that both the host and kernels may use.
#[inline]
pub fn is_shared() -> bool {
    IS_SHARED.load(Acquire)
}

/// `None` if there is too little memory. `alignment` is 0 or a power of two.
pub fn allocate(line: SourceLine, size: usize, alignment: usize, clear: bool) -> Option<Address> {
    let start = match task::locale().gpu() {
        _ if isize::try_from(size).is_err() => return None,
        Some(gpu) => allocate_mapped(line, gpu, size, alignment.max(size_of::<u128>()))?,
        // SAFETY: plain allocation.
        None if alignment == 0 && clear => return present(unsafe { libc::calloc(size.max(1), 1) }),
        // SAFETY: plain allocation.
        None => present(unsafe { libc::memalign(alignment.max(1), size.max(1)) })?,
    };
    if clear {
        start.fill(0, size);
    }
    Some(start)
}

/// # Safety
/// `old` is null, or live memory from this module or from C's heap.
pub unsafe fn reallocate(line: SourceLine, old: Address, size: usize) -> Option<Address> {
    let block = lock(&MAPPED).live.get(&old).copied();
    match block {
        None if old == Address::NULL => allocate(line, size, 0, false),
        // SAFETY: the caller's promise.
        None => present(unsafe { libc::realloc(old.pointer().cast(), size.max(1)) }),
        Some(block) => {
            let new = allocate(line, size, 0, false)?;
            new.copy_from(old, size.min(block.size - (old - block.start)));
            // SAFETY: it is live.
            unsafe { free(old) };
            Some(new)
        }
    }
}

/// # Safety
/// As for [`reallocate`].
pub unsafe fn free(start: Address) {
    if is_shared() {
        let mapped = &mut *lock(&MAPPED);
        if let Some(block) = mapped.live.remove(&start) {
            IS_SHARED.store(!mapped.live.is_empty(), Release);
            return mapped.idle.push(block);
        }
    }
    // SAFETY: the caller's promise.
    unsafe { libc::free(start.pointer().cast()) }
}

fn allocate_mapped(
    line: SourceLine,
    gpu: usize,
    wanted: usize,
    alignment: usize,
) -> Option<Address> {
    let size = wanted.checked_add(alignment)?.checked_next_power_of_two()?.max(PAGE_SIZE);
    let mapped = &mut *lock(&MAPPED);
    let start = match mapped.idle.iter().rposition(|block| block.size == size) {
        Some(index) => mapped.idle.swap_remove(index).start,
        None => task::with_stream(gpu, line, |stream| stream.allocate_mapped(size))?,
    };
    let aligned = Address(start.0.next_multiple_of(alignment));
    mapped.live.insert(aligned, Block { start, size });
    IS_SHARED.store(true, Release);
    Some(aligned)
}

fn present(memory: *mut libc::c_void) -> Option<Address> {
    (!memory.is_null()).then(|| Address::of(memory))
}
