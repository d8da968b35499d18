//! Talking to the user.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

/// An `Err` is the status to exit with; its reason has been printed.
pub type Outcome<T = ()> = Result<T, ExitCode>;

pub fn fail(error: impl Display) -> ExitCode {
    tell(&format!("error: {error}\n"));
    ExitCode::FAILURE
}

/// Prints to stderr. There is nowhere to report that this failed.
pub fn tell(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

pub fn print(text: &str) -> Outcome {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(fail(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// On a terminal, unless `NO_COLOR` is set. This is also the rule of `--help`.
pub fn has_color(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}
