//! Going on after a mistake, so that one compile reports all that are independent.
//!
//! A statement that fails is left out, and the names that it declares get the error type. Any use of
//! such a name fails in silence. A body's mistakes are its failure in the end, so they reach the user
//! only if no caller was merely making an attempt.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, BinaryOp, ExprKind, Ident, Pattern, StmtKind, VarKind};
use belfry_typed::{Name, Stmt, TypeId};

use super::BodyResolver;
use crate::body::value::Construction;
use crate::declarations::{Binding, Declarator, Found, declarators};
use crate::error::{Extent, Failure, Result, follow_on};
use crate::operand::Operand;

impl<'a> BodyResolver<'_, 'a> {
    /// Notes a failure of this body, and goes on.
    pub(super) fn report(&mut self, failure: Failure) {
        self.failure.get_or_insert_default().absorb(failure);
    }

    /// `None` if `result` is a failure after which the rest of the body is still worth resolving.
    pub(super) fn recover<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(result) => Ok(Some(result)),
            Err(failure) if self.recovers_from(&failure) => {
                self.report(failure);
                Ok(None)
            }
            Err(failure) => Err(failure),
        }
    }

    /// Moves the mistakes of `result` that lie in the library to `span`, if that is the user's.
    pub(super) fn blaming<T>(&self, span: Span, mut result: Result<T>) -> Result<T> {
        let mistakes = result.as_mut().err().into_iter().flat_map(|it| &mut it.mistakes);
        for mistake in mistakes
            .filter(|it| !self.in_library(span) && it.span.is_some_and(|it| self.in_library(it)))
        {
            mistake.span = Some(span);
        }
        result
    }

    /// A mistake in the library is its caller's, and one in an initializer's first phase leaves the
    /// fields in doubt.
    pub(super) fn recovers_from(&self, failure: &Failure) -> bool {
        failure.ends == Extent::Statement
            && self.instances.waiting.attempts == 0
            && !self.function().in_library
            && self.construction.as_ref().is_none_or(Construction::is_complete)
    }

    /// Runs `work` for a caller that may do without it. It stops at its first mistake, and notes none.
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.instances.waiting.attempts += 1;
        let result = work(self);
        self.instances.waiting.attempts -= 1;
        result
    }

    /// `failure`, unless a statement that was left out may be to blame for it.
    pub(super) fn unless_recovering<T>(&self, failure: Result<T>) -> Result<T> {
        if self.failure.is_some() { follow_on() } else { failure }
    }

    /// `expr`, or a value of the error type if that fails, so that its neighbours are resolved too.
    pub(super) fn operand_or_error(&mut self, expr: &'a ast::Expr) -> Result<Operand> {
        let operand = self.operand(expr);
        Ok(self.recover(operand)?.unwrap_or_else(|| self.stand_in(TypeId::ERROR, expr.span).into()))
    }

    /// Resolves the second even if the first fails.
    pub(super) fn both_operands(
        &mut self,
        first: &'a ast::Expr,
        second: &'a ast::Expr,
    ) -> Result<[Operand; 2]> {
        let operands = [self.operand_or_error(first)?, self.operand(second)?];
        if operands[0].ty() == TypeId::ERROR { follow_on() } else { Ok(operands) }
    }

    /// What stands for `stmt`, which has failed. Any blocks in it are resolved, for their own mistakes.
    pub(super) fn leave_out(&mut self, stmt: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        match &stmt.kind {
            StmtKind::Expr(_) | StmtKind::Assign { .. } | StmtKind::Delete(_) => {}
            StmtKind::Var(decl) | StmtKind::RemoteVar { declaration: decl, .. } => {
                self.declare_failed(decl)
            }
            kind => {
                self.returns.iter_mut().for_each(|returns| returns.is_in_doubt = true);
                if matches!(kind, StmtKind::Return(_) | StmtKind::Throw(_)) {
                    return Ok(vec![Stmt::new(belfry_typed::StmtKind::Return(None), stmt.span)]);
                }
                let inner = self.in_new_scope(|this| this.inner_blocks(stmt, None));
                self.recover(inner)?;
            }
        }
        Ok(Vec::new())
    }

    /// Binds the names that `decl` has failed to. A variable keeps its declared type, if that is sound.
    pub(super) fn declare_failed(&mut self, decl: &'a ast::VarDecl) {
        for Declarator { pattern, ty, .. } in declarators(decl) {
            let is_plain = matches!(pattern, Pattern::Name(_))
                && matches!(decl.kind, VarKind::Var | VarKind::Const);
            let ty =
                ty.filter(|_| is_plain).and_then(|ty| self.attempt(|this| this.type_expr(ty)).ok());
            let ty = ty.map(|ty| ty.ty).filter(|&ty| !self.types().is_generic(ty));
            for name in pattern.names() {
                let binding =
                    self.decls.scopes[self.scope].names.get(&name.name).map(|it| &it.binding);
                if matches!(binding, Some(Binding::Later | Binding::Global(_))) {
                    self.bind_failed(decl.kind, name, ty.unwrap_or(TypeId::ERROR));
                }
            }
        }
    }

    fn bind_failed(&mut self, kind: VarKind, name: Ident, ty: TypeId) {
        let binding = match kind {
            VarKind::Param | VarKind::Type => Binding::Known(TypeId::ERROR.into()),
            _ => Binding::Variable(self.declared_variable(kind, name, ty)),
        };
        self.bind(name, binding);
    }

    fn inner_blocks(&mut self, stmt: &'a ast::Stmt, label: Option<Name>) -> Result<()> {
        let mut blocks = Vec::new();
        match &stmt.kind {
            StmtKind::Labeled { label, body } => return self.inner_blocks(body, Some(label.name)),
            StmtKind::Loop { header, body } => {
                let is_param = header.kind == ast::LoopKind::ForParam;
                let kind = if is_param { VarKind::Param } else { VarKind::Var };
                let indices = header.index.iter().flat_map(Pattern::names);
                for name in indices.chain(header.intents.iter().map(|intent| intent.name)) {
                    self.bind_failed(kind, name, TypeId::ERROR);
                }
                return self.failed_loop_body(label, body);
            }
            StmtKind::While { condition, body } => {
                self.bind_failed_condition(condition);
                return self.failed_loop_body(label, body);
            }
            StmtKind::If { condition, then, otherwise } => {
                self.bind_failed_condition(condition);
                if !matches!(condition, ast::Condition::Expr(it) if self.may_be_param(it)) {
                    blocks.extend([then].into_iter().chain(otherwise));
                }
            }
            StmtKind::Select { subject, cases } if !self.may_be_param(subject) => {
                blocks.extend(cases.iter().map(|case| &case.body))
            }
            StmtKind::On { body, .. } | StmtKind::Serial { body, .. } => blocks.push(body),
            _ => {}
        }
        blocks.into_iter().try_for_each(|block| self.block(block).map(drop))
    }

    fn failed_loop_body(&mut self, label: Option<Name>, body: &'a ast::Block) -> Result<()> {
        let labels = self.new_labels(label);
        self.loop_body(labels, Vec::new(), body).map(drop)
    }

    fn bind_failed_condition(&mut self, condition: &ast::Condition) {
        if let ast::Condition::Binding { name, .. } = condition {
            self.bind_failed(VarKind::Var, *name, TypeId::ERROR);
        }
    }

    /// Whether a condition that has failed might have ruled out a branch, which need not then be valid.
    fn may_be_param(&self, condition: &ast::Expr) -> bool {
        match &condition.kind {
            ExprKind::Name(name) => {
                let found =
                    self.decls.lookup(Ident { name: *name, span: condition.span }, self.scope);
                !matches!(found, Ok(Found::Nothing | Found::Binding(Binding::Variable(_), _)))
            }
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, right } => {
                self.may_be_param(left) || self.may_be_param(right)
            }
            ExprKind::Binary { left, right, .. } => {
                self.may_be_param(left) && self.may_be_param(right)
            }
            ExprKind::Unary { operand, .. } | ExprKind::Call { callee: operand, .. } => {
                self.may_be_param(operand)
            }
            _ => true,
        }
    }
}
