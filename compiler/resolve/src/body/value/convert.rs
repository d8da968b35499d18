//! Implicit conversions.

use belfry_diagnostics::Span;
use belfry_typed::{ClassType, Constant, Expr, ExprKind, Management, Primitive, Type, TypeId};

use crate::body::BodyResolver;
use crate::body::call::Call;
use crate::body::expr::fold;
use crate::error::{Result, error};
use crate::lang_items::{Builtin, Convention, Item, Lang};

/// From the most to the least preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conversion {
    Identity,
    /// One that every value of the type allows.
    Widening,
    /// Of a `param` that the narrower type holds exactly, or from `owned` to `shared`.
    Narrowing,
    /// Of a `param` real to the nearest narrower one.
    Rounding,
}

impl BodyResolver<'_, '_> {
    /// How `value` converts to `to` without a cast, if it does.
    pub fn conversion(&mut self, value: &Expr, to: TypeId) -> Result<Option<Conversion>> {
        if value.ty == to {
            return Ok(Some(Conversion::Identity));
        }
        if self.types().has_imaginary_part(to) {
            return self.complex_conversion(value, to);
        }
        if self.converts(value.ty, to, value.span)? {
            let [from, to] =
                [value.ty, to].map(|ty| self.types().class(ty).map(|class| class.management));
            let takes_object = (from, to) == (Some(Management::Owned), Some(Management::Shared));
            return Ok(Some(if takes_object {
                Conversion::Narrowing
            } else {
                Conversion::Widening
            }));
        }
        Ok(match (&value.kind, &self.types()[value.ty], self.types()[to].clone()) {
            (ExprKind::Constant(Constant::Int(value)), Type::Int(_), Type::Int(int)) => {
                int.holds(*value).then_some(Conversion::Narrowing)
            }
            (&ExprKind::Constant(Constant::Real(bits)), _, Type::Real(width)) => {
                let value = f64::from_bits(bits);
                let exact = fold::rounded(value, width) == value || value.is_nan();
                Some(if exact { Conversion::Narrowing } else { Conversion::Rounding })
            }
            (ExprKind::Constant(Constant::String(_)), ..) => {
                let raw = self.c_string_type();
                (to == raw
                    || self.types().is_c_pointer(to) && self.converts(raw, to, value.span)?)
                .then_some(Conversion::Narrowing)
            }
            (ExprKind::Aggregate(parts), Type::Tuple(_), Type::Tuple(targets))
                if parts.len() == targets.len() =>
            {
                let each =
                    parts.iter().zip(targets).map(|(part, target)| self.conversion(part, target));
                each.collect::<Result<Option<Vec<_>>>>()?.and_then(|each| each.into_iter().max())
            }
            _ => None,
        })
    }

    /// Whether every value of type `from` converts to `to`.
    pub fn converts(&mut self, from: TypeId, to: TypeId, span: Span) -> Result<bool> {
        Ok(match (self.types()[from].clone(), self.types()[to].clone()) {
            _ if from == to => true,
            _ if self.types().has_imaginary_part(to) => {
                let value = self.stand_in(from, span);
                self.complex_conversion(&value, to)?.is_some()
            }
            (Type::Bool, Type::Int(_)) | (Type::Int(_), Type::Real(_)) => true,
            (Type::Int(from), Type::Int(to)) => {
                from.bits < to.bits || from.bits == to.bits && from.signed
            }
            (Type::Real(from), Type::Real(to)) => from < to,
            (Type::Class(from), Type::Class(to)) => self.types().class_converts(from, to),
            (Type::Nil, Type::Class(class)) => class.nilable,
            (Type::Nil, Type::Pointer(_)) => true,
            (Type::Pointer(_), Type::Pointer(target)) => target == TypeId::VOID,
            (Type::Tuple(parts), Type::Tuple(targets)) if parts.len() == targets.len() => {
                let each = parts
                    .into_iter()
                    .zip(targets)
                    .map(|(part, target)| self.converts(part, target, span));
                each.collect::<Result<Vec<_>>>()?.into_iter().all(|converts| converts)
            }
            (_, Type::Record(_)) => {
                (self.types().is_c_pointer(to)
                    || matches!(
                        self.types().builtin_of(from),
                        Some(Builtin::Range | Builtin::Domain)
                    ) && self.types().builtin_of(from) == self.types().builtin_of(to))
                    && self
                        .call_library(Lang::Converts, [from.into(), to.into()], span)?
                        .as_constant()
                        == Some(Constant::Bool(true))
            }
            _ => false,
        })
    }

