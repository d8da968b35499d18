//! How resolution fails.

use std::fmt::Display;

use belfry_diagnostics::{Diagnostic, Note, Severity, Span};

/// How the message for a name that is not declared ends. It comes once in each body.
pub const UNDECLARED: &str = "undeclared (first use this function)";

#[derive(Clone, Default)]
pub struct Failure {
    /// Empty if it only follows from a mistake that has been reported.
    pub mistakes: Vec<Diagnostic>,
    pub ends: Extent,
}

/// How much is given up after a failure.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    #[default]
    Statement,
    /// What comes after a `compilerError` relies on what that refuses.
    Body,
    /// A limit has been reached, and going on would only reach it again.
    Program,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn ending(ends: Extent, mistake: Diagnostic) -> Self {
        Failure { mistakes: vec![mistake], ends }
    }

    /// Whether it is only for something that is not supported yet.
    pub fn is_our_limit(&self) -> bool {
        self.mistakes.first().is_some_and(|first| first.severity == Severity::Unsupported)
    }

    /// Adds a note to the first mistake.
    pub fn with_note(mut self, span: Span, message: String) -> Self {
        if let Some(mistake) = self.mistakes.first_mut() {
            mistake.notes.push(Note { span: Some(span), message });
        }
        self
    }

    /// Keeps one mistake for each place, however many instances or iterations meet it.
    pub fn absorb(&mut self, other: Failure) {
        self.ends = self.ends.max(other.ends);
        let known = self.mistakes.len();
        for mistake in other.mistakes {
            if !self.mistakes[..known].iter().any(|earlier| repeats(&mistake, earlier)) {
                self.mistakes.push(mistake);
            }
        }
    }
}

fn repeats(mistake: &Diagnostic, earlier: &Diagnostic) -> bool {
    let is_same_name =
        || mistake.message.ends_with(UNDECLARED) && mistake.context == earlier.context;
    mistake.span.is_some() && mistake.span == earlier.span
        || mistake.message == earlier.message && is_same_name()
}

impl From<Diagnostic> for Failure {
    fn from(mistake: Diagnostic) -> Self {
        Failure::ending(Extent::Statement, mistake)
    }
}

pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message).into())
}

pub fn unsupported<T>(span: Span, what: impl Display) -> Result<T> {
    Err(Diagnostic::unsupported(span, what).into())
}

/// For what cannot be resolved because of a mistake that has been reported.
pub fn follow_on<T>() -> Result<T> {
    Err(Failure::default())
}
