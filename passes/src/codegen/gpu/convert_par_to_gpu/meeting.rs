//! A kernel whose threads all run at once, and meet between the loops that it stands for.
//!
//! At a meeting a block merges its threads' values, and publishes the total with the meeting's
//! number. One of its threads listens to each block, so every block then merges the same totals in
//! the same order. No block can be more than one meeting ahead, so two statuses for each will do.
//! As in a scan's look-back, each word of a status has 32 bits of the value and the number.

use std::mem::offset_of;

use belfry_abi::KernelHeader;
use belfry_dialects::ops::{
    AtomicUpdate, Axis, Check, CheckBounds, Grid, GridKind, Meet, MemoryOrder, ThreadQuery,
};
use belfry_dialects::{Builder, Reach, Type, Value};

use super::grid::kernel_of;
use super::lanes::WARP;
use super::{fixed, words};
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::layout::WORD;
use crate::rewrite::splice::{splice_copy, splice_function};

const THREADS: i64 = 512;
/// Of each status. If all blocks listened to the same few lines, they would queue for them.
const COPIES: i64 = 8;

pub fn run_thread(b: &Builder, source: &OutlinedLoop, arguments: &Arguments) {
    let kernel = kernel_of(b);
    let [thread, block, blocks] =
        [ThreadQuery::ThreadIndex, ThreadQuery::BlockIndex, ThreadQuery::GridSize]
            .map(|it| b.thread_query(it, Axis::X));
    let header = |offset: usize| b.extract(arguments.header, offset / WORD);
    let may_fail =
        source.body.descendants().iter().any(|it| it.is::<Check>() || it.is::<CheckBounds>());
    let sizes = source.body.find_all::<Meet>().into_iter().map(|it| words::count(it.own().ty()));
    let meetings = Meetings {
        thread,
        block,
        blocks,
        held: b.variable(Type::i32(), None),
        statuses: header(offset_of!(KernelHeader, partials)),
        words: sizes.max().unwrap_or(0).max(1) as i64,
        stopped: may_fail.then(|| header(offset_of!(KernelHeader, stopped))),
    };
    let status_size = (2 * COPIES * meetings.words) as usize * WORD;
    source
        .op
        .set_grid(Some(Grid { status_size, ..Grid::new(GridKind::Resident, THREADS as usize) }));
    kernel.set_launch_bounds(THREADS as usize, 1);
    b.store(b.i32(0), meetings.held);

    let number = b.add(b.mul(block, b.i64(THREADS)), thread);
    let results =
        splice_function(b, source.body, &[&[number], &arguments.identities, &arguments.captures]);
    if !results.is_empty() {
        let place = b.as_reference(header(offset_of!(KernelHeader, result)), source.accumulator());
        b.if_then(b.equals(number, 0), |b| b.store(b.tuple(&results), place));
    }
    kernel.descendants().into_iter().for_each(fixed::convert);
    kernel
        .find_all::<Meet>()
        .into_iter()
        .for_each(|meet| meet.replace_with(&[meetings.hold(meet)]));
}

struct Meetings {
    thread: Value,
    block: Value,
    blocks: Value,
    /// A variable that counts them.
    held: Value,
    statuses: Value,
    /// In one status.
    words: i64,
    /// The flag that a failed check sets, if there are checks.
    stopped: Option<Value>,
}

