//! Entering the declarations of a file, a module or a block into its scope, before any `use` is followed.

use std::path::Path;

use belfry_diagnostics::{Diagnostic, FileId, Span};
use belfry_syntax::ast::{self, Ident, StmtKind};
use belfry_typed::Function;

use super::ids::{ModuleId, ScopeId};
use super::items::{ErrorMode, Global, Implements, Module};
use super::scope::{Binding, Entry};
use super::table::Loader;
use crate::error::{Result, error};
use crate::lang_items::INTERNAL_PREFIX;
use crate::request::Wanted;

impl<'a> Loader<'_, 'a> {
    pub(super) fn declare_names(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        statements.iter().try_for_each(|stmt| self.declare_statement(stmt))?;
        statements.iter().try_for_each(|stmt| self.check_not_a_variable(stmt))
    }

    fn check_not_a_variable(&self, stmt: &ast::Stmt) -> Result<()> {
        match &stmt.kind {
            StmtKind::Proc(decl)
                if decl.receiver.is_none()
                    && !self.decls.in_library(stmt.span)
                    && let Some(Entry {
                        binding: Binding::Global(_) | Binding::Later,
                        span,
                        ..
                    }) = self.decls.scopes[self.scope].names.get(&decl.name.name) =>
            {
                let mistake = Diagnostic::error(
                    decl.name.span,
                    format!("'{}' is also the name of a variable", decl.name.name),
                );
                Err(mistake.with_note(*span, "that is declared here").into())
            }
            _ => Ok(()),
        }
    }

    fn declare_statement(&mut self, stmt: &'a ast::Stmt) -> Result<()> {
        let (name, binding) = match &stmt.kind {
            StmtKind::Var(decl) | StmtKind::RemoteVar { declaration: decl, .. } => {
                return self.declare_variables(stmt, decl);
            }
            StmtKind::Proc(decl) => return self.declare_proc(stmt, decl, None),
            StmtKind::Aggregate(decl) => (decl.name, Binding::Record(self.declare_record(decl)?)),
            StmtKind::Enum(decl) => (decl.name, Binding::Known(self.declare_enum(decl)?.into())),
            StmtKind::Module(_) if self.decls.module_at(self.scope).is_none() => {
                return error(
                    stmt.span,
                    "a module must be declared at the top level of a file or of another module",
                );
            }
            StmtKind::Module(decl) => (
                decl.name,
                Binding::Module(self.declare_module(
                    decl.name,
                    &decl.body,
                    self.error_mode(stmt, decl),
                )?),
            ),
            StmtKind::Include(name) => (*name, Binding::Module(self.include_module(*name)?)),
            StmtKind::Interface(decl) => {
                (decl.name, Binding::Interface(self.declare_interface(decl)?))
            }
            StmtKind::Implements { ty, interface } => {
                let (ty, scope) = (ty.as_ref(), self.scope);
                self.decls.implementations.push(Implements { ty, interface, scope });
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.declare_as(stmt.visibility, name, binding)
    }

    fn declare_variables(&mut self, stmt: &'a ast::Stmt, decl: &ast::VarDecl) -> Result<()> {
        let binding = match self.decls.module_at(self.scope) {
            Some(module) => Binding::Global(self.decls.globals.push(Global { stmt, module })),
            None => Binding::Later,
        };
        let mut names = decl.declarators.iter().flat_map(|it| it.pattern.names());
        names.try_for_each(|name| self.declare_as(stmt.visibility, name, binding.clone()))
    }

    /// A file of nothing but modules declares those; any other is a module named after the file.
    pub(super) fn declare_file(&mut self, file: FileId) -> Result<Vec<ModuleId>> {
        let tree = self.decls.parse(file)?;
        let modules = match explicit_modules(tree) {
            Some(modules) => modules
                .into_iter()
                .map(|(stmt, decl)| (decl.name, &decl.body, self.error_mode(stmt, decl)))
                .collect(),
            None => vec![(self.implicit_module(file, tree), tree, ErrorMode::Fatal)],
        };
        let mut ids = Vec::new();
        for (name, body, error_mode) in modules {
            let id =
                self.in_scope(ScopeId::ROOT, |this| this.declare_module(name, body, error_mode))?;
            if let Some(first) = self.decls.top_level_modules.insert(name.name, id)
                && !self.decls.in_library(self.decls.modules[first].span)
            {
                return error(name.span, format!("module '{}' is already defined", name.name));
            }
            ids.push(id);
        }
        Ok(ids)
    }

    /// Warns if the file also declares a module, whose writer may not know that it is nested.
    fn implicit_module(&mut self, file: FileId, tree: &'a ast::Block) -> Ident {
        let name = self.implicit_name(file);
        let (modules, others): (Vec<_>, Vec<_>) =
            tree.statements.iter().partition(|it| matches!(it.kind, StmtKind::Module(_)));
        if let ([_, ..], [first, ..]) = (&modules[..], &others[..])
            && !self.decls.in_library(first.span)
        {
            let message = format!(
                "an implicit module named '{}' is being introduced to contain file-scope code",
                name.name
            );
            self.decls.warnings.push(Diagnostic::warning(first.span, message));
        }
        name
    }

    /// A strict module's submodules are strict too.
    fn error_mode(&self, stmt: &ast::Stmt, decl: &ast::ModuleDecl) -> ErrorMode {
        let parent = self.decls.scopes[self.scope]
            .module
            .filter(|&it| self.decls.modules[it].span.file == stmt.span.file);
        match stmt.pragmas.iter().find_map(|pragma| pragma.strip_prefix("error mode ")) {
            Some("strict") => ErrorMode::Strict,
            Some("relaxed") => ErrorMode::Relaxed,
            Some(_) => ErrorMode::Fatal,
            None if decl.prototype => ErrorMode::Fatal,
            None if parent
                .is_some_and(|it| self.decls.modules[it].error_mode == ErrorMode::Strict) =>
            {
                ErrorMode::Strict
            }
            None => ErrorMode::Relaxed,
        }
    }

    fn implicit_name(&self, file: FileId) -> Ident {
        let stem =
            std::path::Path::new(&self.decls.sources[file].name).file_stem().unwrap_or_default();
        Ident {
            name: stem.to_string_lossy().as_ref().into(),
            span: Span { file, start: 0, end: 0 },
        }
    }

    /// A module inside the current scope, with its names declared and its `use`s not yet followed.
    pub(super) fn declare_module(
        &mut self,
        name: Ident,
        body: &'a ast::Block,
        error_mode: ErrorMode,
    ) -> Result<ModuleId> {
        let scope = self.decls.new_scope(self.scope);
        let initializer = self.program.functions.push(Function::new(
            format!("{INTERNAL_PREFIX}_init_{}", name.name).as_str().into(),
            name.span,
            self.decls.in_library(name.span),
        ));
        let id = self.decls.modules.push(Module {
            name: name.name,
            span: name.span,
            parent: self.decls.scopes[self.scope].module,
            scope,
            body: &body.statements,
            initializer,
            uses: Vec::new(),
            error_mode,
        });
        self.decls.scopes[scope].module = Some(id);
        self.in_scope(scope, |this| this.declare_names(&body.statements))?;
        Ok(id)
    }

    /// The submodule `name` of the module `M` in `M.chpl` is in `M/name.chpl`.
    fn include_module(&mut self, name: Ident) -> Result<ModuleId> {
        let file = Path::new(&self.decls.sources[name.span.file].name);
        let parent = self.decls.module_at(self.scope).map(|module| self.decls.modules[module].name);
        if parent.is_none_or(|parent| file.file_stem() != Some(parent.as_str().as_ref())) {
            let message =
                "'include' must be at the top level of the module that its file is named after";
            return error(name.span, message);
        }
        let path = file.with_extension("").join(format!("{}.chpl", name.name));
        let Some(file) = (self.decls.find_module)(Wanted::File(&path), self.decls.sources)? else {
            return error(name.span, format!("cannot include '{}'", path.display()));
        };
        match &self.decls.parse(file)?.statements[..] {
            [stmt @ ast::Stmt { kind: StmtKind::Module(decl), .. }]
                if decl.name.name == name.name =>
            {
                self.declare_module(decl.name, &decl.body, self.error_mode(stmt, decl))
            }
            _ => error(
                name.span,
                format!("'{}' must hold just the module '{}'", path.display(), name.name),
            ),
        }
    }
}

/// The modules in `file`, if it has some and nothing else.
fn explicit_modules(file: &ast::Block) -> Option<Vec<(&ast::Stmt, &ast::ModuleDecl)>> {
    let mut modules = Vec::new();
    for stmt in &file.statements {
        match &stmt.kind {
            StmtKind::Empty => {}
            StmtKind::Module(module) => modules.push((stmt, module)),
            _ => return None,
        }
    }
    (!modules.is_empty()).then_some(modules)
}
