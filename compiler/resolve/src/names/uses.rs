//! `use` and `import`.

use belfry_syntax::ast::{self, Ident, Limit};
use belfry_typed::{Name, Type};

use super::ModuleId;
use super::lookup::{Found, Table};
use super::scope::{Binding, ScopeId};
use crate::error::{Result, error};
use crate::resolver::Resolver;

/// One clause of a `use` or an `import`.
pub struct Use<'a> {
    /// What the module or enum is called here.
    pub name: Name,
    pub target: Binding,
    pub scope: ScopeId,
    brings: Brings<'a>,
    pub public: bool,
}

/// Which of the target's names come into scope.
enum Brings<'a> {
    Limited(&'a Limit),
    /// `import M.name as alias`
    One {
        name: Name,
        alias: Name,
    },
    /// `import M`
    Nothing,
}

impl<'a> Use<'a> {
    pub fn of_everything(name: Name, target: Binding, scope: ScopeId) -> Self {
        Use { name, target, scope, brings: Brings::Limited(&Limit::None), public: false }
    }

    /// Whether this is `import M`, and calls that module `name`.
    pub(super) fn imports_module(&self, name: Name) -> bool {
        self.names_module(name) && matches!(self.brings, Brings::Nothing)
    }

    /// The same of `use M`.
    pub(super) fn uses_module(&self, name: Name) -> bool {
        self.names_module(name) && matches!(self.brings, Brings::Limited(_))
    }

    fn names_module(&self, name: Name) -> bool {
        self.name == name && matches!(self.target, Binding::Module(_))
    }

    /// Where to look for what is called `name` on the using side.
    fn table(&self, name: Name) -> Option<Table> {
        let name = match self.brings {
            Brings::Limited(limit) => limit.original(name),
            Brings::One { name: original, alias } => (alias == name).then_some(original),
            Brings::Nothing => None,
        };
        Some(Table { scope: self.scope, name: name? })
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn use_statement(&mut self, decl: &'a ast::UseDecl, public: bool) -> Result<()> {
        for clause in &decl.clauses {
            let used = self.use_clause(clause, decl.is_import, public)?;
            if let Binding::Module(module) = used.target {
                self.note_module_use(module);
            }
            self.scopes[self.scope].uses.push(used);
        }
        Ok(())
    }

    fn use_clause(
        &mut self,
        clause: &'a ast::UseClause,
        is_import: bool,
        public: bool,
    ) -> Result<Use<'a>> {
        let mut name = clause.path[0];
        let mut target = self.first_of_path(name)?;
        for (position, &next) in clause.path.iter().enumerate().skip(1) {
            let scope = self.scope_of(&target, name)?;
            let imports_it = is_import
                && position + 1 == clause.path.len()
                && matches!(clause.limit, Limit::None);
            target = match self.lookup_in(scope, next)? {
                _ if next.name == "super" => self.parent_module(scope, next)?,
                Found::Nothing if !self.extends(scope, next.name) => {
                    return self.no_such_export(scope, name.name, next);
                }
                Found::Binding(module @ Binding::Module(_), _) => module,
                Found::Binding(binding, _) if !imports_it => binding,
                _ => {
                    let brings =
                        Brings::One { name: next.name, alias: clause.rename.unwrap_or(next).name };
                    return Ok(Use { name: name.name, target, scope, brings, public });
                }
            };
            name = next;
        }
        let scope = self.scope_of(&target, name)?;
        let brings = match &clause.limit {
            Limit::None if is_import => Brings::Nothing,
            limit => Brings::Limited(limit),
        };
        Ok(Use { name: clause.rename.unwrap_or(name).name, target, scope, brings, public })
    }

    fn first_of_path(&mut self, name: Ident) -> Result<Binding> {
        match (name.name.as_str(), self.scopes[self.scope].module) {
            ("this", Some(module)) => return Ok(Binding::Module(module)),
            ("super", _) => return self.parent_module(self.scope, name),
            _ => {}
        }
        match self.lookup_outside_receiver(name)? {
            // A sibling module needs `super`, so its name does not hide a top-level one.
            Found::Binding(Binding::Module(module), _)
                if self.is_beside(module)
                    && self.modules[module].name == name.name
                    && let Some(&top) = self.top_level_modules.get(&name.name) =>
            {
                Ok(Binding::Module(top))
            }
            Found::Binding(binding, _) if self.scope_of(&binding, name).is_ok() => Ok(binding),
            _ => self.load_module(name).map(Binding::Module),
        }
    }

    /// Whether `module` is declared by one of the modules around the current one.
    fn is_beside(&self, module: ModuleId) -> bool {
        let parent = |module: &ModuleId| self.modules[*module].parent;
        let mut around = std::iter::successors(self.scopes[self.scope].module, parent).skip(1);
        around.any(|outer| Some(outer) == parent(&module))
    }

    fn parent_module(&self, scope: ScopeId, name: Ident) -> Result<Binding> {
        match self.scopes[scope].module.and_then(|module| self.modules[module].parent) {
            Some(parent) => Ok(Binding::Module(parent)),
            None => error(name.span, "'super' is used in a module that has no parent"),
        }
    }

    fn scope_of(&self, binding: &Binding, name: Ident) -> Result<ScopeId> {
        match binding {
            Binding::Module(module) => return Ok(self.modules[*module].scope),
            Binding::Known(operand) if operand.as_value().is_none() => {
                if let Type::Enum(id) = self.types()[operand.ty()] {
                    return Ok(self.enums[id].scope);
                }
            }
            _ => {}
        }
        error(name.span, format!("'{}' is not a module or an enum", name.name))
    }

    /// The tables that the `use`s of `scope` open to it.
    pub(super) fn used_tables(&self, scope: ScopeId, name: Name) -> Vec<Table> {
        let mut tables = Vec::new();
        for table in self.scopes[scope].uses.iter().filter_map(|used| used.table(name)) {
            self.exported_tables(table, &mut tables);
        }
        tables
    }

    /// Adds `table`, and those that its `public use`s pass on.
    pub(super) fn exported_tables(&self, table: Table, tables: &mut Vec<Table>) {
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
    pub(super) fn uses_in_reach(&self, scope: ScopeId) -> Vec<&Use<'a>> {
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

    /// Whether `scope` adds methods to a type of this name, which an `import` may then list.
    fn extends(&self, scope: ScopeId, ty: Name) -> bool {
        self.scopes[scope]
            .methods
            .values()
            .flatten()
            .any(|&method| self.procs[method].receiver_name == Some(ty))
    }
}
