//! `throw`, `try` and `catch`, and bringing errors out of the constructs that none may leave.

use std::mem;

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{
    Block, Expr, ExprKind, Holds, Loop, LoopKind, Management, Node, NodeMut, Stmt, StmtKind,
    TypeId, VariableId,
};

use crate::body::BodyResolver;
use crate::declarations::Binding;
use crate::error::{Result, error};
use crate::instances::Class;
use crate::lang_items::Lang;
use crate::operand::Operand;

/// Which tasks a statement waits for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WaitsFor {
    Children,
    /// Those that its tasks begin, too.
    Descendants,
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn throw(&mut self, written: &'a ast::Expr, span: Span) -> Result<StmtKind> {
        let thrown = self.value(written)?;
        let ty = self.error_type(span)?;
        let nilable = self.nilable_type(ty, span)?;
        if !self.converts(thrown.ty, nilable, span)? {
            let ty = self.type_name(thrown.ty);
            return error(
                written.span,
                format!("cannot throw a '{ty}', which is not an 'owned Error'"),
            );
        }
        self.check_thrown(span);
        self.instances.has_throw = true;
        self.call_library(Lang::Thrown, [thrown.into()], span).map(StmtKind::Throw)
    }

    pub fn try_expression(&mut self, operand: &'a ast::Expr, halts: bool) -> Result<Operand> {
        Ok(
            match self
                .with_tries(self.tries.inside_try(false, halts), |this| this.operand(operand))?
            {
                Operand::Value(value)
                    if halts
                        && !self.types().is_lazy(value.ty)
                        && Node::Expr(&value).may_throw(self.program) =>
                {
                    let (ty, span) = (value.ty, value.span);
                    Expr::new(ExprKind::OrHalt(value.into()), ty, span).into()
                }
                other => other,
            },
        )
    }

    pub(super) fn try_statement(
        &mut self,
        written: &'a ast::Block,
        catches: &'a [ast::Catch],
        halts: bool,
    ) -> Result<StmtKind> {
        let (waiting, is_complete) =
            (self.waiting_variables(), halts || self.catches_all(catches, written.span)?);

        let body = self
            .with_tries(self.tries.inside_try(!catches.is_empty(), is_complete), |this| {
                this.block(written)
            })?;
        if catches.is_empty() && !(halts && Node::Block(&body).may_throw(self.program)) {
            return Ok(StmtKind::Block(body));
        }
        let error = self.caught_error(written.span)?;
        let handler = self.handler(error, catches, halts, written.span)?;
        if handler.reaches_end(self.program) {
            self.may_have_been_skipped(waiting);
        }
        Ok(StmtKind::Try { body, error, handler })
    }

    fn catches_all(&mut self, catches: &'a [ast::Catch], span: Span) -> Result<bool> {
        if catches.is_empty() {
            return Ok(false);
        }
        let any = self.error_type(span)?;
        Ok(catches.iter().any(|catch| {
            catch.ty.as_ref().is_none_or(|ty| {
                self.attempt(|this| this.caught_type(ty, any)).is_ok_and(|ty| ty == any)
            })
        }))
    }

    /// `element` of a parallel expression, whose error comes in a `TaskErrors` as that of any task does.
    pub fn with_grouped_error(&mut self, element: Expr) -> Result<Expr> {
        if !self.has_handler() || !Node::Expr(&element).may_throw(self.program) {
            return Ok(element);
        }
        let (span, error) = (element.span, self.caught_error(element.span)?);
        let variable = self.new_variable("", element.ty, Holds::Borrowed, span);
        self.program.variables[variable].mutated = true;
        let group =
            self.call_library(Lang::Grouped, [self.program.moved(error, span).into()], span)?;
        let [body, handler] =
            [StmtKind::Initialize { variable, value: element }, StmtKind::Throw(group)]
                .map(|kind| Block::new(vec![Stmt::new(kind, span)]));
        let statements =
            [StmtKind::Declare { variable, value: None }, StmtKind::Try { body, error, handler }];
        Ok(self
            .program
            .moved(variable, span)
            .after(statements.map(|kind| Stmt::new(kind, span)).into()))
    }

    /// Tries each of `catches` in turn.
    fn handler(
        &mut self,
        caught: VariableId,
        catches: &'a [ast::Catch],
        halts: bool,
        span: Span,
    ) -> Result<Block> {
        let taken = self.program.moved(caught, span);
        let Some((catch, later)) = catches.split_first() else {
            self.instances.has_throw = true;
            return Ok(Block::new(vec![match halts {
                true => self.call_library(Lang::Uncaught, [taken.into()], span)?.into(),
                false => Stmt::new(StmtKind::Throw(taken), span),
            }]));
        };
        let (span, any) = (catch.body.span, taken.ty);
        let ty = catch.ty.as_ref().map_or(Ok(any), |ty| self.caught_type(ty, any))?;
        let then = self.in_new_scope(|this| {
            let mut statements = Vec::new();
            if let Some(name) = catch.name {
                let variable = this.declared_variable(ast::VarKind::Var, name, ty);
                this.bind(name, Binding::Variable(variable));
                statements.push(Stmt::declare(variable, Expr { ty, ..taken }));
            }
            statements.extend(this.block(&catch.body)?.statements);
            Ok::<_, crate::error::Failure>(Block::new(statements))
        })?;
        match later.first() {
            None if ty == any => return Ok(then),
            Some(_) if ty == any => {
                return error(span, "catchall placed before the end of a catch list");
            }
            _ => {}
        }
        let condition =
            self.call_library(Lang::IsA, [self.variable(caught, span).into(), ty.into()], span)?;
        let otherwise = self.handler(caught, later, halts, span)?;
        Ok(Block::new(vec![Stmt::branch(condition, then, otherwise, span)]))
    }

    fn caught_type(&mut self, written: &'a ast::Expr, any: TypeId) -> Result<TypeId> {
        let ty = self.type_expr(written)?.ty;
        let owned = Some(Management::Owned);
        let ty = self.types().open_class(ty).map(|class| {
            self.class_type(Class { management: owned, nilable: Some(false), ..class })
        });
        match ty.filter(|&ty| self.types().is_subtype(ty, any) && !self.types().is_generic(ty)) {
            Some(ty) => Ok(ty),
            None => {
                error(written.span, "'catch' needs a concrete class that inherits from 'Error'")
            }
        }
    }

    /// `owned Error`
    fn error_type(&mut self, span: Span) -> Result<TypeId> {
        Ok(self.library_operand(Lang::ErrorType, [], span)?.ty())
    }

    pub fn caught_error(&mut self, span: Span) -> Result<VariableId> {
        let ty = self.error_type(span)?;
        Ok(self.new_variable("", ty, Holds::MaybeInitialized, span))
    }

    pub fn resolve_uncaught(&mut self, span: Span) -> Result<()> {
        let throws = self.instances.has_throw
            || self.program.functions.iter().any(|function| function.throws);
        if throws && self.program.uncaught.is_none() {
            let error = self.error_type(span)?;
            self.program.uncaught = Some(self.library_function(Lang::Uncaught, &[error], span)?);
        }
        Ok(())
    }

    /// Makes each `on` and each parallel loop in `body` keep what it throws, to throw it at its end.
    pub fn carry_errors(&mut self, body: &mut Block) -> Result<()> {
        self.carry_errors_in(body, self.function().throws)
    }

    /// With no handler outside, an error stops the program where it is.
    fn carry_errors_in(&mut self, body: &mut Block, has_handler: bool) -> Result<()> {
        let mut pending = vec![(NodeMut::Block(body), has_handler)];
        while let Some((mut node, has_handler)) = pending.pop() {
            let confines = if let NodeMut::Stmt(stmt) = &mut node {
                has_handler && self.confines_an_error(stmt)
            } else {
                false
            };
            match node {
                NodeMut::Stmt(stmt) if confines => self.carry_errors_of(stmt)?,
                NodeMut::Stmt(Stmt { kind: StmtKind::Try { body, handler, .. }, .. }) => pending
                    .extend([(NodeMut::Block(body), true), (NodeMut::Block(handler), has_handler)]),
                node => {
                    pending.extend(node.children().into_iter().map(|child| (child, has_handler)))
                }
            }
        }
        Ok(())
    }

    /// Whether an error in `stmt` cannot simply unwind out of it.
    fn confines_an_error(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::On { body, .. } => Node::Block(body).may_throw(self.program),
            StmtKind::Loop(a_loop) if a_loop.kind != LoopKind::Serial => {
                a_loop.task_code().iter().any(|code| code.may_throw(self.program))
            }
            _ => false,
        }
    }

    fn carry_errors_of(&mut self, stmt: &mut Stmt) -> Result<()> {
        let span = stmt.span;
        let (errors, declaration) = self.error_list(span)?;
        let rethrow = match &mut stmt.kind {
            StmtKind::Loop(a_loop) => {
                self.end_tasks_at_errors(a_loop, errors, span)?;
                Lang::ThrowAll
            }
            StmtKind::On { body, .. } => {
                self.carry_errors_in(body, true)?;
                self.keep_errors(body, Lang::HoldError, errors, None, span)?;
                Lang::ThrowHeld
            }
            _ => unreachable!("nothing else confines an error"),
        };
        let rethrow = self.call_library(rethrow, [self.variable(errors, span).into()], span)?;
        let inner = std::mem::replace(stmt, Expr::void(span).into());
        stmt.kind = StmtKind::Block(Block::new(vec![declaration, inner, rethrow.into()]));
        Ok(())
    }

    /// Makes each task of `a_loop` keep its first error in `errors`, and do no more after that.
    fn end_tasks_at_errors(
        &mut self,
        a_loop: &mut Loop,
        errors: VariableId,
        span: Span,
    ) -> Result<()> {
        a_loop.shared.push(errors);
        let failed = self.new_variable("", TypeId::BOOL, Holds::Value, span);
        self.program.variables[failed].mutated = true;
        let unless_failed = |this: &mut Self, mut code: Block| -> Result<Stmt> {
            this.carry_errors_in(&mut code, true)?;
            this.keep_errors(&mut code, Lang::KeepError, errors, Some(failed), span)?;
            Ok(Stmt::branch(this.variable(failed, span), Block::default(), code, span))
        };

        let (mut privates, mut may_fail) =
            (vec![Stmt::declare(failed, Expr::bool(false, span))], false);
        for stmt in mem::take(&mut a_loop.privates.statements) {
            may_fail |= Node::Stmt(&stmt).may_throw(self.program);
            match stmt.kind {
                StmtKind::Declare { variable, value: Some(value) } if may_fail => {
                    let entry = &mut self.program.variables[variable];
                    (entry.holds, entry.mutated) = (Holds::MaybeInitialized, true);
                    let initialize = Stmt::new(StmtKind::Initialize { variable, value }, stmt.span);
                    privates
                        .push(Stmt::new(StmtKind::Declare { variable, value: None }, stmt.span));
                    privates.push(unless_failed(self, Block::new(vec![initialize]))?);
                }
                _ => privates.push(stmt),
            }
        }
        a_loop.privates = Block::new(privates);
        a_loop.body = Block::new(vec![unless_failed(self, mem::take(&mut a_loop.body))?]);
        Ok(())
    }

    /// A block of `statements`, which start tasks and wait for them, and then throws what those
    /// threw.
    pub(super) fn joined(
        &mut self,
        statements: Vec<Stmt>,
        waits_for: WaitsFor,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        let mut whole = Stmt::block(statements, span);
        let (mut list, mut pending) = (None, vec![NodeMut::Stmt(&mut whole)]);
        while let Some(mut node) = pending.pop() {
            if let NodeMut::Stmt(Stmt { kind: StmtKind::Task(task), .. }) = &mut node {
                if Node::Block(&task.body).may_throw(self.program) {
                    let (errors, _) = match &list {
                        Some(list) => list,
                        None => &*list.insert(self.error_list(span)?),
                    };
                    task.shared.push(*errors);
                    self.keep_errors(&mut task.body, Lang::KeepError, *errors, None, span)?;
                }
                if waits_for == WaitsFor::Children {
                    continue;
                }
            }
            pending.extend(node.children());
        }
        // The statements of a `sync` block are a task like those that it waits for.
        if waits_for == WaitsFor::Descendants
            && Node::Stmt(&whole).may_throw(self.program)
            && let StmtKind::Block(block) = &mut whole.kind
        {
            let (errors, _) = match &list {
                Some(list) => list,
                None => &*list.insert(self.error_list(span)?),
            };
            self.keep_errors(block, Lang::KeepError, *errors, None, span)?;
        }
        let Some((errors, declaration)) = list else { return Ok(vec![whole]) };
        let rethrow =
            self.call_library(Lang::ThrowAll, [self.variable(errors, span).into()], span)?;
        Ok(vec![Stmt::block(vec![declaration, whole, rethrow.into()], span)])
    }

    fn error_list(&mut self, span: Span) -> Result<(VariableId, Stmt)> {
        let empty = self.call_library(Lang::NoErrors, [], span)?;
        let errors = self.new_variable("", empty.ty, Holds::Value, span);
        self.program.variables[errors].mutated = true;
        Ok((errors, Stmt::declare(errors, empty)))
    }

    /// Turns `body` into `try { body } catch error { keep(errors, error); failed = true; }`.
    fn keep_errors(
        &mut self,
        body: &mut Block,
        keep: Lang,
        errors: VariableId,
        failed: Option<VariableId>,
        span: Span,
    ) -> Result<()> {
        let error = self.caught_error(span)?;
        let taken = self.program.moved(error, span);
        let keep =
            self.call_library(keep, [self.variable(errors, span).into(), taken.into()], span)?;
        let fail =
            failed.map(|failed| Expr::store(self.variable(failed, span), Expr::bool(true, span)));
        let (tried, handler) =
            (mem::take(body), Block::new([keep].into_iter().chain(fail).map(Stmt::from).collect()));
        body.statements.push(Stmt::new(StmtKind::Try { body: tried, error, handler }, span));
        Ok(())
    }
}
