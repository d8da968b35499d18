//! A scan in one kernel, which reads each element once and writes each prefix once.
//!
//! A block takes one tile, and each of its warps a stretch of that. A warp computes its elements
//! side by side, so that accesses coalesce, and leaves them in shared memory. There each thread adds
//! up a run of neighbours. The runs' totals are scanned across the block, and [`look_back`] gives the
//! total of all earlier tiles. Then each thread scans its run, and the warp stores side by side again.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{
    Axis, BinaryOp, FixedGrid, IntPredicate, Kernel, LaunchValue, ThreadQuery,
};
use belfry_dialects::{Builder, Purpose, Value};

use super::lanes::{WARP, scan_warp};
use super::look_back::{self, LookBack};
use crate::analysis::arguments::Arguments;
use crate::rewrite::scan::Scan;

const THREADS: i64 = BLOCK_THREADS as i64;

/// The elements of a thread's run. An odd number keeps the lanes in different banks, and a tile of
/// 42 KiB leaves room for five blocks on a multiprocessor.
fn run_length(element_size: usize) -> i64 {
    let fitting = (168 / element_size.max(1)).clamp(1, 23);
    ((fitting - 1) | 1) as i64
}

pub fn run_tile(b: &Builder, scan: Scan, arguments: &Arguments) {
    let identity = arguments.identities[0];
    let run = run_length(scan.source.form.size_of(identity.ty()));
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
    tile.store_prefixes(b);
}

fn describe_grid(b: &Builder, scan: Scan, run: i64) {
    let [block_size, iterations_per_thread] =
        [THREADS, run].map(|constant| LaunchValue { offset: 0, constant });
    let status_size = look_back::status_size(scan.source.accumulator());
    let op = scan.source.op.set_points(Some(vec![1; Axis::ALL.len()]));
    op.set_fixed_grid(Some(FixedGrid { block_size, iterations_per_thread, status_size }));
    b.block().parent().to::<Kernel>().expect("it is a kernel").set_block_size(THREADS as usize);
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
        let compute = |b: &Builder, positions: &[Value], slot| {
            let captures = &self.arguments.captures;
            b.store(self.scan.accumulate(b, positions, self.identity, captures), slot);
        };
        self.side_by_side(b, compute, |b, slot| b.store(self.identity, slot));
    }

    fn store_prefixes(&self, b: &Builder) {
        let array = self.arguments.captures[self.scan.destination];
        let store = |b: &Builder, positions: &[Value], slot| {
            b.store(b.load(slot), b.element_at(array, positions, Purpose::Write));
        };
        self.side_by_side(b, store, |_, _| {});
    }

    /// Visits this lane's part of its warp's stretch, with each element's positions and its slot in
    /// shared memory. Only the last tile has slots that are `past` the end.
    fn side_by_side(
        &self,
        b: &Builder,
        visit: impl Fn(&Builder, &[Value], Value),
        past: impl Fn(&Builder, Value),
    ) {
        let (extents, size) = (&self.arguments.extents, b.i64(THREADS * self.run));
        let origin = b.mul(b.thread_query(ThreadQuery::BlockIndex, Axis::X), size);
        let first = b.add(b.mul(self.warp, b.i64(WARP * self.run)), self.lane);
        let left = b.sub(b.product(extents), origin);
        let rows = |b: Builder, each: &dyn Fn(Builder, Value, Value)| {
            b.for_each([b.i64(0), b.i64(self.run), b.i64(1)], |b, row| {
                let place = b.add(first, b.mul(row, b.i64(WARP)));
                each(b, place, self.slot(&b, place));
            })
        };
        let present = |b: Builder, place, slot| {
            visit(&b, &b.delinearize(b.add(origin, place), extents), slot)
        };
        let if_present = |b: Builder, place, slot| {
            let exists = b.compare(IntPredicate::LessUnsigned, place, left);
            b.either(exists, |b| present(b, place, slot), |b| past(&b, slot));
        };
        let is_whole = b.compare(IntPredicate::GreaterOrEqualUnsigned, left, size);
        b.either(is_whole, |b| _ = rows(b, &present), |b| rows(b, &if_present).keep_rolled());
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
