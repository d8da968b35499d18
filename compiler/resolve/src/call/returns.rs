//! `return`, and what a procedure's result is.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Intent, ProcKind};
use belfry_typed::{
    Block, Body, Constant, Expr, ExprKind, FunctionId, Holds, Name, Node, Primitive, Stmt,
    StmtKind, TypeId, VariableId,
};

use super::{Call, Instance};
use crate::error::{Result, error, unsupported};
use crate::operand::{Operand, Static};
use crate::resolver::Resolver;
use crate::types::DomainPattern;

/// What is known of the result of the body being resolved.
pub struct Returns<'a> {
    decl: &'a ast::ProcDecl,
    /// The declared type, or the one that an earlier pass over the body inferred.
    settled: Option<TypeId>,
    /// A stand-in for the value of each `return` so far.
    seen: Vec<Expr>,
    /// What a `param` or `type` procedure returns.
    known: Option<Static>,
    /// Whether a recursive call has relied on the type of the first `return`.
    assumed: bool,
}

impl<'a> Returns<'a> {
    pub fn new(decl: &'a ast::ProcDecl, settled: Option<TypeId>) -> Self {
        Returns { decl, settled, seen: Vec::new(), known: None, assumed: false }
    }

    fn is_static(&self) -> bool {
        self.decl.return_intent.is_static()
    }
}

