//! `if` and `select`. A branch that a `param` rules out is never resolved.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, BinaryOp, VarKind};
use belfry_typed::{Block, Constant, Expr, Stmt, StmtKind, Type};

use crate::body::BodyResolver;
use crate::declarations::Binding;
use crate::error::{Result, error};
use crate::operand::Operand;

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn if_statement(
        &mut self,
        condition: &'a ast::Condition,
        then: &'a ast::Block,
        otherwise: Option<&'a ast::Block>,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        let (mut statements, scope) = (Vec::new(), self.decls.new_scope(self.scope));
        let condition =
            self.in_scope(scope, |this| this.written_condition(condition, &mut statements))?;
        let then = |this: &mut Self| this.in_scope(scope, |this| this.block(then));
        let otherwise =
            |this: &mut Self| otherwise.map_or(Ok(Block::default()), |block| this.block(block));
        let branch = self.branch(condition, then, otherwise, span)?;
        if statements.is_empty() {
            return Ok(vec![branch]);
        }
        statements.push(branch);
        Ok(vec![Stmt::block(statements, span)])
    }

    /// `const name = value` binds the name in the current scope, and `before` declares it.
    pub(super) fn written_condition(
        &mut self,
        condition: &'a ast::Condition,
        before: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let (name, mutable, value) = match condition {
            ast::Condition::Expr(expr) => {
                return self.condition_of(expr);
            }
            ast::Condition::Binding { name, mutable, value } => {
                (*name, *mutable, self.value(value)?)
            }
        };
        let Some(ty) = self.unwrapped_type(value.ty) else {
            return error(value.span, "a variable that a condition declares must be of a class");
        };
        let value = self.convert_class(value, ty)?;
        let kind = if mutable { VarKind::Var } else { VarKind::Const };
        let variable = self.declared_variable(kind, name, ty);
        self.bind(name, Binding::Variable(variable));
        before.push(Stmt::declare(variable, value));
        Ok(self.is_not_nil(self.variable(variable, name.span)))
    }

    fn branch(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self) -> Result<Block>,
        otherwise: impl FnOnce(&mut Self) -> Result<Block>,
        span: Span,
    ) -> Result<Stmt> {
        let kind = match condition.as_constant() {
            Some(Constant::Bool(true)) => StmtKind::Block(then(self)?),
            Some(_) => StmtKind::Block(otherwise(self)?),
            None => {
                let (then, otherwise) = self.both_arms(then, otherwise)?;
                StmtKind::If { condition, then, otherwise }
            }
        };
        Ok(Stmt::new(kind, span))
    }

    pub(super) fn select(
        &mut self,
        subject: &'a ast::Expr,
        cases: &'a [ast::When],
        span: Span,
    ) -> Result<Vec<Stmt>> {
        if cases.is_empty() {
            return error(span, "a 'select' needs a 'when' or an 'otherwise'");
        }
        if let Some(early) = cases.iter().rev().skip(1).find(|case| case.values.is_empty()) {
            return error(early.body.span, "'otherwise' must be the last case of a 'select'");
        }
        let mut statements = Vec::new();
        let subject = match self.operand(subject)? {
            Operand::Value(value) => self.evaluated_once(value, &mut statements).into(),
            ty => ty,
        };
        let untested = match self.types()[subject.ty()] {
            Type::Enum(id) if subject.as_value().is_some() => {
                Some((0..self.decls.enums[id].decl.constants.len() as i128).collect())
            }
            _ => None,
        };
        statements.extend(self.cases(&subject, cases, untested)?.statements);
        Ok(vec![Stmt::block(statements, span)])
    }

    /// For an enum, `untested` holds the constants that no earlier case names. The case that names
    /// the last of them needs no test, which shows that control cannot pass them all.
    fn cases(
        &mut self,
        subject: &Operand,
        cases: &'a [ast::When],
        mut untested: Option<Vec<i128>>,
    ) -> Result<Block> {
        let Some((case, later)) = cases.split_first() else { return Ok(Block::default()) };
        let span = case.body.span;
        let mut condition = Expr::bool(case.values.is_empty(), span);
        for value in &case.values {
            let (span, value) = (value.span, self.operand(value)?);
            if let (Some(untested), Some(Constant::Int(ordinal))) =
                (&mut untested, value.as_constant())
            {
                untested.retain(|&other| other != ordinal);
            }
            let equal = self
                .binary(BinaryOp::Equal, subject.clone(), value, span)
                .and_then(|equal| self.expect_value(equal, span))?;
            condition = self
                .logical(BinaryOp::Or, condition, equal, span)
                .and_then(|either| self.condition(either))?;
        }
        if untested.as_ref().is_some_and(Vec::is_empty) {
            condition = Expr::bool(true, span);
        }
        let rest = |this: &mut Self| this.cases(subject, later, untested);
        Ok(Block::new(vec![self.branch(condition, |this| this.block(&case.body), rest, span)?]))
    }
}
