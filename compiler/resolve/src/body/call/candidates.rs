//! Which procedures a call can see, and which of those apply to it.

use belfry_syntax::ast::Intent;
use belfry_typed::{Type, TypeId};

use super::matching::Match;
use super::unresolved::Mismatch;
use super::{Call, Callee};
use crate::body::BodyResolver;
use crate::body::types::has_named_query;
use crate::declarations::{FormalType, ProcId, ScopeId, Visible};
use crate::error::{Failure, Result, error};
use crate::instances::Activation;
use crate::lang_items::{Builtin, Late};
use crate::limits;

impl BodyResolver<'_, '_> {
    /// The procedures that apply to `call`. If none does, but one was passed over for a type that
    /// we lack, that is the error.
    pub(super) fn matches(&mut self, call: &Call) -> Result<Vec<Match>> {
        let mut limit = None;
        let mut matches = self.applicable(call, self.scope, &mut limit)?;
        // Generic code may call what is visible only where it was instantiated.
        for (depth, scope) in self.instantiation_points() {
            if !matches.iter().all(|found| self.decls.procs[found.proc].last_resort) {
                break;
            }
            let more = self.applicable(call, scope, &mut limit)?;
            if more.iter().any(|found| !self.decls.procs[found.proc].last_resort) {
                self.instances.stack[depth..]
                    .iter_mut()
                    .for_each(|frame| frame.depends_on_caller = true);
                matches = more;
            }
        }
        match limit {
            Some(failure) if matches.is_empty() => Err(failure),
            _ => Ok(matches),
        }
    }

