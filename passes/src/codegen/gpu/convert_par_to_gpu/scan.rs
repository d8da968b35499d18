//! A scan in one kernel, which reads each element once and writes each prefix once.
//!
//! A block takes one tile, and each of its warps a stretch of that. A warp computes its elements
//! side by side, so that accesses coalesce, and leaves them in shared memory. There each thread adds
//! up a run of neighbours. The runs' totals are scanned across the block, and [`look_back`] gives the
//! total of all earlier tiles. Then each thread scans its run, and the warp finishes its iterations side by side again.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{
    Axis, BinaryOp, Grid, GridKind, IntPredicate, LaunchValue, Load, ThreadQuery,
};
use belfry_dialects::{Builder, Value};

use super::grid::kernel_of;
use super::lanes::{WARP, scan_warp};
use super::look_back::{self, LookBack};
use crate::analysis::arguments::Arguments;
use crate::rewrite::scan::Scan;

const THREADS: i64 = BLOCK_THREADS as i64;
const MAX_BATCH: i64 = 15;

/// The elements of a thread's run. An odd number keeps the lanes in different banks, and a tile of
/// 42 KiB leaves room for five blocks on a multiprocessor. If the loop loads more once it has its
/// prefixes, smaller tiles leave room for the cache.
fn run_length(scan: Scan, element_size: usize) -> i64 {
    let loads_again =
        scan.rest().iter().any(|it| !it.find_all::<Load>().is_empty() || it.is::<Load>());
    let bytes = if loads_again { 120 } else { 168 };
    let fitting = (bytes / element_size.max(1)).clamp(1, 23);
    ((fitting - 1) | 1) as i64
}

pub fn run_tile(b: &Builder, scan: Scan, arguments: &Arguments) {
    let identity = arguments.identities[0];
    let run = run_length(scan, scan.source.form.size_of(identity.ty()));
    let thread = b.thread_query(ThreadQuery::ThreadIndex, Axis::X);
    let [warp, lane] = [BinaryOp::DivideUnsigned, BinaryOp::RemainderUnsigned]
        .map(|op| b.binary(op, thread, b.i64(WARP)));
    let memory = b.block_memory((THREADS * run) as usize, identity.ty());
    let tile = Tile { scan, arguments, identity, run, thread, warp, lane, memory };
    describe_grid(b, scan, run);

    tile.compute_elements(b);
    b.sync_warp(b.i32(-1));
    let own = tile.walk_run(b, identity, |_, _, _| {});
    let earlier = tile.total_before_thread(b, own);
    tile.walk_run(b, earlier, |b, prefix, slot| b.store(prefix, slot));
    b.sync_warp(b.i32(-1));
    tile.finish_iterations(b);
}

fn describe_grid(b: &Builder, scan: Scan, run: i64) {
    let (share, grid) =
        (LaunchValue::constant(run as usize), Grid::new(GridKind::Fixed, THREADS as usize));
    let status_size = look_back::status_size(scan.source.accumulator());
    scan.source.op.set_grid(Some(Grid { share, status_size, ..grid }));
    kernel_of(b).set_block_size(THREADS as usize);
}

struct Tile<'a> {
    scan: Scan<'a>,
    arguments: &'a Arguments,
    identity: Value,
    run: i64,
    thread: Value,
    warp: Value,
    lane: Value,
    /// Shared memory for all its elements, in their order.
    memory: Value,
}

