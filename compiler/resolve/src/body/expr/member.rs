//! `base.member` without arguments.

use belfry_syntax::ast::{self, Ident, Intent};
use belfry_typed::{Expr, Name, Type, TypeId};

use crate::body::BodyResolver;
use crate::body::call::{Call, Outcome};
use crate::declarations::ProcId;
use crate::error::{Result, error};
use crate::instances::Generic;
use crate::lang_items::{Item, Member};
use crate::operand::{Actual, Operand, TypeExpr};

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn member_expression(
        &mut self,
        whole: &'a ast::Expr,
        base: &'a ast::Expr,
        member: Ident,
    ) -> Result<Operand> {
        if let Some(found) = self.find(whole)? {
            return self.found_operand(found, member);
        }
        if member.name == "size"
            && let Some(parts) = self.pack(base)?
        {
            return Ok(Expr::count(parts.len(), whole.span).into());
        }
        if base.is_name("this") {
            return self.member_of_receiver(member);
        }
        // What is only asked for its type throws nothing.
        let tries =
            if member.name == "type" { self.tries.inside_try(false, true) } else { self.tries };
        let outer = self.is_only_typed;
        self.is_only_typed |= member.name == "type";
        let base = self.with_tries(tries, |this| this.operand(base));
        self.is_only_typed = outer;
        self.member(base?, member)
    }

    /// `this.member`
    pub(super) fn member_of_receiver(&mut self, member: Ident) -> Result<Operand> {
        match self.member_under_construction(member)? {
            Some(field) => Ok(field),
            None => match self.receiver_of(member)? {
                // In the formals of an initializer, `this` stands for the type being made.
                ty @ Operand::Type(_) if member.name == "type" => Ok(ty),
                this => self.member(this, member),
            },
        }
    }

    pub fn member(&mut self, base: Operand, member: Ident) -> Result<Operand> {
        match self.try_member(base, member)? {
            Outcome::Resolved(result) => Ok(result),
            Outcome::NoMatch(call) => self.unresolved(&call),
        }
    }

    fn try_member(&mut self, base: Operand, member: Ident) -> Result<Outcome> {
        match self.own_member(base, member)? {
            Outcome::NoMatch(call) => self.forwarded(call, |this, mut call| {
                this.try_member(call.actuals.remove(0).operand, Ident { name: call.name, ..member })
            }),
            resolved => Ok(resolved),
        }
    }

    /// A field, an enum's constant, or the result of a method without parentheses.
    pub(super) fn own_member(&mut self, base: Operand, member: Ident) -> Result<Outcome> {
        let Ident { name, span } = member;
        self.note_member(base.ty(), member);
        if base.as_value().is_some() && self.has_accessor(base.ty(), name) {
            return self.parenless_method(base, member);
        }
        if let Some(known) = self.types().static_field(base.ty(), name) {
            return Ok(Outcome::Resolved(known.at(span)));
        }
        if let Some(known) = self.member_of_type(base.ty(), member)? {
            return Ok(Outcome::Resolved(known));
        }
        let result = match base {
            Operand::Value(value) if name == "type" => Operand::Type(self.type_of(value)?),
            Operand::Type(_) if name == "type" => {
                return error(span, "'.type' cannot be applied to a type");
            }
            Operand::Value(value) if name == "locale" => self.locale_of(value)?.into(),

            Operand::Value(value) if let Some(part) = self.part_of_param(&value, name) => {
                part.into()
            }
            Operand::Value(value) if let Some(index) = self.types().field_index(value.ty, name) => {
                let span = value.span.to(span);
                match self.types().is_union(value.ty) && !self.in_library(member.span) {
                    true => self.union_field(value, index, span)?,
                    false => Expr { span, ..self.field(value, index) }.into(),
                }
            }
            Operand::Value(value) if self.types().has_object_field(value.ty, name) => {
                self.object_field(value, member)?.into()
            }
            Operand::Value(value)
                if name == "super" && self.types().open_class(value.ty).is_some() =>
            {
                self.as_parent(value)?.into()
            }
            Operand::Type(TypeExpr { ty, shape: Some(shape) })
                if name == Member::Domain.name() && self.types().is_array(ty) =>
            {
                shape.domain.into()
            }
            base if let Some(part) = self.part_of_signature(base.ty(), member)? => part.into(),
            Operand::Type(ty) if let Some(constant) = self.enum_constant(ty.ty, member)? => {
                constant
            }
            base => return self.parenless_method(base, member),
        };
        Ok(Outcome::Resolved(result))
    }

    /// A type that is declared inside `ty`, or `?` for a generic field that `ty` leaves open.
    fn member_of_type(&mut self, ty: TypeId, member: Ident) -> Result<Option<Operand>> {
        let Some(decl) = self.types().decl_of(ty) else { return Ok(None) };
        if let Some(nested) = self.decls.nested_type(decl, member.name) {
            return self.bound_operand(nested, member).map(Some);
        }
        let is_open = self.types().is_generic(ty)
            && self.decls.records[decl]
                .generic_fields()
                .any(|field| field.is_static() && field.name.name == member.name);
        Ok(is_open.then(|| self.generic(Generic::Any).into()))
    }

    /// Whether a method without parentheses stands in for the field `name`. In that method it does not.
    pub(super) fn has_accessor(&self, ty: TypeId, name: Name) -> bool {
        let Some(decl) = self.types().users_decl_of(ty) else {
            return false;
        };
        let is_parenless = |&method: &ProcId| {
            let decl = self.decls.procs[method].decl;
            decl.formals.is_none() && decl.this_intent != Intent::Type
        };
        self.decls.methods_of(decl, name).iter().any(is_parenless)
            && self.function().name != name
            && self.construction.is_none()
    }

    fn parenless_method(&mut self, base: Operand, member: Ident) -> Result<Outcome> {
        let elements = base.as_value().and_then(|value| self.element_type(value.ty));
        match self.try_call(
            Call::method(base, member.name, Vec::new(), member.span).without_parentheses(),
        )? {
            Outcome::NoMatch(call)
                if elements.is_some_and(|element| {
                    self.types().field_index(element, member.name).is_some()
                        || self.types().has_object_field(element, member.name)
                }) =>
            {
                let field_of_each = |this: &mut Self, mut actuals: Vec<Actual>| {
                    this.member(actuals.remove(0).operand, member)
                };
                self.promote(call.actuals, &[true], member.span, field_of_each)
                    .map(Outcome::Resolved)
            }
            outcome => Ok(outcome),
        }
    }

    fn enum_constant(&mut self, ty: TypeId, name: Ident) -> Result<Option<Operand>> {
        let Type::Enum(id) = self.types()[ty] else { return Ok(None) };
        let binding = self.decls.scopes[self.decls.enums[id].scope]
            .names
            .get(&name.name)
            .map(|entry| entry.binding.clone());
        binding.map(|binding| self.bound_operand(binding, name)).transpose()
    }
}
