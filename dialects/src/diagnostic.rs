//! Errors about the IR, as plain data.

use std::fmt;

use crate::{Location, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub position: Option<Position>,
    /// Printed first, such as `In function 'f':`.
    pub context: Option<Box<Note>>,
    pub notes: Vec<Note>,
    /// Further notes, which only detailed errors show.
    pub details: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub message: String,
    pub position: Option<Position>,
}

impl Diagnostic {
    /// An error at the [site](Location::site) of `location`.
    pub fn at(location: Location, message: impl Into<String>) -> Self {
        Self { position: location.site(), ..Self::unlocated(message.into()) }
    }

    /// An error about the machine or the command line.
    pub fn unlocated(message: impl ToString) -> Self {
        let (notes, details) = Default::default();
        Self { message: message.to_string(), position: None, context: None, notes, details }
    }
}

impl Note {
    pub fn at(location: Location, message: impl Into<String>) -> Self {
        Self { message: message.into(), position: location.site() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let prefix = |at: Option<Position>| at.map(|at| format!("{at}: ")).unwrap_or_default();
        if let Some(context) = &self.context {
            writeln!(formatter, "{}{}", prefix(context.position), context.message)?;
        }
        write!(formatter, "{}error: {}", prefix(self.position), self.message)?;
        for note in &self.notes {
            write!(formatter, "\n{}note: {}", prefix(note.position), note.message)?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}
