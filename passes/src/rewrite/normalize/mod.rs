//! The form of a loop's body in which values, and not memory, show what depends on what.

mod branches;
mod promote;
mod views;

use belfry_dialects::ops::{BinaryOp, Check, Function, If};
use belfry_dialects::{Builder, Operation, Value};

pub use self::promote::promote_variables;
use super::simplify::simplify;
use crate::analysis::effects::{is_costly_function, is_speculable};

/// In an arm that becomes part of a selection.
const MAX_SPECULATED_OPERATIONS: usize = 6;
/// A part of a tuple may be known only once a constant in another has been folded.
const MAX_ROUNDS: usize = 4;

pub fn normalize(body: Function) {
    for _ in 0..MAX_ROUNDS {
        let size = body.descendants().len();
        simplify(*body);
        branches::structure_branches(body);
        views::fold_views(*body);
        promote_variables(*body);
        body.find_all::<If>().into_iter().rev().filter(|&it| is_cheap(it)).for_each(select);
        simplify(*body);
        body.canonicalize();
        let passing =
            body.find_all::<Check>().into_iter().filter(|it| it.ok().as_constant() == Some(-1));
        passing.for_each(|check| check.erase());
        if body.descendants().len() == size {
            break;
        }
    }
}

fn is_cheap(choice: If) -> bool {
    let is_quick = |it: &Operation| {
        let divides = [BinaryOp::DivideFloat, BinaryOp::RemainderFloat]
            .map(BinaryOp::name)
            .contains(&it.name());
        it.regions().next().is_none() && !is_costly_function(*it) && !divides
    };
    let is_number = |it: &Value| it.ty().is_float() || it.ty().integer_width().is_some();
    !choice.results().is_empty()
        && choice.results().iter().all(is_number)
        && choice.regions().all(|arm| arm.entry().contents().len() <= MAX_SPECULATED_OPERATIONS)
        && choice.descendants().iter().all(is_quick)
        && is_speculable(*choice)
}

fn select(choice: If) {
    let b = Builder::before(*choice);
    let [first, second] = [choice.then_region(), choice.else_region()].map(|arm| {
        arm.entry().contents().into_iter().for_each(|operation| _ = b.insert(operation));
        arm.entry().terminator().expect("it yields").operands()
    });
    let chosen =
        first.into_iter().zip(second).map(|(one, other)| b.select(choice.condition(), one, other));
    choice.replace_with(&chosen.collect::<Vec<_>>());
}
