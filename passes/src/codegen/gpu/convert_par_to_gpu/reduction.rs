//! Merging every thread's accumulators, in the kernel that computed them.
//!
//! A warp merges by shuffles and a block through shared memory. Each block then stores its total,
//! and the last to finish merges those by their block numbers. The order is fixed by the grid
//! alone, so a floating-point result is the same on every run.

use std::mem::offset_of;

use belfry_abi::KernelHeader;
use belfry_dialects::ops::{BinaryOp, CastOp, Function, IntPredicate};
use belfry_dialects::{Builder, Type, Value};

use super::grid::{block_in_grid, thread_in_block};
use super::lanes::merge_warp;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::layout::WORD;
use crate::analysis::threads::reduction_memory;
use crate::rewrite::splice::splice_function;

/// Leaves the grid's totals where the header says. If only so many of the block's first threads are
/// `present`, the others must have ended. Otherwise the block is whole warps, and all come here.
pub fn merge_grid(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    own: &[Value],
    present: Option<Value>,
) {
    let (accumulator, shared) = (source.accumulator(), b.shared(reduction_memory(source)));
    let (thread, threads) = thread_in_block(b);
    let (block, blocks) = block_in_grid(b);
    let (threads, is_ragged) = (present.unwrap_or(threads), present.is_some());
    let (combine, warp_totals) = (source.combine.expect("the loop reduces"), b.field(shared, 0));
    let merger = Merger { combine, arguments, warp_totals, thread, threads, is_ragged };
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
        let share = b.fold([thread, blocks, threads], &arguments.identities, |b, block, sum| {
            merger.merge_stored(&b, sum, b.deref(partials, block, accumulator))
        });
        share.keep_rolled();
        let total = merger.merge_block(&b, &share.results());
        b.if_then(is_leader, |b| {
            b.store(b.tuple(&total), b.as_reference(result, accumulator));
            b.store(b.i32(0), b.as_reference(finished, Type::i32()));
        });
    });
}

struct Merger<'a> {
    combine: Function,
    arguments: &'a Arguments,
    /// Shared memory for one accumulator a warp.
    warp_totals: Value,
    thread: Value,
    threads: Value,
    /// Whether the last warp may lack some lanes.
    is_ragged: bool,
}

impl Merger<'_> {
    /// The block's total, in its first thread. Every thread of the block must come here.
    fn merge_block(&self, b: &Builder, own: &[Value]) -> Vec<Value> {
        let (zero, one, warp_size) = (b.i64(0), b.i64(1), b.i64(Builder::WARP_SIZE));
        let warp_total = merge_warp(b, own, |b, own, other, distance| {
            if !self.is_ragged {
                return self.merge(b, own, other);
            }
            let partner = b.binary(BinaryOp::Xor, self.thread, distance);
            let is_present = b.compare(IntPredicate::LessUnsigned, partner, self.threads);
            let merge = |b: Builder| self.merge(&b, own, other);
            b.if_else(is_present, &Value::types(own), merge, |_| own.to_vec())
        });

        let in_warps = |threads| b.binary(BinaryOp::DivideUnsigned, threads, warp_size);
        let slot = b.component(self.warp_totals, in_warps(self.thread));
        let lane = b.binary(BinaryOp::RemainderUnsigned, self.thread, warp_size);
        b.if_then(is_zero(b, lane), |b| b.store(b.tuple(&warp_total), slot));
        b.barrier();
        let warps = in_warps(b.add(self.threads, b.i64(Builder::WARP_SIZE - 1)));
        let warps = b.select(is_zero(b, self.thread), warps, zero);
        let others = b.fold([one, warps, one], &warp_total, |b, warp, sum| {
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

fn is_zero(b: &Builder, value: Value) -> Value {
    b.compare(IntPredicate::Equal, value, b.i64(0))
}
