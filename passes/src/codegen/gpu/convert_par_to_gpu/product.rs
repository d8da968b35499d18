//! A block for each [`Square`] of the iterations of a [`Product`].
//!
//! For a *stretch* of trips at a time, the block computes the operands of its rows and columns into
//! shared memory. There are two such buffers, so that it loads the next stretch while it works on
//! this one. A thread holds the totals of a few rows and columns in registers.

use std::ops::Range;

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{Axis, Grid, GridKind, Mapping, Schedule, ThreadQuery};
use belfry_dialects::{Builder, Type, Value};
use rustc_hash::FxHashMap;

use super::grid::kernel_of;
use super::lanes::WARP;
use super::square::Square;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::nest::Nest;
use crate::analysis::product::{Operand, Product, THREADS_ALONG_SIDE};
use crate::codegen::gpu::layout::Layout;

const THREADS: i32 = BLOCK_THREADS as i32;
const MAX_SHARED_BYTES: usize = 40 << 10;
/// Such a block has a multiprocessor to itself, on a card that has this much.
const TENSOR_SHARED_BYTES: usize = 72 << 10;
/// The trips of one instruction of a tensor core.
const TENSOR_STEP: i32 = 4;
/// Spare elements after each trip's strip, which spread a stretch over the banks.
const PADDING: i32 = 4;

/// Runs this thread's points, and returns its accumulators.
pub fn run_square(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    nest: &Nest,
    product: &Product,
    schedule: &Schedule,
) -> Vec<Value> {
    let (points, side) = (schedule.points, schedule.points * THREADS_ALONG_SIDE);
    let is_tensor = schedule.mapping == Mapping::TensorProduct && product.suits_tensor_cores();
    source.op.set_grid(Some(Grid {
        points: vec![side, side, 1],
        ..Grid::new(GridKind::Tiles, THREADS as usize)
    }));
    kernel_of(b).set_launch_bounds(THREADS as usize, if is_tensor { 1 } else { 2 });
    let room = if is_tensor { TENSOR_SHARED_BYTES } else { MAX_SHARED_BYTES };
    let fits =
        |&depth: &usize| 2 * depth * (side + PADDING as usize) * product.operand_bytes() <= room;
    let depth = [16, 8, 4].into_iter().find(fits).expect("the operands are few") as i32;

    let thread = b.narrow(b.thread_query(ThreadQuery::ThreadIndex, Axis::X));
    let layouts = if is_tensor {
        Layout::for_tensor_cores(b, thread)
    } else {
        Layout::plain(b, thread, points)
    };
    Square::run(b, (source, arguments, nest, product), side, layouts, |b, square| {
        // One piece, since only one may be beyond the usual limit.
        let slots = 2 * depth as usize * (side + PADDING as usize);
        let mut next = b.block_memory(slots * product.operand_bytes(), Type::i8());
        let strip = |it: &Operand| {
            let end = b.offset(next, b.i32(slots as i32), it.value.ty());
            std::mem::replace(&mut next, end)
        };
        let (strips, points) = (product.operands.iter().map(strip).collect(), points as i32);
        let stretches = Stretches { square, product, strips, thread, points, depth, is_tensor };
        square.finish(b, &stretches.run_trips(b, square.initial_totals(b)))
    })
}

impl Layout {
    /// A run is one load from shared memory. A warp has 4 runs of rows and 8 of columns, so that
    /// each such load is one turn of the banks.
    fn plain(b: &Builder, thread: Value, points: usize) -> [Self; 2] {
        let (warp, lane) = (b.div(thread, b.i32(WARP as i32)), b.rem(thread, b.i32(WARP as i32)));
        let row = b.add(b.mul(b.div(warp, b.i32(2)), b.i32(4)), b.div(lane, b.i32(8)));
        let column = b.add(b.mul(b.rem(warp, b.i32(2)), b.i32(8)), b.rem(lane, b.i32(8)));
        let run = points.min(4) as i32;
        let distance = run * THREADS_ALONG_SIDE as i32;
        let counts = [run, points as i32 / run];
        [row, column].map(|it| Self::new(b.mul(it, b.i32(run)), counts, [1, distance]))
    }

    /// A warp takes 64 rows and 32 columns. Within each 16 of those, the instruction's rows `g` and
    /// `g + 8` are neighbours, and its columns alternate between two instructions.
    fn for_tensor_cores(b: &Builder, thread: Value) -> [Self; 2] {
        let (warp, lane, four) =
            (b.div(thread, b.i32(WARP as i32)), b.rem(thread, b.i32(WARP as i32)), b.i32(4));
        let layout = |warp, size, member, run| {
            let first = b.add(b.mul(warp, b.i32(size)), b.mul(member, b.i32(run)));
            Self::new(first, [run, 8 / run], [1, 16])
        };
        [
            layout(b.div(warp, four), 64, b.div(lane, four), 2),
            layout(b.rem(warp, four), 32, b.rem(lane, four), 4),
        ]
    }
}

