//! Running several iterations in step, through one copy of their inner loops.
//!
//! ```text
//! a(p); for j { b(p, j) }; c(p);  a(q); for j { b(q, j) }; c(q)
//! =>
//! a(p); a(q); for j { b(p, j); b(q, j) }; c(p); c(q)
//! ```
//!
//! Iterations of a parallel loop may be interleaved, and invariant bounds give them all the same trips.

use belfry_dialects::ops::{For, Load, View};
use belfry_dialects::{Builder, Operation, Value};

use super::copier::Copier;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::effects::is_speculable;
use crate::analysis::indices::Indices;
use crate::analysis::nest::Nest;
use crate::analysis::reuse::repeated_loads;
use crate::analysis::slices::inputs;
use crate::report::remarks::Reason;

/// A longer body would not fit in the registers.
const MAX_OPERATIONS: usize = 96;

/// `None` unless an inner loop computes reals and stores no element.
pub fn check_jam(source: &OutlinedLoop, nest: &Nest) -> Option<Result<For, Reason>> {
    let is_real = |it: Operation| it.results().iter().any(|result| result.ty().is_float());
    let only_accumulates = |inner: &For| {
        inner.descendants().into_iter().any(is_real) && nest.writes_in(**inner).next().is_none()
    };
    let inner = nest.operations()?.into_iter().filter_map(Operation::to).find(only_accumulates)?;
    let indices = Indices::of(source);
    let has_fixed_bounds = |it: &For| it.counts() && indices.is_invariant(it.end());
    let branches = |it: &Operation| it.regions().next().is_some() && !it.is::<For>();
    Some(if source.combine.is_some() {
        Err("it reduces".into())
    } else if nest.may_fail() {
        Err("a check in it may fail".into())
    } else if !source.body.find_all().iter().all(has_fixed_bounds) {
        Err("its inner loop's bounds depend on the iteration".into())
    } else if inner.descendants().iter().any(branches)
        || source.body.descendants().len() > MAX_OPERATIONS
    {
        Err("an iteration is long or branches".into())
    } else {
        Ok(inner)
    })
}

/// Runs the body once for each list of its `parameters`.
pub fn jam_body(b: &Builder, source: &OutlinedLoop, parameters: impl Iterator<Item = Vec<Value>>) {
    let mut copiers =
        Vec::from_iter(parameters.map(|it| Copier::binding(&source.parameters(), &it)));
    jam(b, &source.body.body().entry().contents(), &mut copiers);
}

/// The same for a body without loops or branches, whose points are consecutive in the position
/// `across`. It leaves out the loads that they repeat, which LLVM would take long to remove.
pub fn jam_stencil(
    b: &Builder,
    nest: &Nest,
    across: Value,
    parameters: impl Iterator<Item = Vec<Value>>,
) {
    let entry = nest.body.body().entry();
    let mut copiers = Vec::from_iter(parameters.map(|it| Copier::binding(&entry.arguments(), &it)));
    let repeats = repeated_loads(nest, across, copiers.len());
    let is_steady = |load| nest.rivals(load, *nest.body).next().is_none();
    // Indices and addresses are copied once something needs them.
    let can_wait = |it: Operation| {
        is_speculable(it) && it.results().iter().all(|it| !it.ty().is_float())
            || matches!(it.view(), View::Element(_) | View::ElementAt(_))
    };
    for operation in entry.contents().into_iter().filter(|&it| !can_wait(it)) {
        let may_share = operation.is::<Load>() && is_steady(operation);
        for point in 0..copiers.len() {
            if let Some(&(first, at)) = repeats.get(&(operation, point)).filter(|_| may_share) {
                let loaded = copiers[at].get(first.result());
                copiers[point].bind(&operation.results(), &[loaded]);
            } else {
                inputs(operation).into_iter().for_each(|it| _ = copiers[point].compute(b, it));
                copiers[point].copy(b, operation);
            }
        }
    }
}

/// Copies each operation with every copier in turn. All must find the same bounds for a loop.
pub fn jam(b: &Builder, operations: &[Operation], copiers: &mut [Copier]) {
    for &operation in operations {
        match operation.to::<For>() {
            Some(inner) => jam_loop(b, inner, copiers),
            None => copiers.iter_mut().for_each(|copier| _ = copier.copy(b, operation)),
        }
    }
}

fn jam_loop(b: &Builder, inner: For, copiers: &mut [Copier]) {
    let gather = |copiers: &[Copier], values: &[Value]| {
        Vec::from_iter(copiers.iter().flat_map(|it| it.get_all(values)))
    };
    let deal = |copiers: &mut [Copier], values: &[Value], all: &[Value]| {
        let shares = all.chunks(values.len().max(1));
        copiers.iter_mut().zip(shares).for_each(|(copier, share)| copier.bind(values, share));
    };
    let bounds = [inner.start(), inner.end(), inner.step()].map(|it| copiers[0].get(it));
    let joint = b.fold(bounds, &gather(copiers, &inner.initial()), |b, counter, carried| {
        copiers.iter_mut().for_each(|copier| copier.bind(&[inner.counter()], &[counter]));
        deal(copiers, &inner.carried(), carried);
        jam(&b, &inner.trip(), copiers);
        gather(copiers, &inner.yielded())
    });
    deal(copiers, &inner.results(), &joint.results());
}
