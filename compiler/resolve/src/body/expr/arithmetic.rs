//! The operators of bools, numbers and enums.
//!
//! The specification defines them as an overload for each type. Computing the type that overload
//! resolution would choose gives the same programs, and costs far less than resolving each `+`.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{
    BinaryOp, Comparison, Constant, Expr, ExprKind, IntType, Type, TypeId, UnaryOp,
};

use super::fold;
use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::lang_items::Lang;

impl BodyResolver<'_, '_> {
    /// The operation that `op` is on operands like these, and the type that it is done in.
    pub fn scalar_operation(
        &mut self,
        op: ast::BinaryOp,
        left: &Expr,
        right: &Expr,
    ) -> Option<(BinaryOp, TypeId)> {
        let op = scalar_op(op)?;
        let is_integral = |ty: TypeId| matches!(self.types()[ty], Type::Int(_) | Type::Bool);
        let integral = is_integral(left.ty) && is_integral(right.ty);
        let ty = match (op, &self.types()[left.ty]) {
            (BinaryOp::Compare(_), Type::Enum(_) | Type::Bool) if left.ty == right.ty => left.ty,
            (BinaryOp::Compare(Comparison::Equal | Comparison::NotEqual), Type::Pointer(_))
                if left.ty == right.ty =>
            {
                left.ty
            }
            (BinaryOp::Compare(Comparison::Equal | Comparison::NotEqual), _)
                if [left, right].iter().all(|side| self.is_object_pointer(side.ty)) =>
            {
                TypeId::ADDRESS
            }
            (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, Type::Bool) if left.ty == right.ty => {
                left.ty
            }
            (
                BinaryOp::And
                | BinaryOp::Or
                | BinaryOp::Xor
                | BinaryOp::ShiftLeft
                | BinaryOp::ShiftRight,
                _,
            ) if !integral => return None,
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, Type::Int(_)) => left.ty,
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, _) => TypeId::INT,
            _ => self.arithmetic_type(left, right)?,
        };
        Some((op, ty))
    }

    fn is_object_pointer(&self, ty: TypeId) -> bool {
        matches!(self.types()[ty], Type::Class(_) | Type::Nil | Type::Pointer(_))
    }

    /// The type to which both sides of an arithmetic operator convert.
    pub fn arithmetic_type(&mut self, left: &Expr, right: &Expr) -> Option<TypeId> {
        // A `param` takes the type of a variable, if that holds it exactly. So it does that of a negative `param`.
        for (literal, other) in [(left, right), (right, left)] {
            let adapts = match other.as_constant() {
                Some(Constant::Int(value)) => {
                    value < 0
                        && self.types().int(literal.ty).is_some_and(|int| !int.signed)
                        && self.types().num_bits(literal.ty) >= self.types().num_bits(other.ty)
                }
                constant => constant.is_none(),
            };
            let fits =
                match (literal.as_constant(), &self.types()[literal.ty], &self.types()[other.ty]) {
                    (Some(Constant::Int(value)), Type::Int(_), Type::Int(int)) => int.holds(value),
                    (Some(value), Type::Real(_), real @ Type::Real(_)) => {
                        fold::convert(value, real) == Some(value)
                    }
                    _ => false,
                };
            if adapts && fits {
                return Some(other.ty);
            }
        }
        let ty = match (&self.types()[left.ty], &self.types()[right.ty]) {
            (Type::Bool, Type::Bool) => return Some(TypeId::INT),
            (Type::Real(a), Type::Real(b)) => Type::Real(*a.max(b)),
            (Type::Int(a), Type::Int(b)) => {
                let signed = match a.bits.cmp(&b.bits) {
                    std::cmp::Ordering::Less => b.signed,
                    std::cmp::Ordering::Equal => a.signed && b.signed,
                    std::cmp::Ordering::Greater => a.signed,
                };
                Type::Int(IntType { bits: a.bits.max(b.bits), signed })
            }
            (number @ (Type::Int(_) | Type::Real(_)), Type::Bool)
            | (Type::Bool, number @ (Type::Int(_) | Type::Real(_)))
            | (number @ Type::Real(_), Type::Int(_))
            | (Type::Int(_), number @ Type::Real(_)) => number.clone(),
            _ => return None,
        };
        Some(self.intern(ty))
    }

    /// The same for the bounds of a range, where an `int` literal takes the type of another `param` too.
    pub fn type_of_bounds(&mut self, left: &Expr, right: &Expr) -> Option<TypeId> {
        let adapted = [(left, right), (right, left)].into_iter().find(|(literal, other)| {
    literal.ty == TypeId::INT && matches!((literal.as_constant(), self.types().int(other.ty)), (Some(Constant::Int(value)), Some(int)) if int.holds(value))
  });
        adapted.map(|(_, other)| other.ty).or_else(|| self.arithmetic_type(left, right))
    }

    /// `left op right`, done in the type `ty`.
    pub fn arithmetic(
        &mut self,
        op: BinaryOp,
        ty: TypeId,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Expr> {
        if let BinaryOp::Compare(comparison) = op
            && self.loses_a_sign(ty, &left, &right)
        {
            return self.compare_mixed_signs(comparison, left, right, span);
        }
        let (left, right) = (self.convert_scalar(left, ty), self.right_operand(op, ty, right));
        let result = if matches!(op, BinaryOp::Compare(_)) { TypeId::BOOL } else { ty };
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
            && right.as_constant() == Some(Constant::Int(0))
            && left.as_constant().is_some()
        {
            return error(span, "attempt to divide by zero");
        }
        let folded = left
            .as_constant()
            .zip(right.as_constant())
            .and_then(|(left, right)| fold::binary(op, left, right, &self.types()[ty]));
        Ok(Expr::new(
            folded.map_or_else(
                || ExprKind::Binary(op, left.into(), right.into()),
                ExprKind::Constant,
            ),
            result,
            span,
        ))
    }

    /// The amount of a shift is an `int` whatever is shifted.
    pub fn right_operand(&self, op: BinaryOp, ty: TypeId, right: Expr) -> Expr {
        self.convert_scalar(
            right,
            if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) { TypeId::INT } else { ty },
        )
    }

    /// Whether converting to `ty` could turn a negative operand into a large one.
    fn loses_a_sign(&self, ty: TypeId, left: &Expr, right: &Expr) -> bool {
        let may_be_negative = |side: &Expr| {
            self.types().int(side.ty).is_some_and(|int| int.signed)
                && !matches!(side.as_constant(), Some(Constant::Int(0..)))
        };
        self.types().int(ty).is_some_and(|int| !int.signed)
            && (may_be_negative(left) || may_be_negative(right))
    }

    fn compare_mixed_signs(
        &mut self,
        comparison: Comparison,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Expr> {
        if let (Some(left), Some(right)) = (left.as_constant(), right.as_constant()) {
            return Ok(Expr::bool(fold::compare(comparison, left, right), span));
        }
        let order = self.call_library(Lang::CompareMixed, [left.into(), right.into()], span)?;
        self.arithmetic(BinaryOp::Compare(comparison), TypeId::INT, order, Expr::int(0, span), span)
    }

    /// `base ** exponent`, done in the type `ty`.
    pub(super) fn power(
        &mut self,
        ty: TypeId,
        base: Expr,
        exponent: Expr,
        span: Span,
    ) -> Result<Expr> {
        let (base, converted) =
            (self.convert_scalar(base, ty), self.convert_scalar(exponent.clone(), ty));
        let folded = base
            .as_constant()
            .zip(converted.as_constant())
            .and_then(|(base, exponent)| fold::power(base, exponent, &self.types()[ty]));
        let exponent =
            if self.types().int(exponent.ty).is_some() && exponent.as_constant().is_some() {
                exponent
            } else {
                converted
            };
        match folded {
            Some(constant) => Ok(Expr::constant(constant, ty, span)),
            None => self.call_library(Lang::Power, [base.into(), exponent.into()], span),
        }
    }

    /// `op operand`, or the operand back if the operator is not built in for its type.
    pub(super) fn scalar_unary(
        &mut self,
        op: ast::UnaryOp,
        operand: Expr,
        span: Span,
    ) -> std::result::Result<Expr, Expr> {
        let is_small =
            matches!(operand.as_constant(), Some(Constant::Int(value)) if value == 1 << 63);
        let (op, ty) = match (op, self.types()[operand.ty].clone()) {
            (ast::UnaryOp::Plus, Type::Int(_) | Type::Real(_)) => return Ok(operand),
            (ast::UnaryOp::Negate, Type::Int(IntType { signed: true, .. }) | Type::Real(_)) => {
                (UnaryOp::Negate, operand.ty)
            }
            (ast::UnaryOp::Negate, Type::Int(int)) if int.bits < 64 || is_small => {
                (UnaryOp::Negate, TypeId::INT)
            }
            (ast::UnaryOp::Negate, Type::Bool) => (UnaryOp::Negate, TypeId::INT),
            (ast::UnaryOp::Not, Type::Bool | Type::Int(_)) => (UnaryOp::Not, TypeId::BOOL),
            (ast::UnaryOp::BitNot, Type::Int(_)) => (UnaryOp::Not, operand.ty),
            _ => return Err(operand),
        };
        let operand = self.convert_scalar(operand, ty);
        let folded =
            operand.as_constant().and_then(|constant| fold::unary(op, constant, &self.types()[ty]));
        Ok(Expr::new(
            folded.map_or_else(|| ExprKind::Unary(op, operand.into()), ExprKind::Constant),
            ty,
            span,
        ))
    }
}

