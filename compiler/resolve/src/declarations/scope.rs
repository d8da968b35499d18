//! Scopes, and what a name in one can stand for.

use belfry_diagnostics::Span;
use belfry_syntax::ast::Limit;
use belfry_typed::{Name, VariableId};
use rustc_hash::FxHashMap;

use super::ids::{GlobalId, InterfaceId, ModuleId, PostponedId, ProcId, RecordDeclId, ScopeId};
use crate::operand::Operand;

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
    /// By its name, or in its body by one of its formals.
    Interface(InterfaceId),
    Module(ModuleId),
    /// A module-level variable that nothing has needed yet.
    Global(GlobalId),
    /// A local variable whose declaration is further down.
    Later,
    /// A `param` or a `type` that has yet to get its value.
    Postponed(PostponedId),
    /// `this` before an initializer has given every field a value.
    UnderConstruction,
}

/// One table to look in, and the name to look for there: a `use` may rename.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Table {
    pub scope: ScopeId,
    pub name: Name,
}

/// One clause of a `use` or an `import`.
pub struct Use<'a> {
    /// What the module or enum is called here.
    pub name: Name,
    pub target: Binding,
    pub scope: ScopeId,
    pub(super) brings: Brings<'a>,
    pub public: bool,
    /// Whether what it brings is as near as the declarations of its scope, and so clashes with those.
    pub(super) is_near: bool,
    /// `None` if it is not written.
    pub span: Option<Span>,
}

/// Which of the target's names come into scope.
pub(super) enum Brings<'a> {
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
        Use {
            name,
            target,
            scope,
            brings: Brings::Limited(&Limit::None),
            public: false,
            is_near: false,
            span: None,
        }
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
    pub(super) fn table(&self, name: Name) -> Option<Table> {
        let name = match self.brings {
            Brings::Limited(limit) => limit.original(name),
            Brings::One { name: original, alias } => (alias == name).then_some(original),
            Brings::Nothing => None,
        };
        Some(Table { scope: self.scope, name: name? })
    }
}
