//! The tables of what has been declared, and the [`Loader`] that adds to them.

use belfry_diagnostics::{Diagnostic, FileId, SourceMap, Span};
use belfry_syntax::ast::{self, Ident, Visibility};
use belfry_typed::{EnumId, Name, Program};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use super::ids::{GlobalId, InterfaceId, ModuleId, PostponedId, ProcId, RecordDeclId, ScopeId};
use super::items::{
    Enum, Global, Implements, Interface, Module, Postponed, Proc, RecordDecl, declarators,
};
use super::scope::{Binding, Entry, Scope};
use crate::error::{Extent, Failure, Result};
use crate::request::FindModule;

pub struct Declarations<'a> {
    pub sources: &'a mut SourceMap,
    pub(super) find_module: &'a FindModule<'a>,
    trees: &'a Arena<ast::Block>,
    /// Whether the error for an unknown name offers a similar one.
    pub(super) suggests: bool,
    pub warnings: Vec<Diagnostic>,
    /// Those that a `require` names.
    pub required_files: Vec<FileId>,

    pub modules: IndexVec<ModuleId, Module<'a>>,
    pub(super) top_level_modules: FxHashMap<Name, ModuleId>,
    pub scopes: IndexVec<ScopeId, Scope<'a>>,
    pub globals: IndexVec<GlobalId, Global<'a>>,
    pub postponed: IndexVec<PostponedId, Postponed<'a>>,
    pub procs: IndexVec<ProcId, Proc<'a>>,
    /// The methods that are declared `override`, in whatever module, by name.
    pub overrides: FxHashMap<Name, Vec<ProcId>>,
    /// The operators that the user's code overloads.
    pub user_operators: FxHashSet<Name>,
    /// The names of the procedures that have an `out` formal.
    pub has_out_formal: FxHashSet<Name>,
    pub records: IndexVec<RecordDeclId, RecordDecl<'a>>,
    pub enums: IndexVec<EnumId, Enum<'a>>,
    pub interfaces: IndexVec<InterfaceId, Interface<'a>>,
    pub implementations: Vec<Implements<'a>>,
}

/// Declares things in `scope`. It evaluates nothing: `program` gets only the types of enums, the
/// modules' empty initialisers and the text of extern blocks.
pub struct Loader<'r, 'a> {
    pub decls: &'r mut Declarations<'a>,
    pub program: &'r mut Program,
    pub scope: ScopeId,
}

impl<'a> Declarations<'a> {
    pub fn new(
        sources: &'a mut SourceMap,
        find_module: &'a FindModule<'a>,
        trees: &'a Arena<ast::Block>,
        suggests: bool,
    ) -> Self {
        Declarations {
            sources,
            find_module,
            trees,
            suggests,
            warnings: Vec::new(),
            required_files: Vec::new(),
            modules: IndexVec::new(),
            top_level_modules: FxHashMap::default(),
            scopes: IndexVec::from_vec(vec![Scope::default()]),
            globals: IndexVec::new(),
            postponed: IndexVec::new(),
            procs: IndexVec::new(),
            overrides: FxHashMap::default(),
            user_operators: FxHashSet::default(),
            has_out_formal: FxHashSet::default(),
            records: IndexVec::new(),
            enums: IndexVec::new(),
            interfaces: IndexVec::new(),
            implementations: Vec::new(),
        }
    }

    pub fn parse(&mut self, file: FileId) -> Result<&'a ast::Block> {
        let parsed = belfry_syntax::parse(file, &self.sources[file].text);
        match parsed.errors.is_empty() {
            true => Ok(self.trees.alloc(parsed.file)),
            false => Err(Failure { mistakes: parsed.errors, ends: Extent::Program }),
        }
    }

    pub fn in_library(&self, span: Span) -> bool {
        self.sources[span.file].name.starts_with(belfry_modules::FOLDER)
    }

    /// The library's configs are resolved only if something reads them.
    pub fn is_library_config(&self, name: &str) -> bool {
        self.globals.iter().filter(|it| self.in_library(it.stmt.span)).any(|global| {
            let ast::StmtKind::Var(decl) = &global.stmt.kind else { return false };
            decl.config
                && declarators(decl).iter().any(|it| it.name().is_some_and(|it| it.name == name))
        })
    }

    /// Of an operator. The library's seldom do, which spares most operations a search.
    pub fn may_replace_built_in(&self, proc: ProcId) -> bool {
        let proc = &self.procs[proc];
        !self.in_library(proc.decl.name.span) || proc.has_pragma("replaces built-in")
    }

    pub fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        let module = self.scopes[parent].module;
        self.scopes.push(Scope { parent: Some(parent), module, ..Scope::default() })
    }

    /// `scope` and those around it, innermost first.
    pub fn scope_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The module whose top level is `scope`.
    pub fn module_at(&self, scope: ScopeId) -> Option<ModuleId> {
        self.scopes[scope].module.filter(|&module| self.modules[module].scope == scope)
    }
}

impl Loader<'_, '_> {
    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Gives `name` a meaning in the current scope, in place of any that it had there.
    pub fn bind(&mut self, name: Ident, binding: Binding) {
        let names = &mut self.decls.scopes[self.scope].names;
        let private = names.get(&name.name).is_some_and(|entry| entry.private);
        names.insert(name.name, Entry { binding, span: name.span, private });
    }

    /// Adds `name` to the current scope, which must not have it yet.
    pub fn declare(&mut self, name: Ident, binding: Binding) -> Result<()> {
        self.declare_as(None, name, binding)
    }

    /// The same, for a declaration that may say `public` or `private`.
    pub(super) fn declare_as(
        &mut self,
        visibility: Option<Visibility>,
        name: Ident,
        binding: Binding,
    ) -> Result<()> {
        if ["none", "nothing"].contains(&name.name.as_str()) {
            return Err(Diagnostic::error(
                name.span,
                format!("'{}' is a reserved word", name.name),
            )
            .into());
        }
        let private = visibility == Some(Visibility::Private);
        let entry = Entry { binding, span: name.span, private };
        match self.decls.scopes[self.scope].names.insert(name.name, entry) {
            None => Ok(()),
            Some(first) => {
                Err(Diagnostic::error(name.span, format!("'{}' is already defined", name.name))
                    .with_note(first.span, "the first definition is here")
                    .into())
            }
        }
    }

    /// Records that `module` must be initialised before the current one.
    pub fn note_module_use(&mut self, module: ModuleId) {
        if let Some(user) = self.decls.scopes[self.scope].module
            && !self.decls.modules[user].uses.contains(&module)
        {
            self.decls.modules[user].uses.push(module);
        }
    }
}
