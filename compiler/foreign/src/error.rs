//! Failures, which are messages for the user.

use belfry_diagnostics::Diagnostic;

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// One that has no place in the Chapel program.
pub fn failure(message: String) -> Diagnostic {
    Diagnostic::error(None, message)
}