impl Meetings {
    fn hold(&self, meet: Meet) -> Value {
        let (b, ty, warps) = (&Builder::before(*meet), meet.own().ty(), THREADS / WARP);
        let number = b.add(b.load(self.held), b.i32(1));
        b.store(number, self.held);
        let (warp, lane) = (b.div(self.thread, b.i64(WARP)), b.rem(self.thread, b.i64(WARP)));
        let [of_threads, of_blocks] = [(); 2].map(|()| b.block_memory(warps as usize, ty));
        let post = |b: &Builder, own, memory| {
            let total = merge_lanes(b, meet, own, WARP);
            b.if_then(b.equals(lane, 0), |b| b.store(total, b.deref(memory, warp, ty)));
        };

        self.end_after_failure(b);
        post(b, meet.own(), of_threads);
        b.barrier();
        b.if_then(b.equals(warp, warps - 1), |b| {
            let own = b.load(b.deref(of_threads, b.rem(lane, b.i64(warps)), ty));
            let total = merge_lanes(&b, meet, own, warps);
            let total = words::fetch(&b, total, b.i32(0), b.i32(-1));
            let publish = |b: Builder| self.publish(&b, total, number, meet.is_ordered());
            b.if_then(b.is_below(lane, b.i64(COPIES)), publish);
        });
        // An emulated thread gives up its turn while it listens, so the last warp does get to publish.
        let listeners = b.div_ceil(self.blocks, b.i64(WARP));
        b.if_then(b.is_below(warp, listeners), |b| {
            let listen = |b: Builder| vec![self.listen(&b, meet, number)];
            let theirs = b.if_else(b.is_below(self.thread, self.blocks), &[ty], listen, |_| {
                vec![meet.identity()]
            });
            post(&b, theirs[0], of_blocks);
        });
        b.barrier();
        let first = b.load(b.deref(of_blocks, b.i64(0), ty));
        let total = b.fold([b.i64(1), listeners, b.i64(1)], &[first], |b, warp, total| {
            vec![combine(&b, meet, total[0], b.load(b.deref(of_blocks, warp, ty)))]
        });
        total.keep_rolled();
        total.result()
    }

    fn end_after_failure(&self, b: &Builder) {
        if let Some(stopped) = self.stopped {
            let flag = b.atomic(
                AtomicUpdate::Read,
                MemoryOrder::Relaxed,
                b.as_reference(stopped, Type::i32()),
                &[],
            );
            b.check(b.equals(flag, 0), "another thread of this loop failed", &[]);
        }
    }

    /// One word of a block's status. The blocks' lie side by side.
    fn word(&self, b: &Builder, [block, copy]: [Value; 2], number: Value, word: usize) -> Value {
        let set = b.add(b.mul(b.widen(b.and(number, b.i32(1))), b.i64(COPIES)), copy);
        let row = b.add(b.mul(set, b.i64(self.words)), b.i64(word as i64));
        b.offset(self.statuses, b.add(b.mul(row, self.blocks), block), Type::i64())
    }

    fn publish(&self, b: &Builder, total: Value, number: Value, is_ordered: bool) {
        let mut bits = words::split(b, total);
        bits.resize(bits.len().max(1), b.i32(0));
        if is_ordered {
            b.llvm_fence(MemoryOrder::AcquireRelease, Reach::Device);
        }
        let copy = b.rem(self.thread, b.i64(WARP));
        for (place, bits) in bits.into_iter().enumerate() {
            let word = words::join(b, Type::i64(), &mut [bits, number].into_iter());
            b.llvm_atomic_store(
                word,
                self.word(b, [self.block, copy], number, place),
                MemoryOrder::Relaxed,
                Reach::Device,
            );
        }
    }

    /// The total of the block that has this thread's number.
    fn listen(&self, b: &Builder, meet: Meet, number: Value) -> Value {
        let (ty, attempts) = (meet.own().ty(), b.scf_while(&[meet.identity()]));
        let b = &b.in_block(attempts.before().entry());
        let count = words::count(ty).max(1);
        let read = |place| {
            let order = if meet.is_ordered() && place + 1 == count {
                MemoryOrder::Acquire
            } else {
                MemoryOrder::Relaxed
            };
            words::split(
                b,
                b.llvm_atomic_load(
                    self.word(b, [self.thread, b.rem(self.block, b.i64(COPIES))], number, place),
                    Type::i64(),
                    order,
                    Reach::Device,
                ),
            )
        };
        let halves = Vec::from_iter((0..count).map(read));
        let has_come = b.all(halves.iter().map(|it| b.equals(b.sub(it[1], number), 0)));
        b.scf_condition(b.not(has_come), &[words::join(b, ty, &mut halves.iter().map(|it| it[0]))]);

        let again = &b.in_block(attempts.after().entry());
        again.pause();
        // A block whose threads have failed a check publishes nothing.
        self.end_after_failure(again);
        again.scf_yield(&again.block().arguments());
        attempts.result()
    }
}

/// The total of each group of so many lanes, in its first.
fn merge_lanes(b: &Builder, meet: Meet, own: Value, lanes: i64) -> Value {
    (0..lanes.ilog2())
        .fold(own, |own, round| combine(b, meet, own, words::shuffle(b, own, b.i32(1 << round))))
}

fn combine(b: &Builder, meet: Meet, left: Value, right: Value) -> Value {
    splice_copy(b, *meet, &[left, right], &[left.ty()])[0]
}
