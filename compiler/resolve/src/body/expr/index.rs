//! Indexing. Arrays and tuples are the compiler's; anything else is the method `this`.

use belfry_diagnostics::Span;
use belfry_typed::{ArrayType, Constant, Expr, ExprKind, Name, Type, TypeId};

use super::application::tuple_position;
use crate::body::BodyResolver;
use crate::body::call::{Call, Outcome};
use crate::error::{Result, error, follow_on, unsupported};
use crate::instances::Generic;
use crate::lang_items::Builtin;
use crate::operand::{Actual, Operand, has_error};

impl BodyResolver<'_, '_> {
    pub(super) fn index(
        &mut self,
        base: Operand,
        mut actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Operand> {
        if has_error(&actuals) {
            return follow_on();
        }
        let base = match base {
            Operand::Value(value) => {
                self.note_indexed(&value);
                self.materialized(value, Name::default()).into()
            }
            ty => ty,
        };
        match (self.types()[base.ty()].clone(), &base) {
            (Type::Tuple(parts), _) if actuals.len() == 1 && self.is_index(&actuals[0].operand) => {
                let index = self.expect_value(actuals.remove(0).operand, span)?;
                return self.component(base, &parts, index, span);
            }
            (Type::Tuple(_), _)
                if actuals.iter().any(|actual| self.types().is_range(actual.operand.ty())) =>
            {
                return unsupported(span, "slices of tuples");
            }
            (_, Operand::Type(partial))
                if self.types().is_generic(partial.ty)
                    && let Some(decl) = self.types().decl_of(partial.ty) =>
            {
                return self
                    .instantiate_further(decl, partial.ty, actuals, span)
                    .map(Operand::from);
            }
            (_, Operand::Value(value))
                if self.types().builtin_of(value.ty) == Some(Builtin::Proc) =>
            {
                let procedure = self.expect_value(base, span)?;
                return self.call_value(procedure, actuals, span).map(Operand::from);
            }
            // `_tuple(?)`
            (Type::Generic(_), Operand::Type(_))
                if let [only] = &actuals[..]
                    && self.types().as_generic(only.operand.ty()) == Some(&Generic::Any) =>
            {
                return Ok(base);
            }
            (Type::Array(array), Operand::Value(_))
                if !self.types().is_irregular(array.domain)
                    && self.selects_element(array, &actuals) =>
            {
                let base = self.expect_value(base, span)?;
                return self.element(base, array, actuals, span).map(Operand::from);
            }
            _ => {}
        }
        let call = match self.try_call(Call::method(base, "this", actuals, span))? {
            Outcome::Resolved(result) => return Ok(result),
            Outcome::NoMatch(call) => call,
        };
        let call = match self.forwarded(call, |this, mut call| {
            let base = call.actuals.remove(0).operand;
            this.index(base, call.actuals, span).map(Outcome::Resolved)
        })? {
            Outcome::Resolved(result) => return Ok(result),
            Outcome::NoMatch(call) => call,
        };
        // `A[I]`, where `I` has several indices.
        let is_array = self.types().is_array(call.actuals[0].operand.ty());
        match self.promotable(&call.actuals[1..]).filter(|_| is_array) {
            Some(promoted) => self.promote(
                call.actuals,
                &[vec![false], promoted].concat(),
                span,
                |this, mut actuals| {
                    let base = actuals.remove(0).operand;
                    this.index(base, actuals, span)
                },
            ),
            None => {
                let indices: Vec<_> = call.actuals[1..]
                    .iter()
                    .map(|actual| self.types().operand_name(&actual.operand))
                    .collect();
                let base = self.types().operand_name(&call.actuals[0].operand);
                error(
                    span,
                    format!(
                        "a value of type '{base}' cannot be indexed with ({})",
                        indices.join(", ")
                    ),
                )
            }
        }
    }

    fn is_index(&self, operand: &Operand) -> bool {
        operand
            .as_value()
            .is_some_and(|value| matches!(self.types()[value.ty], Type::Int(_) | Type::Bool))
    }

    fn component(
        &mut self,
        tuple: Operand,
        parts: &[TypeId],
        index: Expr,
        span: Span,
    ) -> Result<Operand> {
        let index = self.convert_scalar(index, TypeId::INT);
        match (tuple, index.as_constant()) {
            (Operand::Type(_), Some(Constant::Int(index))) => {
                Ok(parts[tuple_position(index, parts.len(), span)?].into())
            }
            (Operand::Value(tuple), Some(Constant::Int(index))) => {
                Ok(Expr { span, ..self.field(tuple, tuple_position(index, parts.len(), span)?) }
                    .into())
            }
            (Operand::Value(tuple), _) if parts.iter().all(|part| *part == parts[0]) => {
                Ok(Expr::new(
                    ExprKind::Component { tuple: tuple.into(), index: index.into() },
                    parts[0],
                    span,
                )
                .into())
            }
            _ => {
                error(span, "the index of a tuple whose components differ in type must be a param")
            }
        }
    }

    /// Whether `actuals` are one index for each dimension, alone or in a tuple.
    fn selects_element(&self, array: ArrayType, actuals: &[Actual]) -> bool {
        let Some(mut types) = actuals
            .iter()
            .map(|actual| Some(actual.operand.as_value()?.ty))
            .collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        if let [only] = types[..]
            && let Type::Tuple(parts) = &self.types()[only]
        {
            types = parts.clone();
        }
        let wanted = self.types().index_type(array.domain);
        let fits = |&ty: &TypeId| {
            ty == wanted
                || self.types().int(wanted).is_some()
                    && matches!(self.types()[ty], Type::Int(_) | Type::Bool)
        };
        types.len() == array.rank && types.iter().all(fits)
    }

    fn element(
        &mut self,
        base: Expr,
        array: ArrayType,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Expr> {
        let mut indices = actuals
            .into_iter()
            .map(|actual| self.expect_value(actual.operand, span))
            .collect::<Result<Vec<_>>>()?;
        let mut before = Vec::new();
        if self.types().is_tuple(indices[0].ty) {
            indices = self.tuple_parts(indices.remove(0), &mut before);
        }
        let indices =
            indices.into_iter().map(|index| self.convert_scalar(index, TypeId::INT)).collect();
        Ok(Expr::new(ExprKind::Element { array: base.into(), indices }, array.element, span)
            .after(before))
    }
}
