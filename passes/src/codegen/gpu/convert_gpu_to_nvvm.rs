//! `convert-gpu-to-nvvm`: lowers the kernels to the `llvm` and `nvvm` dialects.
//!
//! Ours is the lowering of `par`; MLIR's passes do the rest, and turn `math` into calls of
//! libdevice or else intrinsics. The checks that kernels can fail are listed on the module, for the
//! host's table. If the target lacks the NVIDIA back end, the kernels are dropped instead.

use belfry_dialects::Module;
use belfry_dialects::ops::GpuModule;

use crate::Outcome;
use crate::codegen::convert_scf_to_cf::cut_long_blocks;
use crate::codegen::lowering::{Lowering, Processor};

const MLIR_PASSES: &str = "gpu.module(convert-scf-to-cf,\
    convert-gpu-to-nvvm{index-bitwidth=64},convert-math-to-llvm,reconcile-unrealized-casts)";

pub fn run(module: &Module) -> Outcome {
    let kernels = module.top_level::<GpuModule>();
    if !module.target().nvidia {
        kernels.iter().for_each(|kernels| kernels.erase());
        return Ok(());
    }
    for kernels in kernels {
        let mut lowering = Lowering::new(module, kernels.body().entry(), Processor::Nvidia);
        lowering.lower_functions()?;
        cut_long_blocks(*kernels);
        module.set_kernel_checks(lowering.kernel_checks);
    }
    module.run_mlir_passes(MLIR_PASSES)
}
