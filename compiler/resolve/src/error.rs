//! How resolution stops.

use std::fmt::Display;

use belfry_diagnostics::{Diagnostic, Span};

/// Never empty. Resolution ends at its first error, since later ones mostly follow from it; only a
/// file's syntax errors come several at a time.
#[derive(Clone)]
pub struct Failure(pub Vec<Diagnostic>);

pub type Result<T> = std::result::Result<T, Failure>;

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Failure(vec![diagnostic])
    }
}

pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message).into())
}

pub fn unsupported<T>(span: Span, what: impl Display) -> Result<T> {
    Err(Diagnostic::unsupported(span, what).into())
}
