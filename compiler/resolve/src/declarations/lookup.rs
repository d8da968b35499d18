//! Finding what a name means from a given scope.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, AggregateKind, ExprKind, Ident, TypeDecorator};
use belfry_typed::Name;

use super::ids::{ModuleId, ProcId, RecordDeclId, ScopeId};
use super::items::{FormalType, Module, Proc};
use super::scope::{Binding, Entry, Table, Use};
use super::table::Declarations;
use crate::error::Result;
use crate::lang_items::{Builtin, Family, Item};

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
    pub const AUTOMATIC: u32 = u32::MAX;
}

/// What a search finds, besides the declarations of the module that it starts in.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// In a method, the members of `this`.
    Members,
    NoMembers,
    /// What the modules around a submodule have, and all top-level modules.
    OtherModules,
}

impl<'a> Declarations<'a> {
    pub fn lookup(&self, name: Ident, from: ScopeId) -> Result<Found> {
        self.search(name, Reach::Members, from)
    }

    /// As [`Self::lookup`], but past the members of `this`.
    pub fn lookup_outside_receiver(&self, name: Ident, from: ScopeId) -> Result<Found> {
        self.search(name, Reach::NoMembers, from)
    }

    /// As that, but also what would need a `use` or an `import`.
    pub fn lookup_across_modules(&self, name: Ident, from: ScopeId) -> Result<Found> {
        self.search(name, Reach::OtherModules, from)
    }

    /// Overloads gather from every level outwards; any other meaning ends the search.
    fn search(&self, name: Ident, reach: Reach, from: ScopeId) -> Result<Found> {
        let mut procs = Vec::new();
        for (depth, (scope, tables)) in self.levels(from, name.name, reach).enumerate() {
            if let Some(entry) = self.entry_among(&tables, name, from)? {
                if procs.is_empty() {
                    return Ok(Found::Binding(entry.binding.clone(), entry.span));
                }
                break;
            }
            self.gather_procs(&tables, depth as u32, &mut procs, from);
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
            let receiver = self.scopes[scope].receiver.filter(|_| reach == Reach::Members);
            if let Some(nested) = receiver.and_then(|record| self.nested_type(record, name.name)) {
                return Ok(Found::Binding(nested, name.span));
            }
            if receiver.is_some_and(|record| self.has_member(record, name.name, from)) {
                return Ok(Found::Member);
            }
        }
        Ok(if procs.is_empty() {
            self.lookup_module_name(name, from, reach)
        } else {
            Found::Procs(procs)
        })
    }

    /// What the nearest declaration of `name` around `scope` is.
    pub fn lookup_in_scope(&self, scope: ScopeId, name: Name) -> Option<Binding> {
        let mut tables =
            self.levels(scope, name, Reach::OtherModules).flat_map(|(_, tables)| tables);
        tables.find_map(|table| {
            Some(self.scopes[table.scope].names.get(&table.name)?.binding.clone())
        })
    }

