//! `overlap-launches`: lets a kernel of a time loop get ready while the one before it still runs.
//!
//! ```mlir
//! llvm.func @k(...) { llvm.inline_asm "griddepcontrol.launch_dependents; griddepcontrol.wait;" ...
//! par.loop @k ... {batched, overlaps}
//! ```
//!
//! This is NVIDIA's programmatic dependent launch, which needs sm_90. In a graph, the runtime lets
//! such a kernel start early. Its first instruction waits until the one before has finished and its
//! stores can be seen, so the order of all accesses is unchanged. No load may be `invariant`, since
//! `ptxas` would be free to move that above the wait. Outside a graph the instructions do nothing.

use belfry_dialects::ops::{LlvmFunction, Loop};
use belfry_dialects::{Builder, Module, Optimization};
use belfry_toolkit::{Architecture, Toolkit};

use super::build_fatbin::ptx_architecture;
use crate::Outcome;
use crate::report::byproducts::Byproducts;

pub fn run(module: &Module, toolkit: Option<&Toolkit>, byproducts: &mut Byproducts) -> Outcome {
    let (target, symbols) = (module.target(), module.symbols());
    let mut remarks = byproducts.remarks.about(Optimization::OverlapLaunches);
    let is_wanted = |op: &Loop| op.is_batched() && target.allows(Optimization::OverlapLaunches);
    let functions = module.operation().find_all::<LlvmFunction>();
    for kernel in functions.into_iter().filter(|it| it.is_kernel()) {
        let source = symbols.find::<Loop>(kernel.symbol());
        let Some(source) = source.filter(is_wanted) else { continue };
        if ptx_architecture(&target, toolkit)? < Architecture::SM_90 {
            remarks.declined(source.location(), "the program is also for cards before sm_90");
            continue;
        }
        kernel.descendants().into_iter().for_each(|operation| operation.set_invariant(false));
        Builder::at_start(kernel.body().entry(), kernel.location()).await_earlier_kernel();
        source.set_overlaps(true);
        remarks
            .applied(source.location(), "in a graph it gets ready while the kernel before it runs");
    }
    Ok(())
}
