//! `convert-gpu-to-nvvm`: lowers the kernels to the `llvm` and `nvvm` dialects.
//!
//! Ours is the lowering of `par`; MLIR's passes do the rest, and turn `math` into calls of
//! libdevice or else intrinsics. The checks that kernels can fail are listed on the module, for the
//! host's table. If the target lacks the NVIDIA back end, the kernels are dropped instead.

use belfry_dialects::ops::{Atomic, Axis, GpuModule, MultiplyTiles, ThreadQuery, View};
use belfry_dialects::{Builder, FloatMode, Module, Operation, Target};
use belfry_toolkit::{Architecture, Toolkit};

use super::build_fatbin::ptx_architecture;
use super::device_code::refuse_calls_without_code;
use super::real_arithmetic::{fuse_doublings, fuse_first_products, keep_costly_math_in_place};
use super::{runs, strips};
use crate::Outcome;
use crate::analysis::threads::is_only_hopper;
use crate::codegen::convert_scf_to_cf::cut_long_blocks;
use crate::codegen::lowering::{Lowering, Processor};
use crate::report::byproducts::Byproducts;

const MLIR_PASSES: &str = "gpu.module(convert-scf-to-cf,\
    convert-gpu-to-nvvm{index-bitwidth=64},convert-math-to-llvm,reconcile-unrealized-casts)";

pub fn run(module: &Module, toolkit: Option<&Toolkit>, _: &mut Byproducts) -> Outcome {
    let kernels = module.top_level::<GpuModule>();
    if !module.target().nvidia {
        kernels.iter().for_each(|kernels| kernels.erase());
        return Ok(());
    }
    let float_mode = module.target().float_mode;
    for kernels in kernels {
        for product in kernels.find_all::<MultiplyTiles>() {
            multiply(product, ptx_architecture(&module.target(), toolkit)?);
        }
        lower_half_products(*kernels, module);
        kernels.find_all::<Atomic>().into_iter().filter(|it| it.has_runs()).for_each(runs::merge);
        refuse_calls_without_code(*kernels, module)?;
        if float_mode != FloatMode::Fast {
            keep_costly_math_in_place(*kernels);
        }
        if float_mode != FloatMode::Ieee {
            fuse_doublings(*kernels);
        }
        if float_mode == FloatMode::Default {
            fuse_first_products(*kernels);
        }
        let mut lowering = Lowering::new(module, kernels.body().entry(), Processor::Nvidia);
        lowering.lower_functions()?;
        cut_long_blocks(*kernels);
        module.set_kernel_checks(lowering.kernel_checks);
    }
    module.run_mlir_passes(MLIR_PASSES)
}

fn lower_half_products(kernels: Operation, module: &Module) {
    let is_hopper = is_only_hopper(&module.target());
    for operation in kernels.descendants() {
        let b = Builder::before(operation);
        match operation.view() {
            View::StartCopy(copy) => b.nvvm_start_copy(copy.target(), copy.source()),
            View::AwaitCopies(wait) => b.nvvm_await_copies(wait.pending(), is_hopper),
            View::MultiplyStrips(product) if is_hopper => {
                module.set_target(&Target {
                    gpu_architectures: vec!["sm_90a".into()],
                    ..module.target()
                });
                strips::multiply_in_group(product);
                continue;
            }
            View::MultiplyStrips(product) => {
                strips::multiply_in_warps(
                    product,
                    b.narrow(b.thread_query(ThreadQuery::ThreadIndex, Axis::X)),
                );
                continue;
            }
            _ => continue,
        }
        operation.erase();
    }
}

/// Before sm_90, an instruction takes only 8 rows.
fn multiply(product: MultiplyTiles, architecture: Architecture) {
    let (b, operands) = (Builder::before(*product), product.operands());
    let (left, right, sums) = (&operands[..2], operands[2], &operands[3..]);
    let rows = if architecture < Architecture::SM_90 { 1 } else { 2 };
    let parts = left.chunks(rows).zip(sums.chunks(2 * rows));
    product.replace_with(&Vec::from_iter(
        parts.flat_map(|(left, sums)| b.nvvm_multiply(left, right, sums)),
    ));
}
