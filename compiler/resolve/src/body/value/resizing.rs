//! Which domain a new array follows, so that assigning to that domain resizes it.
//!
//! That is a question about places, so it is answered here. What following and resizing mean is the
//! library's to say. It asks `__primitive("is resized")`, which is false until the program has both
//! assigned to a domain of that type and declared an array over one. Whatever has been told so is
//! resolved again if that changes.

use belfry_typed::{Expr, ExprKind, Holds, Name, Node, Primitive, Source, Stmt, Type, TypeId};

use crate::body::BodyResolver;
use crate::error::Result;
use crate::lang_items::{Item, Lang, Member};
use crate::operand::Operand;

impl BodyResolver<'_, '_> {
    /// Whether `value` is a domain that a variable cannot keep as it is.
    pub(super) fn may_have_arrays(&self, value: &Expr) -> bool {
        let is_of_array = || self.array_asked(value).is_some() && !self.is_asking_for_domain();
        self.types().is_domain(value.ty) && (!value.is_temporary(self.program) || is_of_array())
    }

    /// Whether this is the body of the library's `A.domain`.
    fn is_asking_for_domain(&self) -> bool {
        let function = self.function();
        function.in_library && function.name == Member::Domain.name()
    }

    /// `domain`, and what an array over it must follow unless it is constant. Both can be evaluated
    /// after `before`.
    pub(super) fn domain_and_followed(
        &mut self,
        domain: Expr,
        before: &mut Vec<Stmt>,
    ) -> (Expr, Option<Expr>) {
        if let Some(followed) = self.followed_by(&domain) {
            return (domain, Some(followed));
        }
        let is_constant = is_path(&domain)
            || domain.is_temporary(self.program) && self.array_asked(&domain).is_none();
        if is_constant && !self.types().is_irregular(domain.ty) {
            return (domain, None);
        }
        let domain = self.evaluated_once(domain, before);
        (domain.clone(), Some(domain))
    }

    /// The new `array`, listed with `followed`. New elements that are arrays copy the `model`.
    pub(super) fn following(
        &mut self,
        array: Expr,
        name: Name,
        followed: Expr,
        model: Option<Expr>,
    ) -> Result<Expr> {
        if self.types().is_domain(followed.ty) {
            self.keep_in_memory(&followed);
        }
        self.filled(array, name, |this, array| {
            let span = array.span;
            let operands = [array, followed].into_iter().chain(model).map(Operand::from);
            Ok(vec![this.call_library(Lang::Attach, operands, span)?.into()])
        })
    }

    /// `value`, computed if it is lazy into an array over the domain of what leads it.
    pub fn materialized_following(&mut self, value: Expr, name: Name) -> Result<Expr> {
        let value = match self.opened(value) {
            // What leads it may be among the operands that are evaluated first.
            Expr { kind: ExprKind::Sequence { statements, value }, .. }
                if self.has_listed_indices(&value) && self.types().is_lazy(value.ty) =>
            {
                return Ok(self.materialized_following(*value, name)?.after(statements));
            }
            value => value,
        };
        let followed = self.followed_by_lazy(&value);
        let is_new = self.types().is_lazy(value.ty);
        let mut value = self.materialized(value, name);
        if is_new {
            value = self.with_replicas(value, name, |_| Ok(None))?;
        }
        let (Some(followed), Some(array)) = (followed, self.types().array(value.ty)) else {
            return Ok(value);
        };
        value.ty = self.array_following(&followed, array.element);
        self.following(value, name, followed, None)
    }

    /// The type of an array of the `element`s of `lazy`, if an associative or sparse domain leads it.
    pub fn irregular_array_of(&mut self, lazy: &Expr, element: TypeId) -> Option<TypeId> {
        let followed = self.followed_by_lazy(lazy).filter(|it| self.types().is_irregular(it.ty))?;
        Some(self.array_following(&followed, element))
    }

    fn array_following(&mut self, followed: &Expr, element: TypeId) -> TypeId {
        let domain =
            self.types().array(followed.ty).map_or(followed.ty, |followed| followed.domain);
        self.intern(Type::Array(self.types().array_over(domain, element)))
    }

    /// The `copy` of an associative or sparse domain, which no array follows even if it becomes a move.
    pub(super) fn without_arrays(&mut self, copy: Expr) -> Result<Expr> {
        self.filled(copy, Name::default(), |this, copy| {
            this.keep_in_memory(&copy);
            let span = copy.span;
            Ok(vec![this.call_library(Lang::Unshare, [copy.into()], span)?.into()])
        })
    }

