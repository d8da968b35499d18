//! Modules, variables, procedures and types as they are declared.

use std::cell::OnceCell;
use std::rc::Rc;

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AggregateKind, ExprKind, Ident, Intent, Limit, Pattern, VarKind};
use belfry_typed::{FunctionId, Name, TypeId};

use super::ids::{InterfaceId, ModuleId, RecordDeclId, ScopeId};
use crate::error::Failure;
use crate::lang_items::Builtin;

pub struct Module<'a> {
    pub name: Name,
    pub span: Span,
    pub parent: Option<ModuleId>,
    pub scope: ScopeId,
    pub body: &'a [ast::Stmt],
    pub initializer: FunctionId,
    /// The modules that any of its code uses or imports.
    pub uses: Vec<ModuleId>,
    pub error_mode: ErrorMode,
}

/// What a module's code must do about a call that may throw.
#[derive(Clone, Copy, PartialEq)]
pub enum ErrorMode {
    Unchecked,
    /// Nothing: an error that is not caught stops the program. A file with no `module` is such a prototype.
    Fatal,
    /// Catch the error, or pass it on.
    Relaxed,
    /// That, and mark the call with `try`.
    Strict,
}

/// One module-level declaration, which may have several variables.
#[derive(Clone, Copy)]
pub struct Global<'a> {
    pub stmt: &'a ast::Stmt,
    pub module: ModuleId,
}

/// One variable of a declaration, with the type and value that it shares with later ones filled in.
#[derive(Clone, Copy)]
pub struct Declarator<'a> {
    pub pattern: &'a Pattern,
    pub ty: Option<&'a ast::Expr>,
    pub init: Option<&'a ast::Expr>,
}

impl Declarator<'_> {
    pub fn name(&self) -> Option<Ident> {
        match self.pattern {
            Pattern::Name(name) => Some(*name),
            _ => None,
        }
    }
}

/// In `var a, b: int, c = 1`, `a` is an `int` too.
pub fn declarators(decl: &ast::VarDecl) -> Vec<Declarator<'_>> {
    let mut shared = (None, None);
    let backwards = decl.declarators.iter().rev().map(|written| {
        if written.ty.is_some() || written.init.is_some() {
            shared = (written.ty.as_ref(), written.init.as_ref());
        }
        Declarator { pattern: &written.pattern, ty: shared.0, init: shared.1 }
    });
    backwards.collect::<Vec<_>>().into_iter().rev().collect()
}

/// A `param` or a `type` that is declared without a value.
#[derive(Clone, Copy)]
pub struct Postponed<'a> {
    pub decl: &'a ast::VarDecl,
    pub declarator: Declarator<'a>,
    pub scope: ScopeId,
}

pub struct Proc<'a> {
    pub decl: &'a ast::ProcDecl,
    pub scope: ScopeId,
    /// A method's `this` comes first, except in an initializer.
    pub formals: Rc<[Formal<'a>]>,
    /// For a method, the name of the type that it is declared on.
    pub receiver_name: Option<Name>,
    pub private: bool,
    /// Chosen only if nothing else applies, as what the compiler generates is.
    pub last_resort: bool,
    pub(super) pragmas: &'a [String],
    pub(super) first_record: OnceCell<Option<RecordDeclId>>,
}

#[derive(Clone, Copy)]
pub struct Formal<'a> {
    /// Empty for `_` and for a tuple of names.
    pub name: Ident,
    pub pattern: Option<&'a Pattern>,
    pub intent: Intent,
    pub ty: FormalType<'a>,
    pub default: Option<&'a ast::Expr>,
    pub variadic: Option<&'a ast::Variadic>,
    /// Whether it is a `this` of which only the type is used.
    pub is_never_read: bool,
}

#[derive(Clone, Copy)]
pub enum FormalType<'a> {
    Omitted,
    Written(&'a ast::Expr),
    /// `R` in `proc R.f()`, which leaves generic fields open even if they have defaults.
    Receiver(&'a ast::Expr),
    /// The record that the method is written in.
    Enclosing(RecordDeclId),
}

impl Proc<'_> {
    pub fn has_pragma(&self, pragma: &str) -> bool {
        self.pragmas.iter().any(|other| other == pragma)
    }
}

