//! The files beside a test that say how to run it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::discover::Test;
use crate::outcome::Failure;
use crate::process::{Capture, Context, DEFAULT_TIME_LIMIT};
use crate::sandbox::Sandbox;

/// A kind of companion: `NAME.compopts` for one test, or `COMPOPTS` for all in its folder.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Companion {
    Bad,
    Catfiles,
    Compenv,
    Compopts,
    Execenv,
    Execopts,
    Future,
    Noexec,
    Notest,
    Numlocales,
    Precomp,
    Prediff,
    Preexec,
    Pretest,
    Skipif,
    Stdin,
    Suppressif,
    Timeout,
}

impl Companion {
    /// The test's own file, if there is one.
    pub fn of_test(self, test: &Test) -> Option<PathBuf> {
        existing(test, &format!("{}.{}", test.name, self.spelling().to_lowercase()))
    }

    /// The file for the test's whole folder, if there is one.
    pub fn of_folder(self, test: &Test) -> Option<PathBuf> {
        existing(test, &self.spelling().to_uppercase())
    }

    /// Whichever files there are, with the folder's first.
    pub fn files(self, test: &Test) -> impl DoubleEndedIterator<Item = PathBuf> + use<> {
        self.of_folder(test).into_iter().chain(self.of_test(test))
    }

    /// Those of [`Self::files`] that can be run.
    pub fn scripts(self, test: &Test) -> impl Iterator<Item = PathBuf> + use<> {
        self.files(test).filter(|file| is_executable(file))
    }

    fn spelling(self) -> String {
        format!("{self:?}")
    }
}

fn existing(test: &Test, file: &str) -> Option<PathBuf> {
    Some(test.folder.join(file)).filter(|path| path.is_file())
}

pub(crate) fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

/// The lines of `file`, or of its output if it is executable, with `$VARIABLE`s expanded. Blank
/// lines are left out, and so are those with `#` in the first column.
pub(crate) fn lines(file: &Path, context: &Context) -> Result<Vec<String>, Failure> {
    let bytes = if is_executable(file) {
        output_of(file, context)?
    } else {
        fs::read(file).map_err(|error| Failure::bad_companion(file, error))?
    };
    let expand =
        |line| shellexpand::env_with_context_no_errors(line, |name| context.variable(name));
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    Ok(lines.map(|line| expand(line).into_owned()).collect())
}

/// Like [`lines`], but trimmed, and without indented comments either.
pub(crate) fn statements(file: &Path, context: &Context) -> Result<Vec<String>, Failure> {
    let lines = lines(file, context)?;
    let trimmed = lines.iter().map(|line| line.trim());
    Ok(trimmed.filter(|line| !line.starts_with('#')).map(str::to_owned).collect())
}

fn output_of(script: &Path, context: &Context) -> Result<Vec<u8>, Failure> {
    let sandbox = Sandbox::new(script.parent().unwrap_or(script))?;
    let copy = sandbox.folder().join(script.file_name().unwrap_or_default());
    let mut command = context.command(&copy, sandbox.folder());
    let finished = context.run(&mut command, Capture::Stdout, DEFAULT_TIME_LIMIT)?;
    if !finished.succeeded {
        return Err(Failure::bad_companion(script, "the script failed"));
    }
    Ok(finished.output)
}
