//! The mapping of a loop whose geometry is fixed: iteration k is thread k, in row-major order.
//!
//! The spare threads of the last block end at once. A barrier does not wait for a thread that has
//! ended, so it is right for any trip count, and also when a failed check has ended a thread.

use belfry_abi::MAX_BLOCK_THREADS;
use belfry_dialects::ops::{
    Atomic, AtomicUpdate, Axis, BinaryOp, Geometry, GeometrySetting, Grid, GridKind, IntPredicate,
    Kernel, LaunchValue, ThreadFact, ThreadQuery, View,
};
use belfry_dialects::{Builder, Operation, Value};

use super::reduction;
use super::scratch::makes_scratch;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::nest::repeats;
use crate::analysis::threads::{FixedGeometry, fixes_geometry};
use crate::rewrite::splice::splice_function;
use crate::rewrite::tasks::run_task;

/// How many blocks a multiprocessor must hold if they poll, so that one works while others wait.
const POLLING_BLOCKS: usize = 3;

pub fn run_thread(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    geometry: FixedGeometry,
) {
    let per_thread = geometry.share.map(|share| share.value());
    let strides = makes_scratch(source) && source.combine.is_none() && !knows_its_block(source);
    describe_grid(b, source, geometry, strides);
    let in_kernel = |b: &Builder, value: Value| match value.as_constant() {
        Some(constant) => b.i64(constant),
        None => arguments.captures[capture_number(source, value)],
    };
    let (block_size, one) = (in_kernel(b, geometry.block_size), b.i64(1));
    let iterations = b.product(&arguments.extents);
    let threads = per_thread.map_or(iterations, |share| {
        b.add(b.binary(BinaryOp::DivideUnsigned, b.sub(iterations, one), in_kernel(b, share)), one)
    });
    let earlier = b.mul(b.thread_query(ThreadQuery::BlockIndex, Axis::X), block_size);
    let thread = b.add(earlier, b.thread_query(ThreadQuery::ThreadIndex, Axis::X));
    let run_as = |b: Builder, thread| {
        let share =
            geometry.share.map(|share| match (share.setting(), in_kernel(&b, share.value())) {
                (GeometrySetting::Cyclic, _) => [thread, iterations, threads],
                (_, count) => {
                    let first = b.mul(thread, count);
                    [first, b.binary(BinaryOp::MinUnsigned, b.add(first, count), iterations), one]
                }
            });
        let totals = run_task(&b, source, arguments, |b, source, arguments| {
            let run = |b: Builder, number, totals: &[Value]| {
                let positions = b.delinearize(number, &arguments.extents);
                splice_function(&b, source.body, &[&positions, totals, &arguments.captures])
            };
            match share {
                Some(share) => b.fold(share, &arguments.identities, run).results(),
                None => run(*b, thread, &arguments.identities),
            }
        });
        if source.combine.is_some() {
            let present = b.binary(BinaryOp::MinUnsigned, b.sub(threads, earlier), block_size);
            reduction::merge_grid(&b, source, arguments, &totals, Some(present));
        }
    };
    if strides {
        let grid = b.mul(b.thread_query(ThreadQuery::GridSize, Axis::X), block_size);
        b.for_each([thread, threads, grid], run_as).keep_rolled();
    } else {
        b.if_then(b.compare(IntPredicate::LessUnsigned, thread, threads), |b| run_as(b, thread));
    }
    b.block().parent().descendants().into_iter().for_each(convert);
}

/// Whether the loop could tell if one thread stood in for several, which saves scratch memory.
fn knows_its_block(source: &OutlinedLoop) -> bool {
    source.body.descendants().into_iter().any(|it| fixes_geometry(it) && !it.is::<Geometry>())
}

/// Tells the runtime the block size and the iterations of a thread, which is 1 if absent.
fn describe_grid(
    b: &Builder,
    source: &OutlinedLoop,
    geometry: FixedGeometry,
    has_few_blocks: bool,
) {
    let locate = |value| source.launch_value(value).expect("'fix-geometry' has run");
    let threads = locate(geometry.block_size);
    let share = geometry.share.map_or(LaunchValue::constant(1), |it| locate(it.value()));
    source.op.set_grid(Some(Grid {
        threads,
        share,
        has_few_blocks,
        ..Grid::new(GridKind::Fixed, 0)
    }));
    if let (Some(size), Some(kernel)) =
        (geometry.known_block_size(), b.block().parent().to::<Kernel>())
    {
        kernel.set_block_size(size);
        if polls(source) && size * POLLING_BLOCKS <= MAX_BLOCK_THREADS as usize {
            kernel.set_resident_blocks(POLLING_BLOCKS);
        }
    }
}

/// Whether the loop waits for what another block will store.
fn polls(source: &OutlinedLoop) -> bool {
    let reads = |it: &Atomic| it.update() == AtomicUpdate::Read;
    let is_repeated = |it: &Atomic| it.ancestors().any(repeats);
    source.body.find_all::<Atomic>().iter().any(|it| reads(it) && is_repeated(it))
}

fn capture_number(source: &OutlinedLoop, value: Value) -> usize {
    source.captures().iter().position(|&it| it == value).expect("'fix-geometry' has run")
}

/// Replaces what the `gpu` dialect can say.
pub fn convert(operation: Operation) {
    let b = Builder::before(operation);
    match operation.view() {
        View::Geometry(_) => operation.erase(),
        View::SyncBlock(_) => {
            b.barrier();
            operation.erase();
        }
        View::Thread(thread) => {
            let query = match thread.fact() {
                ThreadFact::ThreadIndex => ThreadQuery::ThreadIndex,
                ThreadFact::BlockIndex => ThreadQuery::BlockIndex,
                ThreadFact::BlockSize => ThreadQuery::BlockSize,
                ThreadFact::GridSize => ThreadQuery::GridSize,
            };
            operation.replace_with(&[b.thread_query(query, Axis::ALL[thread.axis()])]);
        }
        _ => {}
    }
}
