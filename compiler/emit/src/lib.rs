//! Lowered IR to an object file and an executable.

mod cpu;
mod link;
mod output;

use std::io;
use std::path::{Path, PathBuf};

use belfry_dialects::Module;
use belfry_llvm::{Effort, Machine};
pub use link::{LINKER, LinkOptions, link};
pub use output::write;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("unknown target CPU '{0}'; the known ones are {known}", known = cpu::known_names())]
    UnknownCpu(String),
    #[error(transparent)]
    Llvm(#[from] belfry_llvm::Error),
    #[error("cannot write '{}': {source}", path.display())]
    CannotWrite { path: PathBuf, source: io::Error },
    #[error("cannot run '{linker}', which links the executable: {0}", linker = link::LINKER)]
    CannotRunLinker(io::Error),
    /// With what the linker printed.
    #[error("linking failed:\n{0}")]
    Link(String),
}

impl Error {
    fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::CannotWrite { path: path.to_owned(), source }
    }
}

/// The host's object file for a module that has been through the whole pipeline.
pub fn object(module: &Module) -> Result<Vec<u8>, Error> {
    Ok(optimized(module)?.into_object()?)
}

/// The optimised LLVM IR that [`object`] generates code from.
pub fn llvm_ir(module: &Module) -> Result<String, Error> {
    Ok(optimized(module)?.to_string())
}

fn optimized(module: &Module) -> Result<belfry_llvm::Module, Error> {
    let target = module.target();
    let guard = cpu::start_up_check(&target.cpu)?;
    let machine = Machine::host(&target.cpu, Effort::for_target(&target))?;
    let translated = belfry_llvm::Module::translate(module.operation(), machine)?;
    if let Some(guard) = guard {
        translated.link_text(&guard)?;
    }
    translated.optimize()?;
    translated.probe_stacks();
    Ok(translated)
}
