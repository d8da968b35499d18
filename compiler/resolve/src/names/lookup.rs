//! Finding what a name means from a given scope.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::Ident;
use belfry_typed::Name;

use super::scope::{Binding, Entry, ScopeId};
use super::uses::Use;
use crate::call::ProcId;
use crate::error::Result;
use crate::resolver::Resolver;

pub enum Found {
    /// With the span of its declaration.
    Binding(Binding, Span),
    Procs(Vec<Visible>),
    /// A field or a method of `this`.
    Member,
    Nothing,
}

/// A procedure in reach of a call. Of two that both apply, the one at the lower depth wins.
#[derive(Clone, Copy)]
pub struct Visible {
    pub proc: ProcId,
    pub depth: u32,
}

impl Visible {
    /// The depth of the automatic modules, which overload as one and shadow nothing.
    pub(super) const AUTOMATIC: u32 = u32::MAX;
}

/// One table to look in, and the name to look for there: a `use` may rename.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Table {
    pub scope: ScopeId,
    pub name: Name,
}

/// Whether a search in a method finds the members of `this`.
#[derive(Clone, Copy, PartialEq)]
enum Members {
    Visible,
    Skipped,
}

impl Resolver<'_> {
    pub fn lookup(&self, name: Ident) -> Result<Found> {
        self.search(name, Members::Visible)
    }

    /// As [`Self::lookup`], but past the members of `this`.
    pub fn lookup_outside_receiver(&self, name: Ident) -> Result<Found> {
        self.search(name, Members::Skipped)
    }

    /// Overloads gather from every level outwards; any other meaning ends the search.
    fn search(&self, name: Ident, members: Members) -> Result<Found> {
        let mut procs = Vec::new();
        for (depth, (scope, tables)) in self.levels(self.scope, name.name).enumerate() {
            if let Some(entry) = self.entry_among(&tables, name)? {
                if procs.is_empty() {
                    return Ok(Found::Binding(entry.binding.clone(), entry.span));
                }
                break;
            }
            self.gather_procs(&tables, depth as u32, &mut procs);
            if !procs.is_empty() {
                continue;
            }
            // An imported module's name comes before what any `use` brings in, a used one's after.
            let is_level_of_uses = depth % 2 == 1;
            let names_it = |used: &&Use| match is_level_of_uses {
                true => used.uses_module(name.name),
                false => used.imports_module(name.name),
            };
            if let Some(used) = self.scopes[scope].uses.iter().find(names_it) {
                return Ok(Found::Binding(used.target.clone(), name.span));
            }
            let receiver = self.scopes[scope].receiver.filter(|_| members == Members::Visible);
            if let Some(nested) = receiver.and_then(|record| self.nested_type(record, name.name)) {
                return Ok(Found::Binding(nested, name.span));
            }
            if receiver.is_some_and(|record| self.has_member(record, name.name)) {
                return Ok(Found::Member);
            }
        }
        Ok(if procs.is_empty() { self.lookup_module_name(name) } else { Found::Procs(procs) })
    }

    /// What the nearest declaration of `name` around `scope` is.
    pub fn lookup_in_scope(&self, scope: ScopeId, name: Name) -> Option<Binding> {
        let mut tables = self.levels(scope, name).flat_map(|(_, tables)| tables);
        tables.find_map(|table| {
            Some(self.scopes[table.scope].names.get(&table.name)?.binding.clone())
        })
    }

    /// What `M.name` means, where `scope` is that of the module or enum `M`.
    pub fn lookup_in(&self, scope: ScopeId, name: Ident) -> Result<Found> {
        let mut tables = Vec::new();
        self.exported_tables(Table { scope, name: name.name }, &mut tables);
        if let Some(entry) = self.entry_among(&tables, name)? {
            return Ok(Found::Binding(entry.binding.clone(), entry.span));
        }
        let mut procs = Vec::new();
        self.gather_procs(&tables, 0, &mut procs);
        let mut passed_on = tables
            .iter()
            .flat_map(|table| &self.scopes[table.scope].uses)
            .filter(|used| used.public);
        Ok(match passed_on.find(|used| used.name == name.name) {
            _ if !procs.is_empty() => Found::Procs(procs),
            Some(used) => Found::Binding(used.target.clone(), name.span),
            None => Found::Nothing,
        })
    }

    /// Every procedure or operator called `name` that `scope` can see.
    pub fn procs_visible_from(&self, scope: ScopeId, name: Name) -> Vec<Visible> {
        let mut procs = Vec::new();
        for (depth, (_, tables)) in self.levels(scope, name).enumerate() {
            self.gather_procs(&tables, depth as u32, &mut procs);
        }
        procs
    }

    /// Every method called `name` that `scope` can see. Methods do not shadow each other, and come
    /// with their module whatever a `use` of it lists.
    pub fn methods_visible_from(&self, scope: ScopeId, name: Name) -> impl Iterator<Item = ProcId> {
        let scopes = self
            .scope_chain(scope)
            .chain(self.uses_in_reach(scope).into_iter().map(|used| used.scope));
        scopes.filter_map(move |scope| self.scopes[scope].methods.get(&name)).flatten().copied()
    }

    /// Two levels for each scope outwards: its own declarations, then what it uses.
    fn levels(&self, scope: ScopeId, name: Name) -> impl Iterator<Item = (ScopeId, Vec<Table>)> {
        self.scope_chain(scope).flat_map(move |scope| {
            [(scope, vec![Table { scope, name }]), (scope, self.used_tables(scope, name))]
        })
    }

    fn entry_among(&self, tables: &[Table], name: Ident) -> Result<Option<&Entry>> {
        let mut entries = tables.iter().filter_map(|table| {
            let entry = self.scopes[table.scope].names.get(&table.name)?;
            self.may_see(table.scope, entry.private).then_some(entry)
        });
        match (entries.next(), entries.next()) {
            (Some(first), Some(second))
                if !self.in_library(first.span) || !self.in_library(second.span) =>
            {
                Err(Diagnostic::error(name.span, format!("'{}' is ambiguous", name.name))
                    .with_note(first.span, "one definition is here")
                    .with_note(second.span, "another is here")
                    .into())
            }
            (first, _) => Ok(first),
        }
    }

    fn gather_procs(&self, tables: &[Table], depth: u32, procs: &mut Vec<Visible>) {
        for table in tables {
            let depth = if self.scopes[table.scope].automatic { Visible::AUTOMATIC } else { depth };
            for &proc in self.scopes[table.scope].procs.get(&table.name).into_iter().flatten() {
                let is_new = !procs.iter().any(|visible| visible.proc == proc);
                if is_new && self.may_see(table.scope, self.procs[proc].private) {
                    procs.push(Visible { proc, depth });
                }
            }
        }
    }

    fn may_see(&self, owner: ScopeId, private: bool) -> bool {
        !private || self.scope_chain(self.scope).any(|scope| scope == owner)
    }

    /// A module or an enum by the name that a `use` or an `import` gave it, or else by its own.
    fn lookup_module_name(&self, name: Ident) -> Found {
        match self.uses_in_reach(self.scope).into_iter().find(|used| used.name == name.name) {
            Some(used) => Found::Binding(used.target.clone(), name.span),
            None => match self.top_level_modules.get(&name.name) {
                Some(&module) => Found::Binding(Binding::Module(module), name.span),
                None => Found::Nothing,
            },
        }
    }
}
