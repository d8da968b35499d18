//! The state of resolution. Its methods are spread over the crate by subject.

use belfry_diagnostics::{Diagnostic, SourceMap, Span};
use belfry_syntax::ast;
use belfry_typed::{
    Block, Body, EnumId, Expr, ExprKind, Function, FunctionId, Holds, LabelId, Name, Program,
    RecordId, Stmt, Type, TypeId, Types, Variable, VariableId,
};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use crate::call::{
    Dispatch, Instance, InstanceKey, IteratorInstance, OuterChanges, Proc, ProcId, ProcTypes,
    RefOverloads, Returns,
};
use crate::error::{Failure, Result};
use crate::names::{Global, GlobalId, Module, ModuleId, Scope, ScopeId};
use crate::operand::Static;
use crate::stmt::{Config, Enclosing, Postponed, PostponedId, SplitInit};
use crate::types::{Enum, Generic, RecordDecl, RecordDeclId, RecordInstance};
use crate::value::{Construction, Locations, Resizing};
use crate::{FindModule, Request};

pub struct Resolver<'a> {
    pub request: &'a Request,
    pub sources: &'a mut SourceMap,
    pub find_module: &'a FindModule<'a>,
    pub trees: &'a Arena<ast::Block>,

    pub program: Program,
    pub warnings: Vec<Diagnostic>,
    /// An error in code that could not return one, which is reported at the end.
    pub late_failure: Option<Failure>,

    // What has been declared.
    pub modules: IndexVec<ModuleId, Module<'a>>,
    pub top_level_modules: FxHashMap<Name, ModuleId>,
    pub scopes: IndexVec<ScopeId, Scope<'a>>,
    pub globals: IndexVec<GlobalId, Global<'a>>,
    pub procs: IndexVec<ProcId, Proc<'a>>,
    /// The operators that the user's code overloads.
    pub user_operators: FxHashSet<Name>,
    pub record_decls: IndexVec<RecordDeclId, RecordDecl<'a>>,
    pub enums: IndexVec<EnumId, Enum<'a>>,

    // What has been instantiated.
    pub instances: FxHashMap<InstanceKey, Instance>,
    /// The functions that return a `const ref`.
    pub const_references: FxHashSet<FunctionId>,
    pub record_instances: IndexVec<RecordId, RecordInstance>,
    pub record_types: FxHashMap<(RecordDeclId, Vec<Static>), TypeId>,
    pub generics: IndexSet<Generic>,
    pub dispatch: Dispatch,
    pub proc_types: ProcTypes<'a>,
    pub iterators: FxHashMap<FunctionId, IteratorInstance>,
    pub ref_overloads: RefOverloads,
    /// Whether any statement throws.
    pub has_throw: bool,

    // What is known of variables.
    /// For a name that is as mutable as what it stands for, such as the index of a loop over an array.
    pub aliases: FxHashMap<VariableId, Expr>,
    /// The locals that a nested procedure uses.
    pub captured: FxHashSet<VariableId>,
    /// The shares of collections that are reduced with `+`.
    pub summed: FxHashSet<VariableId>,
    pub postponed: IndexVec<PostponedId, Postponed<'a>>,
    pub split_inits: FxHashMap<VariableId, SplitInit<'a>>,
    pub outer_changes: OuterChanges,
    pub configs: Vec<Config>,
    pub resizing: Resizing,
    pub locations: Locations,
    /// The library's globals in the order that they were needed, which is a sound order to
    /// initialise them in.
    pub library_globals: Vec<GlobalId>,
    /// The positions of those of the request that some config has taken.
    pub used_settings: Vec<usize>,
    /// Of every kind of config, for a setting that misspells one.
    pub config_names: Vec<Name>,
    /// Whether the program has a `begin`, and so may have tasks left when `main` returns.
    pub begins_tasks: bool,

    // Where resolution is now.
    pub scope: ScopeId,
    /// The bodies being resolved, each wanted by the one before it.
    pub frames: Vec<Frame<'a>>,
    /// The candidates being matched, each with the types of its actuals.
    pub signatures_in_progress: Vec<(ProcId, Vec<TypeId>)>,
    /// The types that are forwarding a call.
    pub forwarding: Vec<TypeId>,
    /// How many types are waiting for the default of a generic field.
    pub unfinished_defaults: usize,
    /// How many records are waiting for the type of a field.
    pub unfinished_records: usize,
    /// How many expressions are waiting for an operand or a default.
    pub unfinished_expressions: usize,
    next_label: LabelId,
}

/// The state of one function's body.
pub struct Frame<'a> {
    pub function: FunctionId,
    /// The call that asked for this body, and its scope: the point of instantiation.
    pub caller: Option<(Span, ScopeId)>,
    /// Whether the body calls something that it found at the point of instantiation.
    pub depends_on_caller: bool,
    /// `None` in a module's initialiser.
    pub returns: Option<Returns<'a>>,
    pub enclosing: Vec<Enclosing>,
    /// The record being built, in the first phase of an initializer.
    pub construction: Option<Construction>,
    /// The iterations of its `for param` loops so far.
    pub unrolled: u128,
}