    /// Whether some procedure takes these actuals.
    pub fn has_candidate(&mut self, mut call: Call) -> Result<bool> {
        self.add_late_candidates(&mut call);
        let scopes = self.instantiation_points().into_iter().map(|(_, scope)| scope);
        for scope in [self.scope].into_iter().chain(scopes) {
            if !self.applicable(&call, scope, &mut None)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A call's candidates are looked up before its actuals, which may be what loads a module.
    pub(super) fn add_late_candidates(&mut self, call: &mut Call) {
        match &mut call.callee {
            Callee::Among(found) => {
                let Some(scope) = self.decls.scope_if_loaded(Late::Complex) else { return };
                for &proc in self.decls.scopes[scope].procs.get(&call.name).into_iter().flatten() {
                    if !self.decls.procs[proc].private
                        && found.iter().all(|other| other.proc != proc)
                    {
                        found.push(Visible { proc, depth: Visible::AUTOMATIC });
                    }
                }
            }
            Callee::Method if self.types().is_text(call.actuals[0].operand.ty()) => {
                let decl = self.builtin_decl(Builtin::String);
                if !self.decls.scopes[self.decls.records[decl].scope]
                    .methods
                    .contains_key(&call.name)
                {
                    self.loader().load_late(Late::Text);
                }
            }
            _ => {}
        }
    }

    /// The scopes of the calls that led here, innermost first, each with the frame that it began.
    /// The library's own are left out: they see nothing that the library cannot.
    pub fn instantiation_points(&self) -> Vec<(usize, ScopeId)> {
        let point = |(depth, frame): (usize, &Activation)| {
            let (call, scope) = frame.caller?;
            (!self.in_library(call)).then_some((depth, scope))
        };
        self.instances.stack.iter().enumerate().rev().filter_map(point).collect()
    }

    /// `limit` is set if a candidate had to be passed over for a type that we lack.
    fn applicable(
        &mut self,
        call: &Call,
        scope: ScopeId,
        limit: &mut Option<Failure>,
    ) -> Result<Vec<Match>> {
        let (mut matches, mut is_withheld) = (Vec::new(), false);
        let mut candidates = self.candidates(call, scope);
        self.sift(&mut candidates, call);
        for candidate in candidates {
            // A signature that calls its own procedure the same way must mean another overload.
            let attempt =
                (candidate.proc, call.actuals.iter().map(|actual| actual.operand.ty()).collect());
            if self.instances.waiting.signatures.contains(&attempt) {
                continue;
            }
            limits::check_depth(self.instances.waiting.signatures.len(), call.name, call.span)?;
            self.instances.waiting.signatures.push(attempt);
            let found = self.attempt(|this| this.match_call(candidate, call));
            self.instances.waiting.signatures.pop();
            match found {
                Ok(Err(Mismatch::Where)) if call.name == "=" || call.name == "init=" => {
                    is_withheld |= self.withholds(candidate.proc, call)
                }
                Ok(found) => matches.extend(found),
                Err(failure) if failure.is_our_limit() => *limit = limit.take().or(Some(failure)),
                Err(failure) => return Err(failure),
            }
        }
        if is_withheld
            && !matches!(call.callee, Callee::ExactOperator)
            && matches.iter().all(|it| self.decls.procs[it.proc].last_resort)
        {
            let (what, ty) = (
                if call.name == "=" { "assigned" } else { "copied" },
                self.type_name(call.actuals[0].operand.ty()),
            );
            return error(
                call.span,
                format!(
                    "'{ty}' cannot be {what}: the 'where' clause of its '{}' does not hold",
                    call.name
                ),
            );
        }
        if call.is_operator() {
            // Promotion may yet apply, and every overload of the operator was a candidate.
            *limit = None;
        }
        Ok(matches)
    }

    /// Drops those whose first formal is of a user's record or class that the first actual is not.
    /// A name may have thousands of such overloads, and this is far quicker than matching each.
    fn sift(&mut self, candidates: &mut Vec<Visible>, call: &Call) {
        let Some(first) = call.actuals.first().map(|it| it.operand.ty()) else { return };
        let first = self.element_type(first).unwrap_or(first);
        let own = self.types().decl_of(first);
        let is_plain = matches!(self.types()[first], Type::Bool | Type::Int(_) | Type::Real(_));
        if own.is_none() && !is_plain || call.actuals.iter().any(|it| it.name.is_some()) {
            return;
        }
        let lineage = Vec::from_iter(own.into_iter().flat_map(|it| self.decls.decl_lineage(it)));
        candidates.retain(|it| {
            let proc = &self.decls.procs[it.proc];
            self.in_library(proc.decl.name.span)
                || self.decls.record_of_first_formal(proc).is_none_or(|wanted| {
                    lineage.contains(&wanted)
                        || self.in_library(self.decls.records[wanted].span)
                        || proc.formals[0].intent == Intent::Out
                })
        });
    }

    /// Whether the `=` or `init=` `proc`, which does not apply, keeps `call` from having the default one.
    fn withholds(&self, proc: ProcId, call: &Call) -> bool {
        let ty = call.actuals[0].operand.ty();
        let is_own_type = call.actuals.iter().all(|it| it.operand.ty() == ty)
            && !matches!(call.callee, Callee::Initializer(made) if made != ty);
        let is_typed = self.decls.procs[proc]
            .formals
            .iter()
            .all(|it| matches!(it.ty, FormalType::Written(ty) if !has_named_query(ty)));
        is_own_type && is_typed && self.types().users_decl_of(ty).is_some()
    }

    pub(super) fn candidates(&self, call: &Call, scope: ScopeId) -> Vec<Visible> {
        let homes = call.actuals.iter().flat_map(|actual| self.home_scopes(actual.operand.ty()));
        let mut procs: Vec<ProcId> = match &call.callee {
            Callee::Among(found) if scope == self.scope => return found.clone(),
            Callee::Among(_) | Callee::Function => {
                return self.decls.procs_visible_from(scope, call.name, self.scope);
            }
            Callee::Initializer(ty) => self
                .types()
                .decl_of(*ty)
                .map_or(Vec::new(), |decl| self.decls.initializers(decl, call.name, self.scope)),
            Callee::Method => {
                let home = self.home_scopes(call.actuals[0].operand.ty());
                [scope]
                    .into_iter()
                    .chain(home)
                    .flat_map(|scope| self.decls.methods_visible_from(scope, call.name))
                    .collect()
            }
            Callee::Operator | Callee::ExactOperator => {
                let mut visible = self.decls.procs_visible_from(scope, call.name, self.scope);
                let at_home = homes
                    .flat_map(|home| self.decls.procs_visible_from(home, call.name, self.scope));
                visible.extend(at_home.map(|it| Visible { depth: Visible::AUTOMATIC, ..it }));
                visible.sort_by_key(|it| it.proc);
                visible.dedup_by_key(|it| it.proc);
                return visible;
            }
        };
        procs.sort();
        procs.dedup();
        procs.into_iter().map(|proc| Visible { proc, depth: 0 }).collect()
    }

    /// Where a type is declared: its methods and operators there go wherever its values do.
    fn home_scopes(&self, ty: TypeId) -> Vec<ScopeId> {
        match self.types()[ty] {
            Type::Enum(id) => vec![self.decls.enums[id].scope],
            _ if let Some(array) = self.types().array_like(ty) => self.home_scopes(array.element),
            _ => {
                let lineage = self
                    .types()
                    .decl_of(ty)
                    .into_iter()
                    .flat_map(|decl| self.decls.decl_lineage(decl));
                lineage.map(|decl| self.decls.records[decl].scope).collect()
            }
        }
    }
}
