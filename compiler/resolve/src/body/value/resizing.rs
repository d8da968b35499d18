//! Arrays that follow their domain: assigning to the domain resizes them.
//!
//! A domain is a plain value with one more field, a number. The first array that is declared over
//! it gives it one, and the runtime lists each array under that number. A copy starts without.
//!
//! All of that goes through *hooks*, which are functions with empty bodies. They get bodies at the
//! end, and only for a type of domain that the program both assigns to and declares arrays over.

use belfry_diagnostics::Span;
use belfry_typed::{
    Block, Body, Expr, ExprKind, Holds, Name, Node, Primitive, Source, Stmt, Type, TypeId,
};

use crate::body::BodyResolver;
use crate::declarations::ScopeId;
use crate::error::{Result, unsupported};
use crate::instances::{Action, Hook, Resizing};
use crate::lang_items::{Item, Lang, Member};

impl BodyResolver<'_, '_> {
    /// Whether `value` is a domain that a variable cannot keep as it is.
    pub(super) fn may_have_followers(&self, value: &Expr) -> bool {
        let is_of_array = || self.array_asked(value).is_some() && !self.is_asking_for_domain();
        self.types().is_domain(value.ty) && (!value.is_temporary(&self.program) || is_of_array())
    }

    /// Whether this is the body of the library's `A.domain`.
    fn is_asking_for_domain(&self) -> bool {
        let function = self.function();
        function.in_library && function.name == Member::Domain.name()
    }

    pub(super) fn without_followers(&self, domain: Expr) -> Expr {
        let (ty, span) = (domain.ty, domain.span);
        Expr::aggregate(vec![self.field(domain, 0), Expr::int(0, span)], ty, span)
    }

    /// What must follow an assignment to `domain`.
    pub fn resize_followers(&mut self, domain: Expr) -> Expr {
        self.instances.resizing.assigned.insert(domain.ty);
        self.hook(Action::Resize, domain.ty, vec![domain])
    }

    /// `domain`, and what an array over it must follow unless it is constant. Both can be evaluated
    /// after `before`.
    pub(super) fn domain_and_leader(
        &mut self,
        domain: Expr,
        before: &mut Vec<Stmt>,
    ) -> (Expr, Option<Expr>) {
        if let Some(leader) = self.leader_of(&domain) {
            return (domain, Some(leader));
        }
        let is_constant = is_path(&domain)
            || domain.is_temporary(&self.program) && self.array_asked(&domain).is_none();
        if is_constant && !self.types().is_irregular(domain.ty) {
            return (domain, None);
        }
        let domain = self.evaluated_once(domain, before);
        (domain.clone(), Some(domain))
    }

    /// The new `array`, listed with `leader`. New elements that are arrays copy the `model`.
    pub(super) fn following(
        &mut self,
        array: Expr,
        name: Name,
        leader: Expr,
        model: Option<Expr>,
    ) -> Result<Expr> {
        let domain = self.types().array(array.ty).expect("only an array follows").domain;
        if self.types().is_irregular(domain) {
            self.instances.resizing.assigned.insert(domain);
        }
        if self.types().is_domain(leader.ty) {
            self.instances.resizing.followed.insert(domain);
            self.keep_in_memory(&leader);
        }
        self.filled(array, name, |this, array| {
            let arguments = [array, leader].into_iter().chain(model).collect();
            Ok(vec![this.hook(Action::Follow, domain, arguments).into()])
        })
    }

    /// `value`, computed if it is lazy into an array over the domain of what leads it.
    pub fn materialized_over_leader(&mut self, value: Expr, name: Name) -> Result<Expr> {
        let value = self.opened(value);
        let leader = self.leader_of_lazy(&value);
        let mut value = self.materialized(value, name);
        let (Some(leader), Some(array)) = (leader, self.types().array(value.ty)) else {
            return Ok(value);
        };
        value.ty = self.array_led_by(&leader, array.element);
        self.following(value, name, leader, None)
    }

    /// The type of an array of the `element`s of `lazy`, if an associative or sparse domain leads it.
    pub fn irregular_array_of(&mut self, lazy: &Expr, element: TypeId) -> Option<TypeId> {
        let leader = self.leader_of_lazy(lazy).filter(|it| self.types().is_irregular(it.ty))?;
        Some(self.array_led_by(&leader, element))
    }

    fn array_led_by(&mut self, leader: &Expr, element: TypeId) -> TypeId {
        let domain = self.types().array(leader.ty).map_or(leader.ty, |leader| leader.domain);
        self.intern(Type::Array(self.types().array_over(domain, element)))
    }

    /// The `copy` of a record, whose arrays follow its own domains and not those of `source`.
    pub(super) fn with_own_domains(&mut self, copy: Expr, source: Expr) -> Result<Expr> {
        let parts = self.types().parts(copy.ty);
        let domains_of = |array: usize| {
            let domain = self.types().array(parts[array]).map(|array| array.domain);
            let positions = (0..array).filter(|&position| Some(parts[position]) == domain);
            positions.map(|domain| (array, domain)).collect::<Vec<_>>()
        };
        let pairs: Vec<_> = (0..parts.len()).flat_map(domains_of).collect();
        if pairs.is_empty() {
            return Ok(copy);
        }
        self.filled(copy, Name::default(), |this, copy| {
            this.keep_in_memory(&copy);
            let transfer = |(array, domain)| {
                let arguments = [(&copy, array), (&source, domain), (&copy, domain)];
                let arguments = arguments.map(|(record, part)| this.field(record.clone(), part));
                this.hook(Action::Transfer, parts[domain], arguments.into()).into()
            };
            Ok(pairs.into_iter().map(transfer).collect())
        })
    }

