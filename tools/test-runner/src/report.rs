//! What the user sees.

use std::fmt;
use std::io::{self, Write};

use crate::outcome::{Outcome, Verdict};

const MOST_LINES_OF_DETAIL: usize = 40;
const LONGEST_LINE: usize = 400;

/// How many configurations ended each way. Known failures count as skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Summary {
    pub fn is_success(&self) -> bool {
        self.failed == 0
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { passed, failed, skipped } = self;
        write!(formatter, "{passed} passed, {failed} failed, {skipped} skipped")
    }
}

pub(crate) struct Report<'a> {
    output: &'a mut dyn Write,
    summary: Summary,
}

impl<'a> Report<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self { output, summary: Summary::default() }
    }

    pub fn add(&mut self, outcome: &Outcome) -> io::Result<()> {
        let title = match &outcome.options {
            Some(options) => format!("{} ({options})", outcome.path.display()),
            None => outcome.path.display().to_string(),
        };
        match &outcome.verdict {
            Verdict::Passed => {
                self.summary.passed += 1;
                writeln!(self.output, "pass {title}")
            }
            Verdict::Skipped(reason) => {
                self.summary.skipped += 1;
                writeln!(self.output, "skip {title}: {reason}")
            }
            Verdict::Failed(failure) => {
                self.summary.failed += 1;
                self.write_failure(&title, &failure.to_string())
            }
        }
    }

    fn write_failure(&mut self, title: &str, text: &str) -> io::Result<()> {
        let mut lines = text.split_terminator('\n');
        writeln!(self.output, "FAIL {title}: {}", lines.next().unwrap_or_default())?;
        for line in lines.by_ref().take(MOST_LINES_OF_DETAIL) {
            let (shown, cut) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
            writeln!(self.output, "    {shown}{}", if cut.is_empty() { "" } else { "..." })?;
        }
        match lines.count() {
            0 => Ok(()),
            count => writeln!(self.output, "    ... and {count} more lines"),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.summary == Summary::default()
    }

    pub fn finish(self) -> io::Result<Summary> {
        writeln!(self.output, "{}", self.summary)?;
        Ok(self.summary)
    }
}