impl<'a> Resolver<'a> {
    fn returns(&mut self) -> &mut Returns<'a> {
        self.frame_mut().returns.as_mut().expect("the frame is a procedure's")
    }

    /// Settles the result's type before the body, if the declaration says all of it.
    pub(super) fn declare_result(&mut self) -> Result<()> {
        if let Some(declared) = self.returns().decl.return_type.as_ref()
            && !matches!(
                DomainPattern::of(declared),
                Some(DomainPattern::Any | DomainPattern::Query(_))
            )
        {
            let ty = self.type_expr(declared)?.ty;
            if !self.is_generic(ty) {
                self.returns().settled = Some(ty);
            }
        }
        let settled = self.returns().settled;
        self.function_mut().result = settled.unwrap_or(TypeId::VOID);
        Ok(())
    }

    pub fn return_statement(
        &mut self,
        value: Option<&'a ast::Expr>,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        if self.frame().returns.is_none() {
            return error(span, "'return' is outside a procedure");
        }
        self.check_can_return(span)?;
        match (self.returns().decl.kind, value) {
            (ProcKind::Iter, None) => return Ok(vec![Stmt::new(StmtKind::Return(None), span)]),
            (ProcKind::Iter, Some(_)) => return error(span, "returning a value in an iterator"),
            _ => {}
        }
        if self.frame().construction.is_some() {
            return Ok(vec![self.finished_record(span)?]);
        }
        let operand =
            value.map(|value| self.operand(value)).transpose()?.unwrap_or(Expr::void(span).into());
        let mut statements = Vec::new();
        let result = match self.returns().is_static() {
            true => self.return_static(operand, span).map(|()| None)?,
            false => {
                let result =
                    self.expect_value(operand, span).and_then(|value| self.result(value))?;
                match result.ty {
                    TypeId::VOID => {
                        statements.push(result.into());
                        None
                    }
                    _ => Some(result),
                }
            }
        };
        statements.push(Stmt::new(StmtKind::Return(result), span));
        Ok(statements)
    }

    pub fn yield_statement(&mut self, value: &'a ast::Expr, span: Span) -> Result<StmtKind> {
        if self.frame().returns.as_ref().is_none_or(|returns| returns.decl.kind != ProcKind::Iter) {
            return error(span, "'yield' is outside an iterator");
        }
        self.check_can_yield(span)?;
        match self.value(value)? {
            value if value.ty == TypeId::VOID => error(value.span, "this expression has no value"),
            value => self.result(value).map(StmtKind::Yield),
        }
    }

    /// `value` as what is returned or yielded, whose type it may be the first to tell.
    fn result(&mut self, value: Expr) -> Result<Expr> {
        let result = self.returned_value(value)?;
        let stand_in = match result.as_constant() {
            Some(_) => result.clone(),
            None => self.stand_in(result.ty, result.span),
        };
        self.returns().seen.push(stand_in);
        let first = self.returns().seen[0].ty;
        self.function_mut().result = first;
        Ok(result)
    }

    fn return_static(&mut self, mut operand: Operand, span: Span) -> Result<()> {
        if let (Operand::Value(value), Some(ty)) = (&operand, self.returns().settled) {
            operand = self.coerce(value.clone(), ty)?.into();
        }
        let (intent, function) = (self.returns().decl.return_intent, self.frame().function);
        let parameters = &self.program.functions[function].parameters;
        let is_passed =
            |domain: &Expr| domain.root_variable().is_some_and(|it| parameters.contains(&it));
        let known = match (intent, &operand) {
            (Intent::Type, Operand::Type(ty))
                if ty.shape.as_ref().is_some_and(|shape| !is_passed(&shape.domain)) =>
            {
                return unsupported(span, "returning an array type");
            }
            (Intent::Type, Operand::Value(_)) => {
                return error(span, "a procedure that returns a 'type' cannot return a value");
            }
            (Intent::Param, _) if operand.as_constant().is_none() => {
                return error(span, "a 'param' procedure must return a param value");
            }
            _ => operand.as_static(),
        };
        match std::mem::replace(&mut self.returns().known, known) {
            Some(earlier) if Some(earlier) != known => {
                error(span, "which value is returned must be known at compile time")
            }
            _ => Ok(()),
        }
    }

    fn returned_value(&mut self, value: Expr) -> Result<Expr> {
        let (span, decl, settled) = (value.span, self.returns().decl, self.returns().settled);
        if decl.return_intent.is_reference() {
            return self.returned_reference(value, decl.return_intent, settled);
        }
        match (settled, &decl.return_type) {
            (Some(TypeId::VOID), _) if value.ty != TypeId::VOID => {
                error(span, "a procedure with no result cannot return a value")
            }
            (Some(ty), _) if value.ty == TypeId::VOID && ty != TypeId::VOID => {
                error(span, "this 'return' needs a value")
            }
            _ if value.ty == TypeId::VOID => Ok(value),
            // Slicing is a procedure of the library. A slice that the user's procedure returns is copied.
            _ if self.in_library(span) && self.types().is_view(value.ty) => Ok(value),
            (Some(ty), _) if !self.types().is_array(ty) => {
                self.initialize(ty.into(), value, Name::default())
            }
            (_, declared) => {
                self.initial_value(ast::Ident::unnamed(span), declared.as_ref(), Some(value))
            }
        }
    }

    fn returned_reference(
        &mut self,
        place: Expr,
        intent: Intent,
        settled: Option<TypeId>,
    ) -> Result<Expr> {
        // An iterator's variables outlive the loop's body.
        let yields = self.function().is_iterator;
        let is_local = |id: VariableId| {
            let variable = &self.program.variables[id];
            variable.owner == Some(self.frame().function) && variable.holds.owns()
        };
        if !yields && self.types().is_view(place.ty) {
            return unsupported(place.span, "returning a slice by reference");
        }
        let is_temporary = match intent {
            Intent::Ref => self.is_never_a_place(&place),
            _ => place.is_temporary(&self.program),
        };
        let referents = std::iter::successors(place.root_variable(), |&id| self.referent_of(id));
        if !yields && (is_temporary || referents.last().is_some_and(is_local)) {
            return error(
                place.span,
                "a reference to a local or temporary value cannot be returned",
            );
        }
        if settled.is_some_and(|ty| ty != place.ty) {
            return error(
                place.span,
                "a reference that is returned must have exactly the result's type",
            );
        }
        if intent == Intent::Ref {
            self.require_mutable(&place)?;
        }
        Ok(place)
    }

    /// A call of a function whose body is still being resolved can only assume its result's type.
    pub(super) fn recursive_call(&mut self, function: FunctionId, call: &Call) -> Result<()> {
        let frame = self.frames.iter_mut().rfind(|frame| frame.function == function);
        let returns =
            frame.and_then(|frame| frame.returns.as_mut()).expect("a body in progress has a frame");
        if returns.is_static() {
            return error(call.span, format!("'{}' needs its own result to compute it", call.name));
        }
        returns.assumed |= returns.settled.is_none();
        Ok(())
    }

    /// Stores the finished body, or returns the type with which it must be resolved again.
    pub(super) fn conclude(
        &mut self,
        mut body: Body,
    ) -> Result<std::result::Result<Instance, TypeId>> {
        let function = self.frame().function;
        let Returns { decl, settled, seen, known, assumed } =
            self.frame_mut().returns.take().expect("the frame is a procedure's");
        let ast::Ident { name, span } = decl.name;
        if decl.return_intent.is_static() {
            return Ok(Ok(Instance::Known(
                known.unwrap_or(Static::Param(Constant::None, TypeId::VOID)),
            )));
        }
        let result = self.program.functions[function].result;
        if seen.iter().any(|value| value.ty != result) {
            return match self.common_type(&seen.iter().collect::<Vec<_>>())? {
                Some(common) if settled.is_none() && !assumed => Ok(Err(common)),
                _ => error(
                    span,
                    format!(
                        "the values that '{name}' returns have no common type; declare its return type"
                    ),
                ),
            };
        }
        let Body::Chapel(block) = &mut body else {
            self.program.functions[function].body = body;
            return Ok(Ok(Instance::Function(function)));
        };
        if assumed && self.has_mistyped_call(block, function) {
            return error(
                span,
                format!(
                    "unable to resolve the return type of the recursive procedure '{name}'; declare it"
                ),
            );
        }
        if decl.kind == ProcKind::Iter && result == TypeId::VOID {
            self.function_mut().result = TypeId::NOTHING;
        }
        if decl.kind != ProcKind::Iter && result != TypeId::VOID && self.reaches_end(block) {
            return error(span, "control reaches end of function that returns a value");
        }
        self.carry_errors(block)?;
        let parameters = self.program.functions[function].parameters.clone();
        // Callers need not prepare for an error that cannot come, unless an override may throw one.
        let is_of_class =
            |&first: &VariableId| self.types().class(self.program.variables[first].ty).is_some();
        if decl.throws
            && decl.kind != ProcKind::Iter
            && !parameters.first().is_some_and(is_of_class)
        {
            self.program.functions[function].throws = Node::Block(block).may_throw(&self.program);
        }
        self.elide_copies(block, &parameters);
        for parameter in parameters {
            // A `this` with no intent was taken for constant until the body changed it.
            let is_array = self.types().is_array(self.program.variables[parameter].ty);
            let variable = &mut self.program.variables[parameter];
            if variable.mutated && variable.holds == Holds::Borrowed && !is_array {
                variable.holds = Holds::Reference;
            }
        }
        self.program.functions[function].body = body;
        Ok(Ok(Instance::Function(function)))
    }

    /// Whether some call of `function` was made before any `return` had told its type.
    fn has_mistyped_call(&self, body: &Block, function: FunctionId) -> bool {
        let result = self.program.functions[function].result;
        let later =
            self.program.functions[function + 1..].iter().filter_map(|other| match &other.body {
                Body::Chapel(block) => Some(block),
                Body::Extern { .. } => None,
            });
        later.chain([body]).flat_map(|block| Node::Block(block).descendants()).any(|node| {
            matches!(node, Node::Expr(Expr { kind: ExprKind::Call { function: callee, .. }, ty, .. }) if *callee == function && *ty == TypeId::VOID && result != TypeId::VOID)
        })
    }

    /// Whether control may come out at the end of `block`.
    pub fn reaches_end(&self, block: &Block) -> bool {
        block.label.is_some() || block.statements.iter().all(|stmt| self.falls_through(stmt))
    }

    fn falls_through(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Return(_) | StmtKind::Exit(_) | StmtKind::Throw(_) => false,
            StmtKind::Try { body, handler, .. } => {
                self.reaches_end(body) || self.reaches_end(handler)
            }
            StmtKind::Block(block) => self.reaches_end(block),
            StmtKind::If { then, otherwise, .. } => {
                self.reaches_end(then) || self.reaches_end(otherwise)
            }
            StmtKind::While { condition, .. } => {
                condition.as_constant() != Some(Constant::Bool(true))
            }
            StmtKind::Expr(Expr {
                kind: ExprKind::Primitive { primitive: Primitive::Unreachable, .. },
                ..
            }) => false,
            StmtKind::Expr(Expr { kind: ExprKind::Call { function, .. }, .. }) => {
                let last = match &self.program.functions[*function].body {
                    Body::Chapel(block) if self.program.functions[*function].in_library => {
                        block.statements.last()
                    }
                    _ => None,
                };
                // The library's procedures that stop the program end in a call or primitive that does.
                last.is_none_or(|last| {
                    !matches!(last.kind, StmtKind::Expr(_)) || self.falls_through(last)
                })
            }
            _ => true,
        }
    }
}
