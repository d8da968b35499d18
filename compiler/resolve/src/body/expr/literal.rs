//! Literals of every kind.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Literal};
use belfry_typed::{
    Constant, Elemental, Expr, ExprKind, Holds, MAX_RANK, Name, Stmt, Type, TypeId,
};

use crate::body::BodyResolver;
use crate::body::value::Contents;
use crate::error::{Result, error, unsupported};
use crate::instances::Generic;
use crate::lang_items::Lang;
use crate::operand::{Operand, Shape};

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn literal(&mut self, literal: &Literal, span: Span) -> Result<Expr> {
        let (constant, ty) = match literal {
            Literal::Bool(value) => (Constant::Bool(*value), TypeId::BOOL),
            Literal::Int(value) => (
                Constant::Int((*value).into()),
                if i64::try_from(*value).is_ok() { TypeId::INT } else { TypeId::UINT },
            ),
            Literal::Real(value) => (Constant::real(*value), TypeId::REAL),
            Literal::String(text) => return self.string_constant(text, span),
            Literal::CString(text) => {
                (Constant::String(text.as_str().into()), self.c_string_type())
            }
            Literal::Imag(value) => return self.imag_literal(*value, span),
            Literal::Bytes(bytes) => return self.bytes_constant(bytes, span),
        };
        Ok(Expr::constant(constant, ty, span))
    }

    /// A tuple of values or a tuple type.
    pub fn tuple(&mut self, parts: Vec<Operand>, span: Span) -> Result<Operand> {
        let (mut values, mut types) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Operand::Value(value) if value.ty == TypeId::VOID => {
                    return error(value.span, "this expression has no value");
                }
                Operand::Value(value) => values.push(self.owned(value)?),
                Operand::Type(ty) => types.push(ty),
            }
        }
        if values.is_empty() {
            return self.tuple_type(types, span).map(Operand::from);
        }
        if !types.is_empty() {
            return error(span, "a tuple cannot mix types and values");
        }
        let ty = self.tuple_type(values.iter().map(|value| value.ty.into()).collect(), span)?;
        Ok(Expr::aggregate(values, ty, span).into())
    }

    /// The parts of a tuple expression as Chapel holds them: records and arrays by reference, and
    /// anything else by value. `statements` evaluate them.
    pub fn captured_parts(
        &mut self,
        written: &'a [ast::Expr],
        statements: &mut Vec<Stmt>,
    ) -> Result<Vec<Operand>> {
        let parts = self.operands(written)?.into_iter().map(|part| match part {
            Operand::Value(value) if self.is_captured_by_value(value.ty) => {
                let (span, copy) =
                    (value.span, self.new_variable("", value.ty, Holds::Borrowed, value.span));
                self.program.set_constant(copy, true);
                statements.push(Stmt::declare(copy, value));
                self.variable(copy, span).into()
            }
            Operand::Value(value) => self.evaluated_once(value, statements).into(),
            ty => ty,
        });
        Ok(parts.collect())
    }

    fn is_captured_by_value(&self, ty: TypeId) -> bool {
        ty != TypeId::VOID && !self.types().is_lazy(ty) && !self.is_referred_to(ty)
    }

    pub(super) fn range_literal(
        &mut self,
        low: Option<&'a ast::Expr>,
        high: Option<&'a ast::Expr>,
        open: bool,
        span: Span,
    ) -> Result<Expr> {
        let mut bounds = low
            .into_iter()
            .chain(high)
            .map(|bound| self.value(bound))
            .collect::<Result<Vec<_>>>()?;
        let index_type = self.unwrap_text_indices(&mut bounds);
        if let Some(bound) = bounds.iter().find(|bound| {
            !matches!(self.types()[bound.ty], Type::Int(_) | Type::Bool | Type::Enum(_))
        }) {
            return error(
                bound.span,
                format!(
                    "a range's bounds must be integers, bools or enums, not '{}'",
                    self.type_name(bound.ty)
                ),
            );
        }
        if let [low, high] = &bounds[..]
            && low.ty != high.ty
        {
            let Some(ty) = self.type_of_bounds(low, high) else {
                return error(span, "the bounds of this range have no common type");
            };
            bounds = bounds.into_iter().map(|bound| self.convert_scalar(bound, ty)).collect();
        }
        let maker = match (low.is_some(), high.is_some()) {
            (true, true) => Lang::Range,
            (true, false) => Lang::RangeFrom,
            (false, true) => Lang::RangeUpTo,
            (false, false) => Lang::RangeAll,
        };
        let open = high.map(|_| Expr::bool(open, span));
        let range =
            self.call_library(maker, bounds.into_iter().chain(open).map(Operand::from), span)?;
        match index_type {
            Some(ty) => self.call_library(Lang::TextRange, [range.into(), ty.into()], span),
            None => Ok(range),
        }
    }

    pub(super) fn domain_literal(&mut self, ranges: &'a [ast::Expr], span: Span) -> Result<Expr> {
        let parts = self.operands(ranges)?;
        match parts.iter().all(|part| self.types().is_range(part.ty())) {
            true => self.domain_over(parts, span),
            false => self.associative_domain(parts, span),
        }
    }

    /// The domain of `[D]` or `[1..m, 1..n]`.
    pub fn bracketed_domain(&mut self, written: &'a [ast::Expr], span: Span) -> Result<Expr> {
        let parts = self.operands(written)?.into_iter().map(|part| match part {
            Operand::Type(ty) if matches!(self.types()[ty.ty], Type::Enum(_)) => {
                self.library_operand(Lang::EnumRange, [Operand::Type(ty)], span)
            }
            other => Ok(other),
        });
        let mut parts = parts.collect::<Result<Vec<_>>>()?;
        match &parts[..] {
            [Operand::Value(only)] if self.types().is_domain(only.ty) => {
                self.expect_value(parts.remove(0), span)
            }
            _ => self.domain_over(parts, span),
        }
    }

    fn domain_over(&mut self, ranges: Vec<Operand>, span: Span) -> Result<Expr> {
        if ranges.is_empty() || ranges.iter().any(|range| !self.types().is_range(range.ty())) {
            return error(span, "an array type needs a domain, or a range for each dimension");
        }
        if ranges.len() > MAX_RANK {
            return unsupported(span, format!("domains of more than {MAX_RANK} dimensions"));
        }
        self.call_library(Lang::Domain, ranges, span)
    }

    /// `[domain] element`: an array type, or if `element` is a value, a loop that repeats it.
    pub(super) fn bracket_expression(
        &mut self,
        domain: &'a [ast::Expr],
        element: Option<&'a ast::Expr>,
        span: Span,
    ) -> Result<Operand> {
        let is_open = matches!(domain, [] | [ast::Expr { kind: ast::ExprKind::Query(_), .. }]);
        let Some(element) = element.filter(|_| !is_open) else {
            return Ok(self.generic(Generic::Array).into());
        };
        match self.operand(element)? {
            Operand::Type(element) => {
                let domain = self.bracketed_domain(domain, span)?;
                self.array_type_expr(domain, element).map(Operand::Type)
            }
            Operand::Value(value) => {
                let over = match domain {
                    [only] => self.value(only)?,
                    _ => self.bracketed_domain(domain, span)?,
                };
                let (domain, iterand) = (self.domain_type_of(&over)?, self.iterand(over)?);
                self.elemental(Elemental::new(vec![iterand], value), domain, span)
                    .map(Operand::from)
            }
        }
    }

    /// `elements` are in row-major order.
    pub(super) fn array_literal(
        &mut self,
        shape: &[usize],
        elements: &'a [ast::Expr],
        span: Span,
    ) -> Result<Expr> {
        let expansion = elements.iter().find(|it| matches!(it.kind, ast::ExprKind::Expand(_)));
        if let Some(expansion) = expansion.filter(|_| shape.len() > 1) {
            return unsupported(expansion.span, "expanding a tuple in an array literal with rows");
        }
        let elements = self.operands(elements)?;
        self.array_of(shape, elements, span)
    }

    pub fn array_of(
        &mut self,
        shape: &[usize],
        elements: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        let elements = elements.into_iter().map(|element| {
            self.expect_value(element, span)
                .map(|element| self.materialized(element, Name::default()))
        });
        let elements = elements.collect::<Result<Vec<_>>>()?;
        let shape = if shape.len() == 1 { &[elements.len()] } else { shape };
        let Some(element) = self
            .common_type(&elements.iter().collect::<Vec<_>>())?
            .filter(|&ty| ty != TypeId::VOID)
        else {
            return error(span, "the elements of this array literal have no common type");
        };
        let element = self.stored_type(element);
        let range = |this: &mut Self, size: usize| {
            this.library_operand(
                Lang::Range,
                [Expr::int(0, span), Expr::count(size, span), Expr::bool(true, span)]
                    .map(Operand::from),
                span,
            )
        };
        let ranges = shape.iter().map(|&size| range(self, size)).collect::<Result<_>>()?;
        let domain = self.domain_over(ranges, span)?;
        let ty = self.intern(Type::Array(self.types().array_over(domain.ty, element)));
        let declared = Shape { domain, element: element.into() };
        let array = self.allocate(ty, declared, Name::default(), Contents::Uninitialized)?;
        self.filled(array, Name::default(), |this, array| {
            if let Some(table) = this.table_of(&elements, element) {
                let operands = [array.into(), this.bytes_constant(&table, span)?.into()];
                return Ok(vec![this.call_library(Lang::Unpack, operands, span)?.into()]);
            }
            let stores = elements.into_iter().enumerate().map(|(order, value)| {
                let indices = unravel(order, shape).map(|index| Expr::count(index, span)).collect();
                let place = Expr::new(
                    ExprKind::Element { array: array.clone().into(), indices },
                    element,
                    span,
                );
                Ok(Expr::store(place, this.initialize(element.into(), value, Name::default())?)
                    .into())
            });
            stores.collect()
        })
    }
}

/// The indices of the element that comes at `order` in an array of this `shape`.
fn unravel(order: usize, shape: &[usize]) -> impl Iterator<Item = usize> {
    (0..shape.len()).map(move |dimension| {
        order / shape[dimension + 1..].iter().product::<usize>() % shape[dimension]
    })
}
