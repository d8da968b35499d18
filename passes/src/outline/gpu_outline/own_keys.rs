//! A version of a loop over a sparse or associative domain, for when its arrays are over that domain.
//!
//! Their elements are then in the order of the keys, so `A[i]` needs no search.

use belfry_dialects::ops::{CastOp, Extract, Forall, If, IntPredicate, Listed, Load, Tuple, View};
use belfry_dialects::{Builder, Operation, SymbolTable, Type, Value};

use crate::analysis::captures::HostValue;
use crate::rewrite::invariants::Invariants;
use crate::rewrite::outline::hoist;
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::keep_first_arm;
use crate::rewrite::versions::choice_instead_of;

/// Returns that version, if there is a use for one.
pub fn add_version(forall: Forall, symbols: &SymbolTable) -> Option<Forall> {
    forall.find_all::<Listed>().first()?;
    hoist(forall, |value| matches!(value, HostValue::Global(_)));
    simplify(*forall);
    let (b, mut invariants) = (Builder::before(*forall), Invariants::before(forall, symbols));
    let is_own = |question: Listed| {
        let (keys, array) =
            (invariants.exact(origin(question.key())?.0)?, invariants.exact(question.array())?);
        let table = b.cast(CastOp::PointerToInt, b.spare(keys), Type::i64());
        Some(b.compare(IntPredicate::Equal, table, b.array_domain(array)))
    };
    let tests = Vec::from_iter(forall.find_all::<Listed>().into_iter().map(is_own));
    tests.iter().flatten().next()?;
    let [own, other] = choice_instead_of(&b, *forall, b.all(tests.iter().flatten().copied()));
    let version = own.clone_op(forall);
    own.scf_yield(&version.results());
    other.scf_yield(&other.insert(*forall).results());
    let questions = version.find_all::<Listed>().into_iter().zip(tests);
    questions.filter(|(_, test)| test.is_some()).for_each(|(question, _)| answer(question));
    Some(version)
}

/// The library only asks whether the answer is -1 before it uses it.
fn answer(question: Listed) {
    let (_, position) = origin(question.key()).expect("it has one");
    let tests =
        question.result().users().into_iter().filter(|it| matches!(it.view(), View::Compare(_)));
    let choices =
        Vec::from_iter(tests.flat_map(|it| it.result().users()).filter_map(Operation::to::<If>));
    choices.into_iter().for_each(keep_first_arm);
    question.replace_with(&[position]);
}

/// The array and the position that `key` has been loaded from, whole or part by part.
fn origin(key: Value) -> Option<(Value, Value)> {
    let element = place_of(key)?.definition()?;
    match (element.view(), &element.operands()[..]) {
        (View::ElementAt(_), &[keys, position]) => Some((keys, position)),
        _ => None,
    }
}

fn place_of(value: Value) -> Option<Value> {
    if let Some(load) = value.defined_by::<Load>() {
        return Some(load.reference());
    }
    let whole_of = |(index, part): (usize, Value)| match part.defined_by::<Extract>() {
        Some(extract) => place_of(extract.tuple()).filter(|_| extract.index() == index),
        None => match place_of(part)?.definition()?.view() {
            View::Field(field) if field.index() == index => Some(field.reference()),
            _ => None,
        },
    };
    let wholes = value.defined_by::<Tuple>()?.parts().into_iter().enumerate().map(whole_of);
    wholes.reduce(|all, it| all.filter(|_| all == it))?.filter(|it| it.ty().element() == value.ty())
}
