//! The threads of a block as fibers, for kernels whose threads meet at barriers and shuffles.
//!
//! Each warp in turn runs until all its lanes have ended or reached a barrier. Then the barrier
//! opens. A lane that has ended no longer counts, as on a GPU.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ptr;

use belfry_abi::Thread;
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};

use super::ThreadBlock;
use crate::{output, system};

const WARP_SIZE: usize = 32;
/// A GPU thread has at most 512 KiB of local memory.
const STACK_SIZE: usize = 1 << 20;

thread_local! {
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

/// Why a lane stopped.
#[derive(Clone, Copy)]
enum Pause {
    Barrier,
    Shuffle { value: u32, source: u32 },
}

struct Lane {
    fiber: Coroutine<u32, Pause, ()>,
    /// `None` once the lane has ended.
    pause: Option<Pause>,
}

pub(super) fn run(block: &ThreadBlock) {
    let mut lanes: Vec<_> = block.threads().map(|thread| Lane::new(block, thread)).collect();
    while lanes.iter().any(|lane| lane.pause.is_some()) {
        lanes.chunks_mut(WARP_SIZE).for_each(run_to_barrier);
    }
    let stacks = lanes.into_iter().map(|lane| lane.fiber.into_stack());
    SPARE_STACKS.with_borrow_mut(|spare| spare.extend(stacks));
}

/// # Safety
/// `thread` is the one that the running cooperative kernel was given.
pub unsafe fn barrier(thread: &Thread) {
    // SAFETY: the caller's promise.
    unsafe { pause(thread, Pause::Barrier) };
}

/// The `value` that lane `source` passes, or the caller's own if that lane takes no part.
///
/// # Safety
/// As for [`barrier`].
pub unsafe fn shuffle(thread: &Thread, value: u32, source: u32) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { pause(thread, Pause::Shuffle { value, source }) }
}

unsafe fn pause(thread: &Thread, pause: Pause) -> u32 {
    // SAFETY: `Lane::new` stored the yielder, which lives as long as the fiber that we are on.
    let yielder = unsafe { thread.scheduler.cast::<Yielder<u32, Pause>>().as_ref() };
    yielder.expect("a kernel that synchronises is marked cooperative").suspend(pause)
}

fn run_to_barrier(warp: &mut [Lane]) {
    warp.iter_mut().filter(|lane| lane.pause.is_some()).for_each(|lane| lane.resume(0));
    loop {
        let mut offered = [None; WARP_SIZE];
        for (slot, lane) in offered.iter_mut().zip(&*warp) {
            if let Some(Pause::Shuffle { value, .. }) = lane.pause {
                *slot = Some(value);
            }
        }
        if offered.iter().all(Option::is_none) {
            return;
        }
        for lane in &mut *warp {
            if let Some(Pause::Shuffle { value, source }) = lane.pause {
                lane.resume(offered.get(source as usize).copied().flatten().unwrap_or(value));
            }
        }
    }
}

impl Lane {
    /// A lane that waits at its start as if at a barrier.
    fn new(block: &ThreadBlock, mut thread: Thread) -> Lane {
        let stack = SPARE_STACKS.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            DefaultStack::new(STACK_SIZE).unwrap_or_else(|error| {
                let cause = system::describe(&error);
                output::fail(block.line(), format_args!("cannot start an emulated thread: {cause}"))
            })
        });
        // `run` finishes every lane before the block's arguments go away.
        let arguments = block.arguments.share();
        let fiber = Coroutine::with_stack(stack, move |yielder: &Yielder<u32, Pause>, _| {
            thread.scheduler = ptr::from_ref(yielder).cast_mut().cast();
            arguments.run_emulated(&mut thread);
        });
        Lane { fiber, pause: Some(Pause::Barrier) }
    }

    fn resume(&mut self, value: u32) {
        self.pause = self.fiber.resume(value).as_yield();
    }
}
