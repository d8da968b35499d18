//! The resolved program: every name bound, every type known, every copy explicit.
//!
//! Resolution builds this and lowering reads it. Nothing here is generic, overloaded or `param`.
//!
//! # Ownership
//!
//! An expression is either a *place*, which names a value that something else owns, or a
//! *temporary* (see [`Expr::is_temporary`]). Whatever keeps a value (a declaration, a store, a
//! return, an `in` argument) takes a temporary, so a copy of a place is always written out as
//! [`ExprKind::Copy`]. A temporary that nothing keeps is destroyed at the end of its statement, and
//! a variable at the end of its block, by the type's entry in [`Program::destructors`].

mod build;
mod display;
mod expression;
mod flow;
mod foreign;
mod gpu;
mod print;
mod statement;
mod stored;
mod types;
mod visit;

use std::collections::BTreeMap;

use belfry_diagnostics::Span;
pub use expression::*;
pub use foreign::*;
pub use gpu::GpuPrimitive;
use index_vec::IndexVec;
pub use print::print;
use rustc_hash::FxHashMap;
pub use statement::*;
pub use types::*;
pub use visit::{Node, NodeMut};

/// An interned identifier.
pub type Name = ustr::Ustr;

/// The most dimensions that a domain or an array can have.
pub const MAX_RANK: usize = 8;

index_vec::define_index_type! { pub struct FunctionId = u32; }
index_vec::define_index_type! { pub struct VariableId = u32; }

#[derive(Default)]
pub struct Program {
    pub types: Types,
    pub foreign: Foreign,
    /// The first is [`Program::ENTRY`].
    pub functions: IndexVec<FunctionId, Function>,
    pub variables: IndexVec<VariableId, Variable>,
    /// The latest that a block has been given.
    pub last_label: u32,
    /// What ends the life of a value, for each type that needs it.
    pub destructors: FxHashMap<TypeId, FunctionId>,
    /// Takes an error that nothing catches and stops the program. `None` if nothing throws.
    pub uncaught: Option<FunctionId>,
    /// Returns a value while which no other task merges its share of a reduction. `None` if no
    /// reduction is left to the tasks of an iterator.
    pub exclude_others: Option<FunctionId>,
    /// For each method that a class overrides, where a virtual call of it may go instead.
    pub overrides: BTreeMap<FunctionId, Vec<Override>>,
}

impl Program {
    /// Reads the configs, initialises the modules and calls `main`.
    pub const ENTRY: FunctionId = FunctionId::from_raw_unchecked(0);
}

/// One instantiation of a procedure, or a module's initialiser.
pub struct Function {
    pub name: Name,
    pub span: Span,
    pub parameters: Vec<VariableId>,
    /// As it is stored, so it may be a reference.
    pub result: TypeId,
    pub throws: bool,
    /// It yields values of type `result`, and is called only by an [`ExprKind::IteratorCall`].
    pub is_iterator: bool,
    /// The type of such a call, once it is known what it yields.
    pub iterator: Option<TypeId>,
    /// An iterator that control never leaves, unless its loop does.
    pub is_endless: bool,
    pub body: Body,
    /// False for the entry point and the modules' initialisers, which messages do not name.
    pub is_declared: bool,
    pub inline: bool,
    /// Its author answers for its lifetimes, by `pragma "unsafe"`.
    pub is_trusted: bool,
    pub lifetimes: Vec<Lifetime>,
    /// It halts if its first argument is nil.
    pub needs_object: bool,
    /// `pragma "no gpu codegen"`
    pub host_only: bool,
    /// `pragma "rare"`: it prints or fails, so the speed of a call and its arguments hardly matters.
    pub is_rare: bool,
    /// Part of the standard library, whose errors are reported at the user's call.
    pub in_library: bool,
}

/// One part of a `lifetime` clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// The result lasts as long as this does.
    Returns(VariableId),
    /// So the function may store the borrows of `longer` in `shorter`.
    Within { shorter: VariableId, longer: VariableId },
}

/// Both functions take the method's receiver first.
#[derive(Clone, Copy)]
pub struct Override {
    /// Says whether the receiver is of the class that overrides.
    pub applies: FunctionId,
    /// Has the method's signature.
    pub function: FunctionId,
}

pub enum Body {
    Chapel(Block),
    Extern { symbol: Name, libdevice_symbol: Option<Name> },
}

pub struct Variable {
    pub name: Name,
    /// May be a reference, or have some as parts. [`Program::type_of`] gives the type of its value.
    pub stored: TypeId,
    pub span: Span,
    /// The function that declares it, or `None` at module level. A nested procedure may use the
    /// variables of the functions around it.
    pub owner: Option<FunctionId>,
    pub holds: Holds,
    /// Whether anything stores to it after its initialisation.
    pub mutated: bool,
    /// Declared `const`. The type of a reference says that instead.
    pub constant: bool,
    /// Whether the temporaries in its first value last as long as it does. Chapel's all do; ours
    /// only where a program could tell.
    pub keeps_temporaries: bool,
    /// Whether a nested procedure or a `begin` may use it after what looks like its last mention.
    pub captured: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// A value that it destroys when it goes out of scope.
    Value,
    /// Such a value on some paths only: it is initialised late, or moved from.
    MaybeInitialized,
    /// A reference, or the bits of a value that something else destroys.
    Borrowed,
}

impl Holds {
    /// Whether the variable has a value of its own, on any path.
    pub fn owns(self) -> bool {
        matches!(self, Self::Value | Self::MaybeInitialized)
    }
}
