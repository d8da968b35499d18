//! Source files, positions in them, and messages about them.

mod progress;
mod render;
mod source;
mod spelling;

pub use progress::Progress;
pub use render::Style;
pub use source::{FileId, Position, SourceFile, SourceMap, Span};
pub use spelling::similar_names;

/// A message to the user, as data: [`Diagnostic::render`] turns it into text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// `None` for a message about the command line or the machine.
    pub span: Option<Span>,
    /// The procedure that holds `span`, printed first as `In function 'f':`.
    pub context: Option<Box<Note>>,
    pub notes: Vec<Note>,
    /// The calls that have instantiated that procedure, innermost first.
    pub callers: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// An error that is Belfry's limit and not the user's mistake.
    Unsupported,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Option<Span>,
    pub message: String,
}

impl Diagnostic {
    /// The user's mistake.
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self {
            severity: Severity::Error,
            message,
            span,
            context: None,
            notes: Vec::new(),
            callers: Vec::new(),
        }
    }

    /// Valid Chapel that Belfry cannot compile yet.
    pub fn unsupported(span: impl Into<Option<Span>>, what: impl std::fmt::Display) -> Self {
        let message = format!("not supported yet: {what}");
        Self { severity: Severity::Unsupported, ..Self::error(span, message) }
    }

    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn with_note(mut self, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: span.into(), message: message.into() });
        self
    }
}
