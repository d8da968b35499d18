//! Where a thread is in its launch, with x fastest.

use belfry_dialects::ops::{Axis, Kernel, ThreadQuery};
use belfry_dialects::{Builder, Value};

use super::bins::has_bins;
use crate::analysis::arguments::{Arguments, OutlinedLoop};

/// The kernel at whose top level `b` builds.
pub fn kernel_of(b: &Builder) -> Kernel {
    b.block().parent().to().expect("it is a kernel")
}

/// The thread's number in its block, and how many threads that has.
pub fn thread_in_block(b: &Builder) -> (Value, Value) {
    place_and_count(b, ThreadQuery::ThreadIndex, ThreadQuery::BlockSize)
}

/// The block's number in the grid, and how many blocks that has.
pub fn block_in_grid(b: &Builder) -> (Value, Value) {
    place_and_count(b, ThreadQuery::BlockIndex, ThreadQuery::GridSize)
}

/// The block's number alone, which takes fewer instructions.
pub fn block_number(b: &Builder) -> Value {
    let index = |axis| b.thread_query(ThreadQuery::BlockIndex, axis);
    [Axis::Y, Axis::X].into_iter().fold(index(Axis::Z), |above, axis| {
        b.add(b.mul(above, b.thread_query(ThreadQuery::GridSize, axis)), index(axis))
    })
}

fn place_and_count(b: &Builder, index: ThreadQuery, size: ThreadQuery) -> (Value, Value) {
    Axis::ALL.iter().fold((b.i64(0), b.i64(1)), |(number, count), &axis| {
        let number = b.add(number, b.mul(b.thread_query(index, axis), count));
        (number, b.mul(count, b.thread_query(size, axis)))
    })
}

/// The positions of the first iteration in the block's square of the last two dimensions, and
/// whether there is one.
pub fn own_square(b: &Builder, extents: &[Value], side: Value) -> (Vec<Value>, Value) {
    let (rows, mut squares) = (extents.len() - 2, extents.to_vec());
    squares[rows..].iter_mut().for_each(|extent| *extent = b.div_ceil(*extent, side));
    let mut origin = b.delinearize(block_number(b), &squares);
    let exists = b.is_below(origin[0], squares[0]);
    origin[rows..].iter_mut().for_each(|place| *place = b.mul(*place, side));
    (origin, exists)
}

/// Runs `visit` on each of the block's runs of `length` iterations. It takes the number of the run's
/// first iteration and the accumulators, and returns those. A block has one run, unless the loop
/// reduces or has bins; then they are a grid apart.
pub fn for_each_run(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    length: Value,
    visit: impl FnOnce(Builder, Value, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    if arguments.identities.is_empty() && !has_bins(source) {
        return visit(*b, b.mul(block_number(b), length), &[]);
    }
    let [block, blocks] =
        [ThreadQuery::BlockIndex, ThreadQuery::GridSize].map(|it| b.thread_query(it, Axis::X));
    let bounds = [b.mul(block, length), b.product(&arguments.extents), b.mul(blocks, length)];
    let runs = b.fold(bounds, &arguments.identities, visit);
    runs.keep_rolled();
    runs.results()
}
