//! How a tile of a scan learns the total of all tiles before it: a decoupled look-back, in two levels.
//!
//! Tiles form groups of 32. Each publishes its own total as soon as it has that, and one warp adds
//! up those before it in its group. The last of a group publishes the group's total, and later the
//! total up to its end. Meanwhile a second warp reads the statuses of the 32 groups before, starts
//! from the nearest that has come so far, and adds the groups' own totals strictly from left to right.
//! So it gets the same bits whichever that was, and a floating-point scan is the same on every run.
//!
//! A status is a few 64-bit words, each with 32 bits of the value and a tag. It is whole when their
//! tags agree, so neither side needs a fence. Blocks start in the order of their numbers, so those
//! that a tile waits for are running.

use std::mem::offset_of;

use belfry_abi::KernelHeader;
use belfry_dialects::ops::{
    AtomicUpdate, Axis, BinaryOp, CastOp, IntPredicate, MemoryOrder, ThreadQuery,
};
use belfry_dialects::{Builder, Type, Value};

use super::lanes::{WARP, scan_warp};
use super::words;
use crate::analysis::arguments::Arguments;
use crate::analysis::effects::Effects;
use crate::analysis::layout::WORD;
use crate::rewrite::scan::Scan;

/// The tags. The runtime zeroes every status before the launch.
const EMPTY: i32 = 0;
const OWN_TOTAL: i32 = 1;
const WHOLE_PREFIX: i32 = 2;

/// The bytes for each tile: its own status, and room for a group's.
pub fn status_size(total: Type) -> usize {
    2 * spacing(total)
}

/// Each status has cache lines of its own, or polling one would delay the stores to its neighbours.
fn spacing(total: Type) -> usize {
    const CACHE_LINE: usize = 128;
    (words::count(total).max(1) * WORD).next_multiple_of(CACHE_LINE)
}

pub struct LookBack<'a> {
    scan: Scan<'a>,
    arguments: &'a Arguments,
    identity: Value,
    lane: Value,
    /// The tile's place in its group, and that group's number.
    place: Value,
    group: Value,
    /// Shared memory for the values of the earlier groups, and then for two results.
    window: Value,
}

impl<'a> LookBack<'a> {
    /// The total of all earlier tiles, in every thread. One warp asks for this tile's `own_total`.
    pub fn run(
        b: &Builder,
        scan: Scan<'a>,
        arguments: &'a Arguments,
        [warp, lane]: [Value; 2],
        own_total: impl Fn(&Builder) -> Value,
    ) -> Value {
        let identity = arguments.identities[0];
        let window = b.block_memory(WARP as usize + 2, identity.ty());
        let tile = b.thread_query(ThreadQuery::BlockIndex, Axis::X);
        let [group, place] = [BinaryOp::DivideUnsigned, BinaryOp::RemainderUnsigned]
            .map(|op| b.binary(op, tile, b.i64(WARP)));
        let this = Self { scan, arguments, identity, lane, place, group, window };
        let [in_group, before_group] = [WARP, WARP + 1].map(|it| this.slot(b, b.i64(it)));

        let within = |b: Builder| vec![this.add_up_group(&b, own_total(&b), in_group)];
        let group_total =
            b.if_else(is(b, warp, 0), &[identity.ty()], within, |_| vec![identity])[0];
        b.if_then(is(b, warp, 1), |b| this.add_up_earlier_groups(&b, before_group));
        b.barrier();
        b.if_then(b.and(is(b, warp, 0), this.ends_group(b)), |b| {
            let whole = this.combine(&b, b.load(before_group), group_total);
            this.publish(&b, this.status_of_group(&b, group), whole, WHOLE_PREFIX);
        });
        this.combine(b, b.load(before_group), b.load(in_group))
    }

    /// Stores the total of the group's earlier tiles in `result`, and returns it with the `own`.
    fn add_up_group(&self, b: &Builder, own: Value, result: Value) -> Value {
        let tile = b.add(b.mul(self.group, b.i64(WARP)), self.lane);
        let is_own = b.compare(IntPredicate::Equal, self.lane, self.place);
        b.if_then(is_own, |b| self.publish(&b, tile, own, OWN_TOTAL));
        let theirs = b.if_else(
            b.compare(IntPredicate::LessUnsigned, self.lane, self.place),
            &[own.ty()],
            |b| vec![self.wait_for_status(&b, tile)[1]],
            |_| vec![self.identity],
        );
        let combine = |b: &Builder, left, right| self.combine(b, left, right);
        let [_, earlier] = scan_warp(b, self.lane, [self.identity, theirs[0]], combine);
        let total = self.combine(b, earlier, own);
        b.if_then(is_own, |b| b.store(earlier, result));
        b.if_then(self.ends_group(b), |b| {
            self.publish(&b, self.status_of_group(&b, self.group), total, OWN_TOTAL);
        });
        total
    }

    fn add_up_earlier_groups(&self, b: &Builder, result: Value) {
        let nearest = self.fill_window(b);
        b.sync_warp(b.i32(-1));
        b.if_then(is(b, self.lane, 0), |b| {
            let (one, start) = (b.i64(1), b.load(self.slot(&b, nearest)));
            let sum = b.fold([b.add(nearest, one), b.i64(WARP), one], &[start], |b, place, sum| {
                vec![self.combine(&b, sum[0], b.load(self.slot(&b, place)))]
            });
            sum.keep_rolled();
            b.store(sum.result(), result);
        });
    }

