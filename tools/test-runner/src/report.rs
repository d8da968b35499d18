//! What the user sees.

use std::fmt;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor::{self, Green, Red, Yellow};

use crate::outcome::{Failure, Outcome, Verdict};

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
    has_color: bool,
    /// Whether a last line counts the finished files, and is rewritten as they grow.
    has_progress: bool,
}

impl<'a> Report<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self { output, summary: Summary::default(), has_color: false, has_progress: false }
    }

    pub fn styled_for_stdout(self) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self {
            has_color: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            has_progress: io::stdout().is_terminal() && !is_dumb,
            ..self
        }
    }

    pub fn show_progress(&mut self, finished: usize, total: usize) -> io::Result<()> {
        let failed = self.summary.failed;
        self.write_progress(&format!("[{finished}/{total}] {failed} failed"))
    }

    pub fn hide_progress(&mut self) -> io::Result<()> {
        self.write_progress("")
    }

    fn write_progress(&mut self, text: &str) -> io::Result<()> {
        const ERASE_LINE: &str = "\r\x1b[K";
        if self.has_progress {
            write!(self.output, "{ERASE_LINE}{text}")?;
        }
        self.output.flush()
    }

    fn painted(&self, text: &str, color: impl Into<Option<AnsiColor>>) -> String {
        let color = color.into().filter(|_| self.has_color);
        let style = color.map(AnsiColor::on_default).unwrap_or_default();
        format!("{style}{text}{style:#}")
    }

    pub fn add(&mut self, outcome: &Outcome) -> io::Result<()> {
        let title = match &outcome.options {
            Some(options) => format!("{} ({options})", outcome.path.display()),
            None => outcome.path.display().to_string(),
        };
        match &outcome.verdict {
            Verdict::Passed => {
                self.summary.passed += 1;
                writeln!(self.output, "{} {title}", self.painted("pass", Green))
            }
            Verdict::Skipped(reason) => {
                self.summary.skipped += 1;
                writeln!(self.output, "{} {title}: {reason}", self.painted("skip", Yellow))
            }
            Verdict::Failed(failure) => {
                self.summary.failed += 1;
                self.write_failure(&title, failure)
            }
        }
    }

    fn write_failure(&mut self, title: &str, failure: &Failure) -> io::Result<()> {
        let text = failure.to_string();
        let mut lines = text.split_terminator('\n');
        let label = self.painted("FAIL", Red);
        writeln!(self.output, "{label} {title}: {}", lines.next().unwrap_or_default())?;
        for line in lines.by_ref().take(MOST_LINES_OF_DETAIL) {
            let (shown, cut) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
            let color = match (failure, line.chars().next()) {
                (Failure::Differs { .. }, Some('-')) => Some(Red),
                (Failure::Differs { .. }, Some('+')) => Some(Green),
                _ => None,
            };
            let shown = self.painted(shown, color);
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
