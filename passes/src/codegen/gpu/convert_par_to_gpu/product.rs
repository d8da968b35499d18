//! A block for each square of the iterations of a [`Product`].
//!
//! For a *stretch* of trips at a time, the block computes the operands of its rows and columns into
//! shared memory. There are two such buffers, so that it loads the next stretch while it works on
//! this one. A thread holds the totals of a few rows and columns in registers. The last square of a
//! side moves back to fit, and drops the totals that the one before it has.
//!
//! The code before and after the inner loop runs in a loop over the thread's points, which keeps
//! the kernel short.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{Axis, Grid, GridKind, Mapping, Schedule, ThreadQuery};
use belfry_dialects::{Builder, Type, Value};
use rustc_hash::FxHashMap;

use super::grid::{kernel_of, own_square};
use super::lanes::WARP;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::nest::Nest;
use crate::analysis::product::{Operand, Product, THREADS_ALONG_SIDE};
use crate::rewrite::copier::Copier;

const THREADS: i32 = BLOCK_THREADS as i32;
const MAX_SHARED_BYTES: usize = 40 << 10;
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
    let fits = |&depth: &usize| {
        2 * depth * (side + PADDING as usize) * product.operand_bytes() <= MAX_SHARED_BYTES
    };
    let depth = [16, 8, 4].into_iter().find(fits).expect("the operands are few") as i32;

    let (origin, exists) = own_square(b, &arguments.extents, b.i64(side as i64));
    let run = |b: Builder| {
        let (outer, thread) =
            (origin.len() - 2, b.narrow(b.thread_query(ThreadQuery::ThreadIndex, Axis::X)));
        let mut shared = Copier::binding(&source.captures(), &arguments.captures);
        shared.bind(&nest.positions[..outer], &origin[..outer]);
        product.fixed.iter().for_each(|&value| _ = shared.compute(&b, value));
        let strip = |it: &Operand| {
            b.block_memory(2 * depth as usize * (side + PADDING as usize), it.value.ty())
        };
        let place = |dimension: usize| {
            let last = b.sub(arguments.extents[dimension], b.i64(side as i64));
            let moved = b.min(origin[dimension], last);
            let repeated = b.narrow(b.sub(origin[dimension], moved));
            Side { position: nest.positions[dimension], origin: moved, repeated }
        };
        let square = Square {
            source,
            product,
            sides: [outer, outer + 1].map(place),
            layouts: if is_tensor {
                Layout::for_tensor_cores(&b, thread)
            } else {
                Layout::plain(&b, thread, points)
            },
            strips: product.operands.iter().map(strip).collect(),
            trips: shared.compute(&b, product.inner.end()),
            shared,
            thread,
            points: points as i32,
            depth,
            is_tensor,
        };
        let totals = square.run_trips(&b, square.initial_totals(&b, nest));
        square.finish(&b, &totals, &arguments.identities)
    };
    b.if_else(exists, &Value::types(&arguments.identities), run, |_| arguments.identities.clone())
}

/// The rows or the columns of the square.
struct Side {
    /// In the body.
    position: Value,
    origin: Value,
    /// How many of them are another square's. This and all else within the square is an `i32`.
    repeated: Value,
}

/// Which rows or columns a thread has: runs of neighbours, at equal distances.
#[derive(Clone, Copy)]
struct Layout {
    first: Value,
    run: i32,
    distance: i32,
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
        [row, column].map(|it| Self { first: b.mul(it, b.i32(run)), run, distance })
    }

    /// A warp takes 64 rows and 32 columns. Within each 16 of those, the instruction's rows `g` and
    /// `g + 8` are neighbours, and its columns alternate between two instructions.
    fn for_tensor_cores(b: &Builder, thread: Value) -> [Self; 2] {
        let (warp, lane, four) =
            (b.div(thread, b.i32(WARP as i32)), b.rem(thread, b.i32(WARP as i32)), b.i32(4));
        let layout = |warp, size, member, run| Self {
            first: b.add(b.mul(warp, b.i32(size)), b.mul(member, b.i32(run))),
            run,
            distance: 16,
        };
        [
            layout(b.div(warp, four), 64, b.div(lane, four), 2),
            layout(b.rem(warp, four), 32, b.rem(lane, four), 4),
        ]
    }

    fn place(self, b: &Builder, point: Value) -> Value {
        let (run, distance) = (b.i32(self.run), b.i32(self.distance));
        b.add(self.first, b.add(b.mul(b.div(point, run), distance), b.rem(point, run)))
    }

    fn known_place(self, b: &Builder, point: i32) -> Value {
        b.add(self.first, b.i32(point / self.run * self.distance + point % self.run))
    }
}

struct Square<'a> {
    source: &'a OutlinedLoop,
    product: &'a Product,
    sides: [Side; 2],
    layouts: [Layout; 2],
    /// The shared memory of each operand.
    strips: Vec<Value>,
    /// It knows all that is the same throughout the square.
    shared: Copier,
    trips: Value,
    thread: Value,
    points: i32,
    /// The trips in a stretch.
    depth: i32,
    is_tensor: bool,
}

