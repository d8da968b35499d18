//! Procedures as declared.

use std::rc::Rc;

use belfry_syntax::ast::{self, ExprKind, Ident, Intent, Pattern, ProcKind, Visibility};
use belfry_typed::Name;

use crate::error::{Result, error};
use crate::names::ScopeId;
use crate::resolver::Resolver;
use crate::types::RecordDeclId;

index_vec::define_index_type! { pub struct ProcId = u32; }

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
    pragmas: &'a [String],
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

impl<'a> Resolver<'a> {
    pub(super) fn declare_anonymous_proc(&mut self, decl: &'a ast::ProcDecl) -> ProcId {
        self.procs.push(Proc {
            decl,
            scope: self.scope,
            formals: decl.formals.iter().flatten().map(formal).collect(),
            receiver_name: None,
            private: false,
            last_resort: false,
            pragmas: &[],
        })
    }

    /// Adds a procedure to the current scope. `record` is the one that it is written in.
    pub fn declare_proc(
        &mut self,
        stmt: &'a ast::Stmt,
        decl: &'a ast::ProcDecl,
        record: Option<RecordDeclId>,
    ) -> Result<()> {
        let name = decl.name.name;
        let is_operator = decl.kind == ProcKind::Operator
            || !name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let receiver = match (&decl.receiver, record) {
            _ if is_operator => None,
            (Some(receiver), _) => Some((base_name(receiver), FormalType::Receiver(receiver))),
            (None, Some(record)) => {
                Some((self.record_decls[record].name, FormalType::Enclosing(record)))
            }
            (None, None) => None,
        };
        let this = receiver.filter(|_| name != "init" && name != "init=").map(|(_, ty)| Formal {
            name: Ident::this(decl.name.span),
            pattern: None,
            intent: decl.this_intent,
            ty,
            default: None,
            variadic: None,
            is_never_read: decl.this_intent == Intent::Type
                || decl.formals.is_none() && decl.return_intent.is_static(),
        });
        let formals: Rc<[_]> =
            this.into_iter().chain(decl.formals.iter().flatten().map(formal)).collect();
        for (position, Formal { name, .. }) in
            formals.iter().enumerate().filter(|(_, formal)| formal.pattern.is_none())
        {
            if formals[..position].iter().any(|earlier| earlier.name.name == name.name) {
                return error(name.span, format!("'{}' is already defined", name.name));
            }
        }
        let proc = self.procs.push(Proc {
            decl,
            scope: record.map_or(self.scope, |record| self.record_decls[record].scope),
            formals,
            receiver_name: receiver.map(|(name, _)| name),
            private: stmt.visibility == Some(Visibility::Private),
            last_resort: stmt.pragmas.iter().any(|pragma| pragma == "last resort"),
            pragmas: &stmt.pragmas,
        });
        if decl.is_override {
            self.dispatch.note_override(name, proc);
        }
        if is_operator && !self.in_library(stmt.span) {
            self.user_operators.insert(name);
        }
        let home = if self.overloads_hook(name, stmt.span) { ScopeId::ROOT } else { self.scope };
        let scope = &mut self.scopes[home];
        let table = if receiver.is_some() { &mut scope.methods } else { &mut scope.procs };
        table.entry(name).or_default().push(proc);
        Ok(())
    }
}

pub(super) fn formal(formal: &ast::Formal) -> Formal<'_> {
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

/// `R` in `R`, `M.R`, `R(int)` and `borrowed R`.
fn base_name(ty: &ast::Expr) -> Name {
    match &ty.kind {
        ExprKind::Name(name) => *name,
        ExprKind::Member { member, .. } => member.name,
        ExprKind::Call { callee, .. } => base_name(callee),
        ExprKind::Decorated { decorator: ast::TypeDecorator::Borrowed, ty } => base_name(ty),
        _ => Name::default(),
    }
}
