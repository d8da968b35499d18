//! Choices that change only how fast a kernel is.

use belfry_dialects::ops::{For, If, Load, MathOp, View};
use belfry_dialects::{Builder, Operation};

use crate::analysis::arguments::OutlinedLoop;

/// How many iterations a thread should take at once.
pub fn choose_points(source: &OutlinedLoop) -> usize {
    /// For all of a thread's points. More would not fit in a fair share of the registers.
    const MAX_LOADED_BYTES: usize = 160;
    const MAX_OPERATIONS: usize = 128;

    let operations = source.body.descendants();
    let is_slow = |&operation: &Operation| {
        is_costly_function(operation) || matches!(operation.view(), View::For(_) | View::While(_))
    };
    let loads = operations.iter().filter(|operation| operation.is::<Load>());
    let loaded: usize = loads.map(|load| source.form.size_of(load.result().ty())).sum();
    let is_small = loaded > 0 && operations.len() <= MAX_OPERATIONS;
    let is_straight = source.body.body().blocks().count() == 1 && !operations.iter().any(is_slow);
    let fits = |points: &usize| is_small && is_straight && points * loaded <= MAX_LOADED_BYTES;
    [4, 2].into_iter().find(fits).unwrap_or(1)
}

/// Unrolls the program's short innermost loops, whose 64-bit counters would cost a tenth of their
/// time. Unless its bounds are known, LLVM unrolls such a loop less than NVIDIA's compiler does.
pub fn unroll_short_bodies(kernel: Operation) {
    const MAX_OPERATIONS: usize = 64;
    for serial in kernel.find_all::<For>() {
        let body = serial.descendants();
        let is_flat = body.iter().all(|operation| operation.regions().next().is_none());
        if is_flat && body.len() <= MAX_OPERATIONS && serial.end().as_constant().is_none() {
            serial.unroll();
        }
    }
}

/// Keeps the loads at the start of the body together. libdevice's functions branch, and LLVM would
/// sink a load past one to its first use, so that the thread waited for memory twice.
pub fn keep_loads_early(kernel: Operation) {
    // The outermost `if` tests whether the thread has an iteration.
    let Some(in_range) = kernel.find_all::<If>().into_iter().next() else { return };
    let body = in_range.then_region().entry().operations();
    if let Some(first) = body.iter().position(|&operation| is_costly_function(operation))
        && body[..first].iter().filter(|operation| operation.is::<Load>()).count() > 1
    {
        Builder::before(body[first]).compiler_fence();
    }
}

fn is_costly_function(operation: Operation) -> bool {
    use MathOp::{AbsFloat, AbsInt, Fma, IsNan};
    let math = MathOp::from_name(operation.name());
    math.is_some_and(|math| !matches!(math, AbsFloat | AbsInt | Fma | IsNan))
        || matches!(operation.view(), View::Call(_))
}
