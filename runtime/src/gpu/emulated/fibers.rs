//! The threads of blocks as fibers, for kernels whose threads meet at barriers and shuffles.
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

type Offer = [u64; 3];
/// What each lane of a warp passes to an exchange, if it takes part.
type Offers = [Option<Offer>; WARP_SIZE];

/// Why a lane stopped.
#[derive(Clone, Copy, PartialEq)]
enum Pause {
    /// It can go on at any time.
    Ready,
    Barrier,
    Exchange {
        lanes: u32,
        offer: Offer,
    },
    Ended,
}

struct Lane {
    coroutine: Coroutine<*const Offers, Pause, ()>,
    pause: Pause,
}

/// Runs `blocks` in turns, so that they may wait for each other.
pub(super) fn run(blocks: &[ThreadBlock]) {
    let start = |block| Vec::from_iter(ThreadBlock::threads(block).map(|it| Lane::new(block, it)));
    let mut blocks: Vec<_> = blocks.iter().map(start).collect();
    while blocks.iter().flatten().any(|lane| lane.pause != Pause::Ended) {
        // They may be waiting for a block that has failed.
        crate::task::call::check();
        blocks.iter_mut().for_each(|lanes| advance(lanes));
    }
    let stacks = blocks.into_iter().flatten().map(|lane| lane.coroutine.into_stack());
    SPARE_STACKS.with_borrow_mut(|spare| spare.extend(stacks));
}

fn advance(block: &mut [Lane]) {
    for warp in block.chunks_mut(WARP_SIZE) {
        warp.iter_mut().filter(|it| it.pause == Pause::Ready).for_each(|it| it.resume(ptr::null()));
        while let Some(lanes) = next_exchange(warp) {
            exchange(warp, lanes);
        }
    }
    if block.iter().all(|lane| matches!(lane.pause, Pause::Barrier | Pause::Ended)) {
        let waiting = block.iter_mut().filter(|lane| lane.pause == Pause::Barrier);
        waiting.for_each(|lane| lane.pause = Pause::Ready);
    }
}

/// The lanes of an exchange for which none of them is still to come.
fn next_exchange(warp: &[Lane]) -> Option<u32> {
    let mut wanted = warp.iter().filter_map(Lane::exchanging_with);
    let may_come = |lane: &Lane, lanes| {
        lane.pause == Pause::Ready || lane.exchanging_with().is_some_and(|other| other != lanes)
    };
    let is_complete = |&lanes: &u32| {
        !warp.iter().enumerate().any(|(number, it)| lanes >> number & 1 != 0 && may_come(it, lanes))
    };
    // Lanes whose masks disagree would otherwise wait for ever.
    let is_stuck = || warp.iter().all(|lane| lane.pause != Pause::Ready);
    wanted.clone().find(is_complete).or_else(|| wanted.next().filter(|_| is_stuck()))
}

fn exchange(warp: &mut [Lane], among: u32) {
    let mut offers: Offers = [None; WARP_SIZE];
    for (slot, lane) in offers.iter_mut().zip(&*warp) {
        if let Pause::Exchange { lanes, offer } = lane.pause {
            *slot = (lanes == among).then_some(offer);
        }
    }
    let taking_part = warp.iter_mut().zip(&offers).filter(|(_, offer)| offer.is_some());
    taking_part.for_each(|(lane, _)| lane.resume(&offers));
}

impl Lane {
    fn new(block: &ThreadBlock, mut thread: Thread) -> Lane {
        let stack = SPARE_STACKS.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            DefaultStack::new(STACK_SIZE).unwrap_or_else(|error| {
                let cause = system::describe(&error);
                output::fail(block.line(), format_args!("cannot start an emulated thread: {cause}"))
            })
        });
        // `run` finishes every lane before the block's arguments go away.
        let arguments = block.arguments.share();
        let coroutine = Coroutine::with_stack(stack, move |yielder: &Yielder<_, Pause>, _| {
            thread.scheduler = ptr::from_ref(yielder).cast_mut().cast();
            arguments.run_emulated(&mut thread);
        });
        Lane { coroutine, pause: Pause::Ready }
    }

    fn resume(&mut self, offers: *const Offers) {
        self.pause = self.coroutine.resume(offers).as_yield().unwrap_or(Pause::Ended);
    }

    fn exchanging_with(&self) -> Option<u32> {
        let Pause::Exchange { lanes, .. } = self.pause else { return None };
        Some(lanes)
    }
}

/// The running thread's way to wait for others.
pub struct Fiber<'a>(&'a Yielder<*const Offers, Pause>);

impl Fiber<'_> {
    /// # Safety
    /// `thread` is the one that the running cooperative kernel was given.
    pub unsafe fn of(thread: &Thread) -> Fiber<'_> {
        // SAFETY: `Lane::new` stored the yielder, which lives as long as the fiber that we are on.
        let yielder = unsafe { thread.scheduler.cast::<Yielder<_, _>>().as_ref() };
        Fiber(yielder.expect("a kernel that synchronises is marked cooperative"))
    }

    pub fn wait_for_block(self) {
        self.0.suspend(Pause::Barrier);
    }

    pub fn let_others_run(self) {
        self.0.suspend(Pause::Ready);
    }

    /// Waits for these `lanes` of the warp, and lends `read` what each has offered.
    pub fn exchange<T>(self, lanes: u32, offer: Offer, read: impl FnOnce(&Offers) -> T) -> T {
        // SAFETY: `exchange` keeps the offers until this lane next pauses.
        read(unsafe { &*self.0.suspend(Pause::Exchange { lanes, offer }) })
    }
}