pub(super) fn scalar_op(op: ast::BinaryOp) -> Option<BinaryOp> {
    use ast::BinaryOp as Written;
    Some(match op {
        Written::Add => BinaryOp::Add,
        Written::Subtract => BinaryOp::Subtract,
        Written::Multiply => BinaryOp::Multiply,
        Written::Divide => BinaryOp::Divide,
        Written::Remainder => BinaryOp::Remainder,
        Written::ShiftLeft => BinaryOp::ShiftLeft,
        Written::ShiftRight => BinaryOp::ShiftRight,
        Written::BitAnd => BinaryOp::And,
        Written::BitOr => BinaryOp::Or,
        Written::BitXor => BinaryOp::Xor,
        Written::Equal => BinaryOp::Compare(Comparison::Equal),
        Written::NotEqual => BinaryOp::Compare(Comparison::NotEqual),
        Written::Less => BinaryOp::Compare(Comparison::Less),
        Written::LessEqual => BinaryOp::Compare(Comparison::LessEqual),
        Written::Greater => BinaryOp::Compare(Comparison::Greater),
        Written::GreaterEqual => BinaryOp::Compare(Comparison::GreaterEqual),
        Written::Power
        | Written::And
        | Written::Or
        | Written::By
        | Written::Align
        | Written::Count
        | Written::Dmapped => return None,
    })
}
