//! Following `use`, `import` and `require`, and loading the modules that they name.

use std::mem;
use std::path::Path;

use belfry_diagnostics::{FileId, Span};
use belfry_modules::missing;
use belfry_syntax::ast::{self, ExprKind, Ident, Limit, Literal, StmtKind, Visibility};
use belfry_typed::{Name, Type};

use super::ids::{ModuleId, ScopeId};
use super::items::{ErrorMode, Module};
use super::lookup::Found;
use super::scope::{Binding, Brings, Use};
use super::table::Loader;
use crate::error::{Extent, Result, error};
use crate::request::Wanted;

impl<'a> Loader<'_, 'a> {
    /// Makes everything that `statements` declare or use visible in the current scope.
    pub fn declare_block(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        self.declare_names(statements)?;
        self.follow_uses(statements)
    }

    pub fn load_automatic_modules(&mut self, span: Span) -> Result<()> {
        for name in belfry_modules::automatic() {
            let module = self.load_module(Ident { name: name.into(), span })?;
            self.use_automatically(module);
        }
        self.decls.scopes[ScopeId::ROOT].automatic = true;
        Ok(())
    }

    pub(super) fn use_automatically(&mut self, module: ModuleId) {
        let Module { name, scope, .. } = self.decls.modules[module];
        let used = Use::of_everything(name, Binding::Module(module), scope);
        self.decls.scopes[ScopeId::ROOT].uses.push(used);
        self.decls.scopes[scope].automatic = true;
    }

    /// The top-level modules of the files on the command line. All are declared before any `use`
    /// is followed, since they may use each other.
    pub fn load_given_files(&mut self, files: &[FileId]) -> Result<Vec<ModuleId>> {
        let mut modules = Vec::new();
        for &file in files {
            modules.extend(self.declare_file(file)?);
        }
        self.follow_uses_of(&modules)?;
        Ok(modules)
    }

    pub(super) fn load_module(&mut self, name: Ident) -> Result<ModuleId> {
        if let Some(&module) = self.decls.top_level_modules.get(&name.name) {
            return Ok(module);
        }
        let from_library = belfry_modules::source(&name.name)
            .or_else(|| missing::is_missing_module(&name.name).then_some(""));
        let from_user = match belfry_modules::automatic().any(|it| name.name == it) {
            true => None,
            false => (self.decls.find_module)(Wanted::Module(&name.name), self.decls.sources)?,
        };
        let file = from_user.or_else(|| {
            Some(self.decls.sources.add(belfry_modules::file_name(&name.name), from_library?))
        });
        if let Some(file) = file {
            self.load_file(file)?;
        }
        match self.decls.top_level_modules.get(&name.name) {
            Some(&module) => Ok(module),
            None => self.decls.no_such_module(name),
        }
    }

    pub(super) fn load_file(&mut self, file: FileId) -> Result<()> {
        let modules = self.declare_file(file)?;
        self.follow_uses_of(&modules)
    }

    /// What an `extern { }` block declares is a module with no name, which its scope passes on.
    pub(super) fn use_extern_block(&mut self, code: &str, span: Span) -> Result<()> {
        if self.decls.module_at(self.scope).is_none() {
            return error(span, "an extern block must be at the top level of a module");
        }
        let file = (self.decls.find_module)(Wanted::Declarations(code, span), self.decls.sources)?;
        let (name, body) =
            (Name::default(), self.decls.parse(file.expect("declarations are made, not found"))?);
        let module = self.in_scope(ScopeId::ROOT, |this| {
            this.declare_module(Ident { name, span }, body, ErrorMode::Unchecked)
        })?;
        self.follow_uses_of(&[module])?;
        let mut used =
            Use::of_everything(name, Binding::Module(module), self.decls.modules[module].scope);
        used.public = true;
        self.decls.scopes[self.scope].uses.push(used);
        self.program.foreign.blocks.push((code.into(), span));
        Ok(())
    }

    fn follow_uses_of(&mut self, modules: &[ModuleId]) -> Result<()> {
        for &id in modules {
            let Module { scope, body, .. } = self.decls.modules[id];
            self.in_scope(scope, |this| this.follow_uses(body))?;
            let children = self
                .decls
                .modules
                .iter_enumerated()
                .filter(|(_, module)| module.parent == Some(id));
            self.follow_uses_of(&children.map(|(child, _)| child).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Lists the modules that `module` uses anywhere in its text, in that order, whether or not the code
    /// around the `use` is ever resolved.
    pub fn list_uses(&mut self, module: ModuleId) -> Result<()> {
        let Module { scope, body, .. } = self.decls.modules[module];
        let known = mem::take(&mut self.decls.modules[module].uses);
        self.in_scope(scope, |this| this.note_uses_in(body))?;
        self.in_scope(scope, |this| known.into_iter().for_each(|used| this.note_module_use(used)));
        Ok(())
    }

    fn note_uses_in(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        for stmt in statements {
            if let StmtKind::Use(decl) = &stmt.kind {
                let is_users = |clause: &&ast::UseClause| {
                    belfry_modules::source(&clause.path[0].name).is_none()
                };
                for clause in decl.clauses.iter().filter(is_users) {
                    // One that has been followed saw only the clauses before it.
                    let followed = self.decls.scopes[self.scope]
                        .uses
                        .iter()
                        .find(|it| it.span == Some(clause.path[0].span));
                    match followed.map(|it| it.target.clone()).map_or_else(
                        || self.use_clause(clause, decl.is_import, false).map(|it| it.target),
                        Ok,
                    ) {
                        Ok(Binding::Module(used)) => self.note_module_use(used),
                        Err(failure) if failure.ends == Extent::Program => return Err(failure),
                        // It may name something local, and any mistake waits until that code is resolved.
                        _ => {}
                    }
                }
            }
            stmt.blocks().into_iter().try_for_each(|block| self.note_uses_in(&block.statements))?;
        }
        Ok(())
    }

    pub(super) fn follow_uses(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        self.load_required_files(statements)?;
        for stmt in statements {
            match &stmt.kind {
                StmtKind::Use(decl) => {
                    self.use_statement(decl, stmt.visibility == Some(Visibility::Public))?
                }
                StmtKind::ExternBlock(code) => self.use_extern_block(code, stmt.span)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Loads the required Chapel files, so that a `use` among `statements` finds their modules.
    pub(super) fn load_required_files(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        let required = statements.iter().filter_map(|stmt| match &stmt.kind {
            StmtKind::Require(written) => Some(written),
            _ => None,
        });
        for ast::Expr { kind, span } in required.flatten() {
            let ExprKind::Literal(Literal::String(text)) = kind else { continue };
            if !text.ends_with(".chpl") {
                continue;
            }
            let beside = Path::new(&self.decls.sources[span.file].name).with_file_name(text);
            for path in [&beside, Path::new(text)] {
                if let Some(file) =
                    (self.decls.find_module)(Wanted::File(path), self.decls.sources)?
                {
                    self.decls.required_files.push(file);
                    self.load_file(file)?;
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn use_statement(&mut self, decl: &'a ast::UseDecl, public: bool) -> Result<()> {
        for clause in &decl.clauses {
            let used = self.use_clause(clause, decl.is_import, public)?;
            if let Binding::Module(module) = used.target {
                self.note_module_use(module);
            }
            self.decls.scopes[self.scope].uses.push(used);
        }
        Ok(())
    }

    fn use_clause(
        &mut self,
        clause: &'a ast::UseClause,
        is_import: bool,
        public: bool,
    ) -> Result<Use<'a>> {
        let (mut name, span) = (clause.path[0], Some(clause.path[0].span));
        let mut target = self.first_of_path(name)?;
        for (position, &next) in clause.path.iter().enumerate().skip(1) {
            let scope = self.scope_of(&target, name)?;
            let imports_it = is_import
                && position + 1 == clause.path.len()
                && matches!(clause.limit, Limit::None);
            target = match self.decls.lookup_in(scope, next, self.scope)? {
                _ if next.name == "super" => self.parent_module(scope, next)?,
                Found::Nothing if !self.extends(scope, next.name) => {
                    return self.decls.no_such_export(scope, name.name, next, self.scope);
                }
                Found::Binding(module @ Binding::Module(_), _) => module,
                Found::Binding(binding, _) if !imports_it => binding,
                _ => {
                    let is_near = self.is_users(scope);
                    let brings =
                        Brings::One { name: next.name, alias: clause.rename.unwrap_or(next).name };
                    return Ok(Use {
                        name: name.name,
                        target,
                        scope,
                        brings,
                        public,
                        is_near,
                        span,
                    });
                }
            };
            name = next;
        }
        let scope = self.scope_of(&target, name)?;
        let brings = match &clause.limit {
            Limit::None if is_import => Brings::Nothing,
            limit => Brings::Limited(limit),
        };
        let is_near = (public || is_import) && self.is_users(scope);
        Ok(Use {
            name: clause.rename.unwrap_or(name).name,
            target,
            scope,
            brings,
            public,
            is_near,
            span,
        })
    }

    fn first_of_path(&mut self, name: Ident) -> Result<Binding> {
        match (name.name.as_str(), self.decls.scopes[self.scope].module) {
            ("this", Some(module)) => return Ok(Binding::Module(module)),
            ("super", _) => return self.parent_module(self.scope, name),
            _ => {}
        }
        match self.decls.lookup_across_modules(name, self.scope)? {
            // A sibling module needs `super`, so its name does not hide a top-level one.
            Found::Binding(Binding::Module(module), _)
                if self.is_beside(module)
                    && self.decls.modules[module].name == name.name
                    && let Some(&top) = self.decls.top_level_modules.get(&name.name) =>
            {
                Ok(Binding::Module(top))
            }
            Found::Binding(binding, _) if self.scope_of(&binding, name).is_ok() => Ok(binding),
            _ if self.load_declaration_named(name.name) => self.first_of_path(name),
            _ => self.load_module(name).map(Binding::Module),
        }
    }

    /// Whether `module` is declared by one of the modules around the current one.
    fn is_beside(&self, module: ModuleId) -> bool {
        let parent = |module: &ModuleId| self.decls.modules[*module].parent;
        let mut around =
            std::iter::successors(self.decls.scopes[self.scope].module, parent).skip(1);
        around.any(|outer| Some(outer) == parent(&module))
    }

    /// Our library has names that Chapel's lacks, so none of its own may clash with the user's.
    fn is_users(&self, scope: ScopeId) -> bool {
        self.decls
            .module_at(scope)
            .is_some_and(|it| !self.decls.in_library(self.decls.modules[it].span))
    }

    fn parent_module(&self, scope: ScopeId, name: Ident) -> Result<Binding> {
        match self.decls.scopes[scope].module.and_then(|module| self.decls.modules[module].parent) {
            Some(parent) => Ok(Binding::Module(parent)),
            None => error(name.span, "'super' is used in a module that has no parent"),
        }
    }

    fn scope_of(&self, binding: &Binding, name: Ident) -> Result<ScopeId> {
        match binding {
            Binding::Module(module) => return Ok(self.decls.modules[*module].scope),
            Binding::Known(operand) if operand.as_value().is_none() => {
                if let Type::Enum(id) = self.program.types[operand.ty()] {
                    return Ok(self.decls.enums[id].scope);
                }
            }
            _ => {}
        }
        error(name.span, format!("'{}' is not a module or an enum", name.name))
    }

    /// Whether `scope` adds methods to a type of this name, which an `import` may then list.
    fn extends(&self, scope: ScopeId, ty: Name) -> bool {
        self.decls.scopes[scope]
            .methods
            .values()
            .flatten()
            .any(|&method| self.decls.procs[method].receiver_name == Some(ty))
    }
}
