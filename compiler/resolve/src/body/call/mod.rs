//! Calls: from a name and its actuals to one instance of one procedure.
//!
//! [`candidates`] finds the procedures in reach, [`matching`] tests each, and [`ranking`] picks the
//! best. [`instance`] resolves its body for these argument types, unless an earlier call has, and
//! [`arguments`] builds the call.

mod arguments;
mod array_types;
mod callers;
mod candidates;
mod conclusion;

use belfry_diagnostics::Span;
use belfry_typed::{Expr, Name, TypeId};

use crate::body::BodyResolver;
use crate::declarations::{ProcId, ScopeId, Visible};
use crate::error::{Result, follow_on};
use crate::lang_items::{Item, Lang};
use crate::operand::{Actual, Operand, has_error};

mod instance;
mod iterator;
mod mapping;
mod matching;
mod outputs;
mod overrides;
mod parameters;
mod positions;

mod promotion;
mod ranking;
mod return_intents;
mod returns;

mod unresolved;
mod value;
mod value_facts;
mod virtual_defaults;

pub use iterator::Role;
pub use positions::assign_fields;
pub use return_intents::RefOverloads;
pub use returns::Returns;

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

impl BodyResolver<'_, '_> {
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
        let name = self.decls.procs[proc].decl.name.name;
        let actuals = arguments.into_iter().map(Actual::positional).collect();
        self.call_for_value(Call::among(vec![Visible { proc, depth: 0 }], name, actuals, span))
    }

    /// Calls a procedure of the automatic modules, whatever the user's code declares.
    pub fn call_library(
        &mut self,
        name: Lang,
        operands: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Result<Expr> {
        let result = self.library_operand(name, operands, span)?;
        self.expect_value(result, span)
    }

    pub fn library_operand(
        &mut self,
        name: Lang,
        operands: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Result<Operand> {
        self.library_call(name, operands.into_iter().map(Actual::positional).collect(), span)
    }

    pub fn library_call(
        &mut self,
        item: Lang,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Operand> {
        self.loader().load_module_of(item);
        let procs = self.decls.procs_visible_from(ScopeId::ROOT, item.name(), self.scope);
        self.call(Call::among(procs, item.name(), actuals, span))
    }

    pub fn try_call(&mut self, mut call: Call) -> Result<Outcome> {
        self.add_late_candidates(&mut call);
        if has_error(&call.actuals) {
            return self.call_with_errors(&call).map(Outcome::Resolved);
        }
        let matches = self.matches(&call)?;
        if matches.is_empty() {
            return Ok(Outcome::NoMatch(call));
        }
        let (best, by_reference) = self.best_match(matches, &call)?;
        let (proc, promoted) = (best.proc, best.promoted());
        self.note_call(proc, call.span);
        let complete = |this: &mut Self, call: Call| {
            let overload = (!by_reference.is_empty()).then(|| (by_reference, call.clone()));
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
                let is_users = !self.in_library(span)
                    && !self.in_library(self.decls.procs[proc].decl.name.span);
                let result = self.promote(actuals, &promoted, span, |this, actuals| {
                    complete(this, Call { actuals, ..call })
                })?;
                result
                    .as_value()
                    .filter(|_| is_users)
                    .map_or(Ok(()), |each| self.check_no_race(each))?;
                result
            }
        };
        Ok(Outcome::Resolved(result))
    }

    /// Which actuals `call` would promote, if any.
    pub fn promoted_by(&mut self, call: Call) -> Result<Option<Vec<bool>>> {
        let matches = self.matches(&call)?;
        if matches.is_empty() {
            Ok(None)
        } else {
            Ok(self.best_match(matches, &call)?.0.promoted())
        }
    }

    /// Resolves the user's procedure, for its own mistakes, if just one fits the actuals that are sound.
    fn call_with_errors(&mut self, call: &Call) -> Result<Operand> {
        let mut candidates = self.candidates(call, self.scope);
        candidates.retain(|it| !self.in_library(self.decls.procs[it.proc].decl.name.span));
        let fits = |candidate| self.attempt(|this| this.match_call(candidate, call)).ok()?.ok();
        let [found] = &candidates.into_iter().filter_map(fits).collect::<Vec<_>>()[..] else {
            return follow_on();
        };
        self.instance(found, call)?;
        follow_on()
    }
}
