//! `spread-reductions`: gives a warp to each iteration of a loop that holds a long reduction.
//!
//! ```mlir
//! par.launch @k(%n)           // The body has %sum = scf.for %j = 0 to %m ... {par.combine = @c}.
//! =>
//! scf.if ...%m is large... {
//!   par.launch @k(%n)         // par.loop @k ... {by_warps}
//! } else {
//!   par.launch @knarrow(%n)
//! }
//! ```
//!
//! With a thread for each row of a matrix, a warp's loads are a row apart, and a few thousand rows
//! leave most of the card idle. `convert-par-to-gpu` has the lanes of a warp take the trips in turn
//! instead. Where a thread's loads already lie beside its neighbours', that pays only while the
//! iterations are few, so the host tests that too.
//!
//! The inner loop must be a reduction in the source, whose order is open: `+ reduce A[i, ..]`, or a
//! `forall` with a reduce intent. Every lane runs the code before it, which therefore must not write.
//! It skips a loop that may fail a check, since a lane that stopped would leave the others waiting.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{IntPredicate, Store, View};
use belfry_dialects::{Builder, Module, Operation};

use crate::analysis::checks::checks_of;
use crate::analysis::effects::Effects;
use crate::analysis::indices::{Indices, Stride};
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::{Nest, combiner_of};
use crate::report::remarks::{Reason, Recorder};
use crate::rewrite::guard::Guard;
use crate::rewrite::versions::assume;

/// With fewer trips, merging the lanes' totals costs more than they save.
const MIN_TRIPS: i64 = 2 * Builder::WARP_SIZE;
/// About a block for each multiprocessor of a large card.
const FEW_ITERATIONS: i64 = 128 * BLOCK_THREADS as i64;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut symbols = module.symbols();
    for site in LaunchSite::all(module, &symbols) {
        let indices = Indices::of(&site.source);
        let Some(Ok(nest)) = Nest::of(&site.source, &indices) else { continue };
        let is_short = nest.inner.end().as_constant().is_some_and(|it| it < MIN_TRIPS);
        if is_short || combiner_of(nest.inner, &symbols).is_none() {
            continue;
        }
        if let Err(reason) = check(&site, &nest, &indices) {
            remarks.declined(site.source.op, reason);
            continue;
        }
        let mut guard = Guard::before(*site.launch);
        let (trips, b) = (guard.of_loop(&site, &indices).repeat(nest.inner.end()), guard.b);
        guard.require_that(trips, IntPredicate::GreaterOrEqualUnsigned, b.i64(MIN_TRIPS));
        if !walks_along_rows(&nest, &indices) {
            guard.require_that(
                b.product(&site.extents()),
                IntPredicate::LessUnsigned,
                b.i64(FEW_ITERATIONS),
            );
        }
        assume(&site, guard.finish().expect("it has a condition"), "narrow", &mut symbols);
        site.source.op.set_by_warps(true);
        remarks.applied(site.source.op, "a warp shares an iteration's reduction, if that is long");
    }
}

fn check(site: &LaunchSite, nest: &Nest, indices: &Indices) -> Result<(), Reason> {
    let writes = |it: &Operation| it.is::<Store>();
    if !Effects::inside(*site.source.body).are_only(Effects::PLAIN) {
        Err("it prints, makes arrays, uses atomics or works with threads".into())
    } else if !checks_of(&site.source, indices).is_empty() {
        Err("a check in it may fail".into())
    } else if !nest.carried_variables().is_empty() {
        Err("its reduction also changes a variable".into())
    } else if nest.outer_accesses_before().iter().any(writes) {
        Err("it writes before its reduction".into())
    } else {
        Ok(())
    }
}

/// Whether some load is contiguous from trip to trip, and far apart from iteration to iteration.
fn walks_along_rows(nest: &Nest, indices: &Indices) -> bool {
    let mut elements = nest.inner.descendants();
    elements.retain(|it| matches!(it.view(), View::Element(_) | View::ElementAt(_)));
    elements.into_iter().any(|element| {
        let mut row = element.operands();
        let column = row.pop().expect("an array has a dimension");
        !row[0].ty().as_array().strided
            && indices.stride(column, nest.counter()) == Stride::Unit
            && !row.into_iter().all(|it| {
                indices.is_invariant(it) || indices.stride(it, nest.counter()) == Stride::Unit
            })
    })
}