    /// The `copy` of a record, whose arrays and sparse domains follow its own domains and not those of
    /// `source`.
    pub(super) fn with_own_domains(&mut self, copy: Expr, source: Expr) -> Result<Expr> {
        let (types, parts) = (self.types(), self.types().parts(copy.ty));
        let may_follow = |follower: TypeId, domain: TypeId| match types.array(follower) {
            Some(array) => array.domain == domain,
            None => {
                types.is_irregular(follower)
                    && types.is_domain(domain)
                    && !types.is_irregular(domain)
            }
        };
        let pairs =
            (0..parts.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
        let pairs: Vec<_> =
            pairs.filter(|&(later, earlier)| may_follow(parts[later], parts[earlier])).collect();
        if pairs.is_empty() {
            return Ok(copy);
        }
        self.filled(copy, Name::default(), |this, copy| {
            this.keep_in_memory(&copy);
            let transfer = |(array, domain)| {
                let arguments = [(&copy, array), (&source, domain), (&copy, domain)];
                let arguments = arguments.map(|(record, part)| this.field(record.clone(), part));
                this.call_library(Lang::Reattach, arguments.map(Operand::from), copy.span)
                    .map(Stmt::from)
            };
            pairs.into_iter().map(transfer).collect()
        })
    }

    /// Whether the program resizes arrays over domains of this type, as far as is known yet.
    pub fn is_resized(&mut self, domain: TypeId) -> bool {
        let is_resized = self.instances.resizing.is_resized(domain);
        self.activation().assumes_fixed = (!is_resized).then_some(domain);
        is_resized
    }

    /// Resolves again what took a type of domain for one that is never resized, if it now is. Returns
    /// whether there was any.
    pub fn resolve_resizing(&mut self) -> Result<bool> {
        let outdated = self.instances.resizing.take_outdated();
        outdated.iter().try_for_each(|(instance, span)| self.instantiate_again(instance, *span))?;
        Ok(!outdated.is_empty())
    }

    /// The domain or array that an array over `value` must follow, if naming it again is free.
    pub fn followed_by(&self, value: &Expr) -> Option<Expr> {
        let value = self.argument_of(value, &[Lang::Keys.text()]).unwrap_or(value);
        let followed = self.array_asked(value).unwrap_or(value);
        let may_change = match self.types().array(followed.ty) {
            Some(array) => !array.view,
            None if self.types().is_irregular(followed.ty) => true,
            None => self.types().is_domain(followed.ty) && !self.is_constant_path(followed),
        };
        (is_path(followed) && may_change).then(|| followed.clone())
    }

    pub(super) fn followed_by_lazy(&self, lazy: &Expr) -> Option<Expr> {
        let ExprKind::Elemental(elemental) = &lazy.last_value().kind else { return None };
        let followed = self.followed_by_source(&elemental.iterands[0].source)?;
        let is_inner = |node| matches!(node, Node::Stmt(stmt) if stmt.declared_variable() == followed.root_variable());
        (!Node::Expr(lazy).descendants().any(is_inner)).then_some(followed)
    }

    pub(super) fn followed_by_source(&self, source: &Source) -> Option<Expr> {
        match source {
            Source::Elements(elements) => {
                self.followed_by_lazy(elements).or(self.followed_by(elements))
            }
            Source::Indices {
                axes: Expr { kind: ExprKind::Call { arguments, .. }, .. }, ..
            } => self.followed_by(&arguments[0]),
            Source::Indices { .. } => None,
        }
    }

    /// `A`, if `value` is `A.domain`.
    pub fn array_asked<'e>(&self, value: &'e Expr) -> Option<&'e Expr> {
        self.argument_of(value, &[Member::Domain.text(), Lang::DomainOf.text()])
    }

    /// The first argument, if `value` is a call of one of these procedures of the library.
    fn argument_of<'e>(&self, value: &'e Expr, names: &[&str]) -> Option<&'e Expr> {
        let ExprKind::Call { function, arguments, .. } = &value.last_value().kind else {
            return None;
        };
        let function = &self.program.functions[*function];
        let asks = function.in_library && names.contains(&&*function.name);
        arguments.first().filter(|_| asks)
    }

    fn is_constant_path(&self, path: &Expr) -> bool {
        match &path.kind {
            ExprKind::Variable(id) => self.program.variables[*id].constant,
            ExprKind::Field(base, _) => self.is_constant_path(base),
            _ => false,
        }
    }

    /// A field of a record that is being built needs an address to take a number.
    fn keep_in_memory(&mut self, place: &Expr) {
        let variable = place.root_variable().filter(|&id| !self.program.is_reference(id));
        let variable = variable.map(|id| &mut self.program.variables[id]);
        if let Some(variable) = variable.filter(|variable| variable.holds == Holds::Borrowed) {
            variable.mutated = true;
        }
    }
}

/// Whether `expr` is a variable, or a field of one or of its object.
pub fn is_path(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Variable(_) => true,
        ExprKind::Field(base, _) => is_path(base),
        ExprKind::Primitive { primitive: Primitive::Object, arguments } => is_path(&arguments[0]),
        _ => false,
    }
}
