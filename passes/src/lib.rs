//! Analyses, passes and pipelines: everything between `par` and the `llvm` dialect.
//!
//! A pass is a plain function from a module to nothing or an error. The IR is all that passes from
//! one to the next, so each runs alone under `belfry-opt`. This crate never sees Chapel's syntax.
//!
//! Each module imports only from those above it here:
//!
//! | Module | Holds |
//! |---|---|
//! | `runtime`, `report` | the runtime's entry points, and what passes tell the user |
//! | `analysis` | questions about the IR |
//! | `rewrite` | changes that several passes make |
//! | `prepare`, `outline`, `optimize`, `codegen` | the passes; none of these imports another |
//! | `manager` | their table, and pipelines |

mod analysis;
mod codegen;
mod manager;
mod optimize;
mod outline;
mod prepare;
pub mod report;
mod rewrite;
mod runtime;

use belfry_abi::Runtime;
pub use codegen::gpu::build_fatbin::{Kernels, Ptx, ptx, ptx_architecture};
pub use codegen::gpu::embed_fatbin::{declare_fatbin, fatbin_module};
pub use manager::pipeline::{Pipeline, Runner, Stage};
pub use manager::table::{PASSES, Pass};
pub use report::byproducts::Byproducts;
pub use report::remarks::{Remark, Remarks};

type Outcome<T = ()> = Result<T, belfry_dialects::Diagnostic>;
