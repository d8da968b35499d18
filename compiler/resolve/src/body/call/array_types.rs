//! An array type has a part that is known only at run time, its domains. They are passed and returned
//! as values beside the static type.

use std::iter::successors;

use belfry_diagnostics::Span;
use belfry_typed::{Expr, TypeId};

use super::matching::{Argument, ArgumentSource};
use crate::body::BodyResolver;
use crate::error::{Result, unsupported};
use crate::operand::{Operand, Shape, TypeExpr};

/// Its own domain, and that of any element that is an array.
fn domains_of(operand: &Operand) -> impl Iterator<Item = &Expr> {
    let shape = if let Operand::Type(ty) = operand { ty.shape.as_deref() } else { None };
    successors(shape, |shape| shape.element.shape.as_deref()).map(|shape| &shape.domain)
}

impl BodyResolver<'_, '_> {
    pub(super) fn add_domains(&mut self, actual: &Operand, arguments: &mut Vec<Argument>) {
        for domain in domains_of(actual) {
            let variable = self.new_reference("", domain.ty, domain.span);
            let source = ArgumentSource::Default(domain.clone());
            arguments.push(Argument::Value { variable, source });
        }
    }

    /// The inverse of [`Self::add_domains`].
    pub(super) fn with_domains(&self, ty: TypeId, domains: &[Operand]) -> TypeExpr {
        // A sparse or a distributed domain's type has one too, and no elements.
        let element = self.types().array(ty).map_or(TypeId::VOID, |array| array.element);
        let shape = domains.split_first().and_then(|(domain, inner)| {
            let element = self.with_domains(element, inner);
            Some(Box::new(Shape { domain: domain.as_value()?.clone(), element }))
        });
        TypeExpr { ty, shape }
    }

    /// What the function of a `type` procedure returns for `result`, if it must run at all: one domain, or
    /// a tuple of them.
    pub(super) fn returned_domains(
        &mut self,
        result: &Operand,
        span: Span,
    ) -> Result<Option<Expr>> {
        let domains: Vec<_> = domains_of(result).cloned().collect();
        // A method without parentheses may be asked of an object that is not there.
        let parameters = &self.function().parameters;
        let is_passed = |it: &Expr| it.root_variable().is_some_and(|it| parameters.contains(&it));
        let is_asked =
            domains.first().is_some_and(is_passed) && self.returns().decl.formals.is_none();
        if domains.is_empty()
            || is_asked
            || self.in_library(span)
            || !self.types().is_array(result.ty())
        {
            return Ok(None);
        }
        // An array must follow such a domain, and not a copy.
        let outlives = |domain: &Expr| {
            !domain.is_temporary(self.program)
                && domain.root_variable().is_none_or(|id| {
                    let variable = &self.program.variables[id];
                    variable.owner != Some(self.id) || !variable.holds.owns()
                })
        };
        let (value, stored) = match &domains[..] {
            [only] if outlives(only) => {
                (only.clone(), self.program.types.reference_to(only.ty, true))
            }
            [only] => (self.owned(only.clone())?, only.ty),
            _ if domains.iter().any(outlives) => {
                return unsupported(
                    span,
                    "returning the type of an array of arrays over named domains",
                );
            }
            _ => {
                let tuple = self.tuple(domains.into_iter().map(Into::into).collect(), span)?;
                let tuple = self.expect_value(tuple, span)?;
                (self.owned(tuple.clone())?, tuple.ty)
            }
        };
        if ![TypeId::VOID, stored].contains(&self.function().result) {
            return unsupported(span, "returning array types over both named and unnamed domains");
        }
        self.function_mut().result = stored;
        self.instances.array_types.insert(self.id, result.ty());
        Ok(Some(value))
    }

    /// The type `ty`, over the domains that `call` returns.
    pub(super) fn over_returned_domains(&mut self, ty: TypeId, call: Expr) -> Operand {
        let domains: Vec<Operand> = match self.types().is_domain(call.ty) {
            true => vec![call.into()],
            false => {
                let count = self.types().parts(call.ty).len();
                (0..count).map(|position| self.field(call.clone(), position).into()).collect()
            }
        };
        Operand::Type(self.with_domains(ty, &domains))
    }
}
