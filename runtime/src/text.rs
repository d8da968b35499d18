//! Text that the program builds, to print it or to make a string of it.

mod conversion;
mod format;
mod number;
pub mod parse;
pub mod printf;

pub use format::Value;
use format::{Format, FormatError};
use number::Style;

use crate::compiled::SourceLine;
use crate::task;

#[derive(Default)]
pub struct Text {
    pub bytes: Vec<u8>,
    /// The `writef` in progress.
    format: Option<Box<(SourceLine, Format)>>,
}

impl Text {
    /// Appends a value as `write` would.
    pub fn write(&mut self, value: Value) {
        value.write(&mut self.bytes, &Style::WRITE);
    }

    pub fn begin_format(&mut self, line: SourceLine, format: &[u8]) {
        self.format = Some(Box::new((line, Format::new(format))));
    }

    /// Appends the format's text up to its next conversion, and `value` as that says.
    pub fn format(&mut self, value: Value) {
        let (line, format) = &mut **self.format.as_mut().expect("a format has begun");
        stop_on_error(*line, format.push(&mut self.bytes, value));
    }

    pub fn end_format(&mut self) {
        let (line, mut format) = *self.format.take().expect("a format has begun");
        stop_on_error(line, format.finish(&mut self.bytes));
    }
}

fn stop_on_error(line: SourceLine, outcome: Result<(), FormatError>) {
    outcome.unwrap_or_else(|error| task::fail(line, error));
}
