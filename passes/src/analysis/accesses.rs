//! Everything that an outlined loop does to memory outside itself.

use std::iter::successors;

use belfry_dialects::ops::{AtomicUpdate, Component, Element, LoopKind, View};
use belfry_dialects::{Operation, Type, Value};

use super::affine::Affine;
use super::arguments::{OutlinedLoop, iteration_of};
use super::arrays::LocalArray;
use super::effects::Effects;
use crate::report::remarks::Reason;

/// A load, a store or an atomic update of an element of a captured array, or of a part of one.
#[derive(Clone, Copy)]
pub struct Access {
    pub operation: Operation,
    /// The `par.element` or `par.element_at`.
    pub element: Operation,
}

/// The accesses in the order in which they are written, unless the loop has any other effect. It
/// may still compute, use variables of its own and fail a check.
pub fn accesses_of(source: &OutlinedLoop) -> Result<Vec<Access>, Reason> {
    match source.op.kind() {
        Some(LoopKind::Scan) => Err("it is a scan".into()),
        _ => accesses_around_prefix(source),
    }
}

/// As [`accesses_of`], for a loop that may also be a scan.
pub fn accesses_around_prefix(source: &OutlinedLoop) -> Result<Vec<Access>, Reason> {
    accesses_to(source, source.captures())
}

/// The same, and also those to the arrays that the loop makes.
pub fn all_accesses(source: &OutlinedLoop) -> Result<Vec<Access>, Reason> {
    let own = source.body.descendants().into_iter().filter(|&it| LocalArray::of(it).is_some());
    accesses_to(source, own.map(Operation::result).chain(source.captures()).collect())
}

fn accesses_to(source: &OutlinedLoop, arrays: Vec<Value>) -> Result<Vec<Access>, Reason> {
    if source.op.calls_host() {
        return Err("it may print or throw".into());
    }
    if source.op.follows_pointers() {
        return Err("it reaches objects, or arrays that others hold".into());
    }
    if source.op.is_recursive() {
        return Err("it is recursive".into());
    }
    let mut accesses = Vec::new();
    for operation in source.body.descendants() {
        let reference = match operation.view() {
            View::Load(load) => load.reference(),
            View::Store(store) => store.reference(),
            View::Atomic(atomic) if !atomic.result().is_used() => atomic.reference(),
            View::Atomic(_) | View::Fence(_) => {
                return Err("its iterations may communicate".into());
            }
            View::Prefix(_) | View::ArrayView(_) => continue,
            View::Alloc(_) | View::Scratch(_) if arrays.contains(&operation.result()) => continue,
            _ if Effects::of(operation).are_only(Effects::INDEXING) => continue,
            _ => return Err("it makes arrays, follows pointers or works with threads".into()),
        };
        let Some(whole) = whole_of(reference).definition() else {
            return Err("it uses an outer variable by reference".into());
        };
        match whole.view() {
            View::Variable(_) => {}
            View::Element(_) | View::ElementAt(_) if arrays.contains(&whole.operands()[0]) => {
                accesses.push(Access { operation, element: whole });
            }
            _ => return Err("it chooses between arrays or variables".into()),
        }
    }
    Ok(accesses)
}

/// Whether nothing in `body` could tell when its atomic updates happen, or in what order.
pub fn only_accumulates(body: Operation) -> bool {
    body.descendants().into_iter().all(|it| match it.view() {
        View::Atomic(it) => {
            !it.result().is_used()
                && !matches!(
                    it.update(),
                    AtomicUpdate::Read | AtomicUpdate::Exchange | AtomicUpdate::CompareExchange
                )
        }
        view => !matches!(view, View::Fence(_)),
    })
}

impl Access {
    /// `None` unless `operation` loads, stores or updates an element.
    pub fn of(operation: Operation) -> Option<Self> {
        let element = whole_of(reference_of(operation)?).definition()?;
        matches!(element.view(), View::Element(_) | View::ElementAt(_))
            .then_some(Self { operation, element })
    }

    /// The capture.
    pub fn array(&self) -> Value {
        self.element.operands()[0]
    }

    /// Indices or positions, one for each dimension.
    pub fn coordinates(&self) -> Vec<Value> {
        self.element.operands().split_off(1)
    }

    /// The indices that choose a part of the element at run time, as `k` does in `A[i][k]`.
    pub fn components(&self) -> Vec<Value> {
        let parts = successors(reference_of(self.operation), |&part| container_of(part));
        parts.filter_map(|part| Some(part.defined_by::<Component>()?.index())).collect()
    }

    pub fn is_by_index(&self) -> bool {
        self.element.is::<Element>()
    }

    pub fn writes(&self) -> bool {
        !matches!(self.operation.view(), View::Load(_))
    }

    /// The type of what is loaded or stored.
    pub fn moved_type(&self) -> Type {
        match self.operation.view() {
            View::Store(store) => store.value().ty(),
            _ => self.operation.result().ty(),
        }
    }

    /// Whether it is of the element itself, and no part of it.
    pub fn is_whole(&self) -> bool {
        self.operation.operands().contains(&self.element.result())
    }

    /// Whether every iteration makes it exactly once.
    pub fn is_certain(&self) -> bool {
        let block = self.operation.block();
        let is_in_each = match block.parent().view() {
            View::Function(body) => iteration_of(body).is_none(),
            view => matches!(view, View::Iteration(_)),
        };
        is_in_each && block.region().blocks().count() == 1
    }

    /// The value, if every iteration stores one into the whole element.
    pub fn overwrites_with(&self) -> Option<Value> {
        let View::Store(store) = self.operation.view() else { return None };
        (self.is_whole() && self.is_certain()).then(|| store.value())
    }

    /// Its coordinates, in a form that shows how two accesses differ.
    pub fn place(&self) -> Vec<Affine> {
        self.coordinates().into_iter().map(Affine::of).collect()
    }

    /// Whether the coordinates of the two count alike, in one array.
    pub fn is_comparable_with(&self, other: &Self) -> bool {
        self.array() == other.array() && self.is_by_index() == other.is_by_index()
    }
}

/// What `reference` refers to a part of, or else itself.
pub fn whole_of(reference: Value) -> Value {
    container_of(reference).map_or(reference, whole_of)
}

/// The tuple or record that `reference` is to a field or a component of.
pub fn container_of(reference: Value) -> Option<Value> {
    match reference.definition()?.view() {
        View::Field(field) => Some(field.reference()),
        View::Component(component) => Some(component.reference()),
        _ => None,
    }
}

/// What a load, a store or an atomic update goes through.
pub fn reference_of(operation: Operation) -> Option<Value> {
    match operation.view() {
        View::Load(load) => Some(load.reference()),
        View::Store(store) => Some(store.reference()),
        View::Atomic(atomic) => Some(atomic.reference()),
        _ => None,
    }
}
