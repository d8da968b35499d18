//! Modules, and loading them from the command line, the search path and the standard library.

use belfry_diagnostics::{Diagnostic, FileId, Span};
use belfry_syntax::ast::{self, Ident, StmtKind};
use belfry_typed::{FunctionId, Name, VariableId};

use super::scope::{Binding, ScopeId};
use super::uses::Use;
use super::{library, missing};
use crate::Wanted;
use crate::error::{Failure, Result, error};
use crate::resolver::Resolver;

index_vec::define_index_type! { pub struct ModuleId = u32; }

pub struct Module<'a> {
    pub name: Name,
    pub span: Span,
    pub parent: Option<ModuleId>,
    pub scope: ScopeId,
    pub body: &'a [ast::Stmt],
    pub initializer: FunctionId,
    /// The modules that any of its code uses or imports.
    pub uses: Vec<ModuleId>,
    /// In the order of their initialisation.
    pub variables: Vec<VariableId>,
}

impl<'a> Resolver<'a> {
    pub fn load_automatic_modules(&mut self, span: Span) -> Result<()> {
        for &name in library::AUTOMATIC {
            let module = self.load_module(Ident { name: name.into(), span })?;
            self.use_automatically(module);
        }
        self.scopes[ScopeId::ROOT].automatic = true;
        Ok(())
    }

    pub(super) fn use_automatically(&mut self, module: ModuleId) {
        let Module { name, scope, .. } = self.modules[module];
        let used = Use::of_everything(name, Binding::Module(module), scope);
        self.scopes[ScopeId::ROOT].uses.push(used);
        self.scopes[scope].automatic = true;
    }

    /// The top-level modules of the files on the command line. All are declared before any `use`
    /// is followed, since they may use each other.
    pub fn load_given_files(&mut self) -> Result<Vec<ModuleId>> {
        let mut modules = Vec::new();
        for &file in &self.request.files {
            modules.extend(self.declare_file(file)?);
        }
        self.follow_uses_of(&modules)?;
        Ok(modules)
    }

    pub(super) fn load_module(&mut self, name: Ident) -> Result<ModuleId> {
        if let Some(&module) = self.top_level_modules.get(&name.name) {
            return Ok(module);
        }
        let from_library =
            library::source(&name.name).or(missing::is_missing_module(&name.name).then_some(""));
        let from_user = match library::AUTOMATIC.contains(&name.name.as_str()) {
            true => None,
            false => (self.find_module)(Wanted::Module(&name.name), self.sources)?,
        };
        let file = from_user
            .or_else(|| Some(self.sources.add(library::file_name(&name.name), from_library?)));
        if let Some(file) = file {
            self.load_file(file)?;
        }
        match self.top_level_modules.get(&name.name) {
            Some(&module) => Ok(module),
            None => self.no_such_module(name),
        }
    }

    pub(super) fn load_file(&mut self, file: FileId) -> Result<()> {
        let modules = self.declare_file(file)?;
        self.follow_uses_of(&modules)
    }

