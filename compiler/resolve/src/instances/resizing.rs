//! Which types of domain the program resizes.

use belfry_diagnostics::Span;
use belfry_typed::{FunctionId, TypeId};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Resizing {
    /// By what they do and the types of their parameters.
    pub hooks: IndexMap<(Action, Vec<TypeId>), Hook>,
    /// The types of domain that are assigned to, and those whose variables have arrays.
    pub assigned: FxHashSet<TypeId>,
    pub followed: FxHashSet<TypeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    /// Of a domain that has been assigned to.
    Resize,
    /// Of a new array, its domain or another array over that, and perhaps a model.
    Follow,
    /// Of an array, a domain that it may follow, and one that it must then follow instead.
    Transfer,
}

#[derive(Clone, Copy)]
pub struct Hook {
    pub function: FunctionId,
    pub domain: TypeId,
    /// Where it was first needed.
    pub span: Span,
    pub has_body: bool,
}
