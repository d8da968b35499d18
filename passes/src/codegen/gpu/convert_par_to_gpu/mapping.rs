//! Which thread runs which iterations.
//!
//! As in `belfry_abi::Geometry`, the last dimension lies along x, the one before it along y, and
//! all others along z. A block runs the tile at its own place. Where the tiles are too many for an
//! axis, the grid is as high as it can be, and a block's number says which is its tile. In a loop that
//! reduces or has bins or scratch, the blocks are few and stride by the grid, in one loop for all axes.
//!
//! A small body waits for memory, so a thread takes several *points* at once and starts all their
//! loads before its first store. That is legal because iterations are independent. In one dimension
//! the points are a block apart, which keeps accesses coalesced; in more they are in consecutive
//! rows or planes, which a stencil's loads share. But if the grid has a thread for every iteration,
//! as it does for a small loop, each takes one.

use belfry_abi::{BLOCK_THREADS, MAX_GRID};
use belfry_dialects::ops::{
    self, Axis, BinaryOp, Grid, GridKind, IntPredicate, MathOp, Schedule, ThreadQuery,
};
use belfry_dialects::{Builder, Operation, Type, Value};

use super::bins::has_bins;
use super::grid::{block_number, kernel_of};
use super::scratch::makes_scratch;
use super::skew::skew;
use super::tuning::resident_blocks;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::effects::Effects;
use crate::analysis::nest::Nest;
use crate::analysis::threads::coarsened_dimension;
use crate::rewrite::jam::{jam_body, jam_stencil};
use crate::rewrite::splice::splice_function;
use crate::rewrite::tasks::run_task;

/// Runs this thread's iterations, and returns its accumulators.
pub fn run_iterations(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    schedule: &Schedule,
) -> Vec<Value> {
    let (points, is_jammed) = (schedule.points, schedule.mapping == ops::Mapping::Jammed);
    let has_few_blocks = has_bins(source) || makes_scratch(source);
    if let Some(blocks) = resident_blocks(source, schedule) {
        kernel_of(b).set_launch_bounds(BLOCK_THREADS as usize, blocks);
    }
    let mut mapping = Mapping { source, arguments, points, is_jammed, is_spread: b.bool(false) };
    if points > 1 && source.combine.is_none() && !has_few_blocks {
        mapping.is_spread = mapping.has_a_thread_for_each(b);
    }
    let shape = Axis::ALL.iter().map(|&axis| mapping.points_along(axis));
    let grid = Grid::new(GridKind::Points, schedule.width.unwrap_or(0));
    source.op.set_grid(Some(Grid { points: shape.collect(), has_few_blocks, ..grid }));
    match (&arguments.extents[..], &arguments.identities[..]) {
        ([_], []) if !has_few_blocks => mapping.run_numbered_tile(b),
        (_, []) if !has_few_blocks => mapping.run_only_tile(b),
        _ if source.has_tasks() => mapping.run_tiles_as_task(b),
        _ => mapping.run_tiles(b),
    }
}

struct Mapping<'a> {
    source: &'a OutlinedLoop,
    arguments: &'a Arguments,
    points: usize,
    /// Whether the points go through the body together, one operation at a time.
    is_jammed: bool,
    /// Whether a thread takes one point after all.
    is_spread: Value,
}

/// How one axis is covered.
struct Span {
    /// The loop's dimensions that lie along it, and their product.
    extents: Vec<Value>,
    end: Value,
    /// A power of two.
    tile: Value,
    /// The origin of the block's first tile, and the distance to its next.
    first: Value,
    step: Value,
    /// How far the thread's first point is from a tile's origin.
    in_tile: Value,
}

impl Span {
    fn tiles(&self, b: &Builder) -> Value {
        let bits = b.math(MathOp::CountTrailingZeros, &[self.tile]);
        b.add(b.binary(BinaryOp::ShiftRightUnsigned, b.sub(self.end, b.i64(1)), bits), b.i64(1))
    }
}

