//! An outlined loop whose body is one inner loop, with straight code before and after it.

use belfry_dialects::ops::{For, Function, Store, Variable};
use belfry_dialects::{Operation, SymbolTable, Value};

use super::accesses::{reference_of, whole_of};
use super::arguments::OutlinedLoop;
use super::indices::Indices;
use crate::report::remarks::Reason;

pub struct Nest {
    pub before: Vec<Operation>,
    /// It counts from 0 in steps of 1, as far in each iteration as in any other.
    pub inner: For,
    /// Without the final return.
    pub after: Vec<Operation>,
}

impl Nest {
    /// `None` if there is no inner loop at all.
    pub fn of(source: &OutlinedLoop, indices: &Indices) -> Option<Result<Self, Reason>> {
        let has_loop = |it: &Operation| it.descendants_and_self().any(Operation::is_serial_loop);
        let mut before = source.body.body().entry().operations();
        let mut after = before.split_off(before.iter().position(has_loop)?);
        let first = after.remove(0);
        after.pop();
        let counts =
            |it: &For| (it.start().as_constant(), it.step().as_constant()) == (Some(0), Some(1));
        let inner =
            first.to::<For>().filter(|it| counts(it) && source.body.body().blocks().count() == 1);
        Some(match inner {
            _ if source.has_tasks() => Err("its iterations share a task's variables".into()),
            None => Err("its inner loop may end early, or be skipped".into()),
            Some(_) if after.iter().any(has_loop) => Err("it has several inner loops".into()),
            Some(inner) if !indices.is_invariant(inner.end()) => {
                Err("its inner loop's bounds depend on the iteration".into())
            }
            Some(inner) => Ok(Self { before, inner, after }),
        })
    }

    pub fn counter(&self) -> Value {
        self.inner.body().entry().argument(0)
    }

    /// The loads and stores before the inner loop that are not of the iteration's own variables.
    pub fn outer_accesses_before(&self) -> Vec<Operation> {
        let is_outer = |reference| whole_of(reference).defined_by::<Variable>().is_none();
        let operations = self.before.iter().flat_map(|it| it.descendants_and_self());
        operations.filter(|&it| reference_of(it).is_some_and(is_outer)).collect()
    }

    /// The variables of an iteration that its inner loop changes, so that a trip may pass a value on.
    pub fn carried_variables(&self) -> Vec<Value> {
        let targets = self.inner.find_all::<Store>().into_iter().map(|it| whole_of(it.reference()));
        let is_outside = |it: Variable| !self.inner.contains(*it);
        targets.filter(|target| target.defined_by().is_some_and(is_outside)).collect()
    }
}

/// What merges two sets of the totals of `inner`, if it was a reduction and still has them all.
pub fn combiner_of(inner: For, symbols: &SymbolTable) -> Option<Function> {
    let combiner: Function = symbols.find(inner.combine()?)?;
    (combiner.outputs() == Value::types(&inner.results())).then_some(combiner)
}
