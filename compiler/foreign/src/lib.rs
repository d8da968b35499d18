//! The C side of a program: its headers, sources and objects, and the glue that calls them.
//!
//! An `extern` name may be a macro, an inline function, or a function whose types differ a little
//! from the Chapel declaration. So the system's C compiler is given a small function for each use,
//! and is asked how each extern record is laid out. A program that uses no C never runs it.

mod block;
mod compiler;
mod error;
mod glue;
mod inputs;
mod layout;
mod text;

use std::path::PathBuf;

use belfry_diagnostics::SourceMap;
use belfry_toolkit::Architecture;
use belfry_typed::{FunctionId, Program};
pub use block::declarations_of;
use compiler::Compiler;
pub use compiler::Options;
use error::Result;
use inputs::Inputs;

pub struct CSide {
    compiler: Compiler,
    inputs: Inputs,
}

impl CSide {
    /// Finds the program's C files and measures its extern records. `None` if it uses no C.
    pub fn of(
        program: &mut Program,
        sources: &SourceMap,
        options: &Options,
    ) -> Result<Option<Self>> {
        let foreign = &program.foreign;
        let declares_nothing = foreign.imports.is_empty()
            && foreign.exports.is_empty()
            && foreign.records.is_empty()
            && foreign.blocks.is_empty();
        if declares_nothing
            && !options.is_library_for_c
            && foreign.requirements.is_empty()
            && options.inputs.is_empty()
        {
            return Ok(None);
        }
        let inputs = Inputs::gather(&options.inputs, &foreign.requirements, sources)?;
        let compiler = Compiler::new(&inputs.headers, &foreign.blocks, sources, options)
            .map_err(|it| inputs.locate(it))?;
        layout::measure(program, sources, &compiler)?;
        Ok(Some(CSide { compiler, inputs }))
    }

    /// The user's headers, sources and objects.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.headers.iter().chain(&self.inputs.sources).chain(&self.inputs.objects)
    }

    pub fn headers(&self) -> &[PathBuf] {
        &self.inputs.headers
    }

    /// The C for the exports, and for the imports that are `used`.
    pub fn glue(
        &self,
        program: &Program,
        sources: &SourceMap,
        used: impl Fn(FunctionId) -> bool,
    ) -> String {
        glue::text(program, sources, &self.compiler, used)
    }

    /// The CUDA for those of the `used` imports that are marked for the device, if any are.
    pub fn device_glue(
        &self,
        program: &Program,
        sources: &SourceMap,
        used: impl Fn(FunctionId) -> bool,
    ) -> Option<String> {
        glue::device_text(program, (&self.inputs.sources, sources), &self.compiler, used)
    }

    /// The PTX of that, unless there is no CUDA compiler.
    pub fn build_for_device(
        &self,
        glue: &str,
        architecture: Architecture,
    ) -> Result<Option<String>> {
        let compile = |nvcc: PathBuf| self.compiler.compile_for_device(glue, &nvcc, architecture);
        belfry_toolkit::nvcc().map(compile).transpose()
    }

    /// Compiles `glue` and the sources. Returns what to give the linker while `self` lasts.
    pub fn build(&self, glue: &str) -> Result<Vec<String>> {
        let mut objects = vec![self.compiler.compile_glue(glue)?];
        for (number, source) in self.inputs.sources.iter().enumerate() {
            objects.push(self.compiler.compile_source(source, number)?);
        }
        let objects =
            objects.iter().chain(&self.inputs.objects).map(|path| path.display().to_string());
        // What `nvcc` or a C++ compiler made needs this, and the linker drops it otherwise.
        let has_cuda =
            self.inputs.sources.iter().any(|it| it.extension().is_some_and(|it| it == "cu"));
        let for_cpp = (self.compiler.is_cpp() || has_cuda || !self.inputs.objects.is_empty())
            .then_some(["-Wl,--push-state,--as-needed", "-l:libstdc++.so.6", "-Wl,--pop-state"]);
        let flags = self.inputs.link_flags.iter().cloned();
        Ok(objects.chain(flags).chain(for_cpp.into_iter().flatten().map(str::to_owned)).collect())
    }
}