    /// Gives a body to each hook that now needs one, and returns whether any did.
    pub fn resolve_resizing(&mut self) -> Result<bool> {
        let Resizing { hooks, assigned, followed } = &mut self.instances.resizing;
        let mut due = Vec::new();
        for ((action, _), hook) in hooks {
            if !hook.has_body && assigned.contains(&hook.domain) && followed.contains(&hook.domain)
            {
                hook.has_body = true;
                due.push((*action, *hook));
            }
        }
        for &(action, Hook { function, span, .. }) in &due {
            let body =
                self.in_body(function, ScopeId::ROOT, |this| this.hook_body(action, span))?;
            self.program.functions[function].body = Body::Chapel(Block::new(body));
        }
        Ok(!due.is_empty())
    }

    fn hook_body(&mut self, action: Action, span: Span) -> Result<Vec<Stmt>> {
        let parameters = self.function().parameters.clone();
        let mut values: Vec<_> = parameters.iter().map(|&id| self.variable(id, span)).collect();
        let mut statements = Vec::new();
        let procedure = match action {
            Action::Resize => Lang::ResizeFollowers,
            Action::Transfer => Lang::TransferFollower,
            Action::Follow => {
                let array = self.types().array(values[0].ty).expect("only an array follows");
                let model = self.types().array(array.element).map(|_| array.element);
                let types = [values[0].ty, model.unwrap_or(values[0].ty), array.domain];
                values.insert(2, self.callback(Lang::Resize, &types, span)?);
                if let Some(&model) = parameters.get(2) {
                    // From here on it is the runtime's to destroy.
                    values[3] = self.hold(
                        self.program.moved(model, span),
                        Holds::Borrowed,
                        span,
                        &mut statements,
                    );
                    values.push(self.callback(Lang::DestroyModel, &[array.element], span)?);
                }
                Lang::Enlist
            }
        };
        statements
            .push(self.call_library(procedure, values.into_iter().map(Into::into), span)?.into());
        Ok(statements)
    }

    /// The address of a library procedure that is not `inline`, for the runtime to call.
    fn callback(&mut self, name: Lang, types: &[TypeId], span: Span) -> Result<Expr> {
        let function = self.library_function(name, types, span)?;
        if self.outer_variable_of(function).is_some() {
            return unsupported(
                span,
                "resizing an array of records whose initializers use a procedure's variables",
            );
        }
        Ok(Expr::primitive(Primitive::FunctionAddress(function), vec![], TypeId::ADDRESS, span))
    }

    /// A call of the hook for these arguments.
    fn hook(&mut self, action: Action, domain: TypeId, arguments: Vec<Expr>) -> Expr {
        let key = (action, arguments.iter().map(|argument| argument.ty).collect::<Vec<_>>());
        let span = arguments[0].span;
        if !self.instances.resizing.hooks.contains_key(&key) {
            let function = self.new_function("chpl_domainHook".into(), span);
            let parameter = |(position, &ty)| {
                let is_model = action == Action::Follow && position == 2;
                let parameter = if is_model {
                    self.new_variable("", ty, Holds::MaybeInitialized, span)
                } else {
                    self.new_reference("", ty, span)
                };
                self.program.variables[parameter].owner = Some(function);
                parameter
            };
            let parameters = key.1.iter().enumerate().map(parameter).collect();
            let entry = &mut self.program.functions[function];
            (entry.parameters, entry.inline, entry.in_library) = (parameters, true, true);
            self.instances
                .resizing
                .hooks
                .insert(key.clone(), Hook { function, domain, span, has_body: false });
        }
        let function = self.instances.resizing.hooks[&key].function;
        Expr::call(function, arguments, TypeId::VOID, span)
    }

    /// The domain or array that an array over `value` must follow, if naming it again is free.
    pub fn leader_of(&self, value: &Expr) -> Option<Expr> {
        let value = self.argument_of(value, &[Lang::Keys.text()]).unwrap_or(value);
        let leader = self.array_asked(value).unwrap_or(value);
        let may_change = match self.types().array(leader.ty) {
            Some(array) => !array.view,
            None if self.types().is_irregular(leader.ty) => true,
            None => self.types().is_domain(leader.ty) && !self.is_constant_path(leader),
        };
        (is_path(leader) && may_change).then(|| leader.clone())
    }

    fn leader_of_lazy(&self, lazy: &Expr) -> Option<Expr> {
        let ExprKind::Elemental(elemental) = &lazy.last_value().kind else { return None };
        let leader = self.leader_of_source(&elemental.iterands[0].source)?;
        let is_inner = |node| matches!(node, Node::Stmt(stmt) if stmt.declared_variable() == leader.root_variable());
        (!Node::Expr(lazy).descendants().any(is_inner)).then_some(leader)
    }

    pub(super) fn leader_of_source(&self, source: &Source) -> Option<Expr> {
        match source {
            Source::Elements(elements) => {
                self.leader_of_lazy(elements).or(self.leader_of(elements))
            }
            Source::Indices {
                axes: Expr { kind: ExprKind::Call { arguments, .. }, .. }, ..
            } => self.leader_of(&arguments[0]),
            Source::Indices { .. } => None,
        }
    }

    /// `A`, if `value` is `A.domain`.
    fn array_asked<'e>(&self, value: &'e Expr) -> Option<&'e Expr> {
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
pub(super) fn is_path(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Variable(_) => true,
        ExprKind::Field(base, _) => is_path(base),
        ExprKind::Primitive { primitive: Primitive::Object, arguments } => is_path(&arguments[0]),
        _ => false,
    }
}