impl Square<'_> {
    fn side(&self) -> i32 {
        self.points * THREADS_ALONG_SIDE as i32
    }

    /// Those of each point in turn, row by row.
    fn initial_totals(&self, b: &Builder, nest: &Nest) -> Vec<Value> {
        let (initial, count) = (self.product.inner.initial(), (self.points * self.points) as usize);
        if initial
            .iter()
            .all(|&value| self.sides.iter().all(|it| !nest.varies_with(value, it.position)))
        {
            let mut copier = self.shared.clone();
            return Vec::from_iter(initial.iter().map(|&it| copier.compute(b, it))).repeat(count);
        }
        let all = self.room_for_totals(b);
        self.for_each_point(b, &[], |b, point, mut copier, _, _| {
            let own = Vec::from_iter(initial.iter().map(|&it| copier.compute(b, it)));
            b.store(b.tuple(&own), b.component(all, point));
            Vec::new()
        });
        (0..count).flat_map(|point| b.unpack(b.load(b.field(all, point)))).collect()
    }

    /// Runs the rest of each iteration that exists.
    fn finish(&self, b: &Builder, totals: &[Value], accumulators: &[Value]) -> Vec<Value> {
        let (Product { before, inner, after, .. }, all) = (self.product, self.room_for_totals(b));
        for (point, own) in totals.chunks(inner.results().len()).enumerate() {
            b.store(b.tuple(own), b.field(all, point));
        }
        let returned = self.source.body.body().entry().terminator().expect("it returns").operands();
        self.for_each_point(b, accumulators, |b, point, mut copier, exists, accumulators| {
            let run = |b: Builder| {
                copier.bind(&self.source.accumulators(), accumulators);
                copier.copy_all(&b, before);
                copier.bind(&inner.results(), &b.unpack(b.load(b.component(all, point))));
                copier.copy_all(&b, after);
                copier.get_all(&returned)
            };
            b.if_else(exists, &Value::types(accumulators), run, |_| accumulators.to_vec())
        })
    }

    fn room_for_totals(&self, b: &Builder) -> Value {
        let own = Type::tuple(&Value::types(&self.product.inner.results()));
        b.variable(Type::tuple(&vec![own; (self.points * self.points) as usize]), None)
    }

    /// `visit` takes a point's number, a copier that has its positions, whether it exists, and what
    /// the point before returned.
    fn for_each_point(
        &self,
        b: &Builder,
        carried: &[Value],
        visit: impl FnOnce(&Builder, Value, Copier, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let points =
            b.fold(b.times(b.i32(self.points * self.points)), carried, |b, point, carried| {
                let own = [b.div(point, b.i32(self.points)), b.rem(point, b.i32(self.points))];
                let places = [0, 1].map(|side| self.layouts[side].place(&b, own[side]));
                let mut copier = self.shared.clone();
                (0..2).for_each(|side| self.move_to(&b, &mut copier, side, places[side]));
                let exists = b.all(
                    [0, 1].map(|side| b.not(b.is_below(places[side], self.sides[side].repeated))),
                );
                visit(&b, b.widen(point), copier, exists, carried)
            });
        points.keep_rolled();
        points.results()
    }

    fn move_to(&self, b: &Builder, copier: &mut Copier, side: usize, place: Value) {
        let Side { position, origin, .. } = self.sides[side];
        copier.bind(&[position], &[b.add(origin, b.widen(place))]);
    }

    /// The trips that fill no stretch come first, so that the others need no test.
    fn run_trips(&self, b: &Builder, totals: Vec<Value>) -> Vec<Value> {
        let depth = b.i64(self.depth.into());
        let (odd, stretches) = (b.rem(self.trips, depth), b.div(self.trips, depth));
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
                let fetched =
                    second.iter().zip(waiting).map(|(it, &value)| Fetched { value, ..*it });
                self.put(&b, fetched.collect(), b.sub(b.i32(1), buffer));
                let next = fetch_stretch(&b, b.min(b.add(stretch, b.i64(2)), last));
                // Otherwise LLVM would start those loads only once it needs them.
                b.compiler_fence();
                let totals = self.run_stretch(&b, buffer, totals);
                b.barrier();
                totals.into_iter().chain(next.iter().map(|it| it.value)).collect()
            });
            whole.keep_rolled();
            whole.results()[..totals.len()].to_vec()
        };
        b.if_else(b.equals(stretches, 0), &Value::types(&totals), |_| first.results(), run_whole)
    }

    fn run_stretch(&self, b: &Builder, buffer: Value, totals: &[Value]) -> Vec<Value> {
        let step = if self.is_tensor { 4 } else { 1 };
        let run = |b: Builder, trip, totals: &[Value]| match self.is_tensor {
            true => self.multiply(&b, buffer, trip, totals),
            false => self.mix(&b, buffer, trip, totals),
        };
        let trips = b.fold([0, self.depth, step].map(|it| b.i32(it)), totals, run);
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
                        .shared
                        .with(&[self.product.inner.counter()], &[counter(b.widen(spot[0]))]);
                    self.move_to(b, &mut copier, it.side, spot[1]);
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
        count: i32,
    ) -> Vec<Value> {
        let ty = self.product.operands[operand].value.ty();
        let run = |first| {
            let start =
                b.address(self.slot(b, operand, buffer, [trip, layout.known_place(b, first)]));
            b.unpack(b.load(b.as_reference(start, Type::tuple(&vec![ty; layout.run as usize]))))
        };
        (0..count).step_by(layout.run as usize).flat_map(run).collect()
    }

    /// One trip of every point.
    fn mix(&self, b: &Builder, buffer: Value, trip: Value, totals: &[Value]) -> Vec<Value> {
        let Product { inner, operands, mixing, .. } = self.product;
        let read = |(place, it): (usize, &Operand)| {
            self.read(b, place, [buffer, trip], self.layouts[it.side], self.points)
        };
        let (values, mut copier) =
            (Vec::from_iter(operands.iter().enumerate().map(read)), self.shared.clone());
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
        let brought = Layout {
            first: b.add(warp_column, b.mul(b.div(lane, four), b.i32(2))),
            run: 2,
            distance: 16,
        };
        let operand = |side| {
            self.product.operands.iter().position(|it| it.side == side).expect("each side has one")
        };
        let (rows, columns) = (
            self.read(b, operand(0), at, self.layouts[0], 8),
            self.read(b, operand(1), at, brought, 4),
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
