//! Merging every thread's accumulators, in the kernel that computed them.
//!
//! A warp merges by shuffles and a block through shared memory. Each block then stores its total,
//! and the last to finish merges those by their block numbers. The order is fixed by the grid
//! alone, so a floating-point result is the same on every run.

use std::mem::offset_of;

use belfry_abi::{BLOCK_THREADS, KernelHeader};
use belfry_dialects::ops::{Axis, BinaryOp, CastOp, Function, IntPredicate, ThreadQuery};
use belfry_dialects::{Builder, Type, TypeKind, Value};

use crate::analysis::arguments::Arguments;
use crate::analysis::layout::WORD;
use crate::rewrite::splice::splice_function;

const MAX_WARPS: usize = BLOCK_THREADS as usize / Builder::WARP_SIZE as usize;

/// Leaves the grid's totals where the header says. Returns the type of the shared memory it uses.
pub fn merge_grid(b: &Builder, combine: Function, arguments: &Arguments, own: &[Value]) -> Type {
    let accumulator = Type::tuple(&Value::types(own));
    let shared = b.shared(Type::tuple(&[Type::tuple(&[accumulator; MAX_WARPS]), Type::i1()]));
    let (thread, threads) = linear(b, ThreadQuery::ThreadIndex, ThreadQuery::BlockSize);
    let (block, blocks) = linear(b, ThreadQuery::BlockIndex, ThreadQuery::GridSize);
    let merger = Merger { combine, arguments, warp_totals: b.field(shared, 0), thread, threads };
    let header = |offset: usize| b.extract(arguments.header, offset / WORD);
    let partials = header(offset_of!(KernelHeader, partials));
    let finished = header(offset_of!(KernelHeader, finished));
    let result = header(offset_of!(KernelHeader, result));
    let (is_leader, is_last_block) = (is_zero(b, thread), b.field(shared, 1));

    let block_total = merger.merge_block(b, own);
    b.if_then(is_leader, |b| {
        b.store(b.tuple(&block_total), b.deref(partials, block, accumulator));
        let earlier = b.cast(CastOp::ExtendUnsigned, b.arrive(finished), Type::i64());
        b.store(b.compare(IntPredicate::Equal, b.add(earlier, b.i64(1)), blocks), is_last_block);
    });
    b.barrier();
    b.if_then(b.load(is_last_block), |b| {
        let share =
            b.for_each([thread, blocks, threads], &arguments.identities, |b, block, sum| {
                merger.merge_stored(&b, sum, b.deref(partials, block, accumulator))
            });
        share.keep_rolled();
        let total = merger.merge_block(&b, &share.results());
        b.if_then(is_leader, |b| {
            b.store(b.tuple(&total), b.deref(result, b.i64(0), accumulator));
            b.store(b.i32(0), b.deref(finished, b.i64(0), Type::i32()));
        });
    });
    shared.ty().element()
}

struct Merger<'a> {
    combine: Function,
    arguments: &'a Arguments,
    /// Shared memory for one accumulator a warp.
    warp_totals: Value,
    thread: Value,
    threads: Value,
}

impl Merger<'_> {
    /// The block's total, in its first thread. Every thread of the block must come here.
    fn merge_block(&self, b: &Builder, own: &[Value]) -> Vec<Value> {
        let (zero, one, warp_size) = (b.i64(0), b.i64(1), b.i64(Builder::WARP_SIZE));
        let rounds = b.i64(Builder::WARP_SIZE.ilog2().into());
        let butterfly = b.for_each([zero, rounds, one], own, |b, round, own| {
            let mask =
                b.cast(CastOp::Truncate, b.binary(BinaryOp::ShiftLeft, one, round), Type::i32());
            let other: Vec<_> = own.iter().map(|&value| shuffle(&b, value, mask)).collect();
            self.merge(&b, own, &other)
        });
        let warp_total = butterfly.results();

        let in_warps = |threads| b.binary(BinaryOp::DivideUnsigned, threads, warp_size);
        let slot = b.component(self.warp_totals, in_warps(self.thread));
        let lane = b.binary(BinaryOp::RemainderUnsigned, self.thread, warp_size);
        b.if_then(is_zero(b, lane), |b| b.store(b.tuple(&warp_total), slot));
        b.barrier();
        let warps = b.select(is_zero(b, self.thread), in_warps(self.threads), zero);
        let others = b.for_each([one, warps, one], &warp_total, |b, warp, sum| {
            self.merge_stored(&b, sum, b.component(self.warp_totals, warp))
        });
        others.keep_rolled();
        others.results()
    }

    fn merge_stored(&self, b: &Builder, left: &[Value], right: Value) -> Vec<Value> {
        self.merge(b, left, &b.unpack(b.load(right)))
    }

    fn merge(&self, b: &Builder, left: &[Value], right: &[Value]) -> Vec<Value> {
        splice_function(b, self.combine, &[left, right, &self.arguments.captures])
    }
}

/// A number counted with x fastest, and how many there are.
fn linear(b: &Builder, index: ThreadQuery, size: ThreadQuery) -> (Value, Value) {
    Axis::ALL.iter().fold((b.i64(0), b.i64(1)), |(number, count), &axis| {
        let number = b.add(number, b.mul(b.thread_query(index, axis), count));
        (number, b.mul(count, b.thread_query(size, axis)))
    })
}

fn is_zero(b: &Builder, value: Value) -> Value {
    b.compare(IntPredicate::Equal, value, b.i64(0))
}

/// Another lane's `value`, which travels in pieces of 32 bits.
fn shuffle(b: &Builder, value: Value, mask: Value) -> Value {
    use CastOp::{Bitcast, ExtendUnsigned, IntToPointer, PointerToInt, Truncate};
    let ty = value.ty();
    let by_way_of = |there, carrier, back, value| {
        b.cast(back, shuffle(b, b.cast(there, value, carrier), mask), ty)
    };
    match ty.kind() {
        TypeKind::Tuple(_) => {
            b.tuple(&b.unpack(value).into_iter().map(|it| shuffle(b, it, mask)).collect::<Vec<_>>())
        }
        TypeKind::Integer(32) => b.shuffle_xor(value, mask),
        TypeKind::Integer(..32) => by_way_of(ExtendUnsigned, Type::i32(), Truncate, value),
        TypeKind::Integer(_) => {
            let half = b.i64(32);
            let halves = [value, b.binary(BinaryOp::ShiftRightUnsigned, value, half)];
            let [low, high] = halves.map(|it| by_way_of(Truncate, Type::i32(), ExtendUnsigned, it));
            b.or(low, b.binary(BinaryOp::ShiftLeft, high, half))
        }
        TypeKind::Float(bits) => by_way_of(Bitcast, Type::integer(bits), Bitcast, value),
        _ => by_way_of(PointerToInt, Type::i64(), IntToPointer, value),
    }
}