impl Tile<'_> {
    fn compute_elements(&self, b: &Builder) {
        let compute = |b: &Builder, place| {
            let element = self.scan.accumulate(
                b,
                &self.positions(b, place),
                self.identity,
                &self.arguments.captures,
            );
            b.store(element, self.slot(b, place));
        };
        let whole = |b: Builder| {
            _ = b.for_each(b.times(b.i64(self.run)), |b, row| compute(&b, self.place(&b, row)))
        };
        self.if_whole(b, whole, compute, |b, place| b.store(self.identity, self.slot(b, place)));
    }

    /// A few rows at a time start their loads together.
    fn finish_iterations(&self, b: &Builder) {
        let rest = self.scan.rest();
        let resume = |b: &Builder, place| {
            self.scan.resume(
                b,
                &self.positions(b, place),
                b.load(self.slot(b, place)),
                &self.arguments.captures,
            )
        };
        let whole = |b: Builder| {
            let batch = (1..=MAX_BATCH).rfind(|batch| self.run % batch == 0).expect("1 divides it");
            b.for_each([b.i64(0), b.i64(self.run), b.i64(batch)], |b, first| {
                let rows =
                    (0..batch).map(|row| resume(&b, self.place(&b, b.add(first, b.i64(row)))));
                Vec::from_iter(rows).into_iter().for_each(|mut row| row.copy_all(&b, &rest));
            });
        };
        self.if_whole(b, whole, |b, place| resume(b, place).copy_all(b, &rest), |_, _| {});
    }

    /// Runs `whole`, unless this is the last tile. That visits each of this lane's places, which is
    /// `present` or `past` the end.
    fn if_whole(
        &self,
        b: &Builder,
        whole: impl FnOnce(Builder),
        present: impl Fn(&Builder, Value),
        past: impl Fn(&Builder, Value),
    ) {
        let left = b.sub(b.product(&self.arguments.extents), self.origin(b));
        let ragged = |b: Builder| {
            let rows = b.for_each(b.times(b.i64(self.run)), |b, row| {
                let place = self.place(&b, row);
                b.either(b.is_below(place, left), |b| present(&b, place), |b| past(&b, place));
            });
            rows.keep_rolled();
        };
        b.either(b.not(b.is_below(left, b.i64(THREADS * self.run))), whole, ragged);
    }

    fn origin(&self, b: &Builder) -> Value {
        b.mul(b.thread_query(ThreadQuery::BlockIndex, Axis::X), b.i64(THREADS * self.run))
    }

    /// This lane's place in the tile, in one `row` of its warp's stretch.
    fn place(&self, b: &Builder, row: Value) -> Value {
        b.add(b.add(b.mul(self.warp, b.i64(WARP * self.run)), self.lane), b.mul(row, b.i64(WARP)))
    }

    fn positions(&self, b: &Builder, place: Value) -> Vec<Value> {
        b.delinearize(b.add(self.origin(b), place), &self.arguments.extents)
    }

    /// `start` with the elements of this thread's run. `visit` takes each one's prefix and its slot.
    fn walk_run(&self, b: &Builder, start: Value, visit: impl Fn(&Builder, Value, Value)) -> Value {
        let first = b.mul(self.thread, b.i64(self.run));
        let step = |b: Builder, item, total: &[Value]| {
            let slot = self.slot(&b, b.add(first, item));
            let total = self.combine(&b, total[0], b.load(slot));
            visit(&b, total, slot);
            vec![total]
        };
        b.fold([b.i64(0), b.i64(self.run), b.i64(1)], &[start], step).result()
    }

    /// The total of every element before this thread's run, whose `own` total is given.
    fn total_before_thread(&self, b: &Builder, own: Value) -> Value {
        let [in_warp, of_warp] = scan_warp(b, self.lane, [self.identity, own], |b, left, right| {
            self.combine(b, left, right)
        });
        let warp_totals = b.block_memory((THREADS / WARP) as usize, own.ty());
        let slot = |b: &Builder, warp| b.deref(warp_totals, warp, own.ty());
        let is_first_lane = b.compare(IntPredicate::Equal, self.lane, b.i64(0));
        b.if_then(is_first_lane, |b| b.store(of_warp, slot(&b, self.warp)));
        b.barrier();

        let of_warps_below = |b: &Builder, end| {
            let add = |b: Builder, warp, total: &[Value]| {
                vec![self.combine(&b, total[0], b.load(slot(&b, warp)))]
            };
            b.fold([b.i64(0), end, b.i64(1)], &[self.identity], add).result()
        };
        let in_tile = self.combine(b, of_warps_below(b, self.warp), in_warp);
        let of_tile = |b: &Builder| of_warps_below(b, b.i64(THREADS / WARP));
        let before_tile =
            LookBack::run(b, self.scan, self.arguments, [self.warp, self.lane], of_tile);
        self.combine(b, before_tile, in_tile)
    }

    fn slot(&self, b: &Builder, place: Value) -> Value {
        b.deref(self.memory, place, self.identity.ty())
    }

    fn combine(&self, b: &Builder, left: Value, right: Value) -> Value {
        self.scan.combine(b, [left, right], &self.arguments.captures)
    }
}
