//! Choices that change only how fast a kernel is.

use belfry_dialects::ops::{Element, For, If, Load, LoopKind, MathOp, View};
use belfry_dialects::{Builder, Operation, Optimization, Target};

use super::tiling::Tiling;
use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::indices::{Indices, Stride};
use crate::analysis::threads::fixes_geometry;
use crate::report::remarks::Remarks;
use crate::rewrite::jam::Jam;

/// How many rows share an inner loop.
const JAMMED_POINTS: usize = 4;
/// How many iterations a thread may take, best first. So it takes four if each loads at most 40
/// bytes, and two up to 80.
const POINTS: &[usize] = &[4, 2];
/// The same, for a body whose loads are all of at most [`NARROW_BYTES`].
const NARROW_POINTS: &[usize] = &[8, 4, 2];
const NARROW_BYTES: usize = 2;
/// For all of a thread's points. More would not fit in a fair share of the registers.
const MAX_LOADED_BYTES: usize = 160;
/// A longer iteration hides its own loads.
const MAX_COARSENED_OPERATIONS: usize = 128;
/// In the body of an inner loop.
const MAX_UNROLLED_OPERATIONS: usize = 64;

/// How a loop is to become a kernel.
pub struct Plan {
    /// How many iterations a thread takes at once.
    pub points: usize,
    /// If they share an inner loop.
    pub jam: Option<Jam>,
    pub tiling: Option<Tiling>,
    pub is_tuned: bool,
}

impl Plan {
    pub fn of(source: &OutlinedLoop, target: &Target, remarks: &mut Remarks) -> Self {
        let is_tuned = !target.is_for_debugging() && !source.op.is_fallback();
        let mut plan = Self { points: 1, jam: None, tiling: None, is_tuned };
        if is_tuned && target.allows(Optimization::TileLoops) {
            let (mut remarks, at) = (remarks.about(Optimization::TileLoops), source.op);
            match Tiling::of(source) {
                Ok(tiling) => {
                    let side = tiling.side;
                    remarks.applied(
                        at,
                        format!("a tile of {side} by {side} turns its strided accesses"),
                    );
                    plan.tiling = Some(tiling);
                }
                Err(reason) => remarks.declined(at, reason),
            }
        }
        if is_tuned && target.allows(Optimization::CoarsenThreads) {
            let (mut remarks, at) = (remarks.about(Optimization::CoarsenThreads), source.op);
            plan.jam = choose_jam(source).filter(|_| plan.tiling.is_none());
            let points = match plan {
                Self { tiling: Some(_), .. } => Err("it is tiled instead"),
                Self { jam: Some(_), .. } => Ok(JAMMED_POINTS),
                _ => choose_points(source),
            };
            match points {
                Ok(points) => {
                    plan.points = points;
                    remarks.applied(at, format!("a thread takes {points} iterations at once"));
                }
                Err(reason) => remarks.declined(at, reason),
            }
        }
        plan
    }
}

/// For a loop whose rows load the same elements in an inner loop, as those of a matrix product do.
fn choose_jam(source: &OutlinedLoop) -> Option<Jam> {
    let [row, column] = source.positions()[..] else { return None };
    let jam = Jam::of(source)?.ok()?;
    let (inner, indices) = (jam.inner_loop(source), Indices::of(source));
    let is_shared = |access: &Access| {
        inner.contains(access.operation)
            && [row, column].map(|it| access.stride(it, &indices)) == [Stride::Zero, Stride::Unit]
    };
    accesses_of(source).ok()?.iter().any(is_shared).then_some(jam)
}

fn choose_points(source: &OutlinedLoop) -> Result<usize, &'static str> {
    let operations = source.body.descendants();
    if source.op.kind() == Some(LoopKind::Scan) || operations.iter().any(|&it| fixes_geometry(it)) {
        return Err("it depends on which thread runs which iteration");
    }
    if source.body.body().blocks().count() > 1 || operations.iter().any(|it| it.is_serial_loop()) {
        return Err("it has an inner loop or an early exit");
    }
    if operations.len() > MAX_COARSENED_OPERATIONS
        || operations.iter().any(|&it| is_costly_function(it))
    {
        return Err("an iteration is long enough to hide its loads");
    }
    let loads = source.body.find_all::<Load>();
    let sizes: Vec<_> = loads.iter().map(|load| source.form.size_of(load.result().ty())).collect();
    let widest = *sizes.iter().max().ok_or("it loads nothing")?;
    let choices = if widest <= NARROW_BYTES { NARROW_POINTS } else { POINTS };
    // The points of a stencil lie in neighbouring rows, and share about half of their loads.
    let sharing = if source.op.rank() == 2 && are_of_one_array(&loads) { 2 } else { 1 };
    let fits = |points: &usize| points * sizes.iter().sum::<usize>() <= sharing * MAX_LOADED_BYTES;
    choices.iter().copied().find(fits).ok_or("one iteration loads enough")
}

fn are_of_one_array(loads: &[Load]) -> bool {
    let array = |load: &Load| Some(load.reference().defined_by::<Element>()?.array());
    loads.iter().all(|load| array(load).is_some() && array(load) == array(&loads[0]))
}

/// Unrolls the program's short innermost loops, whose 64-bit counters would cost a tenth of their
/// time. Unless its bounds are known, LLVM unrolls such a loop less than NVIDIA's compiler does.
pub fn unroll_short_bodies(kernel: Operation) {
    for serial in kernel.find_all::<For>() {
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
