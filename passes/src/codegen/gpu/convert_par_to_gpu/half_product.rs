//! A [`Square`] of a product of `real(16)`s, which tensor cores sum in single precision.
//!
//! Its operands reach shared memory a *stretch* of trips at a time, some stretches ahead of their use.
//! Where eight of them are aligned neighbours in an array, they go there without passing through a thread.

use belfry_dialects::ops::{Axis, BinaryOp, CastOp, Grid, GridKind, ThreadQuery};
use belfry_dialects::{Builder, Type, Value};

use super::grid::kernel_of;
use super::square::Square;
use crate::analysis::accesses::Access;
use crate::analysis::affine::Affine;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::nest::Nest;
use crate::analysis::product::{Operand, Product};
use crate::codegen::gpu::layout::Layout;
use crate::codegen::gpu::strips::{self, ALIGNMENT, DEPTH, PIECE, SIDE, STRIP, THREADS};
use crate::rewrite::copier::Copier;

/// How many stretches are in shared memory at once.
const STAGES: i32 = 3;

/// Runs this thread's points, and returns its accumulators. `operands` are the rows' and the columns'.
pub fn run_square(
    b: &Builder,
    (source, arguments, nest, product): (&OutlinedLoop, &Arguments, &Nest, &Product),
    operands: [Operand; 2],
) -> Vec<Value> {
    let side = SIDE as usize;
    let grid = Grid { points: vec![side, side, 1], ..Grid::new(GridKind::Tiles, THREADS as usize) };
    source.op.set_grid(Some(grid));
    kernel_of(b).set_launch_bounds(THREADS as usize, 2);
    let thread = b.narrow(b.thread_query(ThreadQuery::ThreadIndex, Axis::X));
    // A thread finishes one column, so that the stores of a warp are neighbours.
    let layouts = [Layout::new(b.i32(0), [SIDE, 1], [1, 0]), Layout::new(thread, [1, 1], [0, 0])];
    Square::run(b, (source, arguments, nest, product), side, layouts, |b, square| {
        let room = b.block_memory((2 * STAGES * STRIP + ALIGNMENT / 2) as usize, Type::f16());
        let excess = b.sub(b.i32(0), b.cast(CastOp::PointerToInt, room, Type::i32()));
        let memory = b.offset(room, b.and(excess, b.i32(ALIGNMENT - 1)), Type::i8());
        let levels = [0, 1].map(|side| nest.positions[nest.positions.len() - 2 + side]);
        let counter = product.inner.counter();
        let elements = [0, 1].map(|side| contiguous(nest, operands[side], counter, levels[side]));
        let feeder = Feeder { square, counter, operands, elements, memory, thread };
        share_out(b, &feeder.run_trips(b), memory, thread);
        square.finish_with(b, |b, row, initial| {
            let sum = b.load(sum_in(b, memory, [b.narrow(row), thread]));
            let total = b.binary(
                BinaryOp::AddFloat,
                b.cast(CastOp::ExtendFloat, initial[0], Type::f32()),
                sum,
            );
            vec![b.cast(CastOp::TruncateFloat, total, initial[0].ty())]
        })
    })
}

/// Puts the `sums` of every thread where the strips were.
fn share_out(b: &Builder, sums: &[Value], memory: Value, thread: Value) {
    let [rows, columns] = strips::layouts(b, thread);
    b.barrier();
    for (&sum, point) in sums.iter().zip(0..) {
        let spot = [
            rows.known_place(b, point / columns.count()),
            columns.known_place(b, point % columns.count()),
        ];
        b.store(sum, sum_in(b, memory, spot));
    }
    b.barrier();
}

fn sum_in(b: &Builder, memory: Value, [row, column]: [Value; 2]) -> Value {
    // Rows that start in different banks.
    b.deref(memory, b.widen(b.add(b.mul(row, b.i32(SIDE + 8)), column)), Type::f32())
}

/// The element that `operand` loads, if the next along its lines is the next in memory.
fn contiguous(nest: &Nest, operand: Operand, counter: Value, position: Value) -> Option<Value> {
    let level = if operand.lies_along_trips { counter } else { position };
    let access = Access::of(operand.value.definition()?).filter(Access::is_whole)?;
    let mut others = access.element.operands();
    let last = Affine::of(others.pop()?);
    others.extend(last.terms.keys().filter(|&&it| it != level));
    let is_contiguous = last.factor(level) == 1
        && !access.array().ty().as_array().strided
        && others.into_iter().all(|it| !nest.varies_with(it, level));
    is_contiguous.then(|| access.element.result())
}

struct Feeder<'a> {
    square: &'a Square<'a>,
    counter: Value,
    operands: [Operand; 2],
    elements: [Option<Value>; 2],
    memory: Value,
    thread: Value,
}

/// How many pieces of a strip a thread brings.
const TURNS: i32 = STRIP / PIECE / THREADS;