impl Mapping<'_> {
    /// The dimension and the axis in which a thread's points differ.
    fn direction(&self) -> (usize, Axis) {
        let rank = self.arguments.extents.len();
        let dimension = coarsened_dimension(rank);
        (dimension, Axis::ALL[rank - 1 - dimension])
    }

    fn points_along(&self, axis: Axis) -> usize {
        if axis == self.direction().1 { self.points } else { 1 }
    }

    /// How many of those a thread takes in this launch.
    fn taken_along(&self, b: &Builder, axis: Axis) -> Value {
        b.select(self.is_spread, b.i64(1), b.i64(self.points_along(axis) as i64))
    }

    fn has_a_thread_for_each(&self, b: &Builder) -> Value {
        let (dimension, axis) = self.direction();
        let [blocks, size] =
            [ThreadQuery::GridSize, ThreadQuery::BlockSize].map(|it| b.thread_query(it, axis));
        let has_all = b.not(b.is_below(b.mul(blocks, size), self.arguments.extents[dimension]));
        if axis == Axis::X { has_all } else { b.and(has_all, has_own_axes(b)) }
    }

    /// Runs the one tile that the block's place in the whole grid numbers.
    fn run_numbered_tile(&self, b: &Builder) -> Vec<Value> {
        let tile =
            b.mul(b.thread_query(ThreadQuery::BlockSize, Axis::X), self.taken_along(b, Axis::X));
        self.run_tile(b, &[self.span(b, Axis::X)], &[b.mul(block_number(b), tile)], &[])
    }

    fn run_only_tile(&self, b: &Builder) -> Vec<Value> {
        let spans = self.spans(b);
        let own = |_| spans.iter().map(|span| span.first).collect();
        let numbered = |b: Builder| {
            let tiles = Vec::from_iter(spans.iter().rev().map(|it| it.tiles(&b)));
            let places = b.delinearize(block_number(&b), &tiles).into_iter().rev();
            places.zip(&spans).map(|(place, span)| b.mul(place, span.tile)).collect()
        };
        let mut origins =
            b.if_else(has_own_axes(b), &vec![Type::i64(); spans.len()], own, numbered);
        if let Some(skew) = skew(b, self.source, self.arguments) {
            // The threads that this moves off the start of the row take its end.
            let row = &spans[0];
            let skew = b.and(skew, b.sub(row.tile, b.i64(1)));
            let wraps = b.is_below(b.add(origins[0], row.in_tile), skew);
            let round = b.select(wraps, b.mul(row.tiles(b), row.tile), b.i64(0));
            origins[0] = b.add(b.sub(origins[0], skew), round);
        }
        self.run_tile(b, &spans, &origins, &[])
    }

    fn spans(&self, b: &Builder) -> Vec<Span> {
        Axis::ALL
            .iter()
            .take(self.arguments.extents.len())
            .map(|&axis| self.span(b, axis))
            .collect()
    }

    /// A thread that has no point in its first tile has none in a later one, and so has no task.
    fn run_tiles_as_task(&self, b: &Builder) -> Vec<Value> {
        let has_any = self.spans(b).iter().fold(b.bool(true), |all, span| {
            let place = b.add(span.first, span.in_tile);
            b.and(all, b.compare(IntPredicate::LessUnsigned, place, span.end))
        });
        let run = |b: Builder| {
            run_task(&b, self.source, self.arguments, |b, source, arguments| {
                Mapping { source, arguments, ..*self }.run_tiles(b)
            })
        };
        let identities = &self.arguments.identities;
        b.if_else(has_any, &Value::types(identities), run, |_| identities.clone())
    }

    /// The loop over this block's tiles. Its counter is the tile's origin on each axis.
    fn run_tiles(&self, b: &Builder) -> Vec<Value> {
        let spans = self.spans(b);
        let first: Vec<_> = spans.iter().map(|span| span.first).collect();
        let tiles = b.scf_while(&[&first[..], &self.arguments.identities].concat());
        tiles.keep_rolled();

        let inside = b.in_block(tiles.before().entry());
        let carried = inside.block().arguments();
        let (origins, totals) = carried.split_at(spans.len());
        let totals = self.run_tile(&inside, &spans, origins, totals);
        let (next, is_done) = next_tile(&inside, &spans, origins);
        inside.scf_condition(inside.not(is_done), &[next, totals].concat());
        let latch = tiles.after().entry();
        b.in_block(latch).scf_yield(&latch.arguments());
        tiles.results().split_off(spans.len())
    }

    fn span(&self, b: &Builder, axis: Axis) -> Span {
        use ThreadQuery::{BlockIndex, BlockSize, GridSize, ThreadIndex};
        let [thread, block, block_size, grid_size] =
            [ThreadIndex, BlockIndex, BlockSize, GridSize].map(|it| b.thread_query(it, axis));
        let points = self.taken_along(b, axis);
        let tile = b.mul(block_size, points);
        let extents = &self.arguments.extents;
        let last = extents.len() - 1 - axis as usize;
        let extents = extents[if axis == Axis::Z { 0 } else { last }..=last].to_vec();
        Span {
            tile,
            first: b.mul(block, tile),
            step: b.mul(grid_size, tile),
            in_tile: if axis == Axis::X { thread } else { b.mul(thread, points) },
            end: b.product(&extents),
            extents,
        }
    }

    /// Runs this thread's part of one tile, if it has one.
    fn run_tile(
        &self,
        b: &Builder,
        spans: &[Span],
        origins: &[Value],
        totals: &[Value],
    ) -> Vec<Value> {
        let places: Vec<_> = spans
            .iter()
            .zip(origins)
            .map(|(span, &origin)| (span, b.add(origin, span.in_tile)))
            .collect();
        let exists = places.iter().fold(b.bool(true), |all, &(span, place)| {
            b.and(all, b.compare(IntPredicate::LessUnsigned, place, span.end))
        });
        let run = |b: Builder| {
            let positions = |&(span, place): &(&Span, _)| b.delinearize(place, &span.extents);
            let first: Vec<_> = places.iter().rev().flat_map(positions).collect();
            self.run_points(&b, &first, totals)
        };
        b.if_else(exists, &Value::types(totals), run, |_| totals.to_vec())
    }

    /// Runs the point at `first` and those after it that exist.
    fn run_points(&self, b: &Builder, first: &[Value], totals: &[Value]) -> Vec<Value> {
        if self.points == 1 {
            return self.run_body(b, first, totals);
        }
        let (dimension, axis) = self.direction();
        let (start, extent) = (first[dimension], self.arguments.extents[dimension]);
        let spacing = match axis {
            Axis::X => b.thread_query(ThreadQuery::BlockSize, axis),
            _ => b.i64(1),
        };
        let moved_to =
            |position| [&first[..dimension], &[position], &first[dimension + 1..]].concat();
        let places: Vec<_> = (0..self.points)
            .map(|point| match axis {
                Axis::X => b.add(start, b.mul(b.i64(point as i64), spacing)),
                _ => b.add(start, b.i64(point as i64)),
            })
            .collect();

        let together =
            |b: Builder| self.run_together(&b, places.iter().map(|&it| moved_to(it)), totals);
        let one_by_one = |b: Builder| {
            if self.points == 2 {
                return self.run_body(&b, first, totals);
            }
            let body =
                |b: Builder, place, totals: &[Value]| self.run_body(&b, &moved_to(place), totals);
            let step = b.select(self.is_spread, extent, spacing);
            let remainder = b.fold([start, extent, step], totals, body);
            remainder.keep_rolled();
            remainder.results()
        };
        let all_exist = b.compare(IntPredicate::LessUnsigned, places[self.points - 1], extent);
        let takes_all = b.and(all_exist, b.not(self.is_spread));
        b.if_else(takes_all, &Value::types(totals), together, one_by_one)
    }

    /// Runs each point up to its first effect, and then the rest of each.
    fn run_together(
        &self,
        b: &Builder,
        points: impl Iterator<Item = Vec<Value>>,
        totals: &[Value],
    ) -> Vec<Value> {
        if self.is_jammed {
            let parameters = points.map(|at| [at, self.arguments.captures.clone()].concat());
            let is_straight =
                self.source.body.descendants().iter().all(|it| it.regions().next().is_none());
            match Nest::of(self.source) {
                Ok(nest) if is_straight => {
                    jam_stencil(b, &nest, nest.positions[self.direction().0], parameters)
                }
                _ => jam_body(b, self.source, parameters),
            }
            return Vec::new();
        }
        let (mut totals, mut postponed) = (totals.to_vec(), Vec::new());
        for positions in points {
            let start = b.block().operations().len();
            totals = self.run_body(b, &positions, &totals);
            let copy = b.block().operations().into_iter().skip(start);
            postponed.extend(copy.skip_while(|&operation| can_start_early(operation)));
        }
        // In a reduction, each point needs the whole of the one before.
        for operation in postponed.into_iter().filter(|_| totals.is_empty()) {
            b.insert(operation);
        }
        totals
    }

    fn run_body(&self, b: &Builder, positions: &[Value], totals: &[Value]) -> Vec<Value> {
        splice_function(b, self.source.body, &[positions, totals, &self.arguments.captures])
    }
}

