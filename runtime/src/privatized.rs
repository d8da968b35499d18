//! This node's copies of privatized objects, by number. Finding one takes no lock.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

/// Each has twice the slots of the one before.
static SEGMENTS: [OnceLock<Box<[AtomicPtr<u8>]>>; 64] = [const { OnceLock::new() }; 64];
static COUNT: AtomicUsize = AtomicUsize::new(0);

pub fn new_number() -> usize {
    COUNT.fetch_add(1, Ordering::Relaxed)
}

pub fn slot(number: usize) -> &'static AtomicPtr<u8> {
    let position = number.wrapping_add(1).max(1);
    let size = 1 << position.ilog2();
    let segment = &SEGMENTS[position.ilog2() as usize];
    &segment.get_or_init(|| (0..size).map(|_| AtomicPtr::default()).collect())[position - size]
}