    pub fn parse(&mut self, file: FileId) -> Result<&'a ast::Block> {
        let parsed = belfry_syntax::parse(file, &self.sources[file].text);
        match parsed.errors.is_empty() {
            true => Ok(self.trees.alloc(parsed.file)),
            false => Err(Failure(parsed.errors)),
        }
    }

    /// What an `extern { }` block declares is a module with no name, which its scope passes on.
    pub(super) fn use_extern_block(&mut self, code: &str, span: Span) -> Result<()> {
        if self.module_at_top_level().is_none() {
            return error(span, "an extern block must be at the top level of a module");
        }
        let file = (self.find_module)(Wanted::Declarations(code, span), self.sources)?;
        let (name, body) =
            (Name::default(), self.parse(file.expect("declarations are made, not found"))?);
        let module =
            self.in_scope(ScopeId::ROOT, |this| this.declare_module(Ident { name, span }, body))?;
        self.follow_uses_of(&[module])?;
        let mut used =
            Use::of_everything(name, Binding::Module(module), self.modules[module].scope);
        used.public = true;
        self.scopes[self.scope].uses.push(used);
        self.program.foreign.blocks.push((code.into(), span));
        Ok(())
    }

    /// A file of nothing but modules declares those; any other is a module named after the file.
    fn declare_file(&mut self, file: FileId) -> Result<Vec<ModuleId>> {
        let tree = self.parse(file)?;
        let modules =
            explicit_modules(tree).unwrap_or_else(|| vec![self.implicit_module(file, tree)]);
        let mut ids = Vec::new();
        for (name, body) in modules {
            let id = self.in_scope(ScopeId::ROOT, |this| this.declare_module(name, body))?;
            if let Some(first) = self.top_level_modules.insert(name.name, id)
                && !self.in_library(self.modules[first].span)
            {
                return error(name.span, format!("module '{}' is already defined", name.name));
            }
            ids.push(id);
        }
        Ok(ids)
    }

    /// Warns if the file also declares a module, whose writer may not know that it is nested.
    fn implicit_module(&mut self, file: FileId, tree: &'a ast::Block) -> (Ident, &'a ast::Block) {
        let name = self.implicit_name(file);
        let (modules, others): (Vec<_>, Vec<_>) =
            tree.statements.iter().partition(|it| matches!(it.kind, StmtKind::Module(_)));
        if let ([_, ..], [first, ..]) = (&modules[..], &others[..])
            && !self.in_library(first.span)
        {
            let message = format!(
                "an implicit module named '{}' is being introduced to contain file-scope code",
                name.name
            );
            self.warnings.push(Diagnostic::warning(first.span, message));
        }
        (name, tree)
    }

    fn implicit_name(&self, file: FileId) -> Ident {
        let stem = std::path::Path::new(&self.sources[file].name).file_stem().unwrap_or_default();
        Ident {
            name: stem.to_string_lossy().as_ref().into(),
            span: Span { file, start: 0, end: 0 },
        }
    }

    /// A module inside the current scope, with its names declared and its `use`s not yet followed.
    pub(super) fn declare_module(&mut self, name: Ident, body: &'a ast::Block) -> Result<ModuleId> {
        let scope = self.new_scope(self.scope);
        let initializer =
            self.new_function(format!("chpl__init_{}", name.name).as_str().into(), name.span);
        let id = self.modules.push(Module {
            name: name.name,
            span: name.span,
            parent: self.scopes[self.scope].module,
            scope,
            body: &body.statements,
            initializer,
            uses: Vec::new(),
            variables: Vec::new(),
        });
        self.scopes[scope].module = Some(id);
        self.in_scope(scope, |this| this.declare_names(&body.statements))?;
        Ok(id)
    }

    fn follow_uses_of(&mut self, modules: &[ModuleId]) -> Result<()> {
        for &id in modules {
            let Module { scope, body, .. } = self.modules[id];
            self.in_scope(scope, |this| this.follow_uses(body))?;
            let children =
                self.modules.iter_enumerated().filter(|(_, module)| module.parent == Some(id));
            self.follow_uses_of(&children.map(|(child, _)| child).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Records that `module` must be initialised before the current one.
    pub fn note_module_use(&mut self, module: ModuleId) {
        if let Some(user) = self.scopes[self.scope].module
            && !self.modules[user].uses.contains(&module)
        {
            self.modules[user].uses.push(module);
        }
    }

    /// Whether a standard module's procedure overloads one that the automatic modules and the
    /// compiler call, such as `chpl_show`. Those calls must see it whatever the user's code uses.
    pub fn overloads_hook(&self, name: Name, span: Span) -> bool {
        name.starts_with("chpl_")
            && self.in_library(span)
            && self.scopes[ScopeId::ROOT].automatic
            && !self.procs_visible_from(ScopeId::ROOT, name).is_empty()
    }

    /// The module whose top level is the current scope.
    pub fn module_at_top_level(&self) -> Option<ModuleId> {
        self.scopes[self.scope].module.filter(|&module| self.modules[module].scope == self.scope)
    }

    pub fn in_library(&self, span: Span) -> bool {
        self.sources[span.file].name.starts_with(library::FOLDER)
    }
}

/// The name and the body of each module in `file`, if it has some and nothing else.
fn explicit_modules(file: &ast::Block) -> Option<Vec<(Ident, &ast::Block)>> {
    let mut modules = Vec::new();
    for stmt in &file.statements {
        match &stmt.kind {
            StmtKind::Empty => {}
            StmtKind::Module(module) => modules.push((module.name, &module.body)),
            _ => return None,
        }
    }
    (!modules.is_empty()).then_some(modules)
}
