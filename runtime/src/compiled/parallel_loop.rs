//! A parallel loop of the program.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, slice};

use belfry_abi::{BLOCK_THREADS, Capture, Geometry, Loop};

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

    pub fn shared_size(self) -> usize {
        self.0.shared_size as usize
    }

    /// The geometry of a kernel that does not fix its own. So many blocks can run at once.
    pub fn geometry(self, extents: &[i64], resident_blocks: u64) -> Geometry {
        let has_few_blocks = self.0.few_blocks != 0 || self.result_size() > 0;
        // A loop that leaves most of the card idle is quickest with a thread for each iteration.
        let iterations = extents.iter().fold(1_u64, |all, &it| all.saturating_mul(it as u64));
        let is_small = iterations <= resident_blocks * BLOCK_THREADS / 2;
        match self.0.tile {
            0 if self.0.by_warps != 0 => {
                Geometry::of_warps(extents, has_few_blocks.then_some(resident_blocks))
            }
            // A stencil that reduces is about a fifth quicker in several waves of blocks than in one.
            0 if self.result_size() > 0 && self.0.few_blocks == 0 && extents.len() > 1 => {
                Geometry::of(extents, self.0.points, Some(4 * resident_blocks))
            }
            0 if has_few_blocks => Geometry::of(extents, self.0.points, Some(resident_blocks)),
            0 if is_small && extents.len() == 1 && self.0.points == [1; 3] => {
                Geometry::of_few(iterations)
            }
            0 => Geometry::of(extents, if is_small { [1; 3] } else { self.0.points }, None),
            side => Geometry::tiled(extents, side),
        }
    }

    pub fn has_fixed_grid(self) -> bool {
        !self.0.fixed_grid.is_null()
    }

    pub fn is_scan(self) -> bool {
        self.0.add_prefix.is_some()
    }

    /// The zeroed bytes that a scan's kernel needs for each block.
    pub fn status_size(self) -> usize {
        // SAFETY: it is null or a constant.
        unsafe { self.0.fixed_grid.as_ref() }.map_or(0, |grid| grid.status_size as usize)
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

    pub fn prints(self) -> bool {
        self.0.prints != 0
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
