//! Which of a loop's checks the host can make for all iterations at once.

use belfry_dialects::ops::{
    ArrayView, BinaryOp, Check, CheckBounds, Function, If, IntPredicate, View,
};
use belfry_dialects::{Operation, Value};

use super::arguments::OutlinedLoop;
use super::indices::Indices;
use crate::report::remarks::Reason;

/// What shows that a check never fails.
#[derive(Clone, Copy)]
pub enum Proof {
    /// The bounds of the indices lie within those of the array.
    InBounds(CheckBounds),
    /// A condition holds that is invariant, or that compares terms.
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
    let is_known = match check.array().defined_by::<ArrayView>() {
        Some(slice) => slice.bounds().into_iter().all(|it| indices.is_invariant(it)),
        None => indices.is_invariant(check.array()),
    };
    if !is_known {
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
    match Condition::of(check.ok(), indices) {
        Some(_) => Ok(Proof::Holds(check.ok())),
        None => Err("its outcome depends on the iteration".into()),
    }
}

/// What is enough for a condition to hold in every iteration.
pub enum Condition {
    Invariant(Value),
    /// A signed comparison of two terms, with the one that must be less first.
    Ordered(IntPredicate, Value, Value),
    Both(Box<[Condition; 2]>),
    Either(Box<[Condition; 2]>),
}

impl Condition {
    pub fn of(value: Value, indices: &Indices) -> Option<Self> {
        use IntPredicate::*;
        if indices.is_invariant(value) {
            return Some(Self::Invariant(value));
        }
        let definition = value.definition()?;
        let operands = definition.operands();
        let of = |place: usize| Self::of(operands[place], indices);
        let both = |first, second| Some(Self::Both(Box::new([of(first)?, of(second)?])));
        let either = |first, second| match (of(first), of(second)) {
            (Some(first), Some(second)) => Some(Self::Either(Box::new([first, second]))),
            (first, second) => first.or(second),
        };
        let is_term = |it: &Value| it.ty().integer_width() > Some(1) && indices.term(*it).is_some();
        match (BinaryOp::from_name(definition.name()), definition.view()) {
            (Some(BinaryOp::And), _) => both(0, 1),
            (Some(BinaryOp::Or), _) => either(0, 1),
            (_, View::Select(_)) if operands[2].as_constant() == Some(0) => both(0, 1),
            (_, View::Select(_)) if operands[1].as_constant() == Some(-1) => either(0, 2),
            (_, View::Compare(compare)) if operands.iter().all(is_term) => {
                let (predicate, less, more) = match compare.predicate() {
                    it @ (LessSigned | LessOrEqualSigned) => (it, 0, 1),
                    GreaterSigned => (LessSigned, 1, 0),
                    GreaterOrEqualSigned => (LessOrEqualSigned, 1, 0),
                    _ => return None,
                };
                // Bounds on the two would forget that they move together.
                let has_fixed_side = operands.iter().any(|&it| indices.is_invariant(it));
                has_fixed_side.then(|| Self::Ordered(predicate, operands[less], operands[more]))
            }
            _ => None,
        }
    }
}

/// Whether a branch, or an `if` whose condition `matters`, decides whether `operation` runs.
fn is_conditional(operation: Operation, matters: impl Fn(Value) -> bool) -> bool {
    operation.ancestors().take_while(|it| !it.is::<Function>()).any(|nested| {
        let block = nested.block();
        block != block.region().entry()
            || block.parent().to::<If>().is_some_and(|choice| matters(choice.condition()))
    })
}
