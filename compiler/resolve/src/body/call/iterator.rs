//! Calls of iterators, and the overloads of them that a `forall` loop uses.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Ident, Intent};
use belfry_typed::{Expr, ExprKind, FunctionId, Name, Stmt, Type, TypeId};

use super::matching::Match;
use super::overrides::interleave;
use super::{Call, Callee, Outcome};
use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::instances::{IteratorInstance, Made};
use crate::lang_items::{Case, Item, Lang};
use crate::operand::Actual;

/// The part that an overload of an iterator plays in a `forall` loop.
#[derive(Clone)]
pub enum Role {
    Standalone,
    Leader,
    /// Of this share of the leader's.
    Follower(Expr),
}

impl BodyResolver<'_, '_> {
    /// Gives the iterator `function`, which `found` has matched, the type of its calls.
    pub(super) fn type_iterator(
        &mut self,
        function: FunctionId,
        found: &Match,
        span: Span,
    ) -> Result<()> {
        let element = self.program.result_of(function);
        if element == TypeId::VOID {
            return error(
                span,
                "unable to resolve what this recursive iterator yields; declare its type",
            );
        }
        let known =
            self.program.functions[function].iterator.and_then(|ty| self.types().array_like(ty));
        if known.is_none_or(|array| array.element != element) {
            let origin = found.made(function);
            let domain = self.stream_domain(span)?;
            self.program.functions[function].iterator =
                Some(self.iterator_type(domain, element, Some(origin)));
        }
        Ok(())
    }

    /// A new type of lazy values.
    pub fn iterator_type(
        &mut self,
        domain: TypeId,
        element: TypeId,
        origin: Option<Made>,
    ) -> TypeId {
        self.instances.types.iterators.push(IteratorInstance { origin, template: None });
        self.program.types.add_iterator(self.types().array_over(domain, element))
    }

    /// The type of the domain of an array that is made from a stream.
    pub fn stream_domain(&mut self, span: Span) -> Result<TypeId> {
        Ok(self.library_operand(Lang::DomainType, [TypeId::INT.into()], span)?.ty())
    }

    /// `value.these()`, if `value` is a record or an object that has such a method. Otherwise `value`.
    pub fn own_iterator(&mut self, value: Expr) -> Result<Expr> {
        let span = value.span;
        if self.types().decl_of(value.ty).is_none() || self.element_type(value.ty).is_some() {
            return Ok(value);
        }
        let call = Call::method(value.clone().into(), "these", Vec::new(), span);
        let outcome = match self.try_call(call)? {
            Outcome::NoMatch(call) => self.forwarded(call, Self::try_call)?,
            resolved => resolved,
        };
        match outcome {
            Outcome::Resolved(elements) => self.expect_value(elements, span),
            Outcome::NoMatch(_) => Ok(value),
        }
    }

    /// The call of an iterator that `value` is, with arguments that can be used again. `before`
    /// evaluates them.
    pub fn repeatable_call(&mut self, value: Expr, before: &mut Vec<Stmt>) -> Option<Call> {
        let origin = self.iterator_instance(value.ty).origin.clone()?;
        let (arguments, span) = match value.kind {
            ExprKind::IteratorCall(call) => match call.kind {
                ExprKind::Call { arguments, .. } => (arguments, call.span),
                _ => return None,
            },
            _ => return None,
        };
        let arguments = arguments.into_iter().map(|it| self.lent(it, before)).collect();
        Some(self.call_like(&origin, arguments, span))
    }

    fn call_like(&self, origin: &Made, arguments: Vec<Expr>, span: Span) -> Call {
        let Made { proc, statics, .. } = origin;
        let (proc, actuals) = (&self.decls.procs[*proc], interleave(statics, arguments, span));
        let name = proc.decl.name.name;
        let callee = match proc.receiver_name {
            Some(_) => Callee::Method,
            None => Callee::Among(self.decls.procs_visible_from(proc.scope, name, self.scope)),
        };
        Call { callee, ..Call::new(name, actuals, span) }
    }

    pub fn is_parallel_overload(&self, value: &Expr) -> bool {
        let Type::Iterator(id) = self.types()[value.ty] else { return false };
        let formals = self.instances.types.iterators[id]
            .origin
            .iter()
            .flat_map(|it| self.decls.procs[it.proc].formals.iter());
        formals.into_iter().any(|formal| {
            formal.intent == Intent::Param
                && formal.name.name == "tag"
                && !self.in_library(formal.name.span)
        })
    }

    /// `call` with the `tag` and any `followThis` of `role`, if the iterator has such an overload.
    pub fn parallel_overload(&mut self, mut call: Call, role: Role) -> Result<Option<Expr>> {
        let (kind, share) = match role {
            Role::Standalone => (Case::Standalone, None),
            Role::Leader => (Case::Leader, None),
            Role::Follower(share) => (Case::Follower, Some(share)),
        };
        let span = call.span;
        let kinds = self.library_operand(Lang::IterKind, [], span)?;
        let tag = self.member(kinds, Ident { name: kind.name(), span })?;
        let named = |name: &str, operand| Actual { name: Some(Name::from(name)), operand };
        call.actuals.push(named("tag", tag));
        call.actuals.extend(share.map(|share| named("followThis", share.into())));
        match self.try_call(call)? {
            Outcome::Resolved(elements) => {
                self.expect_value(elements, span).map(|it| Some(self.opened(it)))
            }
            Outcome::NoMatch(_) => Ok(None),
        }
    }
}
