//! The program's heap: objects, strings, collections and the headers of arrays.
//!
//! It is C's, unless a kernel may follow pointers. Then it is *unified*: it lies in memory that the
//! host and every GPU reach at the same address, and whose pages move to whichever uses them. Its
//! books are kept elsewhere, so that they take no page away from a GPU.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use crate::compiled::{Program, SourceLine};
use crate::gpu::{self, Device};
use crate::lock::lock;
use crate::memory::{self, Address, HostMemory};

/// A chunk is cut into blocks of one size. A larger block is an allocation of its own.
const CHUNK_SIZE: usize = 1 << 20;
/// What the driver is asked for at a time, so that it seldom is while a kernel runs.
const SUPPLY_SIZE: usize = 32 * CHUNK_SIZE;
const SMALLEST_BLOCK: usize = 16;

struct Unified {
    device: &'static dyn Device,
    books: Mutex<Books>,
}

#[derive(Default)]
struct Books {
    /// The size of the blocks that each chunk is cut into, by its start.
    chunks: BTreeMap<Address, usize>,
    /// By size.
    free: BTreeMap<usize, Vec<Address>>,
    unused_chunks: Vec<Address>,
}

static UNIFIED: OnceLock<Unified> = OnceLock::new();
static HAS_FOREIGN_BYTES: AtomicBool = AtomicBool::new(false);

/// Called once the command line has been read, before the program allocates anything.
pub fn start() {
    let Some(literals) = Program::get().literals() else { return };
    let Some(device) = gpu::first_device() else { return };
    UNIFIED.get_or_init(|| Unified { device, books: Mutex::default() });
    literals.move_to(|size| allocate(SourceLine::NONE, size));
}

pub fn is_unified() -> bool {
    UNIFIED.get().is_some()
}

/// Stops the program if there is no memory.
#[inline]
pub fn allocate(line: SourceLine, size: usize) -> Address {
    match UNIFIED.get() {
        Some(unified) => unified.allocate(size).unwrap_or_else(|| memory::exhausted(line, size)),
        None => Address::of(memory::allocate(line, size)),
    }
}

/// The memory of an array that a kernel may come upon.
pub fn allocate_elements(size: usize, is_zeroed: bool) -> Option<HostMemory> {
    let start = UNIFIED.get()?.allocate(size.max(memory::ALIGNMENT))?;
    start.fill(0, if is_zeroed { size } else { 0 });
    Some(HostMemory::on_heap(start, size))
}

/// # Safety
/// `block` is null, or live memory from this module or from C's heap.
pub unsafe fn reallocate(line: SourceLine, block: Address, size: usize) -> Address {
    match UNIFIED.get().and_then(|unified| lock(&unified.books).size_at(block)) {
        Some(room) if size <= room => block,
        Some(room) => {
            let larger = allocate(line, size.max(room + room / 2));
            larger.copy_from(block, room);
            // SAFETY: the caller's promise.
            unsafe { free(block) };
            larger
        }
        None if block == Address::NULL => allocate(line, size),
        // SAFETY: the caller's promise.
        None => match unsafe { libc::realloc(block.pointer().cast(), size) } {
            moved if moved.is_null() => memory::exhausted(line, size),
            moved => Address::of(moved),
        },
    }
}

/// # Safety
/// As for [`reallocate`].
#[inline]
pub unsafe fn free(block: Address) {
    if UNIFIED.get().and_then(|unified| unified.free(block)).is_none() {
        // SAFETY: the caller's promise.
        unsafe { libc::free(block.pointer().cast()) }
    }
}

/// Whether `address` is in a unified heap.
pub fn holds(address: Address) -> bool {
    UNIFIED.get().is_some_and(|unified| lock(&unified.books).size_at(address).is_some())
}

/// Notes that a string has the bytes at `start`, which may be C's.
pub fn note_bytes(start: Address) {
    if start != Address::NULL && !holds(start) {
        HAS_FOREIGN_BYTES.store(true, Relaxed);
    }
}

/// Whether some string may have bytes that no kernel can reach.
pub fn has_foreign_bytes() -> bool {
    HAS_FOREIGN_BYTES.load(Relaxed)
}

impl Unified {
    fn allocate(&self, wanted: usize) -> Option<Address> {
        let size = match wanted {
            ..=CHUNK_SIZE => wanted.max(SMALLEST_BLOCK).next_power_of_two(),
            _ => wanted.checked_next_multiple_of(CHUNK_SIZE)?,
        };
        let Books { chunks, free, unused_chunks } = &mut *lock(&self.books);
        let free = free.entry(size).or_default();
        if free.is_empty() {
            if size <= CHUNK_SIZE && unused_chunks.is_empty() {
                let supply = self.device.allocate_unified(SUPPLY_SIZE)?;
                unused_chunks
                    .extend((0..SUPPLY_SIZE).step_by(CHUNK_SIZE).rev().map(|it| supply + it));
            }
            let start = if size <= CHUNK_SIZE {
                unused_chunks.pop()
            } else {
                self.device.allocate_unified(size)
            }?;
            chunks.insert(start, size);
            free.extend((0..CHUNK_SIZE).step_by(size).rev().map(|offset| start + offset));
        }
        free.pop()
    }

    /// `None` if the block is not one of these.
    fn free(&self, block: Address) -> Option<()> {
        let mut books = lock(&self.books);
        let size = books.size_at(block)?;
        // The driver would wait for the kernel.
        if size <= CHUNK_SIZE || gpu::is_serving_kernel() {
            books.free.entry(size).or_default().push(block);
        } else {
            books.chunks.remove(&block);
            drop(books);
            self.device.release_unified(block);
        }
        Some(())
    }
}

impl Books {
    /// That of the block that holds `address`, if any does.
    fn size_at(&self, address: Address) -> Option<usize> {
        let (&start, &size) = self.chunks.range(..=address).next_back()?;
        (address - start < size.max(CHUNK_SIZE)).then_some(size)
    }
}
