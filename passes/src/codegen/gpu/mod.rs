//! From an eligible loop to its kernel, and from the kernels to a fatbin.

pub mod build_fatbin;
pub mod clone_for_emulation;
pub mod convert_gpu_to_nvvm;
pub mod convert_par_to_gpu;
mod device_code;
pub mod embed_fatbin;
mod layout;
pub mod limit_registers;
pub mod overlap_launches;
mod real_arithmetic;
mod runs;
mod strips;
