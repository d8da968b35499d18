//! `imag` and `complex`: records of the library whose arithmetic is that of their parts.
//!
//! An operand has a real part, an imaginary part or both. Absent parts take no part in the
//! arithmetic, so `2.0 * z` is two multiplications, and `param`s fold as their parts do.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, BinaryOp};
use belfry_typed::{Constant, Expr, Name, Stmt, Type, TypeId};

use crate::body::BodyResolver;
use crate::body::value::Conversion;
use crate::error::Result;
use crate::lang_items::{Builtin, Lang};
use crate::operand::Static;

/// The real part and the imaginary part.
type Parts = [Option<Expr>; 2];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Integers and bools too.
    Real,
    Imag,
    Complex,
}

impl BodyResolver<'_, '_> {
    pub(super) fn imag_literal(&mut self, value: f64, span: Span) -> Result<Expr> {
        let part = Expr::constant(Constant::real(value), TypeId::REAL, span);
        self.number_from([None, Some(part)], span)
    }

    /// What kind of number a `ty` is, and the type of its parts.
    fn kind_of(&self, ty: TypeId) -> Option<(Kind, TypeId)> {
        let kind = match (&self.types()[ty], self.types().builtin_of(ty)) {
            (Type::Bool | Type::Int(_) | Type::Real(_), _) => return Some((Kind::Real, ty)),
            (Type::Record(_), Some(Builtin::Imag)) => Kind::Imag,
            (Type::Record(_), Some(Builtin::Complex)) => Kind::Complex,
            _ => return None,
        };
        Some((kind, self.types().parts(ty)[0]))
    }

    /// The kinds of two numbers, at least one of which has an imaginary part.
    fn kinds_of(&self, first: TypeId, second: TypeId) -> Option<[(Kind, TypeId); 2]> {
        let kinds = [self.kind_of(first)?, self.kind_of(second)?];
        kinds.iter().any(|&(kind, _)| kind != Kind::Real).then_some(kinds)
    }

    /// Whether `left op right` is for [`Self::complex_arithmetic`].
    pub(super) fn is_complex_operation(&self, op: BinaryOp, left: TypeId, right: TypeId) -> bool {
        use BinaryOp::*;
        self.kinds_of(left, right).is_some_and(|[(left, _), (right, _)]| match op {
            Add | Subtract | Multiply | Divide | Power | Equal | NotEqual => true,
            Less | LessEqual | Greater | GreaterEqual => [left, right] == [Kind::Imag; 2],
            _ => false,
        })
    }

    pub(super) fn complex_arithmetic(
        &mut self,
        op: BinaryOp,
        [left, right]: [Expr; 2],
        span: Span,
    ) -> Result<Expr> {
        let is_integer_power = op == BinaryOp::Power && self.types().int(right.ty).is_some();
        let mut before = Vec::new();
        let [left, right] = [left, right].map(|side| self.parts_of(side, &mut before));
        let ty = self.common_part_type(&left, &right);
        let widen = |parts: Parts| parts.map(|part| Some(self.convert_scalar(part?, ty)));
        let exponent = right[0].clone().filter(|_| is_integer_power);
        let ([a, b], [c, d]) = (widen(left), widen(right));
        let parts = match (op, &c, &d) {
            (BinaryOp::Add | BinaryOp::Subtract, ..) => {
                [self.on_parts(op, &a, &c)?, self.on_parts(op, &b, &d)?]
            }
            (BinaryOp::Multiply, ..) => {
                let [ac, bd, ad, bc] =
                    [(&a, &c), (&b, &d), (&a, &d), (&b, &c)].map(|(x, y)| self.on_parts(op, x, y));
                [
                    self.on_parts(BinaryOp::Subtract, &ac?, &bd?)?,
                    self.on_parts(BinaryOp::Add, &ad?, &bc?)?,
                ]
            }
            (BinaryOp::Divide, _, None) => [self.on_parts(op, &a, &c)?, self.on_parts(op, &b, &c)?],
            (BinaryOp::Divide, None, _) => {
                let quotient = self.on_parts(op, &a, &d)?;
                [self.on_parts(op, &b, &d)?, self.on_parts(BinaryOp::Subtract, &None, &quotient)?]
            }
            (BinaryOp::Divide | BinaryOp::Power, ..) => {
                let left = self.number_from(self.both([a, b], ty, span), span)?;
                let right = self.number_from(self.both([c, d], ty, span), span)?;
                let name = if op == BinaryOp::Power { Lang::Power } else { Lang::Divide };
                let operands = [left.into(), exponent.unwrap_or(right).into()];
                return Ok(self.call_library(name, operands, span)?.after(before));
            }
            _ => {
                let sides = [self.both([a, b], ty, span), self.both([c, d], ty, span)];
                return Ok(self.compare_parts(op, sides, span)?.after(before));
            }
        };
        Ok(self.number_from(parts, span)?.after(before))
    }

    pub(super) fn complex_negation(&mut self, value: Expr, span: Span) -> Result<Expr> {
        let mut before = Vec::new();
        let parts = self.parts_of(value, &mut before);
        let [re, im] = parts.map(|part| self.on_parts(BinaryOp::Subtract, &None, &part));
        Ok(self.number_from([re?, im?], span)?.after(before))
    }