    /// What `M.name` means, where `scope` is that of the module or enum `M`.
    pub fn lookup_in(&self, scope: ScopeId, name: Ident, from: ScopeId) -> Result<Found> {
        let mut tables = Vec::new();
        self.exported_tables(Table { scope, name: name.name }, &mut tables);
        if let Some(entry) = self.entry_among(&tables, name, from)? {
            return Ok(Found::Binding(entry.binding.clone(), entry.span));
        }
        let mut procs = Vec::new();
        self.gather_procs(&tables, 0, &mut procs, from);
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
    pub fn procs_visible_from(&self, scope: ScopeId, name: Name, from: ScopeId) -> Vec<Visible> {
        let mut procs = Vec::new();
        for (depth, (_, tables)) in self.levels(scope, name, Reach::NoMembers).enumerate() {
            self.gather_procs(&tables, depth as u32, &mut procs, from);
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

    /// Two levels for each scope outwards: its own declarations with what it imports, then what it uses.
    fn levels(
        &self,
        scope: ScopeId,
        name: Name,
        reach: Reach,
    ) -> impl Iterator<Item = (ScopeId, Vec<Table>)> {
        let is_closed = move |scope| {
            reach != Reach::OtherModules
                && self.module_at(scope).is_some_and(|it| {
                    self.modules[it].parent.is_some() && !self.in_library(self.modules[it].span)
                })
        };
        let outer = move |&scope: &ScopeId| {
            if is_closed(scope) { Some(ScopeId::ROOT) } else { self.scopes[scope].parent }
        };
        std::iter::successors(Some(scope), outer).flat_map(move |scope| {
            let near = self.used_tables(scope, name, true, vec![Table { scope, name }]);
            [(scope, near), (scope, self.used_tables(scope, name, false, Vec::new()))]
        })
    }

    fn entry_among(&self, tables: &[Table], name: Ident, from: ScopeId) -> Result<Option<&Entry>> {
        let mut entries = tables.iter().filter_map(|table| {
            let entry = self.scopes[table.scope].names.get(&table.name)?;
            self.may_see(table.scope, entry.private, from).then_some(entry)
        });
        match (entries.next(), entries.next()) {
            (Some(first), Some(second))
                if !self.in_library(second.span)
                    || !self.in_library(first.span)
                        && !tables.first().is_some_and(|own| {
                            self.scope_chain(from).any(|it| it == own.scope)
                        }) =>
            {
                Err(Diagnostic::error(name.span, format!("'{}' is ambiguous", name.name))
                    .with_note(first.span, "one definition is here")
                    .with_note(second.span, "another is here")
                    .into())
            }
            (first, _) => Ok(first),
        }
    }

    fn gather_procs(&self, tables: &[Table], depth: u32, procs: &mut Vec<Visible>, from: ScopeId) {
        for table in tables {
            let depth = if self.scopes[table.scope].automatic { Visible::AUTOMATIC } else { depth };
            let Some(own) = self.scopes[table.scope].procs.get(&table.name) else { continue };
            let mut seen = own
                .iter()
                .copied()
                .filter(|&proc| self.may_see(table.scope, self.procs[proc].private, from))
                .peekable();
            // A table that is reached twice has given all of its procedures or none.
            if seen.peek().is_some_and(|&first| procs.iter().all(|it| it.proc != first)) {
                procs.extend(seen.map(|proc| Visible { proc, depth }));
            }
        }
    }

    fn may_see(&self, owner: ScopeId, private: bool, from: ScopeId) -> bool {
        !private || self.scope_chain(from).any(|scope| scope == owner)
    }

    /// A module or an enum by the name that a `use` or an `import` gave it, or else by its own.
    fn lookup_module_name(&self, name: Ident, from: ScopeId, reach: Reach) -> Found {
        let is_known = |module: &&ModuleId| {
            let Module { span, scope, .. } = self.modules[**module];
            reach == Reach::OtherModules
                || self.in_library(span)
                || self.scope_chain(from).any(|it| it == scope)
        };
        match self.uses_in_reach(from).into_iter().find(|used| used.name == name.name) {
            Some(used) => Found::Binding(used.target.clone(), name.span),
            None => {
                let own = self.scopes[from].module.filter(|&it| self.modules[it].name == name.name);
                let module =
                    own.or(self.top_level_modules.get(&name.name).filter(is_known).copied());
                module.map_or(Found::Nothing, |module| {
                    Found::Binding(Binding::Module(module), name.span)
                })
            }
        }
    }

    /// The methods called `name` that are declared with or beside a record.
    pub fn methods_of(&self, decl: RecordDeclId, name: Name) -> Vec<ProcId> {
        let record = &self.records[decl];
        let declared = self.scopes[record.home].methods.get(&name).into_iter().flatten().copied();
        declared.filter(|&method| self.procs[method].receiver_name == Some(record.name)).collect()
    }

    /// Whether its receiver is that record, wherever it is declared.
    pub fn is_method_of(&self, method: ProcId, decl: RecordDeclId) -> bool {
        let Proc { receiver_name, scope, .. } = self.procs[method];
        let receiver = receiver_name.and_then(|name| self.lookup_in_scope(scope, name));
        scope == self.records[decl].scope
            || matches!(receiver, Some(Binding::Record(named)) if named == decl)
    }

    /// Whether the user's code has an overload of the operator `symbol` whose left side names the record.
    pub fn overloads_operator(&self, decl: RecordDeclId, symbol: Name) -> bool {
        self.user_operators.contains(&symbol)
            && self.procs.iter().any(|proc| {
                proc.decl.name.name == symbol && self.record_of_first_formal(proc) == Some(decl)
            })
    }

    /// The record or the class that the type of its first formal names.
    pub fn record_of_first_formal(&self, proc: &Proc) -> Option<RecordDeclId> {
        *proc.first_record.get_or_init(|| self.find_record_of_first_formal(proc))
    }

    /// The same, while declarations may still be coming.
    pub(super) fn find_record_of_first_formal(&self, proc: &Proc) -> Option<RecordDeclId> {
        match proc.formals.first()?.ty {
            FormalType::Omitted => None,
            FormalType::Enclosing(decl) => Some(decl),
            FormalType::Written(ty) | FormalType::Receiver(ty) => self.record_named(ty, proc.scope),
        }
    }

    fn record_named(&self, ty: &ast::Expr, from: ScopeId) -> Option<RecordDeclId> {
        match self.written_binding(ty, from)? {
            Binding::Record(decl) => Some(decl),
            _ => None,
        }
    }

    fn written_binding(&self, ty: &ast::Expr, from: ScopeId) -> Option<Binding> {
        let found = match &ty.kind {
            &ExprKind::Name(name) => self.lookup(Ident { name, span: ty.span }, from),
            ExprKind::Member { base, member } => {
                let Binding::Module(module) = self.written_binding(base, from)? else {
                    return None;
                };
                self.lookup_in(self.modules[module].scope, *member, from)
            }
            ExprKind::Call { callee: inner, .. }
            | ExprKind::Decorated { ty: inner, decorator: TypeDecorator::Borrowed } => {
                return self.written_binding(inner, from);
            }
            _ => return None,
        };
        match found.ok()? {
            Found::Binding(binding, _) => Some(binding),
            _ => None,
        }
    }

    /// Those of [`Self::methods_of`], and any that another module in reach adds.
    pub fn initializers(&self, decl: RecordDeclId, name: Name, from: ScopeId) -> Vec<ProcId> {
        let record = &self.records[decl];
        let is_added = |&method: &ProcId| self.is_method_of(method, decl);
        let mut all = self.methods_of(decl, name);
        if !self.in_library(record.span) {
            all.extend(self.methods_visible_from(from, name).filter(is_added));
        }
        all
    }

    pub fn nested_type(&self, decl: RecordDeclId, name: Name) -> Option<Binding> {
        let mut scopes = self.decl_lineage(decl).map(|decl| &self.scopes[self.records[decl].scope]);
        scopes.find_map(|scope| Some(scope.names.get(&name)?.binding.clone()))
    }

    pub fn has_member(&self, decl: RecordDeclId, name: Name, from: ScopeId) -> bool {
        self.decl_lineage(decl).any(|decl| {
            let record = &self.records[decl];
            record.fields.iter().any(|field| field.name.name == name)
                || self.scopes[record.scope].names.contains_key(&name)
                || self.own_methods(decl, name, from).next().is_some()
        })
    }

    /// Whether `decl` and its ancestors have several methods called `name` between them.
    pub fn overloads_method(&self, decl: RecordDeclId, name: Name, from: ScopeId) -> bool {
        let mut all = self.decl_lineage(decl).flat_map(|decl| self.own_methods(decl, name, from));
        all.next().is_some_and(|first| all.any(|other| other != first))
    }

    /// Those that name `decl` as their receiver. One may come twice.
    fn own_methods(
        &self,
        decl: RecordDeclId,
        name: Name,
        from: ScopeId,
    ) -> impl Iterator<Item = ProcId> {
        let record = &self.records[decl];
        let is_text = matches!(record.builtin, Some(Builtin::String | Builtin::Bytes));
        let methods = self.methods_visible_from(from, name).chain(self.methods_of(decl, name));
        methods.filter(move |&method| {
            let Proc { receiver_name: receiver, decl: written, .. } = self.procs[method];
            let kind = if self.is_class(decl) { "class" } else { "record" };
            receiver == Some(record.name)
                || is_text && receiver == Some(Family::Text.name())
                || receiver.is_some_and(|it| it == kind) && !self.in_library(written.name.span)
        })
    }

    /// `decl`, and then each of its ancestors.
    pub fn decl_lineage(&self, decl: RecordDeclId) -> impl Iterator<Item = RecordDeclId> {
        std::iter::successors(Some(decl), |&decl| self.records[decl].parent_decl)
    }

    pub fn is_class(&self, decl: RecordDeclId) -> bool {
        self.records[decl].kind == AggregateKind::Class
    }

    /// `tables`, and those that the `use`s of `scope` open to it at one level.
    fn used_tables(
        &self,
        scope: ScopeId,
        name: Name,
        is_near: bool,
        mut tables: Vec<Table>,
    ) -> Vec<Table> {
        let uses = self.scopes[scope].uses.iter().filter(|used| used.is_near == is_near);
        for table in uses.filter_map(|used| used.table(name)) {
            self.exported_tables(table, &mut tables);
        }
        tables
    }

    /// Adds `table`, and those that its `public use`s pass on.
    fn exported_tables(&self, table: Table, tables: &mut Vec<Table>) {
        if tables.contains(&table) {
            return;
        }
        tables.push(table);
        let passed_on = self.scopes[table.scope].uses.iter().filter(|used| used.public);
        for next in passed_on.filter_map(|used| used.table(table.name)) {
            self.exported_tables(next, tables);
        }
    }

    /// The `use`s and `import`s around `scope`, and the public ones that those pass on.
    pub fn uses_in_reach(&self, scope: ScopeId) -> Vec<&Use<'a>> {
        let mut uses: Vec<_> =
            self.scope_chain(scope).flat_map(|scope| &self.scopes[scope].uses).collect();
        let mut next = 0;
        while let Some(used) = uses.get(next) {
            for passed_on in self.scopes[used.scope].uses.iter().filter(|other| other.public) {
                if !uses.iter().any(|&seen| std::ptr::eq(seen, passed_on)) {
                    uses.push(passed_on);
                }
            }
            next += 1;
        }
        uses
    }

    pub(super) fn used_modules(&self, scope: ScopeId) -> impl Iterator<Item = Name> {
        self.uses_in_reach(scope).into_iter().filter_map(|used| match used.target {
            Binding::Module(module) => Some(self.modules[module].name),
            _ => None,
        })
    }
}
