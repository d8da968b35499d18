//! Finding, installing and running NVIDIA's compile-time pieces.
//!
//! A [`Toolkit`] is three things: `ptxas`, which assembles PTX to a cubin; libdevice, the
//! mathematical library as LLVM bitcode; and a packer of fatbins. Their licence keeps them out of
//! Belfry, so [`setup`] fetches them for the user. This crate knows nothing of LLVM or MLIR.

mod architecture;
mod assemble;
mod cards;
mod error;
mod fatbin;
mod find;
mod scratch;
mod setup;
mod tool;

pub use architecture::{Architecture, PtxVersion, UnknownArchitecture};
pub use assemble::{CodeOptions, DebugInfo, PTX_FILE, cubin_file};
pub use cards::{Card, Driver, architectures_present};
pub use error::{Error, FindError};
pub use fatbin::{Image, Packer};
pub use find::{Origin, Toolkit, cuda_library_folder, nvcc};
pub use scratch::Scratch;
pub use setup::{SetupError, setup};
pub use tool::{echo, on_path};
