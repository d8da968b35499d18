//! Whether two references may lead to the same memory.
//!
//! Chapel has no reference to a part of a scalar, so two that overlap are equal or one is to a part
//! of the other.

use std::iter::successors;

use belfry_dialects::ops::{Field, Forall, View};
use belfry_dialects::{Operation, SymbolTable, Type, TypeKind, Value};

use super::accesses::{container_of, whole_of};
use super::captures::free_values;
use super::effects::Effects;

pub fn may_overlap(one: Value, other: Value) -> bool {
    let (first, second) = (Path::to(one), Path::to(other));
    let are_nested = |part: Value, whole: Value| is_part(part.ty().element(), whole.ty().element());
    if first.whole.ty() == second.whole.ty() {
        let are_declared_apart = first.owner.zip(second.owner).is_some_and(|(a, b)| a != b);
        return !are_declared_apart && !first.parts_from(&second);
    }
    // An object begins with the object of its parent class.
    let may_lie_in = |inner: &Path, outer: &Path| {
        inner.owner.is_none_or(|it| it == Owner::SomeObject && inner.owner == outer.owner)
            && are_nested(inner.whole, outer.whole)
    };
    (are_nested(one, other) || are_nested(other, one))
        && (may_lie_in(&first, &second) || may_lie_in(&second, &first))
}

/// The references from outside a loop through which it may store.
pub struct OuterStores(Vec<Value>);

impl OuterStores {
    pub fn of(forall: Forall, symbols: &SymbolTable) -> Self {
        let mut captures = free_values(forall.regions());
        captures.retain(|&it| {
            it.ty().is_reference() && Effects::through(it, *forall, symbols).may(Effects::WRITE)
        });
        Self(captures)
    }

    pub fn may_change(&self, reference: Value) -> bool {
        self.0.iter().any(|&stored| may_overlap(stored, reference))
    }

    pub fn may_change_a_pointer_in(&self, reference: Value) -> bool {
        let mut stores = self.0.iter().filter(|it| is_part(Type::pointer(), it.ty().element()));
        stores.any(|&stored| may_overlap(stored, reference))
    }
}

/// How the code arrives at a reference.
struct Path {
    whole: Value,
    /// `None` if `whole` may itself be a part of something.
    owner: Option<Owner>,
    /// From the whole inwards. A component that is chosen at run time has no number.
    steps: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Local(Value),
    Global(&'static str),
    SomeObject,
    SomeArray,
}

impl Path {
    fn to(reference: Value) -> Self {
        let whole = whole_of(reference);
        let owner = match whole.definition().map(Operation::view) {
            Some(View::Variable(_)) => Some(Owner::Local(whole)),
            Some(View::GlobalRef(global)) => Some(Owner::Global(global.global())),
            Some(View::Object(_)) => Some(Owner::SomeObject),
            Some(View::Element(_) | View::ElementAt(_)) => Some(Owner::SomeArray),
            _ => None,
        };
        let parts = successors(Some(reference), |&it| container_of(it)).filter(|&it| it != whole);
        let mut steps = Vec::from_iter(parts.map(|it| it.defined_by().map(Field::index)));
        steps.reverse();
        Self { whole, owner, steps }
    }

    /// Whether the two take different fields somewhere.
    fn parts_from(&self, other: &Self) -> bool {
        self.steps.iter().zip(&other.steps).any(|step| matches!(step, (Some(a), Some(b)) if a != b))
    }
}

fn is_part(part: Type, whole: Type) -> bool {
    match whole.kind() {
        _ if part == whole => true,
        TypeKind::Tuple(parts) => parts.into_iter().any(|it| is_part(part, it)),
        _ => false,
    }
}
