//! Analyses, passes and pipelines: everything between `par` and the `llvm` dialect.
//!
//! A pass is a plain function from a module to nothing or an error. The IR is all that passes from
//! one to the next, so each runs alone under `belfry-opt`. This crate never sees Chapel's syntax.

mod add_debug_info;
mod analysis;
mod batch_launches;
mod bin_atomics;
mod build_fatbin;
mod check_gpu_assertions;
mod clone_for_emulation;
mod collapse_loops;
mod convert_gpu_to_nvvm;
mod convert_par_to_gpu;
mod convert_par_to_llvm;
mod convert_scf_to_cf;
mod embed_fatbin;
mod explain;
mod fix_geometry;
mod forward_values;
mod fuse_loops;
mod generate_host_loops;
mod gpu_outline;
mod hoist_checks;
mod inline;
mod inline_elementals;
mod interchange_loops;
mod limit_registers;
mod lowering;
mod mark_gpu_eligibility;
mod outline_host_loops;
mod overlap_launches;
mod pin_references;
mod pipeline;
mod remarks;
mod replace_divisions;
pub mod report;
mod rewrite;
mod runtime;
mod scan_in_place;
mod scope;
mod separate_arrays;
mod separate_formals;
mod share_atomics;
mod simplify_par;
mod size_local_arrays;
mod skip_initialization;
mod spread_reductions;
mod table;
mod unroll_loops;

use belfry_abi::Runtime;
pub use build_fatbin::{Kernels, Ptx, ptx};
pub use embed_fatbin::{declare_fatbin, fatbin_module};
pub use pipeline::{Byproducts, Pipeline, Runner, Stage};
pub use remarks::{Remark, Remarks};
pub use table::{PASSES, Pass};

type Outcome<T = ()> = Result<T, belfry_dialects::Diagnostic>;
