//! What each stage promises the next. Each verifier is a pass, which ends its stage in the default
//! pipeline, so a pipeline that promises less just leaves it out.

mod promises;
pub mod verify_gpu;
pub mod verify_llvm;
pub mod verify_nvvm;
pub mod verify_outline;
pub mod verify_par;
