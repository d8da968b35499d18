//! Assignment to one place.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AssignOp, BinaryOp};
use belfry_typed::{Expr, ExprKind, Name, Stmt, Type, TypeId};

use crate::body::BodyResolver;
use crate::body::call::{Call, Outcome};
use crate::body::expr::operands;
use crate::error::{Result, error, follow_on};
use crate::lang_items::{Builtin, Lang};
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn assignment(
        &mut self,
        op: AssignOp,
        target: &'a ast::Expr,
        value: &'a ast::Expr,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        if op == AssignOp::Plain
            && let Some(variable) = self.awaiting_value(target)?
        {
            let value = self.value(value)?;
            return Ok(vec![self.first_assignment(variable, value, span)?]);
        }
        if op == AssignOp::Plain
            && let Some(postponed) = self.postponed_by(target)?
        {
            return self.complete(postponed, value, span);
        }
        let has_parts =
            matches!(target.kind, ast::ExprKind::Tuple(_)) || self.pack(target)?.is_some();
        if has_parts && op != AssignOp::Swap {
            return Ok(vec![self.tuple_assignment(op, target, value, span)?]);
        }
        let (left, right) = (self.operand_or_error(target)?, self.operand_or_error(value)?);
        if [&left, &right].iter().any(|side| side.ty() == TypeId::ERROR) {
            // Whether the target may be changed does not depend on the value.
            let place =
                left.as_value().filter(|it| it.ty != TypeId::ERROR && !self.types().is_lazy(it.ty));
            return place.map_or(Ok(()), |place| self.require_mutable(place)).and(follow_on());
        }
        let (target, value) =
            (self.expect_value(left, target.span)?, self.expect_value(right, value.span)?);
        let types = [target.ty, value.ty];
        let assignment = self.assign(op, target, value, span)?;
        if op == AssignOp::Plain && !self.in_library(span) {
            self.check_record_assignment(types, span)?;
        }
        Ok(vec![assignment.into()])
    }

    pub fn assign(&mut self, op: AssignOp, target: Expr, value: Expr, span: Span) -> Result<Expr> {
        if self.is_no_init(&value) {
            return error(value.span, "'noinit' can only initialize a variable or a field");
        }
        if self.types().is_lazy(target.ty) {
            return self.assign_each(op, [target, value].map(Actual::positional).into(), span);
        }
        self.require_mutable(&target)?;
        // The library's operators take no lazy values, and a domain is not assigned to by element.
        let is_domain = self.types().is_domain(target.ty);
        let value = if is_domain { self.materialized(value, Name::default()) } else { value };
        let symbol = match op {
            AssignOp::Plain => "=".to_owned(),
            AssignOp::Compound(op) => format!("{}=", op.symbol()),
            AssignOp::Swap => "<=>".to_owned(),
            AssignOp::Reduce => return self.reduce_assign(target, value, span),
        };
        let call = match self.users_operator(Call::operator(
            &symbol,
            [target.into(), value.into()],
            span,
        ))? {
            Outcome::Resolved(result) => return self.expect_value(result, span),
            Outcome::NoMatch(call) => call,
        };
        let [target, value] = operands(call.actuals).map(|side| self.expect_value(side, span));
        let (target, value) = (target?, value?);

        match op {
            AssignOp::Plain
                if self.types().is_flat(target.ty)
                    && !self.may_overlap_in_order(&value)
                    && self.conversion(&value, target.ty)?.is_some() =>
            {
                // A record's `=` takes it by reference. An attempt may be for what is then an initialisation.
                let is_record = self.types().users_decl_of(value.ty).is_some()
                    && self.types().class(value.ty).is_none();
                if is_record && self.instances.waiting.attempts == 0 {
                    self.choose_const_ref_overload(&value)?;
                }
                let value = self.coerce(value, target.ty)?;
                return Ok(Expr { span, ..Expr::store(target, value) });
            }
            AssignOp::Compound(written)
                if let Some((op, ty)) = self.scalar_operation(written, &target, &value) =>
            {
                // Arithmetic on bools gives an `int`, whatever the right side is.
                if ty != target.ty
                    && (target.ty == TypeId::BOOL || self.conversion(&value, target.ty)?.is_none())
                {
                    return self.cannot_assign(target.ty, ty, span);
                }
                let value = self.right_operand(op, target.ty, value);
                return Ok(Expr::new(
                    ExprKind::Update { op, target: target.into(), value: value.into() },
                    TypeId::VOID,
                    span,
                ));
            }
            _ => {}
        }
        match self.try_call(Call::operator(&symbol, [target.into(), value.into()], span))? {
            Outcome::Resolved(result) => self.expect_value(result, span),
            Outcome::NoMatch(call) => self.assign_without_overload(op, call),
        }
    }

    fn assign_without_overload(&mut self, op: AssignOp, call: Call) -> Result<Expr> {
        let (span, to, from) =
            (call.span, call.actuals[0].operand.ty(), call.actuals[1].operand.ty());
        if self.types().is_array(to) {
            return match self.types().builtin_of(from) {
                Some(Builtin::Range) => self.assign_range(op, call.actuals, span),
                _ => self.assign_each(op, call.actuals, span),
            };
        }
        match op {
            AssignOp::Compound(op) => {
                let [target, value] =
                    operands(call.actuals).map(|side| self.expect_value(side, span));
                let mut statements = Vec::new();
                let target = self.evaluated_once(target?, &mut statements);
                let result = match op {
                    BinaryOp::And | BinaryOp::Or => {
                        self.logical(op, target.clone(), value?, span)?
                    }
                    _ => self
                        .binary(op, target.clone().into(), value?.into(), span)
                        .and_then(|result| self.expect_value(result, span))?,
                };
                Ok(self.assign(AssignOp::Plain, target, result, span)?.after(statements))
            }
            AssignOp::Plain => self.cannot_assign(to, from, span),
            _ => self.unresolved(&call),
        }
    }

    /// An array takes as many of a range's indices as it has elements.
    fn assign_range(&mut self, op: AssignOp, sides: Vec<Actual>, span: Span) -> Result<Expr> {
        let [array, range] = operands(sides).map(|side| self.expect_value(side, span));
        let (mut array, mut range, mut before) = (array?, range?, Vec::new());
        if self.request.checks && self.element_type(array.ty) != Some(range.ty) {
            array = self.evaluated_once(array, &mut before);
            range =
                self.call_library(Lang::EnoughFor, [range.into(), array.clone().into()], span)?;
        }
        Ok(self.assign_each(op, [array, range].map(Actual::positional).into(), span)?.after(before))
    }

    /// Assigns to each element of the first of `sides`.
    fn assign_each(&mut self, op: AssignOp, sides: Vec<Actual>, span: Span) -> Result<Expr> {
        let [target, value] = operands(sides).map(|side| self.expect_value(side, span));
        self.pair_elements(target?, value?, span, |this, target, value| {
            this.assign(op, target, value, span)
        })
    }

    /// Runs `each` on every element of `target`, with its share of `value` or else all of that.
    pub fn pair_elements(
        &mut self,
        target: Expr,
        value: Expr,
        span: Span,
        each: impl FnOnce(&mut Self, Expr, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut sides = vec![Actual::positional(target), Actual::positional(value)];
        let element = self.element_type(sides[0].operand.ty()).expect("the target has elements");
        if let Operand::Value(value) = &mut sides[1].operand
            && self.stored_type(value.ty) != element
            && self.types().decl_of(value.ty) != self.types().decl_of(element)
        {
            *value = self.own_iterator(value.clone())?;
        }
        if let Operand::Value(value) = &mut sides[1].operand
            && self.is_tuple_of_elements(value.ty, element)
        {
            let parts = self.types().parts(value.ty);
            if parts.iter().any(|&part| part != parts[0]) {
                let uniform = self.intern(Type::Tuple(vec![element; parts.len()]));
                *value = self.coerce(value.clone(), uniform)?;
            }
        }
        let from = sides[1].operand.ty();
        let is_sequence =
            self.element_type(from).is_some() || self.is_tuple_of_elements(from, element);
        let promoted = [true, is_sequence && self.stored_type(from) != element];
        let each = self.promote(sides, &promoted, span, |this, actuals| {
            let [target, value] = operands(actuals).map(|side| this.expect_value(side, span));
            each(this, target?, value?).map(Operand::from)
        })?;
        self.expect_value(each, span)
    }

    /// Whether `A = tuple` gives each element one component, rather than the whole tuple.
    fn is_tuple_of_elements(&self, tuple: TypeId, element: TypeId) -> bool {
        let depth = |ty| {
            std::iter::successors(Some(ty), |&ty| {
                self.types().is_tuple(ty).then(|| self.types().parts(ty)[0])
            })
            .count()
        };
        depth(tuple) > depth(element)
    }

    /// Whether `value` is a tuple that refers to records, which the earlier stores of its assignment may change.
    fn may_overlap_in_order(&self, value: &Expr) -> bool {
        let is_referred =
            |part: &Expr| !part.is_temporary(self.program) && self.is_referred_to(part.ty);
        matches!(&value.kind, ExprKind::Aggregate(parts) if self.types().is_tuple(value.ty) && parts.iter().any(is_referred))
    }

    fn cannot_assign<T>(&self, to: TypeId, from: TypeId, span: Span) -> Result<T> {
        error(
            span,
            format!("cannot assign to {} from {}", self.type_name(to), self.type_name(from)),
        )
    }
}
