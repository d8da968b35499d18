//! Calls: from a name and its actuals to one instance of one procedure.

mod arguments;
mod dispatch;
mod instance;
mod iterator;
mod matching;
mod positions;
mod proc;
mod promotion;
mod ranking;
mod return_intents;
mod returns;
mod tuple_references;
mod unresolved;
mod value;

use belfry_diagnostics::{Severity, Span};
use belfry_typed::{Expr, Name, Type, TypeId};
pub use dispatch::Dispatch;
pub use instance::{Instance, InstanceKey};
pub use iterator::{IteratorInstance, Role};
use matching::Match;
pub use proc::{FormalType, Proc, ProcId};
pub use return_intents::RefOverloads;
pub use returns::Returns;
pub use tuple_references::OuterChanges;
pub use value::ProcTypes;

use crate::error::{Failure, Result};
use crate::limits;
use crate::names::{ScopeId, Visible};
use crate::operand::{Actual, Operand};
use crate::resolver::Resolver;

#[derive(Clone)]
pub struct Call {
    pub name: Name,
    pub callee: Callee,
    /// A method's receiver comes first.
    pub actuals: Vec<Actual>,
    pub has_parentheses: bool,
    pub span: Span,
}

/// Where the candidates come from.
#[derive(Clone)]
pub enum Callee {
    /// The procedures visible at the call.
    Function,
    /// Those that a lookup has already found.
    Among(Vec<Visible>),
    Method,
    Operator,
    /// The user's overloads for exactly these types, which alone can replace a built-in operator.
    ExactOperator,
    /// Of this record type.
    Initializer(TypeId),
}

pub enum Outcome {
    Resolved(Operand),
    /// Gives the call back, to be tried another way.
    NoMatch(Call),
}

impl Call {
    pub fn new(name: impl Into<Name>, actuals: Vec<Actual>, span: Span) -> Self {
        Call { name: name.into(), callee: Callee::Function, actuals, has_parentheses: true, span }
    }

    /// A call of one of `procs`, which a lookup of `name` has found.
    pub fn among(procs: Vec<Visible>, name: Name, actuals: Vec<Actual>, span: Span) -> Self {
        Call { callee: Callee::Among(procs), ..Call::new(name, actuals, span) }
    }

    pub fn method(
        receiver: Operand,
        name: impl Into<Name>,
        mut actuals: Vec<Actual>,
        span: Span,
    ) -> Self {
        actuals.insert(0, Actual::positional(receiver));
        Call { callee: Callee::Method, ..Call::new(name, actuals, span) }
    }

    pub fn operator(symbol: &str, operands: impl IntoIterator<Item = Operand>, span: Span) -> Self {
        let actuals = operands.into_iter().map(Actual::positional).collect();
        Call { callee: Callee::Operator, ..Call::new(symbol, actuals, span) }
    }

    pub fn without_parentheses(self) -> Self {
        Call { has_parentheses: false, ..self }
    }

    fn is_operator(&self) -> bool {
        matches!(self.callee, Callee::Operator | Callee::ExactOperator)
    }
}

impl Resolver<'_> {
    pub fn call(&mut self, call: Call) -> Result<Operand> {
        match self.try_call(call)? {
            Outcome::Resolved(result) => Ok(result),
            Outcome::NoMatch(call) => self.unresolved(&call),
        }
    }

    pub fn call_for_value(&mut self, call: Call) -> Result<Expr> {
        let span = call.span;
        let result = self.call(call)?;
        self.expect_value(result, span)
    }

    /// Calls this very procedure, whatever else has its name.
    pub fn call_proc(&mut self, proc: ProcId, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let name = self.procs[proc].decl.name.name;
        let actuals = arguments.into_iter().map(Actual::positional).collect();
        self.call_for_value(Call::among(vec![Visible { proc, depth: 0 }], name, actuals, span))
    }

    /// Calls a procedure of the automatic modules, whatever the user's code declares.
    pub fn call_library(
        &mut self,
        name: &str,
        operands: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Result<Expr> {
        let result = self.library_operand(name, operands, span)?;
        self.expect_value(result, span)
    }

    pub fn library_operand(
        &mut self,
        name: &str,
        operands: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Result<Operand> {
        let procs = self.procs_visible_from(ScopeId::ROOT, name.into());
        let actuals = operands.into_iter().map(Actual::positional).collect();
        self.call(Call::among(procs, name.into(), actuals, span))
    }

    pub fn try_call(&mut self, mut call: Call) -> Result<Outcome> {
        self.add_late_candidates(&mut call);
        let mut limit = None;
        let mut matches = self.applicable(&call, self.scope, &mut limit)?;
        // Generic code may call what is visible only where it was instantiated.
        for (depth, scope) in self.instantiation_points() {
            if !matches.iter().all(|found| self.procs[found.proc].last_resort) {
                break;
            }
            let more = self.applicable(&call, scope, &mut limit)?;
            if more.iter().any(|found| !self.procs[found.proc].last_resort) {
                self.frames[depth..].iter_mut().for_each(|frame| frame.depends_on_caller = true);
                matches = more;
            }
        }
        if matches.is_empty() {
            return limit.map_or(Ok(Outcome::NoMatch(call)), Err);
        }
        let (best, by_reference) = self.best_match(matches, &call)?;
        let promoted = best.promoted();
        let complete = |this: &mut Self, call: Call| {
            let overload = by_reference.map(|overload| (overload, call.clone()));
            let result = this.complete_call(best, call)?;
            if let (Some((overload, call)), Some(result)) = (overload, result.as_value()) {
                this.offer_ref_overload(result, overload, call);
            }
            Ok(result)
        };
        let result = match promoted {
            None => complete(self, call)?,
            Some(promoted) => {
                let Call { actuals, span, .. } = call;
                self.promote(actuals, &promoted, span, |this, actuals| {
                    complete(this, Call { actuals, ..call })
                })?
            }
        };
        Ok(Outcome::Resolved(result))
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
        let calls = self
            .frames
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(depth, frame)| Some((depth, frame.caller?)));
        calls
            .filter(|(_, (call, _))| !self.in_library(*call))
            .map(|(depth, (_, scope))| (depth, scope))
            .collect()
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

    fn candidates(&self, call: &Call, scope: ScopeId) -> Vec<Visible> {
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
