//! `value: type`

use belfry_diagnostics::Span;
use belfry_typed::{Constant, Expr, Name, Type, TypeId};

use super::fold;
use super::operator::operands;
use crate::body::BodyResolver;
use crate::body::call::{Call, Outcome};
use crate::error::{Result, error, unsupported};
use crate::lang_items::{Builtin, Lang};
use crate::operand::{Operand, TypeExpr};

impl BodyResolver<'_, '_> {
    pub(super) fn cast(&mut self, operand: Operand, to: TypeExpr, span: Span) -> Result<Operand> {
        if to.shape.is_some() {
            let is_array =
                self.types().is_array(to.ty) && self.element_type(operand.ty()).is_some();
            let Some(shape) = to.shape.as_ref().filter(|_| is_array) else {
                return unsupported(span, "this cast to a type with a domain");
            };
            let elements = self.cast(operand, shape.element.clone(), span)?;
            let elements = self.expect_value(elements, span)?;
            return self.initialize(to, elements, Name::default()).map(Operand::from);
        }
        let call = match self.users_operator(Call::operator(":", [operand, to.ty.into()], span))? {
            Outcome::Resolved(result) => return Ok(result),
            Outcome::NoMatch(call) => call,
        };
        let [operand, _] = operands(call.actuals);
        if let Some(folded) = self.fold_cast(&operand, to.ty, span)? {
            return Ok(folded.into());
        }
        if let Some(cast) = self.cast_class(&operand, to.ty, span)? {
            return Ok(cast);
        }
        let value = self.expect_value(operand, span)?;
        let is_number = |ty| matches!(self.types()[ty], Type::Bool | Type::Int(_) | Type::Real(_));
        let is_pointer = |ty| matches!(self.types()[ty], Type::Pointer(_));
        let is_object = self.types().open_class(value.ty).is_some() && to.ty == TypeId::ADDRESS
            || is_pointer(value.ty)
                && self.types().class(to.ty).is_some_and(|it| !it.management.is_managed());
        if is_object
            || is_number(value.ty) && is_number(to.ty)
            || is_pointer(value.ty) && is_pointer(to.ty)
        {
            return Ok(Expr { span, ..self.convert_scalar(value, to.ty) }.into());
        }
        let is_to_enum =
            self.types().int(value.ty).is_some() && matches!(self.types()[to.ty], Type::Enum(_));
        if is_to_enum && self.has_handler() {
            return self.library_operand(Lang::EnumOrThrow, [value.into(), to.ty.into()], span);
        }
        if self.is_complex_cast(value.ty, to.ty) {
            return self.complex_cast(value, to.ty).map(Operand::from);
        }
        if self.types().is_instance(value.ty, to.ty) || self.converts(value.ty, to.ty, span)? {
            return self.coerce(value, to.ty).map(Operand::from);
        }
        match self.try_call(Call::operator(":", [value.into(), to.ty.into()], span))? {
            Outcome::Resolved(result) => Ok(result),
            Outcome::NoMatch(call) if let Some(promoted) = self.promotable(&call.actuals) => self
                .promote(call.actuals, &promoted, span, |this, mut actuals| {
                    this.cast(actuals.remove(0).operand, to, span)
                }),
            Outcome::NoMatch(call) => {
                let (from, to) =
                    (self.type_name(call.actuals[0].operand.ty()), self.type_name(to.ty));
                error(span, format!("illegal cast from {from} to {to}"))
            }
        }
    }

    /// The casts of types, enums and strings that give a `param`.
    fn fold_cast(&mut self, operand: &Operand, to: TypeId, span: Span) -> Result<Option<Expr>> {
        let (from, to_string) =
            (operand.ty(), self.types().builtin_of(to) == Some(Builtin::String));
        let constant =
            match (operand, operand.as_constant(), &self.types()[from], &self.types()[to]) {
                (Operand::Type(_), ..) if to_string => {
                    Constant::String(self.type_name(from).as_str().into())
                }
                (_, Some(constant), Type::Bool | Type::Int(_) | Type::Enum(_), _) if to_string => {
                    Constant::String(self.types().constant_text(constant, from).as_str().into())
                }
                (_, Some(constant), Type::Bool | Type::Int(_) | Type::Enum(_), _)
                    if self.types().builtin_of(to) == Some(Builtin::Bytes) =>
                {
                    return self
                        .bytes_constant(self.types().constant_text(constant, from).as_bytes(), span)
                        .map(Some);
                }
                (_, Some(Constant::Real(bits)), Type::Real(_), _)
                    if to_string && f64::from_bits(bits).is_finite() =>
                {
                    Constant::String(fold::real_text(f64::from_bits(bits)).as_str().into())
                }
                (_, Some(text @ Constant::String(_)), _, Type::Pointer(_)) => text,
                (_, Some(Constant::String(text)), ..)
                    if self.types().builtin_of(to) == Some(Builtin::Bytes) =>
                {
                    return self.bytes_constant(text.as_bytes(), span).map(Some);
                }
                (_, Some(Constant::String(text)), _, Type::Int(int))
                    if let Ok(number) = text.parse()
                        && int.holds(number) =>
                {
                    Constant::Int(number)
                }
                (_, Some(Constant::String(text)), _, &Type::Enum(id))
                    if let Some(ordinal) = self.decls.enums[id]
                        .decl
                        .constants
                        .iter()
                        .position(|constant| constant.name.name == text) =>
                {
                    Constant::Int(ordinal as i128)
                }
                (
                    _,
                    Some(Constant::Int(ordinal)),
                    &Type::Enum(id),
                    Type::Int(_) | Type::Real(_) | Type::Bool,
                ) => {
                    let value = self.enum_value(id, ordinal as usize, span).ok();
                    return Ok(value.map(|value| self.convert_scalar(Expr::int(value, span), to)));
                }
                (_, Some(Constant::Int(value)), Type::Int(_), &Type::Enum(id)) => {
                    let count = self.decls.enums[id].decl.constants.len();
                    match (0..count).find(|&ordinal| {
                        self.enum_value(id, ordinal, span).is_ok_and(|other| other == value)
                    }) {
                        Some(ordinal) => Constant::Int(ordinal as i128),
                        None => return Ok(None),
                    }
                }
                _ => return Ok(None),
            };
        Ok(Some(Expr::constant(constant, to, span)))
    }
}
