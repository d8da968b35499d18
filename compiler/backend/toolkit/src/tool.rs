//! Running an outside program.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, iter};

use crate::Error;

/// Runs `command` to its end, and turns a failure into an error with all that it printed.
pub(crate) fn run(command: &mut Command, is_echoed: bool) -> Result<(), Error> {
    if is_echoed {
        echo(command);
    }
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|source| Error::CannotRun { program: command.get_program().into(), source })?;
    if output.status.success() {
        return Ok(());
    }
    let printed = [output.stdout, output.stderr].concat();
    let message = match String::from_utf8_lossy(&printed).trim_end() {
        "" => output.status.to_string(),
        text => text.to_owned(),
    };
    Err(Error::Failed { command: command_line(command), message })
}

/// The first file called `program` in the folders of `PATH`.
pub fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// Prints `command`. A closed pipe is no reason not to run it.
pub fn echo(command: &Command) {
    _ = writeln!(io::stdout(), "{}", command_line(command));
}

/// `command` as a line that can be pasted into a shell.
fn command_line(command: &Command) -> String {
    let words = iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| quoted(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
}

/// `word` as a shell would take it back.
fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_=+,./:".contains(letter);
    if word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
