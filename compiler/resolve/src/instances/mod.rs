//! What resolution has made so far, beside the typed program: all that outlives one body.

mod builtin;
mod display;
mod generic;
mod globals;
mod overrides;
mod procedures;
mod record;
mod resizing;
mod types;
mod variables;

use belfry_diagnostics::Span;
use belfry_typed::{FunctionId, TypeId};
pub use globals::*;
use indexmap::IndexMap;
pub use overrides::*;
pub use procedures::*;
pub use resizing::*;
use rustc_hash::{FxHashMap, FxHashSet};
pub use types::*;
pub use variables::*;

use crate::declarations::ProcId;

#[derive(Default)]
pub struct Instances<'a> {
    pub types: TypeInstances,
    pub procedures: FxHashMap<InstanceKey, Instance>,
    pub failed: FxHashMap<InstanceKey, FailedInstance>,
    /// The bodies being resolved, each wanted by the one before it.
    pub stack: Vec<Activation>,
    pub waiting: Waiting,
    pub overrides: Overrides,
    pub mentions: Mentions,
    /// The functions of the `type` procedures that return these, and so must return their domains.
    pub array_types: FxHashMap<FunctionId, TypeId>,
    pub proc_types: IndexMap<Signature, ProcType<'a>>,

    pub locale_formals: LocaleFormals,
    pub variables: VariableFacts<'a>,
    pub globals: Globals,
    pub resizing: Resizing,
    /// The user's calls of `compilerError` that have been reported.
    pub raised: FxHashSet<Span>,
    /// The function that the latest `compilerWarning` has blamed.
    pub last_warned: Option<FunctionId>,
    /// The user's functions that say `throws`, whether or not they can.
    pub throwing: FxHashSet<FunctionId>,
    /// Whether any statement throws.
    pub has_throw: bool,
    /// Whether the program has a `begin`, and so may have tasks left when `main` returns.
    pub begins_tasks: bool,
}

/// The names in the user's code that have been resolved, if that is for an editor.
#[derive(Default)]
pub struct Mentions {
    /// Each with where it is declared.
    pub names: FxHashSet<(Span, Span)>,
    /// Where the name of what each call calls is.
    pub callees: FxHashMap<Span, Span>,
}

/// What else has been begun and not finished, by which cycles are found.
#[derive(Default)]
pub struct Waiting {
    /// The candidates being matched, each with the types of its actuals.
    pub signatures: Vec<(ProcId, Vec<TypeId>)>,
    /// The types that are forwarding a call.
    pub forwarding: Vec<(TypeId, FunctionId)>,
    /// How many types are waiting for the default of a generic field.
    pub defaults: usize,
    /// How many records are waiting for the type of a field.
    pub records: usize,
    /// How many expressions are waiting for an operand or a default.
    pub expressions: usize,
    /// How many attempts are waiting to see whether something resolves.
    pub attempts: usize,
}
