//! The code that runs on the host's threads.

pub mod convert_par_to_llvm;
pub mod generate_host_loops;
