//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use belfry_toolkit::Scratch;

use crate::Error;

pub fn write(output: &Path, contents: &[u8]) -> Result<(), Error> {
    replace(output, |draft| fs::write(draft, contents).map_err(Error::writing(output)))
}

/// Has `make` write a draft, which then takes the place of `output`.
pub(crate) fn replace<T>(
    output: &Path,
    make: impl FnOnce(&Path) -> Result<T, Error>,
) -> Result<T, Error> {
    // What is not a plain file, such as `/dev/null`, is written to and never replaced.
    let is_special = output.metadata().is_ok_and(|found| !found.is_file());
    // A rename is atomic only within one file system.
    let beside = output.parent().unwrap_or(Path::new("."));
    let folder = if is_special { Scratch::new() } else { Scratch::inside(beside) };
    let folder = folder.map_err(Error::writing(output))?;
    let draft = folder.path().join("draft");
    let made = make(&draft)?;
    let placed = if is_special { pour(&draft, output) } else { fs::rename(draft, output) };
    placed.map(|()| made).map_err(Error::writing(output))
}

fn pour(from: &Path, into: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut File::options().write(true).open(into)?).map(drop)
}