/// Whether each axis of the grid counts the tiles along it.
fn has_own_axes(b: &Builder) -> Value {
    b.is_below(b.thread_query(ThreadQuery::GridSize, Axis::Y), b.i64(MAX_GRID[1] as i64))
}

/// Counts on like an odometer, x first. Also returns whether every axis has come round.
fn next_tile(b: &Builder, spans: &[Span], origins: &[Value]) -> (Vec<Value>, Value) {
    let mut carry = b.bool(true);
    let advance = |(span, &origin): (&Span, _)| {
        let further = b.add(origin, span.step);
        let wraps = b.compare(IntPredicate::GreaterOrEqualUnsigned, further, span.end);
        let next = b.select(carry, b.select(wraps, span.first, further), origin);
        carry = b.and(carry, wraps);
        next
    };
    (spans.iter().zip(origins).map(advance).collect(), carry)
}

/// Whether an iteration may do this before the one ahead of it has finished.
fn can_start_early(operation: Operation) -> bool {
    // In a kernel, an array that the iteration makes is on the stack, and a view is a value.
    let private = Effects::ALLOCATE | Effects::HEAP | Effects::FAIL_ON_HOST;
    let reading = Effects::READ | Effects::BOUNDS | Effects::ELEMENT | Effects::ADDRESS;
    operation.regions().next().is_none() && Effects::of(operation).are_only(private | reading)
}
