//! Which types implement an interface.
//!
//! A type does so by saying it, and is checked where it does. A procedure that asks for an interface is
//! instantiated like any generic one.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, ExprKind, Intent};
use belfry_typed::TypeId;

use crate::body::BodyResolver;
use crate::body::call::{Call, Callee};
use crate::declarations::{Binding, Implements, InterfaceId, RecordDeclId};
use crate::error::{Result, error};
use crate::instances::Generic;
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    /// Of `ty implements interface`, where `interface` may have further types as arguments.
    pub fn implements_parts(
        &mut self,
        ty: Option<&'a ast::Expr>,
        interface: &'a ast::Expr,
    ) -> Result<(InterfaceId, Vec<TypeId>)> {
        let (name, others) = match &interface.kind {
            ExprKind::Call { callee, actuals, .. } => (&**callee, &actuals[..]),
            _ => (interface, &[][..]),
        };
        let named = self.type_expr(name)?.ty;
        let Some(id) = self.as_interface(named) else {
            return error(name.span, format!("'{}' is not an interface", self.type_name(named)));
        };
        let written = ty.into_iter().chain(others.iter().map(|actual| &actual.value));
        let types = written.map(|ty| self.open_type(ty)).collect::<Result<Vec<_>>>()?;
        match self.decls.interfaces[id].formals.len() {
            count if count == types.len() => Ok((id, types)),
            count => {
                let (name, given) = (self.type_name(named), types.len());
                error(interface.span, format!("'{name}' is of {count} type(s), not {given}"))
            }
        }
    }

    pub fn as_interface(&self, ty: TypeId) -> Option<InterfaceId> {
        match self.types().as_generic(ty)? {
            &Generic::Interface(id) => Some(id),
            _ => None,
        }
    }

    /// Whether `ty` is one of the types that `set` stands for, which may be an interface.
    pub fn is_among(&mut self, ty: TypeId, set: TypeId) -> Result<bool> {
        match self.as_interface(set) {
            // One formal of several says nothing of its own type.
            Some(id) => {
                Ok(self.decls.interfaces[id].formals.len() > 1 || self.implements(id, &[ty])?)
            }
            None => Ok(self.types().is_instance(ty, set)),
        }
    }

    pub fn implements(&mut self, interface: InterfaceId, types: &[TypeId]) -> Result<bool> {
        // Those that would do as well, since they imply it.
        let (mut wanted, mut next) = (vec![interface], 0);
        while let Some(&interface) = wanted.get(next) {
            next += 1;
            let lineage = self.types().decl_of(types[0]).map(|it| self.decls.decl_lineage(it));
            let says_so =
                |decl: RecordDeclId| self.decls.records[decl].interfaces.contains(&interface);
            if lineage.into_iter().flatten().any(says_so) {
                return Ok(true);
            }
            for Implements { ty, interface: name, scope } in self.decls.implementations.clone() {
                let (id, sets) = self.in_scope(scope, |this| this.implements_parts(ty, name))?;
                let fits = |(&ty, &set)| self.types().is_instance(ty, set);
                match self.as_interface(sets[0]) {
                    _ if id != interface => {}
                    Some(stronger) if !wanted.contains(&stronger) => wanted.push(stronger),
                    _ if types.iter().zip(&sets).all(fits) => return Ok(true),
                    _ => {}
                }
            }
        }
        Ok(false)
    }

    /// For `record R: I`.
    pub fn check_interfaces_of(&mut self, decl: &'a ast::AggregateDecl) -> Result<()> {
        for parent in &decl.parents {
            if let Some(id) = self.named_interface(parent)
                && !self.decls.interfaces[id].required.is_empty()
            {
                let ty = self.name(decl.name)?.ty();
                let ty =
                    self.types().open_class(ty).map_or(ty, |it| self.borrowed_or_open(it.object));
                self.check_implementation(id, &[ty], parent.span)?;
            }
        }
        Ok(())
    }

    fn borrowed_or_open(&mut self, object: TypeId) -> TypeId {
        if self.types().is_generic(object) { object } else { self.borrowed(object) }
    }

    /// Fails if a procedure that `interface` requires is lacking. A generic type shows that in use.
    pub fn check_implementation(
        &mut self,
        interface: InterfaceId,
        types: &[TypeId],
        span: Span,
    ) -> Result<()> {
        if types.iter().any(|&ty| self.types().is_generic(ty)) {
            return Ok(());
        }
        let scope = self.decls.new_scope(self.decls.interfaces[interface].scope);
        for (formal, &ty) in self.decls.interfaces[interface].formals.clone().into_iter().zip(types)
        {
            self.in_scope(scope, |this| this.bind(formal, Binding::Known(ty.into())));
        }
        for required in self.decls.interfaces[interface].required.clone() {
            // Its formals may be of associated types, which only an implementation knows.
            let sample =
                self.attempt(|this| this.in_scope(scope, |this| this.sample_call(required)));
            if let Ok(Some(call)) = sample
                && !self.has_candidate(call.clone())?
            {
                let (ty, name) =
                    (self.type_name(types[0]), self.decls.interfaces[interface].name.name);
                let call = self.describe_call(&call);
                let message = format!("'{ty}' does not implement '{name}': it lacks '{call}'");
                return Err(Diagnostic::error(span, message)
                    .with_note(required.name.span, "the interface requires it here")
                    .into());
            }
        }
        Ok(())
    }

    /// `None` for a generic procedure, and for an operator, which may be built in.
    fn sample_call(&mut self, required: &'a ast::ProcDecl) -> Result<Option<Call>> {
        let receiver = required.receiver.iter().map(|ty| (required.this_intent, Some(ty)));
        let formals = required.formals.iter().flatten().map(|it| (it.intent, it.ty.as_ref()));
        let (span, mut actuals) = (required.name.span, Vec::new());
        for (intent, ty) in receiver.chain(formals) {
            let ty = ty.map(|ty| self.type_expr(ty)).transpose()?.map(|it| it.ty);
            let operand: Operand = match (intent, ty.filter(|&ty| !self.types().is_generic(ty))) {
                (Intent::Param, _) | (_, None) => return Ok(None),
                (Intent::Type, Some(ty)) => ty.into(),
                (_, Some(ty)) => self.stand_in(ty, span).into(),
            };
            actuals.push(Actual::positional(operand));
        }
        Ok(required.is_named_by_word().then(|| Call {
            callee: if required.receiver.is_some() { Callee::Method } else { Callee::Function },
            has_parentheses: required.formals.is_some(),
            ..Call::new(required.name.name, actuals, span)
        }))
    }
}
