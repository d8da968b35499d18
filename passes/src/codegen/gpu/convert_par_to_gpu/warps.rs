//! A warp for each iteration, as `spread-reductions` asks.
//!
//! The last dimension has 32 times as many positions, one for each lane. All lanes run the code
//! before the inner loop, take its trips in turn, and merge their totals. The first runs the rest.

use belfry_dialects::ops::{BinaryOp, For, Function, IntPredicate, Store};
use belfry_dialects::{Builder, SymbolTable, Value};

use super::lanes::merge_warp;
use super::mapping;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::nest::combiner_of;
use crate::rewrite::splice::splice_function;

/// The inner loop and its combiner, unless folding has found no use for some of its totals.
pub fn reduction_in(body: Function, symbols: &SymbolTable) -> Option<(For, Function)> {
    let inner = body.body().entry().operations().into_iter().find_map(|it| it.to::<For>())?;
    Some((inner, combiner_of(inner, symbols)?))
}

/// Runs this lane's part of its warp's iterations, and returns its accumulators.
pub fn run_iterations(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    symbols: &SymbolTable,
) -> Vec<Value> {
    let mut arguments = arguments.clone();
    let last = arguments.extents.last_mut().expect("a loop has a dimension");
    *last = b.mul(*last, b.i64(Builder::WARP_SIZE));
    let lane = OutlinedLoop { body: body_of_lane(source, symbols), ..*source };
    let totals = mapping::run_iterations(b, &lane, &arguments, 1, None);
    lane.body.erase();
    totals
}

/// A copy of the loop's body that takes a lane's position.
fn body_of_lane(source: &OutlinedLoop, symbols: &SymbolTable) -> Function {
    let body: Function = Builder::before(*source.body)
        .clone_operation(*source.body)
        .to()
        .expect("it is a copy of one");
    let entry = body.body().entry();
    let mut accumulators = entry.arguments().split_off(source.op.rank() - 1);
    let place = accumulators.remove(0);
    accumulators.truncate(body.outputs().len());

    let b = Builder::at_start(entry, body.location());
    let (stand_in, lanes) = (b.poison(place.ty()), b.i64(Builder::WARP_SIZE));
    place.replace_uses_with(stand_in);
    let lane = b.binary(BinaryOp::RemainderUnsigned, place, lanes);
    stand_in.replace_uses_with(b.binary(BinaryOp::DivideUnsigned, place, lanes));

    let (inner, combiner) = reduction_in(body, symbols).expect("the loop is by warps");
    let mut rest: Vec<_> = std::iter::successors(inner.next(), |it| it.next()).collect();
    let exit = rest.pop().expect("the body returns");
    let mut operands = inner.operands();
    (operands[0], operands[2]) = (lane, lanes);
    inner.set_operands(&operands);

    let b = Builder::before(exit);
    // One lane may store what another reads before or after the loop.
    if !inner.find_all::<Store>().is_empty() {
        [Builder::before(*inner), b].iter().for_each(|b| b.sync_warp(b.i32(-1)));
    }
    let totals = merge_warp(&b, &inner.results(), |b, own, other, _| {
        splice_function(b, combiner, &[own, other])
    });
    let finish = |b: Builder| {
        rest.iter().for_each(|&operation| _ = b.insert(operation));
        let results = inner.results().into_iter().zip(&totals);
        results.for_each(|(own, &total)| own.replace_uses_within(b.block().region(), total));
        let merged = |value: Value| {
            inner.results().iter().position(|&it| it == value).map_or(value, |it| totals[it])
        };
        exit.operands().into_iter().map(merged).collect()
    };
    let is_first = b.compare(IntPredicate::Equal, lane, b.i64(0));
    exit.set_operands(&b.if_else(is_first, &body.outputs(), finish, |_| accumulators));
    body
}