impl Feeder<'_> {
    /// The first rounds only fetch, and the last only multiply.
    fn run_trips(&self, b: &Builder) -> Vec<Value> {
        let sums = &vec![b.zero(Type::f32()); (SIDE * SIDE / THREADS) as usize][..];
        let (stretches, ahead) = (b.div_ceil(self.square.trips, b.i64(DEPTH.into())), STAGES - 1);
        let round = |b: Builder, round, carried: &[Value]| {
            let (stage, sums) = (carried[0], &carried[1..]);
            b.await_copies(ahead as usize - 1);
            b.barrier();
            b.if_then(b.is_below(round, stretches), |b| {
                (0..2).for_each(|side| {
                    self.fetch(&b, side, b.mul(round, b.i64(DEPTH.into())), stage)
                });
            });
            // The next stage to be filled is the oldest.
            let next = b.select(b.equals(stage, ahead.into()), b.i32(0), b.add(stage, b.i32(1)));
            let (strips, along) = (
                [0, 1].map(|it| self.strip(&b, it, next)),
                self.operands.map(|it| it.lies_along_trips),
            );
            let is_early = b.is_below(round, b.i64(ahead.into()));
            let multiply = |b: Builder| b.multiply_strips(strips, along, sums);
            [vec![next], b.if_else(is_early, &Value::types(sums), |_| sums.to_vec(), multiply)]
                .concat()
        };
        let rounds = b.fold(
            b.times(b.add(stretches, b.i64(ahead.into()))),
            &[&[b.i32(0)], sums].concat(),
            round,
        );
        rounds.keep_rolled();
        rounds.results().split_off(1)
    }

    fn strip(&self, b: &Builder, side: usize, stage: Value) -> Value {
        let number = b.add(b.mul(stage, b.i32(2)), b.i32(side as i32));
        b.offset(self.memory, b.mul(number, b.i32(STRIP)), Type::f16())
    }

    /// Brings this thread's share of the stretch that starts at trip `first`.
    fn fetch(&self, b: &Builder, side: usize, first: Value, stage: Value) {
        let strip = self.strip(b, side, stage);
        let Some(element) = self.elements[side] else { return self.compute(b, side, first, strip) };
        let ends = Vec::from_iter((0..TURNS).map(|turn| {
            let spot = self.spot(b, side, b.i32(turn));
            let from = b.address(self.copier(b, side, first, spot).compute(b, element));
            [self.slot(b, side, strip, spot), from]
        }));
        let bits = ends.iter().map(|it| b.cast(CastOp::PointerToInt, it[1], Type::i32()));
        let bits = bits.reduce(|all, it| b.or(all, it)).expect("there are turns");
        let is_whole = b.not(b.is_below(self.square.trips, b.add(first, b.i64(DEPTH.into()))));
        b.either(
            b.and(is_whole, b.equals(b.and(bits, b.i32(2 * PIECE - 1)), 0)),
            |b| ends.iter().for_each(|&[to, from]| b.start_copy(to, from)),
            |b| self.compute(&b, side, first, strip),
        );
    }

    /// The same for any operand. Trips past the last get zeros.
    fn compute(&self, b: &Builder, side: usize, first: Value, strip: Value) {
        let Operand { value, lies_along_trips, .. } = self.operands[side];
        let last =
            b.narrow(b.min(b.sub(b.sub(self.square.trips, first), b.i64(1)), b.i64(DEPTH.into())));
        let turns = b.for_each(b.times(b.i32(TURNS)), |b, turn| {
            let spot = self.spot(&b, side, turn);
            let piece = Vec::from_iter((0..PIECE).map(|step| {
                let mut own = spot;
                own[usize::from(lies_along_trips)] =
                    b.add(own[usize::from(lies_along_trips)], b.i32(step));
                let mut copier = self.copier(&b, side, first, [own[0], b.min(own[1], last)]);
                b.select(b.is_below(last, own[1]), b.zero(Type::f16()), copier.compute(&b, value))
            }));
            let piece = b.tuple(&piece);
            b.store(piece, b.as_reference(self.slot(&b, side, strip, spot), piece.ty()));
        });
        turns.keep_rolled();
    }

    /// The row or column, and the trip, at which this thread's piece of a `turn` starts.
    fn spot(&self, b: &Builder, side: usize, turn: Value) -> [Value; 2] {
        let in_line = b.i32(DEPTH / PIECE);
        let line = b.add(b.div(self.thread, in_line), b.mul(turn, b.i32(THREADS * PIECE / DEPTH)));
        let (along, depth) = (b.mul(b.rem(self.thread, in_line), b.i32(PIECE)), b.i32(DEPTH));
        match self.operands[side].lies_along_trips {
            true => [line, along],
            false => [b.add(b.mul(b.div(line, depth), depth), along), b.rem(line, depth)],
        }
    }

    fn slot(&self, b: &Builder, side: usize, strip: Value, spot: [Value; 2]) -> Value {
        b.offset(strip, strips::offset(b, self.operands[side].lies_along_trips, spot), Type::f16())
    }

    fn copier(&self, b: &Builder, side: usize, first: Value, [place, trip]: [Value; 2]) -> Copier {
        let mut copier = self.square.shared.with(&[self.counter], &[b.add(first, b.widen(trip))]);
        self.square.move_to(b, &mut copier, side, place);
        copier
    }
}
