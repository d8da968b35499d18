//! Scopes, and what a name in one can stand for.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{Ident, Visibility};
use belfry_typed::{Name, VariableId};
use rustc_hash::FxHashMap;

use super::uses::Use;
use super::{GlobalId, ModuleId};
use crate::call::ProcId;
use crate::error::Result;
use crate::operand::Operand;
use crate::resolver::Resolver;
use crate::stmt::PostponedId;
use crate::types::RecordDeclId;

index_vec::define_index_type! { pub struct ScopeId = u32; }

impl ScopeId {
    /// Around every module. It uses the automatic modules, and holds other modules' hooks.
    pub const ROOT: Self = Self::from_raw_unchecked(0);
}

#[derive(Default)]
pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    pub module: Option<ModuleId>,
    pub names: FxHashMap<Name, Entry>,
    /// Procedures and operators.
    pub procs: FxHashMap<Name, Vec<ProcId>>,
    /// Methods, whether written inside their record or not.
    pub methods: FxHashMap<Name, Vec<ProcId>>,
    pub uses: Vec<Use<'a>>,
    /// Whether it is that of an automatic module.
    pub automatic: bool,
    /// In a method, the record whose members can be named without `this.`.
    pub receiver: Option<RecordDeclId>,
}

#[derive(Clone)]
pub struct Entry {
    pub binding: Binding,
    pub span: Span,
    pub private: bool,
}

#[derive(Clone)]
pub enum Binding {
    Variable(VariableId),
    /// A `param`, a `type`, an enum or one of its constants.
    Known(Operand),
    /// Variable arguments, or the one index of a zippered loop. It acts as a tuple, but its parts
    /// stay apart, so that arrays among them are not copied.
    Pack(Vec<Operand>),
    /// `D` in the formal `A: [?D]`.
    DomainOf(VariableId),
    Record(RecordDeclId),
    Interface,
    Module(ModuleId),
    /// A module-level variable that nothing has needed yet.
    Global(GlobalId),
    /// A local variable whose declaration is further down.
    Later,
    /// A `param`, a `type` or a `ref` that has yet to get its value.
    Postponed(PostponedId),
    /// `this` before an initializer has given every field a value.
    UnderConstruction,
}

impl Resolver<'_> {
    pub fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        let module = self.scopes[parent].module;
        self.scopes.push(Scope { parent: Some(parent), module, ..Scope::default() })
    }

    /// Gives `name` a meaning in the current scope, in place of any that it had there.
    pub fn bind(&mut self, name: Ident, binding: Binding) {
        let names = &mut self.scopes[self.scope].names;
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
        let private = visibility == Some(Visibility::Private);
        let entry = Entry { binding, span: name.span, private };
        match self.scopes[self.scope].names.insert(name.name, entry) {
            None => Ok(()),
            Some(first) => {
                Err(Diagnostic::error(name.span, format!("'{}' is already defined", name.name))
                    .with_note(first.span, "the first definition is here")
                    .into())
            }
        }
    }

    /// `scope` and those around it, innermost first.
    pub fn scope_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }
}
