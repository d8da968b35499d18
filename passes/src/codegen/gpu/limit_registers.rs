//! `limit-registers`: gives each kernel the target's limit on a thread's registers, if it has one.
//!
//! ```mlir
//! llvm.func @k(...) attributes {nvvm.kernel, nvvm.maxnreg = 32 : i32}
//! ```
//!
//! LLVM writes it as `.maxnreg`, which binds `ptxas` and the driver's compiler alike.

use belfry_dialects::Module;
use belfry_dialects::ops::LlvmFunction;

pub fn run(module: &Module) {
    let Some(limit) = module.target().gpu_max_registers else { return };
    let functions = module.operation().find_all::<LlvmFunction>();
    functions.into_iter().filter(|it| it.is_kernel()).for_each(|it| it.limit_registers(limit));
}
