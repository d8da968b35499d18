//! Addresses and host allocations.
#![allow(unsafe_code)]

use std::ops::{Add, Sub};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};
use std::{fmt, ptr, slice};

use crate::compiled::SourceLine;
use crate::{heap, output};

/// A place in host or device memory.
///
/// The elements of arrays belong to the Chapel program, which reaches them from any thread, so they
/// are never Rust references. Like compiled code, the runtime derives every address from a live
/// allocation and keeps within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address(pub usize);

impl Address {
    pub const NULL: Address = Address(0);

    pub fn of<T>(pointer: *const T) -> Address {
        Address(pointer.expose_provenance())
    }

    pub fn pointer(self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.0)
    }

    pub fn offset(self, bytes: isize) -> Address {
        Address(self.0.wrapping_add_signed(bytes))
    }

    /// Copies between host addresses, which may overlap.
    #[inline]
    pub fn copy_from(self, from: Address, size: usize) {
        // SAFETY: both lie in live host allocations.
        unsafe { ptr::copy(from.pointer(), self.pointer(), size) }
    }

    /// Compares host memory. Bytes that another thread is changing may count either way.
    pub fn holds_same_as(self, other: Address, size: usize) -> bool {
        // SAFETY: both lie in live host allocations.
        unsafe { libc::memcmp(self.pointer().cast(), other.pointer().cast(), size) == 0 }
    }

    /// Stores `new` in one step if this holds `expected`. All three are host memory, aligned to
    /// `size`, which is 1, 2, 4 or 8.
    pub fn replace_if_same(self, expected: Address, new: Address, size: usize) -> bool {
        let bits = |it: Address| it.update(size, |_| None);
        self.update(size, |old| (old == bits(expected)).then(|| bits(new))) == bits(expected)
    }

    /// Replaces the `size` bytes here in one step, unless `change` declines. Returns what they held.
    #[inline]
    pub fn update(self, size: usize, change: impl Fn(u64) -> Option<u64>) -> u64 {
        macro_rules! update {
            ($atomic:ty) => {{
                // SAFETY: it is an aligned number of this size in a live host allocation.
                let place = unsafe { <$atomic>::from_ptr(self.pointer().cast()) };
                place
                    .fetch_update(SeqCst, SeqCst, |old| change(old.into()).map(|it| it as _))
                    .unwrap_or_else(|old| old)
                    .into()
            }};
        }
        match size {
            1 => update!(AtomicU8),
            2 => update!(AtomicU16),
            4 => update!(AtomicU32),
            _ => update!(AtomicU64),
        }
    }

    /// The bytes of host memory here, for the moment.
    pub fn read<'a>(self, size: usize) -> &'a [u8] {
        // SAFETY: they lie in a live host allocation.
        if size == 0 { &[] } else { unsafe { slice::from_raw_parts(self.pointer(), size) } }
    }

    pub fn write(self, bytes: &[u8]) {
        self.copy_from(Address::of(bytes.as_ptr()), bytes.len());
    }

    /// The pointer that host memory holds here.
    pub fn load(self) -> Address {
        Address(usize::from_ne_bytes(
            self.read(size_of::<usize>()).try_into().expect("it is a word"),
        ))
    }

    pub fn store(self, pointer: Address) {
        self.write(&pointer.0.to_ne_bytes());
    }

    /// Fills host memory.
    pub fn fill(self, byte: u8, size: usize) {
        // SAFETY: the bytes lie in a live host allocation.
        unsafe { self.pointer().write_bytes(byte, size) }
    }
}

impl Add<usize> for Address {
    type Output = Address;

    fn add(self, bytes: usize) -> Address {
        Address(self.0 + bytes)
    }
}

impl Sub for Address {
    type Output = usize;

    fn sub(self, start: Address) -> usize {
        self.0.wrapping_sub(start.0)
    }
}

/// A cache line, and the widest vector.
pub const ALIGNMENT: usize = 64;

/// From this size up, memory comes straight from the system, zeroed as it is first used.
const MAPPED_SIZE: usize = 32 << 20;
/// From here on, to clear memory takes longer than to map it.
const SPARSE_SIZE: usize = 256 << 10;

/// An allocation on the host, aligned to [`ALIGNMENT`].
pub struct HostMemory {
    base: Address,
    size: usize,
    source: Source,
    /// The unused bytes at the start of a mapping.
    skew: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    C,
    Mapping,
    /// The program's heap, which is unified.
    Heap,
}

impl HostMemory {
    /// Takes over an aligned block of the program's heap.
    pub fn on_heap(base: Address, size: usize) -> HostMemory {
        HostMemory { base, size, source: Source::Heap, skew: 0 }
    }

    /// Whether GPUs can reach it.
    pub fn is_unified(&self) -> bool {
        self.source == Source::Heap
    }

