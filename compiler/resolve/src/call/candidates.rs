//! Which procedures a call can see, and which of those apply to it.

use belfry_diagnostics::Severity;
use belfry_typed::{Type, TypeId};

use super::matching::Match;
use super::{Call, Callee, ProcId};
use crate::error::{Failure, Result};
use crate::limits;
use crate::names::{ScopeId, Visible};
use crate::resolver::{Frame, Resolver};

impl Resolver<'_> {
    /// The procedures that apply to `call`. If none does, but one was passed over for a type that
    /// we lack, that is the error.
    pub(super) fn matches(&mut self, call: &Call) -> Result<Vec<Match>> {
        let mut limit = None;
        let mut matches = self.applicable(call, self.scope, &mut limit)?;
        // Generic code may call what is visible only where it was instantiated.
        for (depth, scope) in self.instantiation_points() {
            if !matches.iter().all(|found| self.procs[found.proc].last_resort) {
                break;
            }
            let more = self.applicable(call, scope, &mut limit)?;
            if more.iter().any(|found| !self.procs[found.proc].last_resort) {
                self.frames[depth..].iter_mut().for_each(|frame| frame.depends_on_caller = true);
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

    /// The scopes of the calls that led here, innermost first, each with the frame that it began.
    /// The library's own are left out: they see nothing that the library cannot.
    pub fn instantiation_points(&self) -> Vec<(usize, ScopeId)> {
        let point = |(depth, frame): (usize, &Frame)| {
            let (call, scope) = frame.caller?;
            (!self.in_library(call)).then_some((depth, scope))
        };
        self.frames.iter().enumerate().rev().filter_map(point).collect()
    }

    /// `limit` is set if a candidate had to be passed over for a type that we lack.
    fn applicable(
        &mut self,
        call: &Call,
        scope: ScopeId,
        limit: &mut Option<Failure>,
    ) -> Result<Vec<Match>> {
        let mut matches = Vec::new();
        for candidate in self.candidates(call, scope) {
            // A signature that calls its own procedure the same way must mean another overload.
            let attempt =
                (candidate.proc, call.actuals.iter().map(|actual| actual.operand.ty()).collect());
            if self.signatures_in_progress.contains(&attempt) {
                continue;
            }
            limits::check_depth(self.signatures_in_progress.len(), call.name, call.span)?;
            self.signatures_in_progress.push(attempt);
            let found = self.match_call(candidate, call);
            self.signatures_in_progress.pop();
            match found {
                Ok(found) => matches.extend(found),
                Err(failure) if failure.0[0].severity == Severity::Unsupported => {
                    *limit = limit.take().or(Some(failure))
                }
                Err(failure) => return Err(failure),
            }
        }
        if call.is_operator() {
            // Promotion may yet apply, and every overload of the operator was a candidate.
            *limit = None;
        }
        Ok(matches)
    }

    pub(super) fn candidates(&self, call: &Call, scope: ScopeId) -> Vec<Visible> {
        let homes = call.actuals.iter().flat_map(|actual| self.home_scopes(actual.operand.ty()));
        let mut procs: Vec<ProcId> = match &call.callee {
            Callee::Among(found) if scope == self.scope => return found.clone(),
            Callee::Among(_) | Callee::Function => {
                return self.procs_visible_from(scope, call.name);
            }
            Callee::Initializer(ty) => {
                self.decl_of(*ty).map_or(Vec::new(), |decl| self.initializers(decl, call.name))
            }
            Callee::Method => {
                let home = self.home_scopes(call.actuals[0].operand.ty());
                [scope]
                    .into_iter()
                    .chain(home)
                    .flat_map(|scope| self.methods_visible_from(scope, call.name))
                    .collect()
            }
            Callee::Operator | Callee::ExactOperator => {
                let visible = [scope]
                    .into_iter()
                    .chain(homes)
                    .flat_map(|scope| self.procs_visible_from(scope, call.name));
                visible.map(|visible| visible.proc).collect()
            }
        };
        procs.sort();
        procs.dedup();
        procs.into_iter().map(|proc| Visible { proc, depth: 0 }).collect()
    }

    /// Where a type is declared: its methods and operators there go wherever its values do.
    fn home_scopes(&self, ty: TypeId) -> Vec<ScopeId> {
        match self.types()[ty] {
            Type::Enum(id) => vec![self.enums[id].scope],
            Type::Array(array) | Type::Lazy(array) => self.home_scopes(array.element),
            _ => {
                let lineage = self.decl_of(ty).into_iter().flat_map(|decl| self.decl_lineage(decl));
                lineage.map(|decl| self.record_decls[decl].scope).collect()
            }
        }
    }
}
