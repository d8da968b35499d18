//! A record's `=`, `init=` and cast go together: the compiler may turn one into another, so they must agree.

use belfry_diagnostics::Span;
use belfry_syntax::ast::Linkage;
use belfry_typed::{Name, Type, TypeId};

use crate::body::BodyResolver;
use crate::body::call::{Call, Callee};
use crate::error::{Result, error};
use crate::operand::Actual;

impl BodyResolver<'_, '_> {
    /// For an assignment of a `from` to a `to` that has been resolved.
    pub fn check_record_assignment(&mut self, [to, from]: [TypeId; 2], span: Span) -> Result<()> {
        let element = self.types().array(to).map_or(to, |array| array.element);
        let (Type::Record(record), Some(decl)) =
            (self.types()[element].clone(), self.types().users_decl_of(element))
        else {
            return Ok(());
        };
        let source = if element == to { from } else { element };
        let operands = [element, source].map(|ty| self.stand_in(ty, span).into());
        let is_overloaded = self.decls.user_operators.contains(&Name::from("="))
            && self.has_candidate(Call {
                callee: Callee::ExactOperator,
                ..Call::operator("=", operands, span)
            })?;
        let name = self.type_name(element);
        if !is_overloaded
            && let Some(field) =
                self.types().records[record].fields.iter().find(|field| field.constant)
        {
            return error(
                span,
                format!("a '{name}' cannot be assigned, since its field '{}' is const", field.name),
            );
        }
        let is_extern = !matches!(self.decls.records[decl].linkage, Linkage::Chapel);
        let is_own_type = self.types().decl_of(source) == Some(decl);
        if is_extern || is_overloaded == is_own_type {
            return Ok(());
        }
        let actuals = vec![Actual::positional(self.stand_in(source, span))];
        let initializer =
            Call { callee: Callee::Initializer(element), ..Call::new("init=", actuals, span) };
        match (is_overloaded, self.has_candidate(initializer)?) {
            (false, false) => Ok(()),
            (false, true) => error(
                span,
                format!(
                    "'{name}' has an 'init=' of its own, so it needs an '=' too: the default one would copy its fields as they are"
                ),
            ),
            (true, true) => self.check_has_cast(source, element, span),
            (true, false) => error(
                span,
                format!(
                    "'{name}' has an '=' from '{}', so it needs an 'init=' from that too",
                    self.type_name(source)
                ),
            ),
        }
    }

    /// For a record `to` that has an `init=` from the type `from`.
    pub(super) fn check_has_cast(&mut self, from: TypeId, to: TypeId, span: Span) -> Result<()> {
        let is_exempt = self.in_library(span)
            || self.types().is_generic(to)
            || self.types().users_decl_of(to).is_none()
            || self.types().decl_of(from) == self.types().decl_of(to);
        let cast = Call::operator(":", [self.stand_in(from, span).into(), to.into()], span);
        if is_exempt || self.has_candidate(cast)? {
            return Ok(());
        }
        let [from, to] = [from, to].map(|ty| self.type_name(ty));
        error(
            span,
            format!(
                "'{to}' has an 'init=' from '{from}', so it needs a cast too: 'operator :(from: {from}, type t: {to})'"
            ),
        )
    }
}
