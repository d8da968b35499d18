//! How a tile of a scan learns the total of all tiles before it: a decoupled look-back.
//!
//! Each tile publishes its own total as soon as it has that, and later the total up to its end. It
//! reads the statuses of the tiles just before it, a thread for each, and starts from the nearest
//! that has come so far. From there it adds the tiles' own totals strictly from left to right. So
//! it gets the same bits whichever that was, and a floating-point scan is the same on every run.
//!
//! A status is a few 64-bit words, each with 32 bits of the value and a tag. It is whole when their
//! tags agree, so neither side needs a fence. Blocks start in the order of their numbers, so those
//! that a tile waits for are running.

use std::mem::offset_of;

use belfry_abi::KernelHeader;
use belfry_dialects::ops::{
    AtomicUpdate, Axis, BinaryOp, CastOp, IntPredicate, MemoryOrder, ThreadQuery, View,
};
use belfry_dialects::{Builder, Operation, Type, Value};

use super::words;
use crate::analysis::arguments::Arguments;
use crate::analysis::layout::WORD;
use crate::rewrite::scan::Scan;

/// How many statuses a tile reads at once. In the time of one read, fewer tiles than this finish.
const WINDOW: i64 = 128;

/// The tags. The runtime zeroes every status before the launch.
const EMPTY: i32 = 0;
const OWN_TOTAL: i32 = 1;
const WHOLE_PREFIX: i32 = 2;

pub fn status_size(total: Type) -> usize {
    words::count(total).max(1) * WORD
}

pub struct LookBack<'a> {
    scan: Scan<'a>,
    arguments: &'a Arguments,
    identity: Value,
    thread: Value,
    tile: Value,
    /// Shared memory for the values that were read, and then for the result.
    window: Value,
    /// In shared memory: one more than the last place in the window that holds a whole prefix.
    nearest: Value,
}

impl<'a> LookBack<'a> {
    /// A barrier must come between this and [`Self::finish`].
    pub fn begin(b: &Builder, scan: Scan<'a>, arguments: &'a Arguments, thread: Value) -> Self {
        let identity = arguments.identities[0];
        let window = b.block_memory(WINDOW as usize + 1, identity.ty());
        let nearest = b.deref(b.block_memory(1, Type::i32()), b.i64(0), Type::i32());
        let tile = b.thread_query(ThreadQuery::BlockIndex, Axis::X);
        let look_back = Self { scan, arguments, identity, thread, tile, window, nearest };
        look_back.in_last_thread(b, |b| b.store(b.i32(0), nearest));
        look_back
    }

    /// The total of all earlier tiles, in every thread. One of them asks for this tile's `own_total`.
    pub fn finish(&self, b: &Builder, own_total: impl Fn(&Builder) -> Value) -> Value {
        let own = b.variable(self.identity.ty(), None);
        self.in_last_thread(b, |b| {
            b.store(own_total(&b), own);
            self.publish(&b, b.load(own), OWN_TOTAL);
        });
        let after_nearest = self.fill_window(b);
        let (end, result) = (b.i64(WINDOW), self.slot(b, b.i64(WINDOW)));
        self.in_last_thread(b, |b| {
            let start = b.load(self.slot(&b, b.sub(after_nearest, b.i64(1))));
            let sum = b.for_each([after_nearest, end, b.i64(1)], &[start], |b, place, total| {
                vec![self.combine(&b, total[0], b.load(self.slot(&b, place)))]
            });
            sum.unroll();
            self.publish(&b, self.combine(&b, sum.result(), b.load(own)), WHOLE_PREFIX);
            b.store(sum.result(), result);
        });
        b.barrier();
        b.load(result)
    }

