//! Turning parallel loops into launches, and keeping the program's meaning across those.

pub mod check_gpu_assertions;
pub mod fix_geometry;
pub mod gpu_outline;
mod moves;
pub mod outline_host_loops;
pub mod pin_references;
pub mod share_atomics;
