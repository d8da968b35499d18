//! Lining a stencil's warps up with the lines of the cache.
//!
//! A loop over a grid's interior starts a few elements into a line, so that each access of a warp
//! would take two. With its threads moved back by that *skew*, those in its own column take one.

use belfry_dialects::ops::CastOp;
use belfry_dialects::{Builder, Operation, Type, Value};
use rustc_hash::FxHashSet;

use crate::analysis::accesses::Access;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::effects::is_speculable;
use crate::analysis::layout::bytes_of;
use crate::analysis::nest::{Nest, Pace};
use crate::analysis::reuse::loaded_bytes;
use crate::analysis::threads::coarsened_dimension;
use crate::rewrite::copier::Copier;

/// In bytes.
const LINE: usize = 128;

/// How many elements into a line the first iteration stores, if that is worth undoing.
pub fn skew(b: &Builder, source: &OutlinedLoop, arguments: &Arguments) -> Option<Value> {
    let nest = Nest::of(source).ok().filter(|it| !it.may_fail() && !source.has_tasks())?;
    let is_along_row = |it: &Access| nest.pace(it, nest.lanes()) == Pace::Near(1);
    let store =
        nest.accesses.iter().find(|it| it.writes() && it.is_certain() && is_along_row(it))?;
    let size = bytes_of(store.array().ty().element());
    if !size.is_power_of_two() || size >= LINE || !is_formula(store.element) {
        return None;
    }
    let across = nest.positions[coarsened_dimension(nest.positions.len())];
    let [one, two] = [1, 2].map(|points| loaded_bytes(source, &nest, across, points));
    let column = |it: &Access| it.place().pop();
    let alike = nest.accesses.iter().filter(|it| column(it) == column(store)).count();
    if two >= 2 * one || 2 * alike < nest.accesses.len() {
        return None;
    }
    let mut copier = Copier::binding(&source.captures(), &arguments.captures);
    copier.bind(&nest.positions, &vec![b.i64(0); nest.positions.len()]);
    let start = b.address(copier.compute(b, store.element.result()));
    let within = b.and(b.cast(CastOp::PointerToInt, start, Type::i64()), b.i64(LINE as i64 - 1));
    Some(b.div(within, b.i64(size as i64)))
}

/// Whether the operands of one at the top of a body come from its parameters by plain arithmetic.
fn is_formula(operation: Operation) -> bool {
    let (mut pending, mut seen) = (operation.operands(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        let Some(step) = value.definition().filter(|_| seen.insert(value)) else { continue };
        if !is_speculable(step) || step.regions().next().is_some() {
            return false;
        }
        pending.extend(step.operands());
    }
    true
}
