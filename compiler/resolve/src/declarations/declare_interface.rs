//! Declaring interfaces.

use std::mem;

use belfry_syntax::ast::{self, Ident, StmtKind};

use super::ids::InterfaceId;
use super::items::{Implements, Interface};
use super::scope::Binding;
use super::table::Loader;
use crate::error::Result;

impl<'a> Loader<'_, 'a> {
    pub(super) fn declare_interface(
        &mut self,
        decl: &'a ast::InterfaceDecl,
    ) -> Result<InterfaceId> {
        let formals = match decl.formals.is_empty() {
            true => vec![Ident { name: "Self".into(), ..decl.name }],
            false => decl.formals.clone(),
        };
        let (id, scope) = (self.decls.interfaces.next_idx(), self.decls.new_scope(self.scope));
        let (first_default, mut required) = (self.decls.procs.next_idx(), Vec::new());
        self.in_scope(scope, |this| {
            formals.iter().try_for_each(|&formal| this.declare(formal, Binding::Interface(id)))?;
            decl.body.statements.iter().try_for_each(|stmt| {
                match &stmt.kind {
                    StmtKind::Proc(proc) if proc.body.is_none() => required.push(&**proc),
                    StmtKind::Proc(proc) => return this.declare_proc(stmt, proc, None),
                    // Whatever implements this interface implements that one.
                    StmtKind::Implements { ty: Some(ty), interface }
                        if ty.is_name(&formals[0].name) =>
                    {
                        this.decls.implementations.push(Implements {
                            ty: Some(ty),
                            interface,
                            scope,
                        });
                    }
                    _ => {}
                }
                Ok(())
            })
        })?;
        // The defaults are visible wherever the interface is, and yield to a type's own procedures.
        self.decls.procs[first_default..].iter_mut().for_each(|proc| proc.last_resort = true);
        let inner = &mut self.decls.scopes[scope];
        let (procs, methods) = (mem::take(&mut inner.procs), mem::take(&mut inner.methods));
        let outer = &mut self.decls.scopes[self.scope];
        for (table, defaults) in [(&mut outer.procs, procs), (&mut outer.methods, methods)] {
            defaults.into_iter().for_each(|(name, all)| table.entry(name).or_default().extend(all));
        }
        Ok(self.decls.interfaces.push(Interface { name: decl.name, formals, scope, required }))
    }
}
