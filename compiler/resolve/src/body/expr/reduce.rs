//! Reductions. An expression is a loop with a reduce intent, and the operators are the library's.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, ReduceOp};
use belfry_typed::{
    Block, Elemental, Expr, Holds, Iterand, Loop, LoopKind, Reduction, Stmt, Type, TypeId,
};

use crate::body::BodyResolver;
use crate::body::stmt::Division;
use crate::error::{Result, unsupported};
use crate::lang_items::{Item, Lang, NamedReduction};

impl<'a> BodyResolver<'_, 'a> {
    /// `op reduce operand`
    pub(super) fn reduce(
        &mut self,
        op: &'a ReduceOp,
        operand: &'a ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        if let Some(result) = self.by_users_operator(Lang::ReduceBy, op, operand, span)? {
            return Ok(result);
        }
        let is_sum = matches!(op, ReduceOp::Operator(ast::BinaryOp::Add));
        let op = self.reduce_op(op, span)?;
        let pairs = self.filtered_pairs(operand)?;
        let is_filtered = pairs.is_some();
        let values =
            pairs.map_or_else(|| self.zipped_values(operand, true), |pairs| Ok(vec![pairs]))?;
        if let [arrays] = &values[..]
            && self.element_type(arrays.ty).is_some_and(|it| self.types().is_array(it))
        {
            return self.call_library(Lang::ReduceArrays, [op.into(), arrays.clone().into()], span);
        }
        let is_plain = |this: &mut Self, it: &Expr| {
            this.element_type(it.ty).is_some_and(|it| this.types().is_plain(it))
        };
        let Division { mut before, leader, values, is_by_overload } =
            match values.iter().all(|it| is_plain(self, it)) {
                true => self.divide(operand, values, span)?,
                false => Division::whole(values),
            };
        let (iterands, mut element) = self.elements_to_combine(operand, values)?;
        let is_kept = is_filtered.then(|| self.field(element.clone(), 0));
        if is_filtered {
            element = self.field(element, 1);
        }
        // A sum in half precision would stop growing at 2,048 times its terms.
        let narrow = Some(element.ty).filter(|&ty| is_sum && self.types()[ty] == Type::Real(16));
        if narrow.is_some() {
            let wide = self.intern(Type::Real(32));
            element = self.convert_scalar(element, wide);
        }
        let (declaration, total) = self.new_total(op.clone(), element.ty, Holds::Borrowed, span)?;
        let body = |step: Expr| {
            let then = Block::new(vec![step.into()]);
            let Some(condition) = is_kept else { return then };
            let otherwise = Block::default();
            Block::new(vec![Stmt::branch(condition, then, otherwise, span)])
        };

        let each = if iterands.iter().any(Iterand::is_serial) && !is_by_overload
            || !self.types().is_plain(total.ty)
        {
            let step = self.accumulate(op, total.clone(), element)?;
            Loop::new(LoopKind::Serial, iterands, body(step))
        } else {
            let reduction = self.reduction(op.clone(), total.clone())?;
            let step = self.accumulate(op, self.variable(reduction.accumulator, span), element)?;
            Loop {
                reductions: vec![reduction],
                ..Loop::new(LoopKind::Expression, iterands, body(step))
            }
        };
        let result =
            self.program.moved(total.as_variable().expect("the total is a variable"), span);
        before.extend([declaration, self.led(leader, each, span)?]);
        Ok(narrow.into_iter().fold(result, |sum, ty| self.convert_scalar(sum, ty)).after(before))
    }

    /// Calls the library's `procedure` with `op` and the elements, if `op` is a class.
    pub(super) fn by_users_operator(
        &mut self,
        procedure: Lang,
        op: &'a ReduceOp,
        operand: &'a ast::Expr,
        span: Span,
    ) -> Result<Option<Expr>> {
        let ReduceOp::Named(name) = op else { return Ok(None) };
        if is_built_in(name) {
            return Ok(None);
        }
        let (class, values) = (self.open_type(name)?, self.zipped_values(operand, true)?);
        self.types().expect_class(class, "reduce", name.span)?;
        let domain = self.domain_type_of(&values[0])?;
        let (iterands, element) = self.elements_to_combine(operand, values)?;
        let elements = self.elemental(Elemental::new(iterands, element), domain, span)?;
        self.call_library(procedure, [class.into(), elements.into()], span).map(Some)
    }

    /// Iterands over the `values` of `operand`, and what they yield together.
    pub(super) fn elements_to_combine(
        &mut self,
        operand: &ast::Expr,
        values: Vec<Expr>,
    ) -> Result<(Vec<Iterand>, Expr)> {
        let span = operand.span;
        let iterands = self.iterands(values)?;
        self.check_parallel_zip(&iterands, span)?;
        let mut elements: Vec<_> =
            iterands.iter().map(|iterand| self.variable(iterand.index, span).into()).collect();
        let element = match operand.kind {
            ast::ExprKind::Zip(_) => self.tuple(elements, span)?,
            _ => elements.remove(0),
        };
        Ok((iterands, self.expect_value(element, span)?))
    }

    /// The declaration of a variable that starts as the identity of `op`, and that variable.
    pub(super) fn new_total(
        &mut self,
        op: Expr,
        element: TypeId,
        holds: Holds,
        span: Span,
    ) -> Result<(Stmt, Expr)> {
        let identity =
            self.call_library(Lang::ReduceIdentity, [op.into(), element.into()], span)?;
        let total = self.new_variable("", identity.ty, holds, span);
        self.program.variables[total].mutated = true;
        Ok((Stmt::declare(total, identity), self.variable(total, span)))
    }

    /// The operator's name, as the `param` string by which the library knows it.
    pub fn reduce_op(&mut self, op: &ReduceOp, span: Span) -> Result<Expr> {
        let name = match op {
            ReduceOp::Operator(op) => op.symbol(),
            ReduceOp::Named(name) => match name.kind {
                ast::ExprKind::Name(known) if is_built_in(name) => known.as_str(),
                _ => return unsupported(span, "reduce intents on a loop expression"),
            },
        };
        self.string_constant(name, span)
    }

    /// `with (op reduce target)`
    pub fn reduction(&mut self, op: Expr, target: Expr) -> Result<Reduction> {
        let (ty, span) = (target.ty, target.span);
        if !self.types().is_plain(ty) {
            return unsupported(
                span,
                format!("a reduce intent on a variable of type '{}'", self.type_name(ty)),
            );
        }
        let identity =
            self.call_library(Lang::ReduceStart, [op.clone().into(), ty.into()], span)?;
        let sides = [op, self.stand_in(ty, span), self.stand_in(ty, span)];
        let combine = self.call_library(Lang::ReduceCombine, sides.map(Into::into), span)?.callee();
        let accumulator = self.new_variable("", ty, Holds::Borrowed, span);
        self.program.variables[accumulator].mutated = true;
        Ok(Reduction { target, accumulator, identity, combine })
    }

    /// `total reduce= element`
    pub fn accumulate(&mut self, op: Expr, total: Expr, element: Expr) -> Result<Expr> {
        let span = element.span;
        self.call_library(Lang::ReduceAccumulate, [op, total, element].map(Into::into), span)
    }
}

pub fn is_built_in(op: &ast::Expr) -> bool {
    matches!(op.kind, ast::ExprKind::Name(name) if NamedReduction::named(&name).is_some())
}
