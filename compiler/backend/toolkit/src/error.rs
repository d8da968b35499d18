//! What can go wrong in finding and running the toolkit.

use std::io;
use std::path::PathBuf;

use crate::Architecture;

/// Why there is no usable toolkit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FindError {
    /// Nothing was asked for and nothing was found, so doing without is reasonable.
    #[error(
        "NVIDIA's ptxas, libdevice and libnvfatbin were not found; \
         run 'belfry setup' to install them, or set CHPL_CUDA_PATH to a CUDA toolkit"
    )]
    NotInstalled,
    /// The user named a toolkit, so no other may silently take its place.
    #[error(
        "CHPL_CUDA_PATH is {}, which has no {missing}; \
         set it to the root of a CUDA toolkit, or unset it and run 'belfry setup'",
        root.display()
    )]
    BadCudaPath { root: PathBuf, missing: &'static str },
}

/// A failure to assemble or to pack.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// This `ptxas` has dropped the architecture or predates it. Its PTX can still be packed.
    #[error("{} cannot assemble for {architecture}", ptxas.display())]
    UnsupportedArchitecture { ptxas: PathBuf, architecture: Architecture },
    /// A program ran and failed; `message` is what it printed.
    #[error("this command failed: {command}\n{message}")]
    Failed { command: String, message: String },
    #[error("cannot run {}: {source}", program.display())]
    CannotRun { program: PathBuf, source: io::Error },
    #[error("cannot load {}: {message}", library.display())]
    CannotLoad { library: PathBuf, message: String },
    #[error("libnvfatbin cannot {action}: {message}")]
    Packing { action: String, message: String },
    #[error("cannot use a temporary file: {0}")]
    TemporaryFile(#[from] io::Error),
}
