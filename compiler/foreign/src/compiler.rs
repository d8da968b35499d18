//! Running the system's C compiler.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use belfry_diagnostics::{SourceMap, Span};
use belfry_toolkit::Scratch;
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

/// What the command line says about C.
#[derive(Clone, Default)]
pub struct Options {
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
        self.run(
            Command::new(COMPILER).args(["-O2", "-ffunction-sections", "-c", "-o"]).arg(&object),
            source,
        )?;
        Ok(object)
    }

    /// Runs on generated `text`, and returns what was printed.
    fn run_on(&self, text: &str, flags: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
        let source = self.folder.path().join("glue.c");
        fs::write(&source, text)
            .map_err(|error| failure(format!("cannot write '{}': {error}", source.display())))?;
        let language = if self.is_cpp { &LENIENT_CPP[..] } else { &LENIENT_C };
        self.run(Command::new(COMPILER).args(language).args(flags), &source)
    }

    fn run(&self, command: &mut Command, source: &Path) -> Result<String> {
        command.arg("-I.").args(&self.options.flags).arg(source);
        if self.options.print_commands {
            belfry_toolkit::echo(command);
        }
        let outcome = command.output().map_err(|error| {
            failure(format!("cannot run '{COMPILER}', which compiles the program's C: {error}"))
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
