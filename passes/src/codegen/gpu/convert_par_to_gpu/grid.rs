//! Where a thread is in its launch, with x fastest.

use belfry_dialects::ops::{Axis, ThreadQuery};
use belfry_dialects::{Builder, Value};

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
