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
//! threads, and [`reduction`] merges their accumulators. [`tuning`] changes only their speed.
//! [`fixed`] is the mapping of a loop that depends on its threads, and [`scan`] that of a scan.
//! [`warps`] gives each iteration a warp. [`calls`] brings in whatever the body still calls.
//!
//! In a reduction, and where the program says how many iterations a thread takes, each thread that
//! has any is one task. Elsewhere each iteration is, so that tuning cannot change a result.

mod atomics;
mod bins;
mod calls;
mod fixed;
mod grid;
mod lanes;
mod look_back;
mod mapping;
mod printing;
mod reduction;
mod scan;
mod tiling;
mod tuning;
mod warps;
mod words;

use belfry_dialects::ops::Loop;
use belfry_dialects::{Builder, Location, Module, SymbolTable, Type, Value};

use self::tuning::Plan;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::threads::{FixedGeometry, SharedMemory, is_cooperative};
use crate::report::remarks::Remarks;
use crate::rewrite::scan::Scan;
use crate::rewrite::scope::Scope;
use crate::rewrite::tasks::task_of_one_iteration;

pub fn run(module: &Module, remarks: &mut Remarks) {
    let mut loops = module.top_level::<Loop>();
    loops.retain(|it| it.is_eligible() && it.points().is_none());
    if loops.is_empty() {
        return;
    }
    let (symbols, target) = (module.symbols(), module.target());
    let top = Builder::at_end(module.body(), Location::unknown());
    let kernels = top.gpu_module(&symbols.unused_name("kernels"));
    let mut kernels = Scope::of(kernels.body().entry());
    for op in loops {
        let top = kernels.top().located(op.location());
        let mut source = OutlinedLoop::of(op, &symbols);
        let is_task_a_thread = source.combine.is_some() || FixedGeometry::of(&source).is_some();
        let copy = if is_task_a_thread { None } else { task_of_one_iteration(&source) };
        source.body = copy.unwrap_or(source.body);
        op.set_by_warps(op.is_by_warps() && warps::reduction_in(source.body, &symbols).is_some());
        let header = build_kernel(&top, &source, Plan::of(&source, &target, remarks), &symbols);
        calls::connect(header.block().parent(), header, &symbols, &mut kernels);
        copy.inspect(|copy| copy.erase());
    }
}

/// Returns the kernel's `KernelHeader`.
fn build_kernel(top: &Builder, source: &OutlinedLoop, plan: Plan, symbols: &SymbolTable) -> Value {
    let by_address = source.is_passed_by_address();
    let parameter = if by_address { Type::pointer() } else { source.buffer };
    let entry = top.kernel(source.op.symbol(), &[parameter]).body().entry();
    let (b, parameter) = (top.in_block(entry), entry.argument(0));
    let parts = if by_address { source.load_parts(&b, parameter) } else { b.unpack(parameter) };
    let arguments = source.divide(parts);

    let (kernel, geometry) = (entry.parent(), FixedGeometry::of(source));
    let mut unmerged = Vec::new();
    match geometry {
        _ if let Some(scan) = Scan::of(source) => scan::run_tile(&b, scan, &arguments),
        Some(geometry) => fixed::run_thread(&b, source, &arguments, geometry),
        None if source.op.is_by_warps() => {
            unmerged = warps::run_iterations(&b, source, &arguments, symbols);
        }
        None if let Some(tiling) = &plan.tiling => tiling.run(&b, source, &arguments),
        None => bins::around(&b, source, || {
            unmerged = mapping::run_iterations(&b, source, &arguments, plan.points, plan.jam);
        }),
    }
    let keeps_inner_loops = plan.points == 1 || plan.jam.is_some();
    if plan.is_tuned && keeps_inner_loops && plan.tiling.is_none() && Scan::of(source).is_none() {
        tuning::unroll_short_bodies(kernel);
        tuning::keep_loads_early(kernel);
    }
    atomics::make_private_ones_plain(kernel);
    if !source.op.is_recursive() {
        atomics::relax_unobserved(kernel);
    }
    if !unmerged.is_empty() {
        reduction::merge_grid(&b, source, &arguments, &unmerged, None);
    }
    let shared = SharedMemory::of(kernel).size;
    source.op.set_shared_size((shared > 0 || is_cooperative(kernel)).then_some(shared));
    b.kernel_return();
    arguments.header
}
