//! Object files and the runtime, linked into an executable or a library.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use belfry_toolkit::Scratch;
use object::{Object, ObjectSymbol};

use crate::{Error, output};

pub const LINKER: &str = "cc";

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));
const LIBRARY_RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.o"));
/// Each with what the names of its entry points start with.
const PACKAGES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/packages.rs"));

/// A library shows only the symbols that are listed, so that several can share a process.
#[derive(Clone, Debug, Default)]
pub enum Product {
    #[default]
    Executable,
    Dynamic(Vec<String>),
    Static(Vec<String>),
    /// A module of this name.
    Python(String),
}

#[derive(Clone, Debug, Default)]
pub struct LinkOptions {
    pub product: Product,
    /// The user's own: objects, libraries and flags.
    pub arguments: Vec<String>,
    /// Whether to keep debug information.
    pub debug: bool,
    /// Whether to print the command to stdout before running it.
    pub print_commands: bool,
}

/// Writes `output`, whole or not at all, and returns what the linker printed.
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
    let write = |name: &str, bytes: &[u8]| -> Result<PathBuf, Error> {
        let path = inputs.path().join(name);
        fs::write(&path, bytes).map_err(Error::writing(&path))?;
        Ok(path)
    };
    let runtime =
        if matches!(options.product, Product::Executable) { RUNTIME } else { LIBRARY_RUNTIME };
    let packages: Vec<_> = packages_for(objects).collect();
    let packages = packages.iter().map(|(name, object)| (name.as_str(), *object));
    let objects = objects.iter().copied().chain([("runtime.o", runtime)]).chain(packages);
    let objects =
        objects.map(|(name, object)| write(name, object)).collect::<Result<Vec<_>, _>>()?;
    let mut command = Command::new(LINKER);
    command.args(&objects).args(&options.arguments).arg("-o").arg(linked);
    let shown = match &options.product {
        Product::Executable => None,
        Product::Static(symbols) => {
            return archive(&objects, symbols, inputs.path(), linked, options);
        }
        Product::Dynamic(symbols) => Some(symbols.join("; ")),
        Product::Python(name) => {
            command.arg(format!("-Wl,--defsym=PyInit_{name}=belfry_python_module"));
            Some(format!("PyInit_{name}"))
        }
    };
    if let Some(shown) = shown {
        let script = format!("{{ global: {shown}; local: *; }};");
        command.args([
            "-shared",
            "-Wl,-z,nodelete,-z,defs,-Bsymbolic",
            "-Xlinker",
            "--version-script",
            "-Xlinker",
        ]);
        command.arg(write("shown.map", script.as_bytes())?);
    }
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
    run(&mut command, options)
}

/// Those that the objects call, so that no other program pays for one.
fn packages_for(objects: &[(&str, &[u8])]) -> impl Iterator<Item = (String, &'static [u8])> {
    let files: Vec<_> = objects.iter().flat_map(|(_, it)| object::File::parse(*it)).collect();
    let is_called = move |prefix: &str| {
        let mut wanted = files.iter().flat_map(|it| it.symbols()).filter(|it| it.is_undefined());
        wanted.any(|it| it.name().is_ok_and(|name| name.starts_with(prefix)))
    };
    let called = PACKAGES.iter().filter(move |(prefix, _)| is_called(prefix));
    called.map(|&(prefix, object)| (format!("{prefix}package.o"), object))
}

/// An archive of one object, in which all but the `shown` symbols are local.
fn archive(
    objects: &[PathBuf],
    shown: &[String],
    folder: &Path,
    output: &Path,
    options: &LinkOptions,
) -> Result<String, Error> {
    let whole = folder.join("chpl__library.o");
    let own = options.arguments.iter().filter(|it| it.ends_with(".o"));
    let printed = run(
        Command::new("ld")
            .args(["--relocatable", "--force-group-allocation", "-o"])
            .arg(&whole)
            .args(objects)
            .args(own),
        options,
    )?;
    let keep = shown.iter().map(|it| format!("--keep-global-symbol={it}"));
    // Every library has those of `chpl`.
    run(
        Command::new("objcopy")
            .args(keep)
            .args(["--wildcard", "--weaken-symbol=chpl_library_*"])
            .arg(&whole),
        options,
    )?;
    run(Command::new("ar").arg("rcsD").arg(output).arg(whole), options).map(|_| printed)
}

fn run(command: &mut Command, options: &LinkOptions) -> Result<String, Error> {
    if options.print_commands {
        belfry_toolkit::echo(command);
    }
    let name = command.get_program().display().to_string();
    let outcome = command.output().map_err(|error| Error::CannotRunLinker(name, error))?;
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
