//! An object file and the runtime, linked into an executable.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::Error;

pub(crate) const LINKER: &str = "cc";

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libbelfry_runtime.a"));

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
pub fn link(object: &[u8], output: &Path, options: &LinkOptions) -> Result<String, Error> {
    let cannot_write = |path: &Path| {
        let path = path.to_owned();
        move |source| Error::CannotWrite { path, source }
    };
    let inputs = TempDir::with_prefix("belfry-").map_err(cannot_write(&std::env::temp_dir()))?;
    let write = |name, bytes| -> Result<PathBuf, Error> {
        let path = inputs.path().join(name);
        fs::write(&path, bytes).map_err(cannot_write(&path))?;
        Ok(path)
    };
    // A rename is atomic only within one file system.
    let folder = output.parent().unwrap_or(Path::new("."));
    let staging = TempDir::with_prefix_in(".belfry-", folder).map_err(cannot_write(output))?;
    let linked = staging.path().join("executable");

    let mut command = Command::new(LINKER);
    command.arg(write("program.o", object)?).args(&options.arguments);
    command.arg(write("libbelfry_runtime.a", RUNTIME)?).arg("-o").arg(&linked);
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
        println!("{}", belfry_toolkit::command_line(&command));
    }

    let outcome = command.output().map_err(Error::CannotRunLinker)?;
    let printed = String::from_utf8_lossy(&[outcome.stdout, outcome.stderr].concat()).into_owned();
    if !outcome.status.success() {
        return Err(Error::Link(printed.trim_end().to_owned()));
    }
    fs::rename(linked, output).map_err(cannot_write(output))?;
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