    /// `left op right`, where an absent part is an exact zero.
    fn on_parts(
        &mut self,
        op: BinaryOp,
        left: &Option<Expr>,
        right: &Option<Expr>,
    ) -> Result<Option<Expr>> {
        let (span, result) = match (op, left.clone(), right.clone()) {
            (_, Some(left), Some(right)) => {
                let span = left.span;
                (span, self.binary(op, left.into(), right.into(), span)?)
            }
            (BinaryOp::Subtract, None, Some(right)) => {
                let span = right.span;
                (span, self.unary(ast::UnaryOp::Negate, right.into(), span)?)
            }
            (BinaryOp::Add | BinaryOp::Subtract, left, right) => return Ok(left.or(right)),
            _ => return Ok(None),
        };
        self.expect_value(result, span).map(Some)
    }

    fn compare_parts(&mut self, op: BinaryOp, sides: [Parts; 2], span: Span) -> Result<Expr> {
        let [[a, b], [c, d]] = sides;
        let [re, im] = [self.on_parts(op, &a, &c)?, self.on_parts(op, &b, &d)?]
            .map(|holds| holds.expect("both sides have both parts"));
        match op {
            BinaryOp::Equal => self.logical(BinaryOp::And, re, im, span),
            BinaryOp::NotEqual => self.logical(BinaryOp::Or, re, im, span),
            _ => Ok(im),
        }
    }

    fn common_part_type(&mut self, left: &Parts, right: &Parts) -> TypeId {
        let pairs = left.iter().flatten().flat_map(|a| right.iter().flatten().map(move |b| (a, b)));
        let types: Vec<_> = pairs.filter_map(|(a, b)| self.arithmetic_type(a, b)).collect();
        // No complex number has narrower parts.
        let types = [self.intern(Type::Real(32))].into_iter().chain(types);
        types.max_by_key(|&ty| self.types().num_bits(ty)).expect("there is one")
    }

    /// How `value` converts to `to` without a cast, if that involves an imaginary part.
    pub fn complex_conversion(&mut self, value: &Expr, to: TypeId) -> Result<Option<Conversion>> {
        let Some([(from, _), (kind, part_type)]) = self.kinds_of(value.ty, to) else {
            return Ok(None);
        };
        if kind != Kind::Complex && kind != from {
            return Ok(None);
        }
        let parts = self.parts_of(value.clone(), &mut Vec::new()).into_iter().flatten();
        let each = parts.map(|part| self.conversion(&part, part_type));
        let each = each.collect::<Result<Option<Vec<_>>>>()?;
        Ok(each.and_then(|each| each.into_iter().chain([Conversion::Widening]).max()))
    }

    /// Whether `from: to` is for [`Self::complex_cast`].
    pub fn is_complex_cast(&self, from: TypeId, to: TypeId) -> bool {
        self.kinds_of(from, to)
            .is_some_and(|[(from, _), _]| from != Kind::Complex || to != TypeId::BOOL)
    }

    pub fn complex_cast(&mut self, value: Expr, to: TypeId) -> Result<Expr> {
        let (kind, ty) = self.kind_of(to).expect("the cast is to a number");
        let (span, mut before) = (value.span, Vec::new());
        let [re, im] =
            self.parts_of(value, &mut before).map(|part| Some(self.convert_scalar(part?, ty)));
        let parts = match kind {
            Kind::Real => [re.or(im), None],
            Kind::Imag => [None, im.or(re)],
            Kind::Complex => self.both([re, im], ty, span),
        };
        Ok(self.number_from(parts, span)?.after(before))
    }

    /// The parts of a number, which `before` evaluates.
    fn parts_of(&mut self, value: Expr, before: &mut Vec<Stmt>) -> Parts {
        let (kind, ty) = self.kind_of(value.ty).expect("the value is a number");
        let value = self.evaluated_once(value, before);
        let part = |field, pick: fn(u64, u64) -> u64| match value.as_constant() {
            Some(Constant::Complex(re, im)) => {
                Some(Expr::constant(Constant::Real(pick(re, im)), ty, value.span))
            }
            _ => Some(self.field(value.clone(), field)),
        };
        match kind {
            Kind::Real => [Some(value), None],
            Kind::Imag => [None, part(0, |_, im| im)],
            Kind::Complex => [part(0, |re, _| re), part(1, |_, im| im)],
        }
    }

    /// `value.re` or `value.im`, if `value` is a complex `param`.
    pub(super) fn part_of_param(&mut self, value: &Expr, name: Name) -> Option<Expr> {
        let is_complex = |_: &_| self.types().builtin_of(value.ty) == Some(Builtin::Complex);
        value.as_constant().filter(is_complex)?;
        let position = self.types().field_index(value.ty, name)?;
        self.parts_of(value.clone(), &mut Vec::new())[position].take()
    }

    fn both(&self, parts: Parts, ty: TypeId, span: Span) -> Parts {
        parts.map(|part| part.or_else(|| Some(Expr::constant(Constant::real(0.0), ty, span))))
    }

    /// The real, imaginary or complex number that has these parts, which are of one type.
    fn number_from(&mut self, parts: Parts, span: Span) -> Result<Expr> {
        let builtin = match parts {
            [Some(re), None] => return Ok(re),
            [None, _] => Builtin::Imag,
            _ => Builtin::Complex,
        };
        let bits = parts.each_ref().map(|part| match part.as_ref().map(Expr::as_constant) {
            Some(Some(Constant::Real(bits))) => Some(bits),
            Some(_) => None,
            None => Some(0),
        });
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        let width =
            parts.iter().filter_map(|part| self.types().num_bits(part.ty)).map(i128::from).sum();
        let decl = self.builtin_decl(builtin);
        let ty =
            self.record_type(decl, vec![Static::Param(Constant::Int(width), TypeId::INT)], span)?;
        Ok(match bits {
            [Some(re), Some(im)] => Expr::constant(Constant::Complex(re, im), ty, span),
            _ => Expr::aggregate(parts, ty, span),
        })
    }
}
