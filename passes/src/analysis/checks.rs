//! Which of a loop's checks the host can make for all iterations at once.

use belfry_dialects::ops::{BinaryOp, Check, CheckBounds, Function, If, View};
use belfry_dialects::{Operation, Value};

use super::arguments::OutlinedLoop;
use super::indices::Indices;
use crate::report::remarks::Reason;

/// What shows that a check never fails.
#[derive(Clone, Copy)]
pub enum Proof {
    /// The bounds of the indices lie within those of the array.
    InBounds(CheckBounds),
    /// An invariant condition holds.
    Holds(Value),
}

/// Each check in the body, with a proof or the reason why there is none.
pub fn checks_of(
    source: &OutlinedLoop,
    indices: &Indices,
) -> Vec<(Operation, Result<Proof, Reason>)> {
    let judge = |operation: Operation| match operation.view() {
        View::CheckBounds(check) => Some((operation, prove_bounds(check, indices))),
        View::Check(check) => Some((operation, prove_condition(check, indices))),
        _ => None,
    };
    source.body.descendants().into_iter().filter_map(judge).collect()
}

fn prove_bounds(check: CheckBounds, indices: &Indices) -> Result<Proof, Reason> {
    if !indices.is_invariant(check.array()) {
        return Err("its array is made or chosen in the loop".into());
    }
    if check.array().ty().as_array().strided {
        return Err("its array is strided".into());
    }
    if !check.indices().iter().all(|&index| indices.term(index).is_some()) {
        return Err("its index has no bounds before the loop runs".into());
    }
    // A proof would be sound, but it would fail, since such a test is what keeps the index inside.
    if is_conditional(*check, |condition| indices.follows_a_term(condition)) {
        return Err("only some indices reach it".into());
    }
    Ok(Proof::InBounds(check))
}

fn prove_condition(check: Check, indices: &Indices) -> Result<Proof, Reason> {
    if is_conditional(*check, |_| true) {
        return Err("only some iterations reach it".into());
    }
    let either = check.ok().definition().filter(|it| it.name() == BinaryOp::Or.name());
    let mut enough =
        std::iter::once(check.ok()).chain(either.into_iter().flat_map(Operation::operands));
    let condition = enough.find(|&it| indices.is_invariant(it));
    condition.map(Proof::Holds).ok_or("its outcome depends on the iteration".into())
}

/// Whether a branch, or an `if` whose condition `matters`, decides whether `operation` runs.
fn is_conditional(operation: Operation, matters: impl Fn(Value) -> bool) -> bool {
    operation.ancestors().take_while(|it| !it.is::<Function>()).any(|nested| {
        let block = nested.block();
        block != block.region().entry()
            || block.parent().to::<If>().is_some_and(|choice| matters(choice.condition()))
    })
}
