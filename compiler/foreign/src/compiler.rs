//! Running the system's C compiler.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use belfry_diagnostics::{SourceMap, Span};
use belfry_toolkit::{Architecture, Scratch};
use rustc_hash::FxHashSet;

use crate::error::{Result, failure};
use crate::text::{line_of, words};

const COMPILER: &str = "cc";

/// What a Chapel program may use without a `require`.
const STANDARD_HEADERS: &str = "assert ctype errno fcntl float inttypes limits math signal stdbool \
    stddef stdint stdio stdlib string sys/stat sys/time sys/types time unistd";

/// Chapel's declarations say less than C's, so the glue converts freely between pointers.
const LENIENT_C: [&str; 5] = [
    "-xc",
    "-w",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Werror=implicit-function-declaration",
];
/// `chpl` reads the headers of a GPU program as C++, so some are.
const LENIENT_CPP: [&str; 3] = ["-xc++", "-w", "-fpermissive"];

/// What CUDA says about a function means nothing on the host.
const WITHOUT_CUDA: [&str; 3] = ["-D__host__=", "-D__device__=", "-D__forceinline__=inline"];

/// What the command line says about C.
#[derive(Clone, Default)]
pub struct Options {
    /// Such a one needs C even if it calls none.
    pub is_library_for_c: bool,
    /// Headers, sources, objects and libraries.
    pub inputs: Vec<PathBuf>,
    /// For the C compiler.
    pub flags: Vec<String>,
    pub print_commands: bool,
}

pub struct Compiler {
    folder: Scratch,
    options: Options,
    /// The `#include`s and the extern blocks that each generated file starts with.
    prelude: String,
    is_cpp: bool,
    /// Every word in the headers.
    words: FxHashSet<String>,
}

impl Compiler {
    pub fn new(
        headers: &[PathBuf],
        blocks: &[(String, Span)],
        sources: &SourceMap,
        options: &Options,
    ) -> Result<Self> {
        let standard =
            STANDARD_HEADERS.split_whitespace().map(|name| format!("#include <{name}.h>\n"));
        let own = headers.iter().map(|path| format!("#include \"{}\"\n", path.display()));
        let mut options = options.clone();
        for (_, span) in blocks {
            let folder = Path::new(&sources[span.file].name).with_file_name(".");
            options.flags.push(format!("-I{}", folder.display()));
        }
        let blocks =
            blocks.iter().map(|(code, span)| format!("{}{code}\n", line_of(*span, sources)));
        let mut compiler = Compiler {
            folder: Scratch::new()
                .map_err(|error| failure(format!("cannot make a temporary folder: {error}")))?,
            options,
            prelude: standard.chain(own).chain(blocks).collect(),
            is_cpp: false,
            words: FxHashSet::default(),
        };
        let expand = |compiler: &Compiler| compiler.run_on(&compiler.prelude, ["-E", "-dD", "-P"]);
        let text = match expand(&compiler) {
            Ok(text) if !text.contains("extern \"C\"") => text,
            as_c => {
                compiler.is_cpp = true;
                expand(&compiler).map_err(|as_cpp| as_c.err().unwrap_or(as_cpp))?
            }
        };
        compiler.words =
            words(&text).collect::<FxHashSet<_>>().into_iter().map(str::to_owned).collect();
        Ok(compiler)
    }

    pub fn prelude(&self) -> &str {
        &self.prelude
    }

    pub fn is_cpp(&self) -> bool {
        self.is_cpp
    }

    /// Whether some header may declare `name`, which may be several words, as `struct tm` is.
    pub fn knows(&self, name: &str) -> bool {
        words(name).all(|word| self.words.contains(word))
    }

    /// The prelude, preprocessed, with its macros and line markers.
    pub fn expanded(&self) -> Result<String> {
        self.run_on(&self.prelude, ["-E", "-dD"])
    }

    pub fn assembly_of(&self, text: &str) -> Result<String> {
        self.run_on(text, ["-S", "-o", "-"])
    }

    pub fn compile_glue(&self, text: &str) -> Result<PathBuf> {
        let object = self.folder.path().join("glue.o");
        self.run_on(text, ["-O1".as_ref(), "-c".as_ref(), "-o".as_ref(), object.as_os_str()])?;
        Ok(object)
    }

    pub fn compile_source(&self, source: &Path, number: usize) -> Result<PathBuf> {
        let object = self.folder.path().join(format!("{number}.o"));
        let language = source.extension().is_some_and(|it| it == "cu").then_some("-xc++");
        let mut command = Command::new(COMPILER);
        command.args(WITHOUT_CUDA).args(language).args(["-O2", "-ffunction-sections", "-c", "-o"]);
        self.run(command.arg(&object), source)?;
        Ok(object)
    }

    /// The PTX of generated `text`.
    pub fn compile_for_device(
        &self,
        text: &str,
        nvcc: &Path,
        architecture: Architecture,
    ) -> Result<String> {
        let (major, minor) = architecture.compute_capability();
        let (mut command, output) = (Command::new(nvcc), self.folder.path().join("glue.ptx"));
        command.args(["-w", "--ptx", "--relocatable-device-code=true", "-o"]).arg(&output);
        // Later versions have nothing older.
        command.arg(format!("-arch=compute_{}", (10 * major + minor).max(75)));
        self.run(&mut command, &self.write("glue.cu", text)?)?;
        fs::read_to_string(output).map_err(|error| failure(format!("nvcc made no PTX: {error}")))
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let source = self.folder.path().join(name);
        let cannot_write = |error| failure(format!("cannot write '{}': {error}", source.display()));
        fs::write(&source, text).map_err(cannot_write)?;
        Ok(source)
    }

    /// Runs on generated `text`, and returns what was printed.
    fn run_on(&self, text: &str, flags: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
        let source = self.write("glue.c", text)?;
        let language = if self.is_cpp { &LENIENT_CPP[..] } else { &LENIENT_C };
        self.run(Command::new(COMPILER).args(WITHOUT_CUDA).args(language).args(flags), &source)
    }

    fn run(&self, command: &mut Command, source: &Path) -> Result<String> {
        command.arg("-I.").args(&self.options.flags).arg(source);
        if self.options.print_commands {
            belfry_toolkit::echo(command);
        }
        let outcome = command.output().map_err(|error| {
            let name = command.get_program().display();
            failure(format!("cannot run '{name}', which compiles the program's C: {error}"))
        })?;
        match outcome.status.success() {
            true => Ok(String::from_utf8_lossy(&outcome.stdout).into_owned()),
            false => {
                let printed = String::from_utf8_lossy(&outcome.stderr);
                Err(failure(format!("the C compiler failed:\n{}", printed.trim_end())))
            }
        }
    }
}
