//! Where an error may be left unhandled.

use std::mem;

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{Expr, ExprKind, Function};

use crate::body::BodyResolver;
use crate::declarations::ErrorMode;

/// The `try`s around the code being resolved.
#[derive(Clone, Copy, Default)]
pub struct Tries {
    any: bool,
    /// Whether one has a `catch`.
    catches: bool,
    /// Whether one lets no error out.
    is_complete: bool,
    /// Whether a `defer` lies between, which no error can leave.
    is_deferred: bool,
}

impl Tries {
    pub fn inside_try(self, catches: bool, is_complete: bool) -> Self {
        Tries {
            any: true,
            catches: self.catches || catches,
            is_complete: self.is_complete || is_complete,
            ..self
        }
    }

    pub fn inside_defer(self) -> Self {
        Tries { is_complete: false, is_deferred: true, ..self }
    }
}

impl BodyResolver<'_, '_> {
    pub fn with_tries<T>(&mut self, tries: Tries, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.tries, tries);
        let result = work(self);
        self.tries = outer;
        result
    }

    /// Whether an error that is thrown here may be caught, in this procedure or by a caller.
    pub fn has_handler(&self) -> bool {
        self.tries.catches || self.function().throws
    }

    /// Reports `call` if it is of a procedure of the user's that throws, and nothing here may let it.
    pub fn check_handled(&mut self, call: &Expr) {
        if !matches!(call.last_value().kind, ExprKind::Call { .. } | ExprKind::IteratorCall(_)) {
            return;
        }
        let Function { name, span, .. } = self.program.functions[call.callee()];
        let problem = match self.error_mode(call.span) {
            _ if !self.instances.throwing.contains(&call.callee()) => return,
            ErrorMode::Strict if !self.tries.any => {
                "a strict module must mark the call with 'try' or 'try!'"
            }
            ErrorMode::Strict | ErrorMode::Relaxed if !self.is_handled() => self.remedy(),
            _ => return,
        };
        let mistake = Diagnostic::error(call.span, format!("'{name}' may throw, so {problem}"));
        self.report(mistake.with_note(span, format!("'{name}' is declared here")).into());
    }

    /// The same of a `throw`, for which even a prototype module needs a `try` or a `throws`.
    pub(super) fn check_thrown(&mut self, span: Span) {
        let Function { throws, is_declared, .. } = *self.function();
        let is_allowed = match self.error_mode(span) {
            ErrorMode::Unchecked => true,
            ErrorMode::Fatal => throws || self.tries.any || !is_declared,
            ErrorMode::Relaxed | ErrorMode::Strict => self.is_handled(),
        };
        if !is_allowed {
            self.report(
                Diagnostic::error(span, format!("this throws, so {}", self.remedy())).into(),
            );
        }
    }

    fn is_handled(&self) -> bool {
        self.tries.is_complete || self.function().throws && !self.tries.is_deferred
    }

    fn remedy(&self) -> &'static str {
        match self.function().is_declared && !self.tries.is_deferred {
            true => "the procedure must say 'throws', or use 'try!' or a 'catch' for every error",
            false => "it needs 'try!' or a 'catch' for every error",
        }
    }

    /// A default value is resolved in an attempt, and is not its caller's code.
    fn error_mode(&self, span: Span) -> ErrorMode {
        let is_exempt = self.request.permits_unhandled
            || self.in_library(span)
            || self.instances.waiting.attempts > 0;
        let module = self.decls.scopes[self.scope].module.filter(|_| !is_exempt);
        module.map_or(ErrorMode::Unchecked, |module| self.decls.modules[module].error_mode)
    }
}
