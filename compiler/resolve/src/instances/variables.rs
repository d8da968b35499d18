//! What is known of variables beyond what the typed program says. A nested procedure may ask too.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Expr, FunctionId, Stmt, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::ScopeId;
use crate::error::{Failure, Result};
use crate::operand::Shape;

#[derive(Default)]
pub struct VariableFacts<'a> {
    /// The `out` formals that hand over a new array, in a tuple.
    pub boxed_outputs: FxHashSet<VariableId>,
    /// For a name that is as mutable as what it stands for, such as the index of a loop over an array.
    pub aliases: FxHashMap<VariableId, Expr>,
    /// What each `ref` variable names a part of.
    pub referents: FxHashMap<VariableId, Expr>,
    /// The locale of each remote variable, and of each formal that has been asked.
    pub homes: FxHashMap<VariableId, Expr>,
    pub split_inits: FxHashMap<VariableId, SplitInit<'a>>,
    /// Of the variables with a default value whose block has not ended.
    pub trials: FxHashMap<VariableId, Trial>,
}

/// Which functions take the locales of some formals, after their other arguments.
#[derive(Default)]
pub struct LocaleFormals {
    /// The positions of those formals.
    pub asked: FxHashMap<FunctionId, Vec<usize>>,
    /// The functions that can take no more arguments, since a call has been made.
    pub called: FxHashSet<FunctionId>,
}

/// A variable that nothing has mentioned since its declaration.
#[derive(Clone)]
pub struct SplitInit<'a> {
    pub declared: Option<&'a ast::Expr>,
    /// That of an array, as it was evaluated at the declaration.
    pub shape: Option<Box<Shape>>,
    /// Whether it has a default value to fall back on.
    pub defaulted: bool,
    /// Whether its type is only what it has if no assignment gives it another.
    pub may_be_retyped: bool,
    /// Why its type has none, if it has a type.
    pub no_default: Option<Failure>,
    pub scope: ScopeId,
    /// Of the declaration. An assignment at another depth might not run exactly once.
    pub depth: Depth,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Depth {
    pub frame: usize,
    /// The loops, tasks and `on`s around it in that frame.
    pub enclosing: usize,
}

/// A variable's first assignments are taken for its initialisation, until some path turns out to need
/// its default value.
#[derive(Default)]
pub struct Trial {
    pub needs_default: bool,
    /// Where each is, with what must stand there in that case.
    pub assignments: Vec<(Span, Result<Option<Stmt>>)>,
    /// Whether any of those is written as an initialisation.
    pub initializes: bool,
}
