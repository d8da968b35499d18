//! Expressions.

mod application;
mod arithmetic;
mod cast;
mod complex;
mod conditional;
mod filter;
pub(super) mod fold;
mod forwarding;
mod gpu;
mod index;
mod literal;
mod member;
mod name;
mod operator;
mod primitive;
mod reduce;
mod reflection;
mod scan;
mod table;
mod text;

pub use application::Actuals;
use belfry_diagnostics::Span;
use belfry_syntax::ast::TypeDecorator::{Single, Sync};
use belfry_syntax::ast::{self, ExprKind, Ident, TypeDecorator};
use belfry_typed::{Constant, Expr, Type};
pub use operator::operands;
pub use reduce::is_built_in;

use crate::body::BodyResolver;
use crate::body::types::management;
use crate::error::{Result, error, unsupported};
use crate::instances::Generic;
use crate::lang_items::Lang;
use crate::limits;
use crate::operand::{Operand, TypeExpr};

impl<'a> BodyResolver<'_, 'a> {
    pub fn operand(&mut self, expr: &'a ast::Expr) -> Result<Operand> {
        limits::check_nesting(self.instances.waiting.expressions, expr.span)?;
        self.instances.waiting.expressions += 1;
        let operand = self.expression(expr);
        self.instances.waiting.expressions -= 1;
        operand
    }

    fn expression(&mut self, expr: &'a ast::Expr) -> Result<Operand> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal, span).map(Operand::from),
            ExprKind::Name(name) => self.name(Ident { name: *name, span }),
            ExprKind::Query(None) => Ok(self.generic(Generic::Any).into()),
            ExprKind::Member { base, member } => self.member_expression(expr, base, *member),
            ExprKind::Call { callee, actuals, .. } => {
                let result = self.application(callee, actuals, span)?;
                result.as_value().inspect(|call| self.check_handled(call));
                Ok(result)
            }
            ExprKind::Primitive { name, actuals } => self.primitive(name, actuals, span),
            ExprKind::Unary { op, operand } => {
                self.operand(operand).and_then(|operand| self.unary(*op, operand, span))
            }
            ExprKind::Binary { op, left, right } => self.binary_expression(*op, left, right, span),
            ExprKind::Cast { value, ty } => {
                let (value, ty) = (self.operand(value)?, self.type_expr(ty)?);
                self.cast(value, ty, span)
            }
            ExprKind::Range { low, high, open } => {
                self.range_literal(low.as_deref(), high.as_deref(), *open, span).map(Operand::from)
            }
            ExprKind::Tuple(parts) => {
                self.operands(parts).and_then(|parts| self.tuple(parts, span))
            }
            ExprKind::Array(elements) => {
                self.array_literal(&[elements.len()], elements, span).map(Operand::from)
            }
            ExprKind::ShapedArray { shape, elements } => {
                self.array_literal(shape, elements, span).map(Operand::from)
            }
            ExprKind::AssociativeArray(pairs) => {
                self.associative_array(pairs, span).map(Operand::from)
            }
            ExprKind::Decorated { decorator: TypeDecorator::Sparse, ty } => {
                self.sparse_type(ty).map(Operand::Type)
            }
            ExprKind::Domain(ranges) => self.domain_literal(ranges, span).map(Operand::from),
            ExprKind::ArrayType { domain, element } => {
                self.bracket_expression(domain, element.as_deref(), span)
            }
            ExprKind::If { condition, then, otherwise: Some(otherwise) } => {
                self.conditional(condition, then, otherwise, span)
            }
            ExprKind::Loop { .. } if let Some(pairs) = self.filtered_pairs(expr)? => {
                let filter = if pairs.is_serial() { Lang::FilterInOrder } else { Lang::Filter };
                self.call_library(filter, [pairs.into()], span).map(Operand::from)
            }
            ExprKind::Loop { header, body } => {
                self.loop_expression(header, span, |this| this.operand(body)).map(Operand::from)
            }
            ExprKind::Reduce { op, operand } => self.reduce(op, operand, span).map(Operand::from),
            ExprKind::Decorated { decorator: TypeDecorator::Atomic, ty } => {
                self.atomic_type(ty, span).map(Operand::from)
            }
            ExprKind::Scan { op, operand } => self.scan(op, operand, span).map(Operand::from),
            ExprKind::New { ty, actuals } => {
                let actuals = self.actuals(actuals)?;
                Ok(self.new_expression(ty, actuals.list, span)?.after(actuals.before).into())
            }
            ExprKind::Let { declaration, body } => self.in_new_scope(|this| {
                let statements = this.variables(declaration)?;
                Ok(this.value(body)?.after(statements).into())
            }),

            ExprKind::Decorated { decorator: kind @ (Sync | Single), ty } => {
                let (ty, once) = (self.type_expr(ty)?.ty, Expr::bool(*kind == Single, span));
                self.library_operand(Lang::SyncType, [ty.into(), once.into()], span)
            }
            ExprKind::Implements { ty, interface } => {
                let (interface, types) = self.implements_parts(ty.as_deref(), interface)?;
                Ok(Expr::bool(self.implements(interface, &types)?, span).into())
            }
            ExprKind::Proc(decl) => self.anonymous_proc(decl, span),
            ExprKind::Try { operand, halts } => self.try_expression(operand, *halts),
            ExprKind::Decorated { decorator, ty } if let Some(managed) = management(*decorator) => {
                self.managed_type(managed, ty).map(Operand::from)
            }
            other => reject(other, span),
        }
    }

    pub fn value(&mut self, expr: &'a ast::Expr) -> Result<Expr> {
        let operand = self.operand(expr)?;
        self.expect_value(operand, expr.span)
    }

    pub fn expect_value(&self, operand: Operand, span: Span) -> Result<Expr> {
        match operand {
            Operand::Value(value) => Ok(value),
            Operand::Type(ty) => error(
                span,
                format!("the type '{}' is used where a value is needed", self.type_name(ty.ty)),
            ),
        }
    }

    pub fn type_expr(&mut self, expr: &'a ast::Expr) -> Result<TypeExpr> {
        match self.operand(expr)? {
            Operand::Type(ty) => Ok(ty),
            Operand::Value(_) => error(expr.span, "a value is used where a type is needed"),
        }
    }

    pub fn condition_of(&mut self, expr: &'a ast::Expr) -> Result<Expr> {
        let value = self.value(expr)?;
        self.condition(value)
    }

    pub fn param_int(&mut self, expr: &'a ast::Expr) -> Result<i128> {
        let value = self.value(expr)?;
        match (value.as_constant(), &self.types()[value.ty]) {
            (Some(Constant::Int(value)), Type::Int(_)) => Ok(value),
            _ => error(expr.span, "an integer that is known at compile time is needed here"),
        }
    }

    pub fn param_bool(&mut self, expr: &'a ast::Expr) -> Result<bool> {
        match self.condition_of(expr)?.as_constant() {
            Some(Constant::Bool(value)) => Ok(value),
            _ => error(expr.span, "a condition that is known at compile time is needed here"),
        }
    }
}

/// The error for an expression that means nothing where it stands, or nothing to us yet.
fn reject<T>(kind: &ExprKind, span: Span) -> Result<T> {
    let message = match kind {
        ExprKind::Ignored => "'_' has no value",
        ExprKind::Query(_) => "a query such as '?t' is allowed only in a formal's type",
        ExprKind::Expand(_) => "a tuple can be expanded only among arguments or in another tuple",
        ExprKind::Zip(_) => "'zip' is allowed only in a loop or a reduction",
        ExprKind::If { .. } => {
            "an 'if' expression needs an 'else', unless it filters a loop expression"
        }
        _ => return unsupported(span, "this expression"),
    };
    error(span, message)
}
