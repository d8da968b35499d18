//! Text that the program builds, to print it or to make a string of it.

mod conversion;
mod format;
mod number;
pub mod parse;
pub mod printf;

pub use format::Value;
use format::{Format, FormatError};
use number::Style;

use crate::compiled::Site;
use crate::task;

#[derive(Default)]
pub struct Text {
    pub bytes: Vec<u8>,
    /// The `writef` in progress.
    format: Option<Box<(Site, Format)>>,
}

impl Text {
    /// Appends a value as `write` would.
    pub fn write(&mut self, value: Value) {
        value.write(&mut self.bytes, &Style::WRITE);
    }

    pub fn begin_format(&mut self, site: Site, format: &[u8]) {
        self.format = Some(Box::new((site, Format::new(format))));
    }

    /// Appends the format's text up to its next conversion, and `value` as that says.
    pub fn format(&mut self, value: Value) {
        let (site, format) = &mut **self.format.as_mut().expect("a format has begun");
        stop_on_error(*site, format.push(&mut self.bytes, value));
    }

    pub fn end_format(&mut self) {
        let (site, mut format) = *self.format.take().expect("a format has begun");
        stop_on_error(site, format.finish(&mut self.bytes));
    }
}

fn stop_on_error(site: Site, outcome: Result<(), FormatError>) {
    outcome.unwrap_or_else(|error| task::fail(site, error));
}
