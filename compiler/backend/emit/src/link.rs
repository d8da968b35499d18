//! Object files and the runtime, linked into an executable.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use belfry_toolkit::Scratch;

use crate::{Error, output};

pub const LINKER: &str = "cc";

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));

#[derive(Clone, Debug, Default)]
pub struct LinkOptions {
    /// The user's own: objects, libraries and flags.
    pub arguments: Vec<String>,
    /// Whether to keep debug information.
    pub debug: bool,
    /// Whether to print the command to stdout before running it.
    pub print_commands: bool,
}

/// Writes the executable `output`, whole or not at all, and returns what the linker printed.
/// Each object comes after the name of its file.
pub fn link(
    objects: &[(&str, &[u8])],
    output: &Path,
    options: &LinkOptions,
) -> Result<String, Error> {
    output::replace(output, |draft| run_linker(objects, draft, options))
}

fn run_linker(
    objects: &[(&str, &[u8])],
    linked: &Path,
    options: &LinkOptions,
) -> Result<String, Error> {
    let inputs = Scratch::new().map_err(Error::writing(&std::env::temp_dir()))?;
    let write = |name, bytes| -> Result<PathBuf, Error> {
        let path = inputs.path().join(name);
        fs::write(&path, bytes).map_err(Error::writing(&path))?;
        Ok(path)
    };
    let mut command = Command::new(LINKER);
    for &(name, object) in objects.iter().chain([&("runtime.o", RUNTIME)]) {
        command.arg(write(name, object)?);
    }
    command.args(&options.arguments).arg("-o").arg(linked);
    command.args(["-Wl,--gc-sections", "-Wl,--as-needed", "-lm", "-ldl", "-lpthread"]);
    // As with `chpl`, the user's objects may call CUDA without asking for its library.
    if !options.arguments.is_empty()
        && let Some(folder) = belfry_toolkit::cuda_library_folder()
    {
        command.arg("-L").arg(folder).arg("-lcudart");
    }
    command.args((!options.debug).then_some("-Wl,--strip-debug"));
    // The user's own objects and flags may count on the usual linker.
    command.args(quicker_linker().filter(|_| options.arguments.is_empty()));
    if options.print_commands {
        belfry_toolkit::echo(&command);
    }

    let outcome = command.output().map_err(Error::CannotRunLinker)?;
    let printed = String::from_utf8_lossy(&[outcome.stdout, outcome.stderr].concat()).into_owned();
    if !outcome.status.success() {
        return Err(Error::Link(printed.trim_end().to_owned()));
    }
    Ok(printed)
}

/// The flag that picks a linker which takes under half the time of GNU's usual one, if there is one.
fn quicker_linker() -> Option<String> {
    let path = std::env::var_os("PATH")?;
    let is_installed = |name: &&str| {
        std::env::split_paths(&path).any(|folder| folder.join(format!("ld.{name}")).is_file())
    };
    ["lld", "gold"].into_iter().find(is_installed).map(|name| format!("-fuse-ld={name}"))
}
