//! Running several iterations in step, through one copy of their inner loop.
//!
//! ```text
//! a(p); for j { b(p, j) }; c(p);  a(q); for j { b(q, j) }; c(q)
//! =>
//! a(p); a(q); for j { b(p, j); b(q, j) }; c(p); c(q)
//! ```
//!
//! Iterations of a parallel loop may be interleaved, and invariant bounds give them all the same trips.

use belfry_dialects::ops::For;
use belfry_dialects::{Builder, Operation};

use crate::analysis::accesses::accesses_of;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::checks::checks_of;
use crate::analysis::indices::Indices;
use crate::report::remarks::Reason;

/// A longer body would not fit in the registers.
const MAX_OPERATIONS: usize = 96;

#[derive(Clone, Copy)]
pub struct Jam {
    /// Of the inner loop, among the body's operations.
    place: usize,
}

impl Jam {
    /// `None` unless an inner loop computes reals and stores no element.
    pub fn of(source: &OutlinedLoop) -> Option<Result<Self, Reason>> {
        let accesses = accesses_of(source).ok().filter(|_| source.op.is_eligible())?;
        let is_real = |it: Operation| it.results().iter().any(|result| result.ty().is_float());
        let only_accumulates = |inner: &Operation| {
            inner.is::<For>()
                && inner.descendants().into_iter().any(is_real)
                && !accesses.iter().any(|it| it.writes() && inner.contains(it.operation))
        };
        let operations = source.body.body().entry().operations();
        let place = operations.iter().position(only_accumulates)?;
        Some(check(source, operations[place]).map(|()| Self { place }))
    }

    pub fn inner_loop(self, source: &OutlinedLoop) -> Operation {
        source.body.body().entry().operations()[self.place]
    }

    /// Moves the inner loop's body of every other copy into that of the first.
    pub fn join(self, copies: &[Vec<Operation>]) {
        let inner_loop =
            |copy: &[Operation]| copy[self.place].to::<For>().expect("`of` found it there");
        let joined = inner_loop(&copies[0]);
        let trip = joined.body().entry();
        let end = Builder::before(trip.terminator().expect("it yields"));
        for copy in &copies[1..] {
            copy[..self.place].iter().for_each(|&it| _ = Builder::before(*joined).insert(it));
            let own = inner_loop(copy);
            let own_trip = own.body().entry();
            own_trip.argument(0).replace_uses_with(trip.argument(0));
            let mut contents = own_trip.operations();
            contents.pop();
            contents.into_iter().for_each(|it| _ = end.insert(it));
            own.erase();
        }
    }
}

fn check(source: &OutlinedLoop, inner: Operation) -> Result<(), Reason> {
    let indices = Indices::of(source);
    let is_flat = inner.results().is_empty()
        && inner.descendants().iter().all(|it| it.regions().next().is_none());
    if source.combine.is_some() {
        Err("it reduces".into())
    } else if source.has_tasks() {
        Err("its iterations share a task's variables".into())
    } else if !checks_of(source, &indices).is_empty() {
        Err("a check in it may fail".into())
    } else if !inner.operands().iter().all(|&bound| indices.is_invariant(bound)) {
        Err("its inner loop's bounds depend on the iteration".into())
    } else if !is_flat
        || source.body.body().blocks().count() > 1
        || source.body.descendants().len() > MAX_OPERATIONS
    {
        Err("an iteration is long or branches".into())
    } else {
        Ok(())
    }
}
