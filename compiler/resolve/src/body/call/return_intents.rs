//! Overloads that differ only in their return intent.
//!
//! A call first gets the one that cannot be stored to. If the program turns out to store to its
//! result, the `ref` one is resolved too, and takes its place at the end of the body.

use std::rc::Rc;

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Intent, ProcKind};
use belfry_typed::{Expr, ExprKind, FunctionId, NodeMut};
use rustc_hash::FxHashMap;

use super::Call;
use super::matching::Match;
use crate::body::BodyResolver;
use crate::declarations::ScopeId;
use crate::error::{Result, error};
use crate::instances::Instance;

/// One call in the body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CallSite {
    span: Span,
    callee: FunctionId,
}

#[derive(Default)]
pub struct RefOverloads {
    available: FxHashMap<CallSite, Rc<(Vec<Match>, Call, ScopeId)>>,
    chosen: FxHashMap<CallSite, FunctionId>,
}

impl BodyResolver<'_, '_> {
    /// If `matches` all differ in their return intent, keeps one, and returns the others.
    pub(super) fn split_by_return_intent(&self, matches: &mut Vec<Match>) -> Vec<Match> {
        let rank = |found: &Match| {
            let decl = self.decls.procs[found.proc].decl;
            // An index is a reference or a value before anything says what is done with it.
            match (decl.return_intent, decl.kind) {
                (Intent::Ref, _) => 2,
                (Intent::ConstRef, _) => 1,
                (_, ProcKind::Iter) => 3,
                _ => 0,
            }
        };
        matches.sort_by_key(rank);
        if matches.windows(2).any(|pair| rank(&pair[0]) == rank(&pair[1])) {
            return Vec::new();
        }
        matches.split_off(1)
    }

    pub(super) fn offer_ref_overload(&mut self, result: &Expr, overload: Vec<Match>, call: Call) {
        if let Some((site, _)) = self.call_site(result) {
            self.ref_overloads.available.insert(site, Rc::new((overload, call, self.scope)));
        }
    }

    fn call_site<'e>(&self, result: &'e Expr) -> Option<(CallSite, &'e [Expr])> {
        match &result.kind {
            ExprKind::Sequence { value, .. } | ExprKind::IteratorCall(value) => {
                self.call_site(value)
            }
            ExprKind::Call { function, arguments, .. } => {
                Some((CallSite { span: result.span, callee: *function }, arguments))
            }
            _ => None,
        }
    }

    /// Whether `value` is a temporary, and has no overload that would make it a place.
    pub fn is_never_a_place(&self, value: &Expr) -> bool {
        let is_ref = |found: &Match| self.decls.procs[found.proc].decl.return_intent == Intent::Ref;
        let has_overload = |(site, _)| {
            self.ref_overloads.available.get(&site).is_some_and(|it| it.0.iter().any(is_ref))
        };
        value.is_temporary(self.program) && !self.call_site(value).is_some_and(has_overload)
    }

    pub fn has_return_overloads(&self, call: &Expr) -> bool {
        self.call_site(call)
            .is_some_and(|(site, _)| self.ref_overloads.available.contains_key(&site))
    }

    /// Switches the call `place` to its `ref` overload. Returns whether it has one.
    pub fn choose_ref_overload(&mut self, place: &Expr) -> Result<bool> {
        self.choose_overload(place, Intent::Ref)
    }

    /// The same for a call that a `const ref` is bound to, unless the `ref` one has been chosen.
    pub fn choose_const_ref_overload(&mut self, place: &Expr) -> Result<bool> {
        let is_chosen = self
            .call_site(place)
            .is_some_and(|(site, _)| self.ref_overloads.chosen.contains_key(&site));
        Ok(is_chosen || self.choose_overload(place, Intent::ConstRef)?)
    }

    fn choose_overload(&mut self, place: &Expr, intent: Intent) -> Result<bool> {
        let Some((site, arguments)) = self.call_site(place) else { return Ok(false) };
        let Some(overload) = self.ref_overloads.available.get(&site).cloned() else {
            return Ok(false);
        };
        let (others, call, scope) = &*overload;
        let Some(found) =
            others.iter().find(|it| self.decls.procs[it.proc].decl.return_intent == intent)
        else {
            return Ok(false);
        };
        let (Instance::Function(function) | Instance::InProgress(function)) =
            self.in_scope(*scope, |this| this.instance(found, call))?
        else {
            return Ok(false);
        };
        let chosen = &self.program.functions[function];
        if self.program.result_of(function) != self.program.result_of(site.callee)
            || chosen.parameters.len() != arguments.len()
        {
            return error(
                place.span,
                format!("the overloads of '{}' return different types", call.name),
            );
        }
        for (parameter, argument) in chosen.parameters.clone().into_iter().zip(arguments) {
            let parameter = &self.program.variables[parameter];

            if parameter.mutated && !parameter.holds.owns() && !self.is_never_a_place(argument) {
                self.require_mutable(argument)?;
            }
        }
        self.ref_overloads.chosen.insert(site, function);
        Ok(true)
    }

    /// Points the calls in `code` at the `ref` overloads that have been chosen for them.
    pub fn apply_ref_overloads(&self, code: NodeMut) {
        let chosen = &self.ref_overloads.chosen;
        if chosen.is_empty() {
            return;
        }
        code.for_each_expr(&mut |expr| {
            if let ExprKind::Call { function, .. } = &mut expr.kind
                && let Some(&overload) =
                    chosen.get(&CallSite { span: expr.span, callee: *function })
            {
                *function = overload;
            }
        });
    }
}