    /// Reads the earlier groups until one has a whole prefix, and returns the place of the last such.
    fn fill_window(&self, b: &Builder) -> Value {
        let attempts = b.scf_while(&[b.i32(0)]);
        let inside = &b.in_block(attempts.before().entry());
        let other = inside.add(inside.sub(self.group, inside.i64(WARP)), self.lane);
        let status = inside.if_else(
            inside.compare(IntPredicate::GreaterOrEqualSigned, other, inside.i64(0)),
            &[Type::i32(), self.identity.ty()],
            |b| self.wait_for_status(&b, self.status_of_group(&b, other)),
            |b| vec![b.i32(WHOLE_PREFIX), self.identity],
        );
        inside.store(status[1], self.slot(inside, self.lane));
        let lane = inside.cast(CastOp::Truncate, self.lane, Type::i32());
        let none = inside.i32(-1);
        let own = inside.select(is(inside, status[0], WHOLE_PREFIX.into()), lane, none);
        let later = |b: &Builder, left, right| b.binary(BinaryOp::MaxSigned, left, right);
        let [_, nearest] = scan_warp(inside, self.lane, [none, own], later);
        inside.scf_condition(is(inside, nearest, -1), &[nearest]);

        let again = &b.in_block(attempts.after().entry());
        self.end_after_failure(again);
        again.scf_yield(&again.block().arguments());
        // It is garbage if a failed check has ended a lane.
        b.and(b.cast(CastOp::ExtendUnsigned, attempts.result(), Type::i64()), b.i64(WARP - 1))
    }

    /// Whether this is the last lane, and in the last tile of its group.
    fn ends_group(&self, b: &Builder) -> Value {
        is(b, b.and(self.lane, self.place), WARP - 1)
    }

    fn status_of_group(&self, b: &Builder, group: Value) -> Value {
        b.add(b.thread_query(ThreadQuery::GridSize, Axis::X), group)
    }

    /// The tag and the value.
    fn wait_for_status(&self, b: &Builder, number: Value) -> Vec<Value> {
        let attempts = b.scf_while(&[b.i32(EMPTY), self.identity]);
        let b = &b.in_block(attempts.before().entry());
        let read = |place| b.atomic(AtomicUpdate::Read, MemoryOrder::Relaxed, place, &[]);
        let halves = self.status(b, number).into_iter().map(|place| words::split(b, read(place)));
        let (bits, tags): (Vec<_>, Vec<_>) = halves.map(|halves| (halves[0], halves[1])).unzip();
        // The two tags have no bit in common.
        let tag = tags.into_iter().reduce(|all, tag| b.and(all, tag)).expect("it has a word");
        let value = words::join(b, self.identity.ty(), &mut bits.into_iter());
        b.scf_condition(b.compare(IntPredicate::Equal, tag, b.i32(EMPTY)), &[tag, value]);

        let again = &b.in_block(attempts.after().entry());
        self.end_after_failure(again);
        again.scf_yield(&again.block().arguments());
        attempts.results()
    }

    fn publish(&self, b: &Builder, number: Value, value: Value, tag: i32) {
        let bits = words::split(b, value).into_iter().chain([b.i32(0)]);
        for (place, bits) in self.status(b, number).into_iter().zip(bits) {
            let word = words::join(b, Type::i64(), &mut [bits, b.i32(tag)].into_iter());
            b.atomic(AtomicUpdate::Exchange, MemoryOrder::Relaxed, place, &[word]);
        }
    }

    /// The words of a status. Those of the groups come after those of all tiles.
    fn status(&self, b: &Builder, number: Value) -> Vec<Value> {
        let statuses = self.header(b, offset_of!(KernelHeader, partials));
        let count = words::count(self.identity.ty()).max(1) as i64;
        let first = b.mul(number, b.i64((spacing(self.identity.ty()) / WORD) as i64));
        (0..count).map(|word| b.deref(statuses, b.add(first, b.i64(word)), Type::i64())).collect()
    }

    /// A thread that fails a check publishes nothing, so those that wait for it must end as well.
    fn end_after_failure(&self, b: &Builder) {
        let source = self.scan.source;
        let mut code = source.combine.into_iter().chain([source.body]);
        if code.any(|function| Effects::inside(*function).may(Effects::FAIL)) {
            let flag = self.header(b, offset_of!(KernelHeader, stopped));
            let flag = b.as_reference(flag, Type::i32());
            let stopped = b.atomic(AtomicUpdate::Read, MemoryOrder::Relaxed, flag, &[]);
            let goes_on = b.compare(IntPredicate::Equal, stopped, b.i32(0));
            b.check(goes_on, "another thread of this scan failed", &[]);
        }
    }

    fn header(&self, b: &Builder, offset: usize) -> Value {
        b.extract(self.arguments.header, offset / WORD)
    }

    fn slot(&self, b: &Builder, place: Value) -> Value {
        b.deref(self.window, place, self.identity.ty())
    }

    fn combine(&self, b: &Builder, left: Value, right: Value) -> Value {
        self.scan.combine(b, [left, right], &self.arguments.captures)
    }
}

fn is(b: &Builder, value: Value, constant: i64) -> Value {
    b.compare(IntPredicate::Equal, value, b.int(value.ty(), constant))
}
