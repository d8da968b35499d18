//! The runtime's own memory: the C heap, and a small reserve for when that is exhausted.
//!
//! The reserve lets the runtime go on until one of the program's allocations fails, which has a
//! source line to blame, and then lets it compose the message.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use crate::{output, system};

const RESERVE_SIZE: usize = 256 << 10;

/// It is handed out once, from the start.
static RESERVE: [AtomicU8; RESERVE_SIZE] = [const { AtomicU8::new(0) }; RESERVE_SIZE];
static USED: AtomicUsize = AtomicUsize::new(0);

struct WithReserve;

#[global_allocator]
static ALLOCATOR: WithReserve = WithReserve;

// SAFETY: each block is the system's, or a part of the reserve that no other block has.
unsafe impl GlobalAlloc for WithReserve {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        let block = unsafe { System.alloc(layout) };
        if block.is_null() { from_reserve(layout) } else { block }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !is_reserved(block) {
            // SAFETY: the caller's promise, and the block is the system's.
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise. A block that the system could not move is still whole.
        unsafe {
            if !is_reserved(block) {
                let moved = System.realloc(block, layout, size);
                if !moved.is_null() {
                    return moved;
                }
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            moved.copy_from_nonoverlapping(block, layout.size().min(size));
            self.dealloc(block, layout);
            moved
        }
    }
}

#[cold]
fn from_reserve(layout: Layout) -> *mut u8 {
    let room = layout.size() + layout.align();
    let take = |used: usize| used.checked_add(room).filter(|&end| end <= RESERVE_SIZE);
    let Ok(offset) = USED.fetch_update(Relaxed, Relaxed, take) else {
        output::last_words("error: out of memory\n");
        system::exit_at_once(system::ERROR_STATUS)
    };
    let start = RESERVE[offset..].as_ptr().cast::<u8>().cast_mut();
    start.wrapping_add(start.align_offset(layout.align()))
}

fn is_reserved(block: *mut u8) -> bool {
    RESERVE.as_ptr_range().contains(&block.cast_const().cast())
}
