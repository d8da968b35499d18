//! `verify-gpu`: checks that each eligible loop has its kernel, and its emulated one if that is wanted.
//!
//! The kernels hold nothing that a mapping to threads removes, and still no loop has two launches.

use belfry_dialects::Module;
use belfry_dialects::ops::{GpuModule, Kernel, View};
use rustc_hash::FxHashSet;

use super::promises::{Launched, check_each};
use crate::Outcome;

pub fn run(module: &Module) -> Outcome {
    let kernels = module.top_level::<GpuModule>().into_iter().flat_map(|it| it.find_all());
    let kernels: FxHashSet<_> = kernels.map(Kernel::symbol).collect();
    let (is_emulated, mut launched) = (module.target().emulated, Launched::default());
    check_each(module.operation(), |operation| match operation.view() {
        View::Loop(op) if !op.is_eligible() => None,
        View::Loop(op) if !kernels.contains(op.symbol()) => Some("has no kernel"),
        View::Loop(op) if is_emulated && op.emulated().is_none() => Some("has no emulated kernel"),
        View::Launch(launch) => launched.fault_of(launch),
        View::Iteration(_) | View::Prefix(_) | View::Meet(_) | View::AssertOnGpu(_) => {
            operation.enclosing::<GpuModule>().map(|_| "is left in a kernel")
        }
        _ => None,
    })
}
