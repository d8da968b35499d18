//! Text that the program builds, to print it or to make a string of it.

mod conversion;
mod format;
mod number;
pub mod parse;
pub mod printf;

use conversion::Problem;
pub use format::Value;
use format::{Format, FormatError};
use number::Style;

use crate::compiled::SourceLine;
use crate::task;

#[derive(Default)]
pub struct Text {
    pub bytes: Vec<u8>,
    formatting: Option<Box<Formatting>>,
}

/// A `writef` in progress.
struct Formatting {
    line: SourceLine,
    format: Format,
    /// Nothing more is added after a mistake.
    outcome: Result<(), FormatError>,
}

impl Text {
    /// Appends a value as `write` would.
    pub fn write(&mut self, value: Value) {
        value.write(&mut self.bytes, &Style::WRITE);
    }

    pub fn begin_format(&mut self, line: SourceLine, format: &[u8]) {
        let formatting = Formatting { line, format: Format::new(format), outcome: Ok(()) };
        self.formatting = Some(Box::new(formatting));
    }

    /// Appends the format's text up to its next conversion, and `value` as that says.
    pub fn format(&mut self, value: Value) {
        self.format_narrow(value, u64::BITS);
    }

    /// As [`Text::format`], for an integer whose type has so many `bits`.
    pub fn format_narrow(&mut self, value: Value, bits: u32) {
        let formatting = self.formatting.as_mut().expect("a format has begun");
        if formatting.outcome.is_ok() {
            formatting.outcome = formatting.format.push(&mut self.bytes, value, bits);
        }
    }

    /// Returns false if the format did not suit its values, and then the text says why.
    pub fn end_format(&mut self) -> bool {
        let Formatting { line, mut format, outcome } =
            *self.formatting.take().expect("a format has begun");
        let Err(error) = outcome.and_then(|()| format.finish(&mut self.bytes)) else { return true };
        // A program must not take what Belfry lacks for a mistake of its own.
        if let FormatError::Invalid { problem: Problem::Unsupported, .. } = error {
            task::fail(line, error);
        }
        self.bytes = error.to_string().into_bytes();
        false
    }
}
