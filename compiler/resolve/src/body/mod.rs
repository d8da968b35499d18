//! Resolving one body: that of a procedure's instance, or the statements of a module.
//!
//! A call that needs a new instance starts a [`BodyResolver`] of its own for it.
//!
//! - [`types`]: type expressions, and making the types of records
//! - [`value`]: conversions, copies, default values and `const`ness
//! - [`call`]: overloads, instantiation and promotion
//! - [`expr`], [`stmt`]: one file for each family of constructs
//! - [`recovery`]: going on after a mistake
//! - [`foreign`]: what is declared in C, or for it
//! - [`editor`]: what an editor needs beyond the program
//! - [`program`]: the entry point, whose body calls for all others

mod call;
mod editor;
mod exports;
mod expr;
mod foreign;
mod program;
mod recovery;
mod stmt;
mod types;
mod value;

use belfry_diagnostics::Span;
use belfry_syntax::ast::Ident;
use belfry_typed::{
    Expr, Function, FunctionId, Holds, LabelId, Name, Program, Stmt, Type, TypeId, Variable,
    VariableId,
};
use call::{RefOverloads, Returns};
pub use program::resolve_program;
use rustc_hash::FxHashSet;
use stmt::{Enclosing, Tries};
use value::{Construction, Move};

use crate::declarations::{Binding, Declarations, Loader, ScopeId};
use crate::error::{Failure, Result};
use crate::instances::{Activation, Instances, TypeFacts};
use crate::request::Request;

struct BodyResolver<'r, 'a> {
    request: &'r Request,
    decls: &'r mut Declarations<'a>,
    instances: &'r mut Instances<'a>,
    program: &'r mut Program,

    /// Whose body it is.
    id: FunctionId,
    scope: ScopeId,
    /// The one at the top level of the user's module that is being resolved.
    module_statement: Option<Span>,
    /// `None` unless it is a procedure's.
    returns: Option<Returns<'a>>,
    /// The variables of its `out` and `inout` formals.
    outputs: Vec<VariableId>,
    enclosing: Vec<Enclosing>,
    tries: Tries,
    /// Outermost first.
    moves: Vec<Move>,
    /// The record being built, in the first phase of an initializer.
    construction: Option<Construction>,
    ref_overloads: RefOverloads,
    /// The positions of the lazy formals that it uses as arrays.
    indexed_lazies: FxHashSet<usize>,
    /// Whether the expression being resolved is wanted only for its type, and so changes nothing.
    is_only_typed: bool,
    /// The iterations of its `for param` loops so far.
    unrolled: u128,

    /// All that it has failed at so far, and gone on after.
    failure: Option<Failure>,
}

impl<'r, 'a> BodyResolver<'r, 'a> {
    /// Runs `work` on the body of `activation`'s function, from `scope`.
    fn run<T>(
        request: &'r Request,
        decls: &'r mut Declarations<'a>,
        instances: &'r mut Instances<'a>,
        program: &'r mut Program,
        (activation, scope): (Activation, ScopeId),
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let id = activation.function;
        instances.stack.push(activation);
        let mut body = BodyResolver {
            request,
            decls,
            instances,
            program,
            id,
            scope,
            module_statement: None,
            returns: None,
            outputs: Vec::new(),
            enclosing: Vec::new(),
            tries: Tries::default(),
            moves: Vec::new(),
            construction: None,
            ref_overloads: RefOverloads::default(),
            indexed_lazies: FxHashSet::default(),
            is_only_typed: false,
            unrolled: 0,

            failure: None,
        };
        let result = work(&mut body);
        body.instances.stack.pop();
        match result {
            Ok(result) => body.failure.map_or(Ok(result), Err),
            Err(last) => {
                let mut all = body.failure.unwrap_or_default();
                all.absorb(last);
                Err(all)
            }
        }
    }

    fn in_activation<T>(
        &mut self,
        activation: Activation,
        scope: ScopeId,
        work: impl FnOnce(&mut BodyResolver<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        BodyResolver::run(
            self.request,
            self.decls,
            self.instances,
            self.program,
            (activation, scope),
            work,
        )
    }

    /// For a body that no call has asked for.
    fn in_body<T>(
        &mut self,
        function: FunctionId,
        scope: ScopeId,
        work: impl FnOnce(&mut BodyResolver<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        self.in_activation(Activation::new(function), scope, work)
    }

    fn activation(&mut self) -> &mut Activation {
        self.instances.stack.last_mut().expect("a body is on the stack while it is resolved")
    }

    fn function(&self) -> &Function {
        &self.program.functions[self.id]
    }

    fn function_mut(&mut self) -> &mut Function {
        &mut self.program.functions[self.id]
    }

    fn types(&self) -> TypeFacts<'_, 'a> {
        TypeFacts { types: &self.program.types, made: &self.instances.types, decls: self.decls }
    }

    fn type_name(&self, ty: TypeId) -> String {
        self.types().type_name(ty)
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        self.program.types.intern(ty)
    }

    fn in_library(&self, span: Span) -> bool {
        self.decls.in_library(span)
    }

    /// For declaring things in the current scope.
    fn loader(&mut self) -> Loader<'_, 'a> {
        Loader { decls: self.decls, program: self.program, scope: self.scope }
    }

    /// Gives `name` a meaning in the current scope, in place of any that it had there.
    fn bind(&mut self, name: Ident, binding: Binding) {
        self.loader().bind(name, binding);
    }

    fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    fn in_new_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.decls.new_scope(self.scope);
        self.in_scope(scope, work)
    }

    fn new_function(&mut self, name: Name, span: Span) -> FunctionId {
        self.program.functions.push(Function::new(name, span, self.decls.in_library(span)))
    }

    /// A mutable variable of the current function, not yet in any scope.
    fn new_variable(
        &mut self,
        name: impl Into<Name>,
        ty: TypeId,
        holds: Holds,
        span: Span,
    ) -> VariableId {
        self.program.variables.push(Variable::new(name.into(), ty, holds, span, self.id))
    }

    /// The same, for one that names another place of type `ty`.
    fn new_reference(&mut self, name: impl Into<Name>, ty: TypeId, span: Span) -> VariableId {
        let stored = self.program.types.reference_to(ty, false);
        self.new_variable(name, stored, Holds::Borrowed, span)
    }

    fn variable(&self, variable: VariableId, span: Span) -> Expr {
        self.program.variable(variable, span)
    }

    /// A variable without a name, which `statements` declare with `value`.
    fn hold(&mut self, value: Expr, holds: Holds, span: Span, statements: &mut Vec<Stmt>) -> Expr {
        let variable = self.new_variable("", value.ty, holds, span);
        statements.push(Stmt::declare(variable, value));
        self.variable(variable, span)
    }

    fn new_label(&mut self) -> LabelId {
        self.program.last_label += 1;
        LabelId::from_raw(self.program.last_label)
    }
}
