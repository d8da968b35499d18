//! Declaring procedures.

use std::cell::OnceCell;
use std::rc::Rc;

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Ident, Intent, ProcKind, Visibility};
use belfry_typed::Name;

use super::ids::{ProcId, RecordDeclId, ScopeId};
use super::items::{Formal, FormalType, Proc, base_name, formal};
use super::table::Loader;
use crate::error::{Result, error};
use crate::lang_items::INTERNAL_PREFIX;

impl<'a> Loader<'_, 'a> {
    pub fn declare_anonymous_proc(&mut self, decl: &'a ast::ProcDecl) -> ProcId {
        self.decls.procs.push(Proc {
            decl,
            scope: self.scope,
            formals: decl.formals.iter().flatten().map(formal).collect(),
            receiver_name: None,
            private: false,
            last_resort: false,
            pragmas: &[],
            first_record: OnceCell::new(),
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
        let is_operator = decl.kind == ProcKind::Operator || !decl.is_named_by_word();
        let receiver = match (&decl.receiver, record) {
            _ if is_operator => None,
            (Some(receiver), _) => Some((base_name(receiver), FormalType::Receiver(receiver))),
            (None, Some(record)) => {
                Some((self.decls.records[record].name, FormalType::Enclosing(record)))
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
        let proc = self.decls.procs.push(Proc {
            decl,
            scope: record.map_or(self.scope, |record| self.decls.records[record].scope),
            formals,
            receiver_name: receiver.map(|(name, _)| name),
            private: stmt.visibility == Some(Visibility::Private),
            last_resort: stmt.pragmas.iter().any(|pragma| pragma == "last resort"),
            pragmas: &stmt.pragmas,
            first_record: OnceCell::new(),
        });
        if self.decls.procs[proc].formals.iter().any(|formal| formal.intent == Intent::Out) {
            self.decls.has_out_formal.insert(name);
        }
        if decl.is_override {
            self.decls.overrides.entry(name).or_default().push(proc);
        }
        if is_operator && self.decls.may_replace_built_in(proc) {
            self.decls.user_operators.insert(name);
        }
        let home = if self.overloads_hook(name, stmt.span) { ScopeId::ROOT } else { self.scope };
        let scope = &mut self.decls.scopes[home];
        let table = if receiver.is_some() { &mut scope.methods } else { &mut scope.procs };
        table.entry(name).or_default().push(proc);
        Ok(())
    }

    /// Whether a standard module's procedure overloads one that the automatic modules and the
    /// compiler call, such as `chpl_show`. Those calls must see it whatever the user's code uses.
    fn overloads_hook(&self, name: Name, span: Span) -> bool {
        name.starts_with(INTERNAL_PREFIX)
            && self.decls.in_library(span)
            && self.decls.scopes[ScopeId::ROOT].automatic
            && !self.decls.procs_visible_from(ScopeId::ROOT, name, self.scope).is_empty()
    }
}
