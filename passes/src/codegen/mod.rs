//! From launches to the `llvm` dialect.

pub mod add_debug_info;
pub mod convert_scf_to_cf;
pub mod gpu;
pub mod host;
pub mod lowering;
