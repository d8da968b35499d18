//! Operators: built in, else overloaded, else promoted.

use std::mem;

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, BinaryOp, UnaryOp};
use belfry_typed::{Dealing, Expr, Type, TypeId};

use super::text::fold_strings;
use crate::body::BodyResolver;
use crate::body::call::{Call, Callee, Outcome};
use crate::error::Result;
use crate::instances::Generic;
use crate::lang_items::Lang;
use crate::operand::{Actual, Operand, Shape, TypeExpr};

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn binary_expression(
        &mut self,
        op: BinaryOp,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        span: Span,
    ) -> Result<Operand> {
        match op {
            BinaryOp::And | BinaryOp::Or => self.short_circuit(op, left, right, span),
            BinaryOp::Dmapped => {
                let operands = [self.operand(left)?, self.distribution(right)?.into()];
                match self.library_operand(Lang::Dmapped, operands.clone(), span)? {
                    Operand::Type(TypeExpr { ty, .. })
                        if self.types().dealing(ty) != Dealing::None =>
                    {
                        let domain = self.call_library(Lang::EmptyDmapped, operands, span)?;
                        let shape = Shape { domain, element: TypeId::VOID.into() };
                        Ok(Operand::Type(TypeExpr { ty, shape: Some(shape.into()) }))
                    }
                    // The shape of a sparse type is its parent.
                    Operand::Type(TypeExpr { ty, .. })
                        if let [Operand::Type(left), _] = operands
                            && self.types().is_sparse(ty) =>
                    {
                        Ok(Operand::Type(TypeExpr { ty, shape: left.shape }))
                    }
                    mapped => Ok(mapped),
                }
            }
            _ => {
                let [left, right] = self.both_operands(left, right)?;
                self.binary(op, left, right, span)
            }
        }
    }

    /// Before Chapel 2.0, `dmapped D(...)` needed no `new`.
    fn distribution(&mut self, written: &'a ast::Expr) -> Result<Expr> {
        match &written.kind {
            ast::ExprKind::Call { callee, actuals, .. } if self.named_record(callee)?.is_some() => {
                let actuals = self.actuals(actuals)?;
                Ok(self.new_expression(callee, actuals.list, written.span)?.after(actuals.before))
            }
            _ => self.value(written),
        }
    }

    pub fn binary(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<Operand> {
        // The overloads of `*` may well have such types as `3 * real` in their own signatures.
        let is_tuple_type = op == BinaryOp::Multiply
            && left.as_constant().is_some()
            && !matches!(right, Operand::Value(_));
        let mut call = Call::operator(op.symbol(), [left, right], span);
        if !is_tuple_type {
            call = match self.users_operator(call)? {
                Outcome::Resolved(result) => return Ok(result),
                Outcome::NoMatch(call) => call,
            };
        }
        let [left, right] = operands(call.actuals);
        let (left, right) = match (left, right) {
            (Operand::Value(left), Operand::Value(right)) => {
                if let Some((op, ty)) = self.scalar_operation(op, &left, &right) {
                    return self.arithmetic(op, ty, left, right, span).map(Operand::from);
                }
                if op == BinaryOp::Power
                    && let Some(ty) = self.arithmetic_type(&left, &right)
                {
                    return self.power(ty, left, right, span).map(Operand::from);
                }
                if self.is_complex_operation(op, left.ty, right.ty) {
                    return self.complex_arithmetic(op, [left, right], span).map(Operand::from);
                }
                if let Some(folded) = fold_strings(op, &left, &right, span) {
                    return crate::limits::check_length(&folded).map(|()| folded.into());
                }
                let left = self.beside_tuple(op, left, &right);
                let right = self.beside_tuple(op, right, &left);
                (left.into(), right.into())
            }
            (count, Operand::Type(element))
                if op == BinaryOp::Multiply && count.as_value().is_some() =>
            {
                return self.star_tuple_type(&count, element, span).map(Operand::from);
            }
            (Operand::Type(left), Operand::Type(right))
                if let Some(holds) = self.compare_types(op, left.ty, right.ty) =>
            {
                return Ok(Expr::bool(holds, span).into());
            }
            // A generic field that is left open equals no value.
            (left, right)
                if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
                    && [&left, &right]
                        .iter()
                        .any(|side| self.types().as_generic(side.ty()) == Some(&Generic::Any)) =>
            {
                return Ok(Expr::bool(op == BinaryOp::NotEqual, span).into());
            }
            others => others,
        };
        self.overloaded(Call::operator(op.symbol(), [left, right], span), |this, [left, right]| {
            this.binary(op, left, right, span)
        })
    }

    /// A literal takes the type that it would beside one component of `other`, if that is a tuple of numbers.
    fn beside_tuple(&mut self, op: BinaryOp, literal: Expr, other: &Expr) -> Expr {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let component = match &self.types()[other.ty] {
            Type::Tuple(parts)
                if literal.as_constant().is_some()
                    && !is_shift
                    && parts.iter().all(|it| *it == parts[0]) =>
            {
                parts[0]
            }
            _ => return literal,
        };
        let is_same_kind = mem::discriminant(&self.types()[component])
            == mem::discriminant(&self.types()[literal.ty]);
        let component = self.stand_in(component, other.span);
        match self.arithmetic_type(&literal, &component).filter(|_| is_same_kind) {
            Some(ty) => self.convert_scalar(literal, ty),
            None => literal,
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Operand, span: Span) -> Result<Operand> {
        let is_class = self.types().open_class(operand.ty()).is_some();
        let operand = match operand {
            Operand::Value(value) if self.types().has_imaginary_part(value.ty) => match op {
                UnaryOp::Negate => return self.complex_negation(value, span).map(Operand::from),
                UnaryOp::Plus => return Ok(value.into()),
                _ => value.into(),
            },
            _ if op == UnaryOp::Nilable => return self.made_nilable(operand, span),
            _ if op == UnaryOp::Unwrap && self.element_type(operand.ty()).is_none() => {
                return self.unwrap(operand, span);
            }
            Operand::Value(value) if is_class && op == UnaryOp::Not => {
                return self.unary(op, self.is_not_nil(value).into(), span);
            }
            Operand::Value(value) => match self.scalar_unary(op, value, span) {
                Ok(result) => return Ok(result.into()),
                Err(value) => value.into(),
            },
            ty => ty,
        };
        self.overloaded(Call::operator(op.symbol(), [operand], span), |this, [operand]| {
            this.unary(op, operand, span)
        })
    }

    /// The user's overload for exactly these operands, which comes before a built-in operator.
    pub fn users_operator(&mut self, call: Call) -> Result<Outcome> {
        match self.decls.user_operators.contains(&call.name) {
            true => self.try_call(Call { callee: Callee::ExactOperator, ..call }),
            false => Ok(Outcome::NoMatch(call)),
        }
    }

    /// Resolves an operator to an overload, or else applies `scalar` to its operands' elements.
    pub(super) fn overloaded<const N: usize>(
        &mut self,
        call: Call,
        scalar: impl FnOnce(&mut Self, [Operand; N]) -> Result<Operand>,
    ) -> Result<Operand> {
        match self.try_call(call)? {
            Outcome::Resolved(result) => Ok(result),
            Outcome::NoMatch(call) => match self.promotable(&call.actuals) {
                Some(promoted) => {
                    self.promote(call.actuals, &promoted, call.span, |this, actuals| {
                        scalar(this, operands(actuals))
                    })
                }
                None => self.unresolved(&call),
            },
        }
    }

    fn compare_types(&self, op: BinaryOp, left: TypeId, right: TypeId) -> Option<bool> {
        Some(match op {
            BinaryOp::Equal => left == right,
            BinaryOp::NotEqual => left != right,
            BinaryOp::LessEqual => self.types().is_subtype(left, right),
            BinaryOp::GreaterEqual => self.types().is_subtype(right, left),
            BinaryOp::Less => left != right && self.types().is_subtype(left, right),
            BinaryOp::Greater => left != right && self.types().is_subtype(right, left),
            _ => return None,
        })
    }
}

/// The operands of an operator, whose number its syntax fixes.
pub fn operands<const N: usize>(actuals: Vec<Actual>) -> [Operand; N] {
    let operands: Vec<_> = actuals.into_iter().map(|actual| actual.operand).collect();
    operands.try_into().unwrap_or_else(|_| unreachable!("an operator keeps its operands"))
}