    /// `value` as a `to`, or an error that names both types.
    pub fn coerce(&mut self, value: Expr, to: TypeId) -> Result<Expr> {
        let span = value.span;
        if self.types().is_instance(value.ty, to) {
            return Ok(value);
        }
        let to = self.nearest_instance(value.ty, to);
        if self.conversion(&value, to)?.is_none() {
            let (from, to) = (self.type_name(value.ty), self.type_name(to));
            return error(
                span,
                format!("cannot convert a value of type '{from}' to '{to}' without a cast"),
            );
        }
        match self.types()[to].clone() {
            Type::Tuple(targets) => {
                let mut statements = Vec::new();
                let parts = self.tuple_parts(value, &mut statements).into_iter().zip(targets);
                let parts = parts.map(|(part, target)| {
                    // A borrow is of the original: its copy would take the object and end.
                    let part = match part.kind {
                        ExprKind::Copy { source, .. }
                            if self.types().open_class(part.ty).is_some() =>
                        {
                            *source
                        }
                        _ => part,
                    };
                    self.coerce(part, target).and_then(|part| self.owned(part))
                });
                Ok(Expr::aggregate(parts.collect::<Result<_>>()?, to, span).after(statements))
            }
            _ if self.types().has_imaginary_part(to) => self.complex_cast(value, to),
            Type::Class(_) => self.convert_class(value, to),
            Type::Record(_) => self.call_library(Lang::Convert, [value.into(), to.into()], span),
            _ => Ok(self.convert_scalar(value, to)),
        }
    }

    /// The instance of `set` that a class of type `ty` converts to best, or else `set` itself.
    pub fn nearest_instance(&mut self, ty: TypeId, set: TypeId) -> TypeId {
        let Some(class) = self.types().class(ty).filter(|_| self.types().is_generic(set)) else {
            return set;
        };
        let mut conversions = self.class_conversions(class);
        if class.management == Management::Owned {
            conversions.extend(
                self.class_conversions(ClassType { management: Management::Shared, ..class }),
            );
        }
        let mut conversions = conversions.into_iter();
        conversions.find(|&candidate| self.types().is_instance(candidate, set)).unwrap_or(set)
    }

    /// What a cast between scalar types does. A `param` stays one.
    pub fn convert_scalar(&self, value: Expr, to: TypeId) -> Expr {
        let span = value.span;
        match value.as_constant().and_then(|constant| fold::convert(constant, &self.types()[to])) {
            Some(constant) => Expr::constant(constant, to, span),
            None if value.ty == to => value,
            None if self.types().open_class(value.ty).is_some() || value.ty == TypeId::NIL => {
                Expr::primitive(Primitive::Borrow, vec![value], to, span)
            }
            None => Expr::new(ExprKind::Convert(value.into()), to, span),
        }
    }

    /// `value` as the condition of an `if` or a loop.
    pub fn condition(&mut self, value: Expr) -> Result<Expr> {
        match self.types()[value.ty] {
            Type::Bool | Type::Int(_) => Ok(self.convert_scalar(value, TypeId::BOOL)),
            _ if self.types().is_c_pointer(value.ty) => {
                Ok(self.convert_scalar(self.field(value, 0), TypeId::BOOL))
            }
            Type::Class(_) => Ok(self.is_not_nil(value)),
            _ if self.types().decl_of(value.ty).is_some_and(|decl| {
                self.decls.has_member(decl, Convention::AsCondition.name(), self.scope)
            }) =>
            {
                let (name, span) = (Convention::AsCondition.name(), value.span);
                self.call_for_value(Call::method(value.into(), name, Vec::new(), span))
            }
            _ => error(
                value.span,
                format!("a condition must be a bool, not '{}'", self.type_name(value.ty)),
            ),
        }
    }

    /// The one of `values`' types that all of them convert to best.
    pub fn common_type(&mut self, values: &[&Expr]) -> Result<Option<TypeId>> {
        // A `param` adapts to the others, so their types are tried first.
        let (params, others): (Vec<&Expr>, Vec<&Expr>) =
            values.iter().partition(|value| value.as_constant().is_some());
        let mut candidates: Vec<_> =
            others.into_iter().chain(params).map(|value| value.ty).collect();
        // Classes may have an ancestor in common, or be nilable together.
        if let Some(class) = candidates.iter().find_map(|&ty| self.types().class(ty)) {
            candidates.extend(self.class_conversions(class));
        }
        let mut tried = Vec::new();
        for candidate in candidates {
            if tried.contains(&candidate) {
                continue;
            }
            tried.push(candidate);
            let each = values
                .iter()
                .map(|value| self.conversion(value, candidate))
                .collect::<Result<Vec<_>>>()?;
            if each.into_iter().all(|conversion| {
                conversion.is_some_and(|conversion| conversion < Conversion::Rounding)
            }) {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}
