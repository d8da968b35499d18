//! `convert-par-to-gpu`: makes a kernel of each eligible `par.loop`.
//!
//! ```mlir
//! par.loop @k rank 1 body @k.body {eligible}
//! =>
//! par.loop @k rank 1 body @k.body {eligible, grid = {kind = "points", ...}}
//! gpu.module @kernels {
//!   gpu.func @k(%arguments: tuple<...>) kernel {
//!     scf.while ...the block has a tile left... { scf.if ...in range... { ...the body... } }
//! ```
//!
//! The kernel's one parameter is the argument buffer. The loop's schedule says how its iterations go
//! to threads. [`fixed`] is the mapping of a loop that depends on its
//! threads, and [`scan`] that of a scan. [`reduction`] merges the threads' accumulators, and
//! [`calls`] brings in whatever the body still calls.
//!
//! In a reduction, with [`scratch`] arrays, and where the program says how many iterations a thread
//! takes, each thread that has any is one task. Elsewhere each iteration is, so that tuning cannot change a result.

mod atomics;
mod batches;
mod bins;
mod calls;
mod delegation;
mod fixed;
mod grid;
mod half_product;
mod lanes;
mod look_back;
mod mapping;
mod meeting;
mod product;
mod records;
mod reduction;
mod scan;
mod scratch;
mod skew;
mod square;
mod staging;
mod teams;
mod tuning;
mod turning;
pub(super) mod words;

use belfry_dialects::ops::{Call, Loop, Mapping, Schedule, View};
use belfry_dialects::{Builder, Location, Module, Operation, SymbolTable, Type, Value};

use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::indirection::{follows_pointer, is_loaded_indirectly};
use crate::analysis::nest::Nest;
use crate::analysis::product::Product;
use crate::analysis::threads::{FixedGeometry, SharedMemory, is_cooperative};
use crate::analysis::turning::Turning;
use crate::optimize::schedule_loops;
use crate::report::remarks::Remarks;
use crate::rewrite::scan::Scan;
use crate::rewrite::scope::Scope;
use crate::rewrite::tasks::task_of_one_iteration;

pub fn run(module: &Module, remarks: &mut Remarks) {
    schedule_loops::complete(module, remarks);
    let mut loops = module.top_level::<Loop>();
    loops.retain(|it| it.is_eligible() && it.grid().is_none());
    if loops.is_empty() {
        return;
    }
    let (mut host, target) = (Scope::of(module.body()), module.target());
    let top = Builder::at_end(module.body(), Location::unknown());
    let kernels = top.gpu_module(&host.symbols.unused_name("kernels"));
    let mut kernels = Scope::of(kernels.body().entry());
    for op in loops {
        let top = kernels.top().located(op.location());
        let mut source = OutlinedLoop::of(op, &host.symbols);
        let is_task_a_thread = source.combine.is_some()
            || FixedGeometry::of(&source).is_some()
            || scratch::makes_scratch(&source);
        let copy = if is_task_a_thread { None } else { task_of_one_iteration(&source) };
        source.body = copy.unwrap_or(source.body);
        let is_tuned = !target.is_for_debugging() && !op.is_fallback();
        let header = build_kernel(&top, &source, is_tuned, &host.symbols);
        if module.names_nodes() && op.follows_pointers() {
            refuse_other_nodes(header.block().parent());
        }
        calls::Linker::new(&source, &mut host, &mut kernels)
            .connect(header.block().parent(), header);
        copy.inspect(|copy| copy.erase());
    }
}

/// A pointer that `kernel` finds in memory may lead to another node.
fn refuse_other_nodes(kernel: Operation) {
    let message =
        "not supported yet: a kernel that uses an object, a string or an array of another node's";
    for operation in kernel.descendants() {
        let b = Builder::before(operation);
        let is_for_host = |user: Operation| user.to().is_some_and(Call::is_delegated);
        let pointer = match operation.view() {
            // The host can reach any node, as it must for a loop's list of errors.
            View::Dereference(it) if it.result().users().into_iter().all(is_for_host) => continue,
            View::Object(_) | View::Dereference(_) if follows_pointer(operation) => {
                operation.operands()[0]
            }
            View::Load(it) if it.result().ty().is_array() && is_loaded_indirectly(it.result()) => {
                b.load(b.as_reference(b.address(it.reference()), Type::pointer()))
            }
            _ => continue,
        };
        b.check(b.not(b.is_remote(pointer)), message, &[]);
    }
}