struct Stretches<'a> {
    square: &'a Square<'a>,
    product: &'a Product,
    /// The shared memory of each operand.
    strips: Vec<Value>,
    thread: Value,
    points: i32,
    /// The trips in a stretch.
    depth: i32,
    is_tensor: bool,
}

impl Stretches<'_> {
    fn side(&self) -> i32 {
        self.points * THREADS_ALONG_SIDE as i32
    }

    /// The trips that fill no stretch come first, so that the others need no test.
    fn run_trips(&self, b: &Builder, totals: Vec<Value>) -> Vec<Value> {
        let depth = b.i64(self.depth.into());
        let (odd, stretches) = (b.rem(self.square.trips, depth), b.div(self.square.trips, depth));
        b.if_then(b.not(b.equals(odd, 0)), |b| {
            let last = b.sub(odd, b.i64(1));
            self.put(&b, self.fetch(&b, |trip| b.min(trip, last)), b.i32(1));
        });
        let fetch_stretch = |b: &Builder, stretch| {
            let first = b.add(odd, b.mul(stretch, depth));
            self.fetch(b, |trip| b.add(first, trip))
        };
        b.if_then(b.not(b.equals(stretches, 0)), |b| {
            self.put(&b, fetch_stretch(&b, b.i64(0)), b.i32(0))
        });
        b.barrier();
        let first = b.fold(b.times(b.narrow(odd)), &totals, |b, trip, totals| {
            self.mix(&b, b.i32(1), trip, totals)
        });
        first.keep_rolled();
        b.barrier();

        let last = b.sub(stretches, b.i64(1));
        let run_whole = |b: Builder| {
            // What a thread fetches waits in its registers for a whole stretch.
            let second = fetch_stretch(&b, b.min(b.i64(1), last));
            let carried = [first.results(), second.iter().map(|it| it.value).collect()].concat();
            let whole = b.fold(b.times(stretches), &carried, |b, stretch, carried| {
                let (totals, waiting) = carried.split_at(totals.len());
                let buffer = b.and(b.narrow(stretch), b.i32(1));
                // With no other block to fill the gap, tensor cores get their work first.
                let early = if self.is_tensor { self.depth - TENSOR_STEP } else { 0 };
                let totals = &self.run_stretch(&b, buffer, 0..early, totals);
                let fetched =
                    second.iter().zip(waiting).map(|(it, &value)| Fetched { value, ..*it });
                self.put(&b, fetched.collect(), b.sub(b.i32(1), buffer));
                let next = fetch_stretch(&b, b.min(b.add(stretch, b.i64(2)), last));
                // Otherwise LLVM would start those loads only once it needs them.
                b.compiler_fence();
                let totals = self.run_stretch(&b, buffer, early..self.depth, totals);
                b.barrier();
                totals.into_iter().chain(next.iter().map(|it| it.value)).collect()
            });
            whole.keep_rolled();
            whole.results()[..totals.len()].to_vec()
        };
        b.if_else(b.equals(stretches, 0), &Value::types(&totals), |_| first.results(), run_whole)
    }

    fn run_stretch(
        &self,
        b: &Builder,
        buffer: Value,
        trips: Range<i32>,
        totals: &[Value],
    ) -> Vec<Value> {
        let step = if self.is_tensor { TENSOR_STEP } else { 1 };
        if trips.is_empty() {
            return totals.to_vec();
        }
        let run = |b: Builder, trip, totals: &[Value]| match self.is_tensor {
            true => self.multiply(&b, buffer, trip, totals),
            false => self.mix(&b, buffer, trip, totals),
        };
        let trips = b.fold([trips.start, trips.end, step].map(|it| b.i32(it)), totals, run);
        trips.unroll_fully();
        trips.results()
    }

    /// This thread's share of a stretch. `counter` gives the inner loop's for a trip of the stretch.
    fn fetch(&self, b: &Builder, counter: impl Fn(Value) -> Value) -> Vec<Fetched> {
        // A thread keeps to one trip, so that its addresses differ by the same amounts.
        let (thread, across, mut fetched) = (self.thread, THREADS / self.depth, Vec::new());
        for turn in 0..self.side() * self.depth / THREADS {
            let mut copiers = FxHashMap::default();
            for (operand, it) in self.product.operands.iter().enumerate() {
                let [trip, place] = match it.lies_along_trips {
                    true => [b.rem(thread, b.i32(self.depth)), b.div(thread, b.i32(self.depth))],
                    false => [b.div(thread, b.i32(across)), b.rem(thread, b.i32(across))],
                };
                let spot = [trip, b.add(place, b.i32(turn * across))];
                let copier = copiers.entry((it.side, it.lies_along_trips)).or_insert_with(|| {
                    let mut copier = self
                        .square
                        .shared
                        .with(&[self.product.inner.counter()], &[counter(b.widen(spot[0]))]);
                    self.square.move_to(b, &mut copier, it.side, spot[1]);
                    copier
                });
                fetched.push(Fetched { operand, spot, value: copier.compute(b, it.value) });
            }
        }
        fetched
    }

    fn put(&self, b: &Builder, fetched: Vec<Fetched>, buffer: Value) {
        fetched
            .into_iter()
            .for_each(|it| b.store(it.value, self.slot(b, it.operand, buffer, it.spot)));
    }

    fn slot(&self, b: &Builder, operand: usize, buffer: Value, [trip, place]: [Value; 2]) -> Value {
        let strip = b.widen(b.add(b.mul(buffer, b.i32(self.depth)), trip));
        let offset = b.add(b.mul(strip, b.i64((self.side() + PADDING).into())), b.widen(place));
        b.deref(self.strips[operand], offset, self.product.operands[operand].value.ty())
    }

    /// An operand of one trip, for each row or column of a `layout`.
    fn read(
        &self,
        b: &Builder,
        operand: usize,
        [buffer, trip]: [Value; 2],
        layout: Layout,
    ) -> Vec<Value> {
        let ty = self.product.operands[operand].value.ty();
        let run = |first| {
            let start =
                b.address(self.slot(b, operand, buffer, [trip, layout.known_place(b, first)]));
            b.unpack(b.load(b.as_reference(start, Type::tuple(&vec![ty; layout.run() as usize]))))
        };
        (0..layout.count()).step_by(layout.run() as usize).flat_map(run).collect()
    }

    /// One trip of every point.
    fn mix(&self, b: &Builder, buffer: Value, trip: Value, totals: &[Value]) -> Vec<Value> {
        let Product { inner, operands, mixing, .. } = self.product;
        let read = |(place, it): (usize, &Operand)| {
            self.read(b, place, [buffer, trip], self.square.layouts[it.side])
        };
        let (values, mut copier) =
            (Vec::from_iter(operands.iter().enumerate().map(read)), self.square.shared.clone());
        let mix = |(point, own): (usize, &[Value])| {
            let places = [point / self.points as usize, point % self.points as usize];
            operands
                .iter()
                .zip(&values)
                .for_each(|(it, values)| copier.bind(&[it.value], &[values[places[it.side]]]));
            copier.bind(&inner.carried(), own);
            copier.copy_all(b, mixing);
            copier.get_all(&inner.yielded())
        };
        totals.chunks(inner.results().len()).enumerate().flat_map(mix).collect()
    }

    /// Four trips of every point, on tensor cores.
    fn multiply(&self, b: &Builder, buffer: Value, first: Value, totals: &[Value]) -> Vec<Value> {
        let (lane, four) = (b.rem(self.thread, b.i32(WARP as i32)), b.i32(4));
        let at = [buffer, b.add(first, b.rem(lane, four))];
        // A lane brings other columns than those whose totals it holds.
        let warp_column = b.mul(b.rem(b.div(self.thread, b.i32(WARP as i32)), four), b.i32(32));
        let brought =
            Layout::new(b.add(warp_column, b.mul(b.div(lane, four), b.i32(2))), [2, 2], [1, 16]);
        let operand = |side| {
            self.product.operands.iter().position(|it| it.side == side).expect("each side has one")
        };
        let (rows, columns) = (
            self.read(b, operand(0), at, self.square.layouts[0]),
            self.read(b, operand(1), at, brought),
        );
        let mut totals = totals.to_vec();
        for (pair, left) in rows.chunks(2).enumerate() {
            for (tile, &right) in columns.iter().enumerate() {
                let first = 16 * pair + tile / 2 * 4 + tile % 2;
                let places = [first, first + 2, first + 8, first + 10];
                let sums = b.multiply_tiles([left[0], left[1]], right, places.map(|it| totals[it]));
                places.into_iter().zip(sums).for_each(|(place, sum)| totals[place] = sum);
            }
        }
        totals
    }
}

/// An operand's value for one trip and one row or column.
#[derive(Clone, Copy)]
struct Fetched {
    operand: usize,
    spot: [Value; 2],
    value: Value,
}
