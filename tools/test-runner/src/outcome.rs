//! How a test can end.

use std::io;
use std::path::{Path, PathBuf};

/// The end of one configuration of a test.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub path: PathBuf,
    /// The options of this configuration, when the test has several.
    pub options: Option<String>,
    pub verdict: Verdict,
}

#[derive(Debug)]
pub(crate) enum Verdict {
    Passed,
    Failed(Failure),
    /// With the reason.
    Skipped(String),
}

/// The first line of the text says what went wrong, and any further lines show it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("the output differs from {good}\n{difference}")]
    Differs { good: String, difference: String, output: Vec<u8> },
    #[error("there is no {good} to compare the output with\n{}", String::from_utf8_lossy(output))]
    NoGoodFile { good: String, output: Vec<u8> },
    #[error("it did not pass its own checks\n{}", String::from_utf8_lossy(output))]
    SaysSo { output: Vec<u8> },
    #[error("{program} {ending}\n{}", String::from_utf8_lossy(output))]
    Abnormal { program: String, ending: Ending, output: Vec<u8> },
    #[error("cannot run {program}: {source}")]
    CannotRun { program: String, source: io::Error },
    #[error("{file}: {problem}")]
    BadCompanion { file: String, problem: String },
    #[error("cannot work in a copy of the test's folder: {0}")]
    Sandbox(#[from] io::Error),
}

/// How a process ended when it did not exit by itself.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Ending {
    #[error("was stopped after {0} s")]
    TimedOut(u64),
    #[error("was stopped for printing more than {0} MiB")]
    PrintedTooMuch(u64),
    #[error("was interrupted")]
    Interrupted,
    #[error("died of signal {0}")]
    Signal(i32),
}

impl Failure {
    pub fn bad_companion(file: &Path, problem: impl ToString) -> Self {
        Self::BadCompanion { file: file_name(file), problem: problem.to_string() }
    }
}

pub(crate) fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned()
}
