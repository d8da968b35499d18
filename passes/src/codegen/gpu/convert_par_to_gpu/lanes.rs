//! Totals across the lanes of a warp, by shuffles.

use belfry_dialects::ops::{BinaryOp, CastOp, IntPredicate};
use belfry_dialects::{Builder, Type, Value};

use super::words::shuffle;

pub const WARP: i64 = Builder::WARP_SIZE;

/// The warp's total, in its first lane. `merge` is given a lane's values, those of another lane, and
/// the bit in which their numbers differ.
pub fn merge_warp(
    b: &Builder,
    own: &[Value],
    merge: impl Fn(&Builder, &[Value], &[Value], Value) -> Vec<Value>,
) -> Vec<Value> {
    let (one, rounds) = (b.i64(1), b.i64(WARP.ilog2().into()));
    let butterfly = b.fold([b.i64(0), rounds, one], own, |b, round, own| {
        let distance = b.binary(BinaryOp::ShiftLeft, one, round);
        let mask = b.cast(CastOp::Truncate, distance, Type::i32());
        let other: Vec<_> = own.iter().map(|&value| shuffle(&b, value, mask)).collect();
        merge(&b, own, &other, distance)
    });
    butterfly.results()
}

/// The total of the lanes below this one, and that of all. Each round joins two groups of lanes.
pub fn scan_warp(
    b: &Builder,
    lane: Value,
    [identity, own]: [Value; 2],
    combine: impl Fn(&Builder, Value, Value) -> Value,
) -> [Value; 2] {
    let (zero, one) = (b.i64(0), b.i64(1));
    let join = |b: Builder, round, carried: &[Value]| {
        let (below, group) = (carried[0], carried[1]);
        let distance = b.binary(BinaryOp::ShiftLeft, one, round);
        let other = shuffle(&b, group, b.cast(CastOp::Truncate, distance, Type::i32()));
        let is_upper = b.compare(IntPredicate::NotEqual, b.and(lane, distance), zero);
        vec![
            b.select(is_upper, combine(&b, other, below), below),
            combine(&b, b.select(is_upper, other, group), b.select(is_upper, group, other)),
        ]
    };
    let rounds = b.fold([zero, b.i64(WARP.ilog2().into()), one], &[identity, own], join);
    [rounds.results()[0], rounds.results()[1]]
}
