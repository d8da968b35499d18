//! `verify-nvvm`: checks that the kernels are wholly in the `llvm` and `nvvm` dialects.

use belfry_dialects::ops::GpuModule;
use belfry_dialects::{Module, Operation};

use super::promises::check_each;
use crate::Outcome;

pub fn run(module: &Module) -> Outcome {
    let fault = |it: Operation| {
        (!it.is_llvm() && !it.is_nvvm()).then_some("is left in a kernel after the stage 'nvvm'")
    };
    module.top_level::<GpuModule>().into_iter().try_for_each(|kernels| check_each(*kernels, fault))
}
