//! Lowered IR to an object file and an executable.

mod cpu;
mod link;
mod output;

use std::path::{Path, PathBuf};
use std::{fmt, io};

use belfry_dialects::Module;
use belfry_llvm::{Effort, Machine};
pub use link::{LINKER, LinkOptions, Product, link};
pub use output::write;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("unknown target CPU '{0}'; the known ones are {known}", known = cpu::known_names())]
    UnknownCpu(String),
    #[error(transparent)]
    Llvm(#[from] belfry_llvm::Error),
    #[error("cannot write '{}': {source}", path.display())]
    CannotWrite { path: PathBuf, source: io::Error },
    #[error("cannot run '{0}', which links the executable: {1}")]
    CannotRunLinker(String, io::Error),
    /// With what the linker printed.
    #[error("linking failed:\n{0}")]
    Link(String),
}

impl Error {
    fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::CannotWrite { path: path.to_owned(), source }
    }
}

/// The host's code, as optimised LLVM IR. It displays as such.
pub struct HostCode(belfry_llvm::Module);

impl HostCode {
    /// Of a module that has been through the whole pipeline.
    pub fn of(module: &Module) -> Result<Self, Error> {
        let target = module.target();
        let guard = cpu::start_up_check(&target.cpu)?;
        let machine = Machine::host(&target.cpu, Effort::for_target(&target))?;
        let translated = belfry_llvm::Module::translate(module.operation(), machine)?;
        if let Some(guard) = guard {
            translated.link_text(&guard)?;
        }
        translated.optimize()?;
        translated.probe_stacks();
        if module.library().is_some() {
            translated.describe_frames();
        }
        Ok(Self(translated))
    }

    pub fn into_object(self) -> Result<Vec<u8>, Error> {
        Ok(self.0.into_object()?)
    }
}

impl fmt::Display for HostCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The object file for a module that holds nothing but globals of the `llvm` dialect.
pub fn data_object(module: &Module) -> Result<Vec<u8>, Error> {
    let machine = Machine::host(&module.target().cpu, Effort::None)?;
    Ok(belfry_llvm::Module::translate(module.operation(), machine)?.into_object()?)
}
