//! One atomic addition for each run of neighbouring lanes that add to the same place.
//!
//! A card takes such updates one by one. Sorted data, as in a sparse array, has many of them. Other
//! data costs two shuffles and a vote.

use belfry_dialects::ops::{Atomic, BinaryOp, CastOp, MathOp};
use belfry_dialects::{Builder, Type, Value};

use super::convert_par_to_gpu::words::fetch;

pub fn merge(atomic: Atomic) {
    let (b, own) = (Builder::before(*atomic), atomic.values()[0]);
    let alone = |b: Builder| vec![b.bool(true), own];
    let is_whole = b.equals(b.nvvm_active_lanes(), -1);
    let merged = b.if_else(
        is_whole,
        &[Type::i1(), own.ty()],
        |b| in_whole_warp(&b, atomic.reference(), own),
        alone,
    );
    b.if_then(merged[0], |b| {
        _ = b.atomic(atomic.update(), atomic.order(), atomic.reference(), &[merged[1]])
    });
    atomic.erase();
}

/// Whether this lane is the first of its run, and if so the run's total.
fn in_whole_warp(b: &Builder, place: Value, own: Value) -> Vec<Value> {
    let (all, lane) = (b.i32(-1), b.nvvm_lane());
    let address = b.cast(CastOp::PointerToInt, b.address(place), Type::i64());
    let before = fetch(b, address, b.sub(lane, b.i32(1)), all);
    let is_first = b.or(b.equals(lane, 0), b.not(b.equals(b.sub(address, before), 0)));
    let firsts = b.ballot(is_first);
    let add_up = |b: Builder| {
        // How many lanes of the run come after this one.
        let later = b.binary(
            BinaryOp::ShiftRightUnsigned,
            b.or(b.div(firsts, b.i32(2)), b.i32(i32::MIN)),
            lane,
        );
        let rest = b.math(MathOp::CountTrailingZeros, &[later]);
        let add = if own.ty().is_float() { BinaryOp::AddFloat } else { BinaryOp::Add };
        let step = |total, distance| {
            let other = fetch(&b, total, b.add(lane, b.i32(distance)), all);
            b.select(b.is_below(rest, b.i32(distance)), total, b.binary(add, total, other))
        };
        vec![[1, 2, 4, 8, 16].into_iter().fold(own, step)]
    };
    vec![is_first, b.if_else(b.equals(firsts, -1), &[own.ty()], |_| vec![own], add_up)[0]]
}