    /// Reads the window until it has a whole prefix, and returns the place after the last one.
    fn fill_window(&self, b: &Builder) -> Value {
        let attempts = b.scf_while(&[b.i32(0)]);
        let inside = &b.in_block(attempts.before().entry());
        let reads = inside.compare(IntPredicate::LessUnsigned, self.thread, inside.i64(WINDOW));
        inside.if_then(reads, |b| self.read_into_window(&b));
        inside.barrier();
        let found = inside.load(self.nearest);
        inside.scf_condition(inside.compare(IntPredicate::Equal, found, inside.i32(0)), &[found]);

        let again = &b.in_block(attempts.after().entry());
        self.end_after_failure(again);
        again.barrier();
        again.scf_yield(&again.block().arguments());
        // It is garbage if a failed check has ended the thread that was to zero it.
        let found = b.cast(CastOp::ExtendUnsigned, attempts.result(), Type::i64());
        b.binary(BinaryOp::MinUnsigned, found, b.i64(WINDOW))
    }

    fn read_into_window(&self, b: &Builder) {
        let other = b.add(b.sub(self.tile, b.i64(WINDOW)), self.thread);
        let status = b.if_else(
            b.compare(IntPredicate::GreaterOrEqualSigned, other, b.i64(0)),
            &[Type::i32(), self.identity.ty()],
            |b| self.wait_for_status(&b, other),
            |b| vec![b.i32(WHOLE_PREFIX), self.identity],
        );
        b.store(status[1], self.slot(b, self.thread));
        b.if_then(b.compare(IntPredicate::Equal, status[0], b.i32(WHOLE_PREFIX)), |b| {
            let after = b.cast(CastOp::Truncate, b.add(self.thread, b.i64(1)), Type::i32());
            b.atomic(AtomicUpdate::MaxUnsigned, MemoryOrder::Relaxed, self.nearest, &[after]);
        });
    }

    /// The tag and the value.
    fn wait_for_status(&self, b: &Builder, tile: Value) -> Vec<Value> {
        let attempts = b.scf_while(&[b.i32(EMPTY), self.identity]);
        let b = &b.in_block(attempts.before().entry());
        let read = |place| b.atomic(AtomicUpdate::Read, MemoryOrder::Relaxed, place, &[]);
        let halves = self.status(b, tile).into_iter().map(|place| words::split(b, read(place)));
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

    fn publish(&self, b: &Builder, value: Value, tag: i32) {
        let bits = words::split(b, value).into_iter().chain([b.i32(0)]);
        for (place, bits) in self.status(b, self.tile).into_iter().zip(bits) {
            let word = words::join(b, Type::i64(), &mut [bits, b.i32(tag)].into_iter());
            b.atomic(AtomicUpdate::Exchange, MemoryOrder::Relaxed, place, &[word]);
        }
    }

    /// The words of a tile's status.
    fn status(&self, b: &Builder, tile: Value) -> Vec<Value> {
        let statuses = self.header(b, offset_of!(KernelHeader, partials));
        let count = (status_size(self.identity.ty()) / WORD) as i64;
        let first = b.mul(tile, b.i64(count));
        (0..count).map(|word| b.deref(statuses, b.add(first, b.i64(word)), Type::i64())).collect()
    }

    /// A thread that fails a check publishes nothing, so those that wait for it must end as well.
    fn end_after_failure(&self, b: &Builder) {
        let may_fail = |it: Operation| {
            matches!(it.view(), View::Check(_) | View::CheckBounds(_) | View::Call(_))
        };
        let source = self.scan.source;
        let mut code =
            source.combine.into_iter().chain([source.body]).flat_map(|it| it.descendants());
        if code.any(may_fail) {
            let flag = self.header(b, offset_of!(KernelHeader, stopped));
            let flag = b.deref(flag, b.i64(0), Type::i32());
            let stopped = b.atomic(AtomicUpdate::Read, MemoryOrder::Relaxed, flag, &[]);
            let goes_on = b.compare(IntPredicate::Equal, stopped, b.i32(0));
            b.check(goes_on, "another thread of this scan failed", &[]);
        }
    }

    /// That thread is outside the window, so it publishes while the others read.
    fn in_last_thread(&self, b: &Builder, then: impl FnOnce(Builder)) {
        let last = b.i64(belfry_abi::BLOCK_THREADS as i64 - 1);
        b.if_then(b.compare(IntPredicate::Equal, self.thread, last), then);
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