    pub fn new(size: usize, zeroed: bool) -> Option<HostMemory> {
        if size >= MAPPED_SIZE {
            let memory = HostMemory::map(size, next_skew(), 0)?;
            // SAFETY: advice about our own mapping, which the system may ignore.
            unsafe { libc::madvise(memory.base.pointer().cast(), size, libc::MADV_HUGEPAGE) };
            return Some(memory);
        }
        let padded = size + ALIGNMENT;
        // SAFETY: plain allocation.
        let base = unsafe { if zeroed { libc::calloc(padded, 1) } else { libc::malloc(padded) } };
        (!base.is_null()).then(|| HostMemory {
            base: Address::of(base),
            size,
            source: Source::C,
            skew: 0,
        })
    }

    /// Uninitialised memory for the runtime's own use. Stops the program if there is none.
    pub fn scratch(line: SourceLine, size: usize) -> HostMemory {
        HostMemory::new(size, false).unwrap_or_else(|| exhausted(line, size))
    }

    /// Zeroed memory of which little may ever be used, so it may be larger than the machine's.
    pub fn sparse(line: SourceLine, size: usize) -> HostMemory {
        let memory = match size {
            ..SPARSE_SIZE => HostMemory::new(size, true),
            _ => HostMemory::map(size, 0, libc::MAP_NORESERVE),
        };
        memory.unwrap_or_else(|| exhausted(line, size))
    }

    pub fn start(&self) -> Address {
        Address((self.base.0 + self.skew + ALIGNMENT - 1) & !(ALIGNMENT - 1))
    }

    /// The contents, which other threads may be changing.
    pub fn bytes(&self) -> &[AtomicU8] {
        // SAFETY: the allocation has `size` bytes after `start`, and atomics allow sharing.
        unsafe { slice::from_raw_parts(self.start().pointer().cast(), self.size) }
    }

    fn map(size: usize, skew: usize, flags: i32) -> Option<HostMemory> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new anonymous mapping.
        let base = unsafe { libc::mmap(ptr::null_mut(), skew + size, access, flags, -1, 0) };
        (base != libc::MAP_FAILED).then(|| HostMemory {
            base: Address::of(base),
            size,
            source: Source::Mapping,
            skew,
        })
    }
}

/// Arrays on huge pages would otherwise have each element at the same low address bits. A processor
/// takes a load from one for a load of what has just been stored to another, and stalls.
fn next_skew() -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    COUNT.fetch_add(1, Relaxed) % 16 * (4096 + 5 * ALIGNMENT)
}

impl Drop for HostMemory {
    fn drop(&mut self) {
        let base = self.base.pointer().cast();
        // SAFETY: our own memory goes back to where it came from.
        unsafe {
            match self.source {
                Source::C => libc::free(base),
                Source::Mapping => _ = libc::munmap(base, self.skew + self.size),
                Source::Heap => heap::free(self.base),
            }
        }
    }
}

/// Memory from the C heap. Stops the program if there is none.
pub fn allocate(line: SourceLine, size: usize) -> *mut u8 {
    // SAFETY: plain allocation.
    let memory = unsafe { libc::malloc(size.max(1)) };
    if memory.is_null() { exhausted(line, size) } else { memory.cast() }
}

pub fn exhausted(line: SourceLine, size: usize) -> ! {
    output::fail(line, format_args!("out of memory allocating {}", Bytes(size as u64)))
}

/// A size as a message shows it.
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let power = self.0.max(1).ilog(1024);
        if power == 0 {
            return write!(formatter, "{} bytes", self.0);
        }
        let unit = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize - 1];
        let tenths = (u128::from(self.0) * 20 / 1024_u128.pow(power)).div_ceil(2);
        write!(formatter, "{}.{} {unit}", tenths / 10, tenths % 10)
    }
}

/// Bytes that the caller fills by way of their address before it reads any, with room for `spare` more.
#[allow(clippy::uninit_vec)]
pub fn unwritten_bytes(size: usize, spare: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size + spare);
    // SAFETY: there is room, and none is read before it is written.
    unsafe { bytes.set_len(size) };
    bytes
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn sizes_are_rounded_to_a_tenth_of_their_unit() {
        let shown = [0, 1023, 1024, 1535, 3 << 30, u64::MAX].map(|size| Bytes(size).to_string());
        assert_eq!(shown, ["0 bytes", "1023 bytes", "1.0 KiB", "1.5 KiB", "3.0 GiB", "16.0 EiB"]);
    }

    #[test]
    fn small_and_mapped_memory_is_aligned_and_zeroed() {
        for size in [1, 1000, MAPPED_SIZE] {
            let memory = HostMemory::new(size, true).unwrap();
            assert_eq!(memory.start().0 % ALIGNMENT, 0);
            assert_eq!(memory.bytes()[size - 1].load(Relaxed), 0);
        }
    }
}
