//! `convert-par-to-gpu`: makes a kernel of each eligible `par.loop`.
//!
//! ```mlir
//! par.loop @k rank 1 body @k.body {eligible}
//! =>
//! par.loop @k rank 1 body @k.body {eligible, points = [1, 1, 1]}
//! gpu.module @kernels {
//!   gpu.func @k(%arguments: tuple<...>) kernel {
//!     scf.while ...the block has a tile left... { scf.if ...in range... { ...the body... } }
//! ```
//!
//! The kernel's one parameter is the argument buffer. [`mapping`] spreads the iterations over the
//! threads, and [`reduction`] merges their accumulators.

mod mapping;
mod reduction;

use belfry_dialects::ops::{AssertOnGpu, Call, For, Loop};
use belfry_dialects::{Builder, Location, Module, Operation, Type};
use indexmap::IndexSet;

use crate::analysis::arguments::OutlinedLoop;

pub fn run(module: &Module) {
    let mut loops = module.top_level::<Loop>();
    loops.retain(|it| it.is_eligible() && it.points().is_none());
    if loops.is_empty() {
        return;
    }
    let (symbols, is_fast) = (module.symbols(), module.target().fast);
    let top = Builder::at_end(module.body(), Location::unknown());
    let kernels = top.gpu_module(&symbols.unused_name("kernels"));
    let b = top.in_block(kernels.body().entry());
    for op in loops {
        build_kernel(&b.located(op.location()), &OutlinedLoop::of(op, &symbols), is_fast);
    }

    kernels.find_all::<AssertOnGpu>().iter().for_each(|assertion| assertion.erase());
    let externs: IndexSet<_> = kernels.find_all::<Call>().iter().map(|it| it.callee()).collect();
    for declaration in externs.iter().filter_map(|name| symbols.get(name)) {
        b.clone_operation(declaration);
    }
}

fn build_kernel(top: &Builder, source: &OutlinedLoop, is_fast: bool) {
    let by_address = source.is_passed_by_address();
    let parameter = if by_address { Type::pointer() } else { source.buffer };
    let entry = top.kernel(source.op.symbol(), &[parameter]).body().entry();
    let (b, parameter) = (top.in_block(entry), entry.argument(0));
    let parts = if by_address { source.load_parts(&b, parameter) } else { b.unpack(parameter) };
    let arguments = source.divide(parts);

    let points = if is_fast { mapping::choose_points(source) } else { 1 };
    let totals = mapping::run_iterations(&b, source, &arguments, points);
    if is_fast && points == 1 {
        unroll_short_bodies(entry.parent());
    }
    if let Some(combine) = source.combine {
        let shared = reduction::merge_grid(&b, combine, &arguments, &totals);
        source.op.set_shared_size(Some(source.form.size_of(shared)));
    }
    b.kernel_return();
}

/// Unrolls the program's short innermost loops, whose 64-bit counters would cost a tenth of their
/// time. LLVM unrolls a GPU's loops less than NVIDIA's compiler does, unless their bounds are known.
fn unroll_short_bodies(kernel: Operation) {
    const MAX_OPERATIONS: usize = 64;
    for serial in kernel.find_all::<For>() {
        let body = serial.descendants();
        let is_flat = body.iter().all(|operation| operation.regions().next().is_none());
        if is_flat && body.len() <= MAX_OPERATIONS && serial.end().as_constant().is_none() {
            serial.unroll();
        }
    }
}
