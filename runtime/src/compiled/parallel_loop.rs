//! A parallel loop of the program.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, slice};

use belfry_abi::{Capture, Grid, GridKind, Loop};

use super::{Label, SourceLine};
use crate::gpu::{self, Kernel};

#[derive(Clone, Copy)]
pub struct ParallelLoop(pub(super) &'static Loop);

// SAFETY: a `Loop` is constant but for `state`, which is atomic.
unsafe impl Send for ParallelLoop {}
// SAFETY: as above.
unsafe impl Sync for ParallelLoop {}

/// What the runtime remembers about a loop that has met a GPU locale.
struct State {
    /// One for each GPU.
    kernels: Box<[OnceLock<Kernel>]>,
    /// One for each capture, then one for the loop itself.
    warned: Box<[AtomicBool]>,
}

impl ParallelLoop {
    /// # Safety
    /// `description` is as the compiler wrote it.
    pub unsafe fn new(description: &'static Loop) -> ParallelLoop {
        ParallelLoop(description)
    }

    pub fn line(self) -> SourceLine {
        Label(self.0.line)
    }

    pub fn kernel_name(self) -> Option<Label> {
        Label(self.0.kernel).present()
    }

    pub fn reason(self) -> Option<Label> {
        Label(self.0.reason).present()
    }

    /// An atomic variable that it uses, and that other tasks may be using too.
    pub fn contended(self) -> Option<Label> {
        Label(self.0.contended).present()
    }

    pub fn rank(self) -> usize {
        self.0.rank as usize
    }

    pub fn result_size(self) -> usize {
        self.0.result_size as usize
    }

    pub fn is_plain(self) -> bool {
        self.0.plain != 0
    }

    pub fn shared_size(self) -> usize {
        self.0.shared_size as usize
    }

    /// The shared memory that a launch must ask for, since the kernel cannot declare so much.
    pub fn requested_shared_size(self) -> u32 {
        if self.shared_size() > belfry_abi::MAX_BLOCK_MEMORY {
            self.0.shared_size as u32
        } else {
            0
        }
    }

    /// Only a loop with a kernel has one.
    pub(super) fn grid(self) -> &'static Grid {
        // SAFETY: it is null or a constant.
        unsafe { self.0.grid.as_ref() }.expect("the loop has a kernel")
    }

    pub fn has_fixed_grid(self) -> bool {
        self.grid().kind == GridKind::Fixed
    }

    /// Whether its blocks wait for each other, so that all must run at once.
    pub fn is_resident(self) -> bool {
        self.grid().kind == GridKind::Resident
    }

    pub fn is_scan(self) -> bool {
        self.0.scans != 0
    }

    /// The zeroed bytes that its kernel needs for each block.
    pub fn status_size(self) -> usize {
        self.grid().status_size as usize
    }

    pub fn overlaps(self) -> bool {
        self.0.overlaps != 0
    }

    pub fn is_cooperative(self) -> bool {
        self.0.cooperative != 0
    }

    pub fn is_trivial(self) -> bool {
        self.0.trivial != 0
    }

    pub fn asserts(self) -> bool {
        self.0.asserts != 0
    }

    pub fn calls_host(self) -> bool {
        self.0.calls_host != 0
    }

    pub fn follows_pointers(self) -> bool {
        self.0.follows_pointers != 0
    }

    pub fn has_atomics(self) -> bool {
        self.0.atomic != 0
    }

    pub fn is_recursive(self) -> bool {
        self.0.recursive != 0
    }

    /// Where the loop's kernel on this GPU is kept once it is loaded.
    pub fn kernel_on(self, gpu: usize) -> &'static OnceLock<Kernel> {
        &self.state().kernels[gpu]
    }

    /// True the first time only.
    pub fn is_first_warning(self) -> bool {
        self.is_first_warning_about(self.captures().len())
    }

    pub(super) fn is_first_warning_about(self, index: usize) -> bool {
        !self.state().warned[index].swap(true, Ordering::Relaxed)
    }

    pub(super) fn captures(self) -> &'static [Capture] {
        match self.0.capture_count as usize {
            0 => &[],
            // SAFETY: the promise made to `new`.
            count => unsafe { slice::from_raw_parts(self.0.captures, count) },
        }
    }

    fn state(self) -> &'static State {
        let slot = &self.0.state;
        if slot.load(Ordering::Acquire).is_null() {
            let fresh = Box::into_raw(Box::new(State {
                kernels: (0..gpu::count()).map(|_| OnceLock::new()).collect(),
                warned: (0..=self.captures().len()).map(|_| AtomicBool::new(false)).collect(),
            }));
            // A thread that loses this race leaks a few bytes, once.
            let (success, failure) = (Ordering::Release, Ordering::Relaxed);
            _ = slot.compare_exchange(ptr::null_mut(), fresh.cast(), success, failure);
        }
        // SAFETY: the slot holds a `State` that is never freed.
        unsafe { &*slot.load(Ordering::Acquire).cast() }
    }
}
