//! Expressions that evaluate only some of their parts. With a `param` condition, the others are not
//! even resolved.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, BinaryOp};
use belfry_typed::{Constant, Expr, ExprKind, Name, Primitive};

use super::operator::operands;
use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn conditional(
        &mut self,
        condition: &'a ast::Expr,
        then: &'a ast::Expr,
        otherwise: &'a ast::Expr,
        span: Span,
    ) -> Result<Operand> {
        let condition = self.condition_of(condition)?;
        if let Some(Constant::Bool(holds)) = condition.as_constant() {
            return self.operand(if holds { then } else { otherwise });
        }
        let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
        self.choose(condition, then, otherwise, span).map(Operand::from)
    }

    /// `if condition then then else otherwise`: a place if both arms are, else a temporary.
    pub fn choose(
        &mut self,
        condition: Expr,
        mut then: Expr,
        mut otherwise: Expr,
        span: Span,
    ) -> Result<Expr> {
        if then.ty != otherwise.ty || !self.outlives_arm(&then) || !self.outlives_arm(&otherwise) {
            (then, otherwise) = (self.owned(then)?, self.owned(otherwise)?);
            let Some(ty) = self
                .common_type(&[&then, &otherwise])?
                .or_else(|| self.arithmetic_type(&then, &otherwise))
            else {
                let (then, otherwise) = (self.type_name(then.ty), self.type_name(otherwise.ty));
                return error(
                    span,
                    format!(
                        "the arms of this conditional have the types '{then}' and '{otherwise}'"
                    ),
                );
            };
            then = self.initialize(ty.into(), then, Name::default())?;
            otherwise = self.initialize(ty.into(), otherwise, Name::default())?;
        }

        Ok(Expr::conditional(condition, then, otherwise, span))
    }

    /// Whether `arm` is a place or a slice that relies on no temporary, which would end with the arm.
    pub fn outlives_arm(&self, arm: &Expr) -> bool {
        let is_lent = |it: &Expr| {
            self.types().is_plain(it.ty) && self.types().parts(it.ty).is_empty()
                || self.outlives_arm(it)
        };
        match &arm.kind {
            ExprKind::Variable(_) => true,
            ExprKind::Field(base, _)
            | ExprKind::Component { tuple: base, .. }
            | ExprKind::Element { array: base, .. } => {
                !base.is_temporary(self.program) && self.outlives_arm(base)
            }
            ExprKind::If { then, otherwise, .. } => {
                self.outlives_arm(then) && self.outlives_arm(otherwise)
            }
            ExprKind::Primitive {
                primitive: Primitive::Object | Primitive::Pointee | Primitive::Dereference,
                arguments,
            } => !arm.is_temporary(self.program) && arguments.iter().all(is_lent),
            ExprKind::Call { arguments, .. } if self.types().is_view(arm.ty) => {
                arguments.first().is_some_and(|it| self.outlives_arm(it))
            }
            ExprKind::Call { arguments, .. } => {
                !arm.is_temporary(self.program) && arguments.iter().all(is_lent)
            }
            _ => false,
        }
    }

    pub(super) fn short_circuit(
        &mut self,
        op: BinaryOp,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        span: Span,
    ) -> Result<Operand> {
        let left = self.value(left)?;
        let settled = Some(Constant::Bool(op == BinaryOp::Or));
        if left.as_constant().is_some() && self.condition(left.clone())?.as_constant() == settled {
            return Ok(Expr::bool(op == BinaryOp::Or, span).into());
        }
        let right = self.value(right)?;
        if let Some(number) = [&left, &right]
            .into_iter()
            .find(|it| self.types().int(it.ty).is_some() && !self.in_library(span))
        {
            return error(
                number.span,
                format!("'{}' needs a bool; compare this integer with 0", op.symbol()),
            );
        }
        self.logical(op, left, right, span).map(Operand::from)
    }

    /// `left && right` or `left || right`.
    pub fn logical(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let actuals = vec![Actual::positional(left), Actual::positional(right)];
        let scalar = |this: &mut Self, actuals| {
            let [left, right] = operands(actuals)
                .map(|side| this.expect_value(side, span).and_then(|side| this.condition(side)));
            let (left, right, settled) = (left?, right?, Expr::bool(op == BinaryOp::Or, span));
            let (then, otherwise) =
                if op == BinaryOp::Or { (settled, right) } else { (right, settled) };
            Ok(Operand::from(match left.as_constant() {
                Some(Constant::Bool(true)) => then,
                Some(_) => otherwise,
                None => Expr::conditional(left, then, otherwise, span),
            }))
        };
        let result = match self.promotable(&actuals) {
            Some(promoted) => self.promote(actuals, &promoted, span, scalar)?,
            None => scalar(self, actuals)?,
        };
        self.expect_value(result, span)
    }
}
