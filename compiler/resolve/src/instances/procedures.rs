//! The functions that have been made from procedures, and those that are being made.

use belfry_diagnostics::Span;
use belfry_syntax::ast::Intent;
use belfry_typed::{FunctionId, TypeId};
use indexmap::IndexMap;

use crate::declarations::{Formal, ProcId, ScopeId};
use crate::error::Failure;
use crate::operand::Static;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct InstanceKey {
    pub proc: ProcId,
    /// For a value, its type.
    pub arguments: Vec<Static>,
    pub constructs: Option<TypeId>,
    /// The positions of the `out` formals that initialise their actuals.
    pub initializes: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum Instance {
    InProgress(FunctionId),
    Function(FunctionId),
    /// What a procedure that returns a `param` or a `type` gives.
    Known(Static),
}

/// A function, and what it has been instantiated from.
#[derive(Clone)]
pub struct Made {
    pub function: FunctionId,
    pub proc: ProcId,
    /// For each argument, its value if it is a `type` or a `param`.
    pub statics: Vec<Option<Static>>,
    /// The positions of the formals that it lacks, and leaves to their defaults.
    pub omitted: Vec<usize>,
}

#[derive(Clone)]
pub struct FailedInstance {
    pub failure: Failure,
    /// If its mistakes leave no doubt of its signature, callers can go on with this.
    pub function: Option<FunctionId>,
}

/// A body that is being resolved.
pub struct Activation {
    pub function: FunctionId,
    /// The call that asked for this body, and its scope: the point of instantiation.
    pub caller: Option<(Span, ScopeId)>,
    /// `None` unless it is a procedure of the user's.
    pub instantiation: Option<Instantiation>,
    /// Whether the body calls something that it found at the point of instantiation.
    pub depends_on_caller: bool,
    /// Whether it has been called meanwhile.
    pub is_recursive: bool,
    /// A type of domain that it has been told is never resized.
    pub assumes_fixed: Option<TypeId>,
}

/// What a body is being resolved for.
pub struct Instantiation {
    pub proc: ProcId,
    /// Of each formal. For a value, its type.
    pub arguments: Vec<Vec<Static>>,
    pub is_generic: bool,
}

impl Activation {
    /// The place on the stack of the module whose statements are being resolved, which is just above
    /// the entry's.
    pub const OF_MODULE: usize = 1;

    pub fn new(function: FunctionId) -> Self {
        Activation {
            function,
            caller: None,
            instantiation: None,
            depends_on_caller: false,
            is_recursive: false,
            assumes_fixed: None,
        }
    }
}

/// Of a procedure as a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub formals: Vec<(Intent, TypeId)>,
    /// As it is stored.
    pub result: TypeId,
    pub throws: bool,
}

pub struct ProcType<'a> {
    pub formals: Vec<Formal<'a>>,
    /// Takes a procedure's number, and then its arguments.
    pub caller: FunctionId,
    /// Numbered from 1.
    pub members: IndexMap<FunctionId, ProcId>,
    /// Functions from a procedure's number to a fact about it, made when that is first asked for.
    pub tables: Vec<(ProcFact, FunctionId)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ProcFact {
    Name,
    /// Of a function that C can call.
    Address,
}
