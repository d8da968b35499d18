//! Hints to LLVM and ptxas, which change only how fast a kernel is.

use belfry_dialects::ops::{Check, CheckBounds, For, If, Load, Mapping, Schedule};
use belfry_dialects::{Builder, Operation};
use indexmap::IndexSet;

use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::effects::is_costly_function;
use crate::analysis::nest::Nest;
use crate::analysis::reuse::loaded_bytes;
use crate::analysis::threads::coarsened_dimension;

/// In the body of an inner loop.
const MAX_UNROLLED_OPERATIONS: usize = 64;
const MAX_LIGHT_BYTES: usize = 96;

/// How many blocks a multiprocessor should hold, where ptxas would choose worse between that and
/// starting many loads together.
pub fn resident_blocks(source: &OutlinedLoop, schedule: &Schedule) -> Option<usize> {
    let is_short_and_loads = |it: &For| {
        it.descendants().len() <= MAX_UNROLLED_OPERATIONS && !it.find_all::<Load>().is_empty()
    };
    let only_loops = source.body.descendants().len() <= 2 * MAX_UNROLLED_OPERATIONS
        && source.body.find_all::<For>().iter().any(is_short_and_loads);
    match schedule.mapping {
        Mapping::Jammed => Some(3),
        Mapping::Batched => Some(1),
        Mapping::Points if schedule.points == 2 && is_light_stencil(source) => Some(8),
        _ => (only_loops && source.combine.is_none()).then_some(4),
    }
}

/// Whether two of its points fit in the 32 registers of a thread on a full multiprocessor.
fn is_light_stencil(source: &OutlinedLoop) -> bool {
    let is_short = source.body.descendants().len() <= MAX_UNROLLED_OPERATIONS;
    let Some(nest) = Nest::of(source).ok().filter(|_| is_short && source.combine.is_none()) else {
        return false;
    };
    let across = nest.positions[coarsened_dimension(nest.positions.len())];
    let [one, two] = [1, 2].map(|points| loaded_bytes(source, &nest, across, points));
    !nest.may_fail() && two < 2 * one && two <= MAX_LIGHT_BYTES
}

/// Unrolls the program's short innermost loops, whose 64-bit counters would cost a tenth of their
/// time. Unless its bounds are known, LLVM unrolls such a loop less than NVIDIA's compiler does.
pub fn unroll_short_bodies(kernel: Operation) {
    for serial in kernel.find_all::<For>().into_iter().filter(|it| !it.has_loop_annotation()) {
        let body = serial.descendants();
        let is_flat = body.iter().all(|operation| operation.regions().next().is_none());
        if is_flat && body.len() <= MAX_UNROLLED_OPERATIONS && serial.end().as_constant().is_none()
        {
            serial.unroll();
        }
    }
}

/// Keeps the loads at the start of the body together. libdevice's functions branch, and LLVM would
/// sink a load past one to its first use, so that the thread waited for memory twice.
pub fn keep_loads_early(kernel: Operation) {
    // The first `if` that loads tests whether the thread has an iteration.
    let mut choices = kernel.find_all::<If>().into_iter();
    let Some(in_range) = choices.find(|it| !it.find_all::<Load>().is_empty()) else { return };
    let body = in_range.then_region().entry().operations();
    if let Some(first) = body.iter().position(|&operation| is_costly_function(operation))
        && body[..first].iter().filter(|operation| operation.is::<Load>()).count() > 1
    {
        Builder::before(body[first]).compiler_fence();
    }
}

/// The same before a check, which branches too.
pub fn keep_loads_before_checks(kernel: Operation) {
    let is_check = |it: &Operation| it.is::<Check>() || it.is::<CheckBounds>();
    let checks = kernel.descendants().into_iter().filter(is_check);
    for block in IndexSet::<_>::from_iter(checks.map(|it| it.block())) {
        for run in block.operations().split_inclusive(is_check) {
            if let Some(check) = run.last().filter(|it| is_check(it))
                && run.iter().filter(|it| it.is::<Load>()).count() > 1
            {
                Builder::before(*check).compiler_fence();
            }
        }
    }
}