/// Returns the kernel's `KernelHeader`.
fn build_kernel(
    top: &Builder,
    source: &OutlinedLoop,
    is_tuned: bool,
    symbols: &SymbolTable,
) -> Value {
    let by_address = source.is_passed_by_address();
    let parameter = if by_address { Type::pointer() } else { source.buffer };
    let entry = top.kernel(source.op.symbol(), &[parameter]).body().entry();
    let (b, parameter) = (top.in_block(entry), entry.argument(0));
    let parts = if by_address { source.load_parts(&b, parameter) } else { b.unpack(parameter) };
    let arguments = source.divide(parts);
    let last_argument = entry.operations().pop().expect("it has arguments");

    let schedule = source.op.schedule().unwrap_or(Schedule::new(Mapping::Points, 1));
    let (kernel, mut unmerged) = (entry.parent(), Vec::new());
    match FixedGeometry::of(source) {
        _ if let Some(scan) = Scan::of(source) => scan::run_tile(&b, scan, &arguments),
        _ if schedule.mapping == Mapping::Resident => meeting::run_thread(&b, source, &arguments),
        Some(geometry) => fixed::run_thread(&b, source, &arguments, geometry),
        None => {
            bins::around(&b, source, || unmerged = obey(&b, source, &arguments, &schedule, symbols))
        }
    }
    scratch::place_all(&Builder::after(last_argument), source, &arguments);
    let is_coarsened = schedule.mapping == Mapping::Points && schedule.points > 1;
    if is_tuned
        && !is_coarsened
        && !matches!(schedule.mapping, Mapping::Turned | Mapping::HalfProduct)
        && Scan::of(source).is_none()
    {
        tuning::unroll_short_bodies(kernel);
        tuning::keep_loads_early(kernel);
    }
    if is_tuned && schedule.points > 1 || schedule.mapping == Mapping::Staged {
        tuning::keep_loads_before_checks(kernel);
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

/// Runs this thread's iterations as the schedule says, and returns its accumulators.
fn obey(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    schedule: &Schedule,
    symbols: &SymbolTable,
) -> Vec<Value> {
    if matches!(schedule.mapping, Mapping::Points | Mapping::Jammed) {
        return mapping::run_iterations(b, source, arguments, schedule);
    }
    let copy =
        OutlinedLoop { body: Builder::before(*source.body).clone_op(source.body), ..*source };
    let nest = Nest::with_local_arrays(&copy).expect("only a nest gets such a schedule");
    let plain = Schedule::new(Mapping::Points, 1);
    let totals = match schedule.mapping {
        Mapping::Teams | Mapping::HoldingTeams => {
            teams::run_iterations(b, &copy, arguments, &nest, schedule, symbols)
        }
        Mapping::Staged => staging::run_iterations(b, &copy, arguments, &nest),
        Mapping::Product | Mapping::TensorProduct if let Some(Ok(product)) = Product::of(&nest) => {
            product::run_square(b, &copy, arguments, &nest, &product, schedule)
        }
        Mapping::HalfProduct
            if let Some(Ok(product)) = Product::of(&nest)
                && let Some(operands) = product.half_operands() =>
        {
            half_product::run_square(b, (&copy, arguments, &nest, &product), operands)
        }
        Mapping::Batched => batches::run_iterations(b, &copy, arguments, &nest, schedule),
        Mapping::Turned if let Ok(turning) = Turning::of(&copy, &nest) => {
            turning.run(b, &copy, arguments);
            Vec::new()
        }
        Mapping::Records => {
            records::move_side_by_side(
                &nest,
                *arguments.extents.last().expect("it has a dimension"),
            );
            mapping::run_iterations(b, &copy, arguments, schedule)
        }
        // A later pass has folded away what the schedule was for.
        _ => mapping::run_iterations(b, &copy, arguments, &plain),
    };
    copy.body.erase();
    totals
}