impl Formal<'_> {
    pub fn is_this(&self) -> bool {
        matches!(self.ty, FormalType::Receiver(_) | FormalType::Enclosing(_))
    }
}

pub fn formal(formal: &ast::Formal) -> Formal<'_> {
    let (name, pattern) = match &formal.pattern {
        Pattern::Name(name) => (*name, None),
        pattern => (Ident::unnamed(pattern.span()), Some(pattern)),
    };
    Formal {
        name,
        pattern,
        intent: formal.intent,
        ty: formal.ty.as_ref().map_or(FormalType::Omitted, FormalType::Written),
        default: formal.default.as_ref(),
        variadic: formal.variadic.as_ref(),
        is_never_read: false,
    }
}

pub struct RecordDecl<'a> {
    pub name: Name,
    pub span: Span,
    pub kind: AggregateKind,
    pub linkage: &'a ast::Linkage,
    /// Holds the types that are declared inside it.
    pub scope: ScopeId,
    /// Where it is declared, along with its methods.
    pub(super) home: ScopeId,
    pub fields: Vec<FieldDecl<'a>>,
    pub forwards: Vec<Forward<'a>>,
    pub builtin: Option<Builtin>,
    /// The object type of a class's parent, which may be generic.
    pub parent: Option<TypeId>,
    pub parent_decl: Option<RecordDeclId>,
    pub interfaces: Vec<InterfaceId>,
    /// The generic fields that `parent` leaves open.
    pub inherited: Vec<FieldDecl<'a>>,
    /// What follows the `:`, until the type is first needed.
    pub unlinked: Option<&'a [ast::Expr]>,
    /// Reported when the type is first needed, so that a program may declare what it never uses.
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy)]
pub struct FieldDecl<'a> {
    pub name: Ident,
    pub kind: VarKind,
    pub ty: Option<&'a ast::Expr>,
    pub init: Option<&'a ast::Expr>,
    pub is_generic: bool,
    pub linkage: &'a ast::Linkage,
}

/// Where a `forwarding` sends what its type does not have.
#[derive(Clone, Copy)]
pub enum Forward<'a> {
    Field(Ident),
    Expr(&'a ast::Expr, &'a Limit),
}

impl FieldDecl<'_> {
    /// Whether it is a `type` or a `param`, and so takes no room in a value.
    pub fn is_static(&self) -> bool {
        matches!(self.kind, VarKind::Type | VarKind::Param)
    }
}

impl<'a> RecordDecl<'a> {
    pub fn generic_fields(&self) -> impl Iterator<Item = FieldDecl<'a>> {
        self.inherited.iter().chain(&self.fields).copied().filter(|field| field.is_generic)
    }
}

pub struct Enum<'a> {
    pub decl: &'a ast::EnumDecl,
    /// Holds the constants. Its parent is the scope of the declaration.
    pub scope: ScopeId,
}

pub struct Interface<'a> {
    pub name: Ident,
    pub formals: Vec<Ident>,
    /// Binds the formals.
    pub scope: ScopeId,
    /// The procedures that have no body.
    pub required: Vec<&'a ast::ProcDecl>,
}

/// `ty implements interface`, or `implements interface(types)`.
#[derive(Clone, Copy)]
pub struct Implements<'a> {
    pub ty: Option<&'a ast::Expr>,
    pub interface: &'a ast::Expr,
    pub scope: ScopeId,
}

/// `R` in `R`, `M.R`, `R(int)` and `borrowed R`.
pub(super) fn base_name(ty: &ast::Expr) -> Name {
    match &ty.kind {
        ExprKind::Name(name) => *name,
        ExprKind::Member { member, .. } => member.name,
        ExprKind::Call { callee, .. } => base_name(callee),
        ExprKind::Decorated { decorator: ast::TypeDecorator::Borrowed, ty } => base_name(ty),
        _ => Name::default(),
    }
}
