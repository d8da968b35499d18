//! What a parallel loop takes from outside itself, and what it does with it.

use belfry_dialects::ops::{ArrayView, Function, Global, View};
use belfry_dialects::{Operation, Region, SymbolTable, Value};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::arrays::LocalArray;
use super::indirection::is_loaded_indirectly;

/// The values that are used in `regions` but defined outside, in order of first use.
pub fn free_values(regions: impl IntoIterator<Item = Region>) -> Vec<Value> {
    let mut free = IndexSet::new();
    for region in regions {
        let operations = region.descendants();
        let nested = operations.iter().flat_map(|operation| operation.regions());
        let inside: FxHashSet<_> = nested.chain([region]).flat_map(Region::blocks).collect();
        let operands = operations.iter().flat_map(|operation| operation.operands());
        free.extend(operands.filter(|operand| !inside.contains(&operand.block())));
    }
    free.into_iter().collect()
}

/// Something that code names, but that only the host has. A kernel must be given it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HostValue {
    Global(&'static str),
    /// A kernel's strings all point into the host's memory, so that the host can read any of them.
    Literal(&'static [u8]),
}

impl HostValue {
    /// Each operation in `scope` that yields one.
    pub fn all_in(scope: Operation) -> impl Iterator<Item = (Self, Operation)> {
        scope.descendants().into_iter().filter_map(|operation| match operation.view() {
            View::GlobalRef(reference) => Some((Self::Global(reference.global()), operation)),
            View::StringLiteral(literal) => Some((Self::Literal(literal.bytes()), operation)),
            _ => None,
        })
    }
}

/// Whether `scope` itself, leaving aside what it calls, may store into the captured `array`.
pub fn may_store_into(array: Value, scope: Operation) -> bool {
    scope.descendants().into_iter().any(|operation| {
        let mut target = match operation.view() {
            View::Element(element) if element.writes() => element.array(),
            View::ElementAt(element) if element.writes() => element.array(),
            _ => return false,
        };
        let is_local = |value: Value| scope.contains(value.block().parent());
        while let Some(view) = target.defined_by::<ArrayView>().filter(|_| is_local(target)) {
            target = view.array();
        }
        // An array that is chosen in the loop may be any of those with its type of element.
        let is_chosen = is_local(target)
            && target.definition().and_then(LocalArray::of).is_none()
            && !is_loaded_indirectly(target);
        target == array || is_chosen && array.ty().element() == target.ty().element()
    })
}

/// The Chapel name of the variable that `value` is, or is part of.
pub fn chapel_name(value: Value, symbols: &SymbolTable) -> Option<&'static str> {
    let Some(definition) = value.definition() else {
        let function = value.block().parent().to::<Function>()?;
        let index = function.body().entry().arguments().iter().position(|&it| it == value)?;
        return function.argument_names()?.get(index).copied();
    };
    match definition.view() {
        View::Alloc(alloc) => Some(alloc.chapel_name()),
        View::Variable(variable) => variable.chapel_name(),
        View::GlobalRef(global) => Some(symbols.find::<Global>(global.global())?.chapel_name()),
        View::Load(_) | View::Field(_) | View::Extract(_) | View::ArrayView(_) => {
            chapel_name(definition.operands()[0], symbols)
        }
        _ => None,
    }
}