impl Frame<'_> {
    /// The place among the frames of the module whose statements are being resolved, which is just
    /// above the entry's.
    pub const OF_MODULE: usize = 1;

    pub fn new(function: FunctionId) -> Self {
        Frame {
            function,
            caller: None,
            depends_on_caller: false,
            returns: None,
            enclosing: Vec::new(),
            construction: None,
            unrolled: 0,
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn new(
        request: &'a Request,
        sources: &'a mut SourceMap,
        find_module: &'a FindModule<'a>,
        trees: &'a Arena<ast::Block>,
    ) -> Self {
        Resolver {
            request,
            sources,
            find_module,
            trees,
            program: Program::default(),
            warnings: Vec::new(),
            late_failure: None,
            modules: IndexVec::new(),
            top_level_modules: FxHashMap::default(),
            scopes: IndexVec::from_vec(vec![Scope::default()]),
            globals: IndexVec::new(),
            procs: IndexVec::new(),
            record_decls: IndexVec::new(),
            enums: IndexVec::new(),
            instances: FxHashMap::default(),
            record_instances: IndexVec::new(),
            record_types: FxHashMap::default(),
            generics: IndexSet::new(),
            dispatch: Dispatch::default(),
            proc_types: ProcTypes::new(),
            unfinished_defaults: 0,
            unfinished_records: 0,
            unfinished_expressions: 0,
            iterators: FxHashMap::default(),
            ref_overloads: RefOverloads::default(),
            has_throw: false,
            aliases: FxHashMap::default(),
            captured: FxHashSet::default(),
            user_operators: FxHashSet::default(),
            const_references: FxHashSet::default(),
            summed: FxHashSet::default(),
            postponed: IndexVec::new(),
            split_inits: FxHashMap::default(),
            outer_changes: OuterChanges::default(),
            configs: Vec::new(),
            resizing: Resizing::default(),
            locations: Locations::default(),
            library_globals: Vec::new(),
            used_settings: Vec::new(),
            config_names: Vec::new(),
            begins_tasks: false,
            scope: ScopeId::ROOT,
            frames: vec![Frame::new(Program::ENTRY)],
            signatures_in_progress: Vec::new(),
            forwarding: Vec::new(),
            next_label: LabelId::new(0),
        }
    }

    pub fn types(&self) -> &Types {
        &self.program.types
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.program.types.intern(ty)
    }

    pub fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("the entry's frame is never popped")
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the entry's frame is never popped")
    }

    /// The function whose body is being resolved.
    pub fn function(&self) -> &Function {
        &self.program.functions[self.frame().function]
    }

    pub fn function_mut(&mut self) -> &mut Function {
        let function = self.frame().function;
        &mut self.program.functions[function]
    }

    pub fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    pub fn in_new_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.new_scope(self.scope);
        self.in_scope(scope, work)
    }

    pub fn in_frame<T>(
        &mut self,
        frame: Frame<'a>,
        scope: ScopeId,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.frames.push(frame);
        let result = self.in_scope(scope, work);
        self.frames.pop();
        result
    }

    /// A function that takes nothing, returns nothing and does nothing, until it is filled in.
    pub fn new_function(&mut self, name: Name, span: Span) -> FunctionId {
        let in_library = self.in_library(span);
        self.program.functions.push(Function {
            name,
            span,
            parameters: Vec::new(),
            result: TypeId::VOID,
            returns_reference: false,
            throws: false,
            is_iterator: false,
            body: Body::Chapel(Block::default()),
            is_declared: false,
            inline: false,
            host_only: false,
            in_library,
        })
    }

    /// A mutable variable of the current function, not yet in any scope.
    pub fn new_variable(
        &mut self,
        name: impl Into<Name>,
        ty: TypeId,
        holds: Holds,
        span: Span,
    ) -> VariableId {
        let (name, owner) = (name.into(), Some(self.frame().function));
        self.program.variables.push(Variable {
            name,
            ty,
            span,
            owner,
            holds,
            mutated: false,
            constant: false,
            keeps_temporaries: false,
        })
    }

    pub fn variable(&self, variable: VariableId, span: Span) -> Expr {
        Expr::new(ExprKind::Variable(variable), self.program.variables[variable].ty, span)
    }

    /// The value of `variable`, which gives it up.
    pub fn moved(&self, variable: VariableId, span: Span) -> Expr {
        Expr::new(ExprKind::Move(variable), self.program.variables[variable].ty, span)
    }

    /// A variable without a name, which `statements` declare with `value`.
    pub fn hold(
        &mut self,
        value: Expr,
        holds: Holds,
        span: Span,
        statements: &mut Vec<Stmt>,
    ) -> Expr {
        let variable = self.new_variable("", value.ty, holds, span);
        statements.push(Stmt::declare(variable, value));
        self.variable(variable, span)
    }

    pub fn new_label(&mut self) -> LabelId {
        self.next_label += 1;
        self.next_label
    }
}
