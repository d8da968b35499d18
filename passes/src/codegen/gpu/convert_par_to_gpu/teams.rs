//! A team of threads for each iteration, which share the trips of the loops that are marked.
//!
//! A team lies along x. It is a part of a warp, or else a whole block. All its threads run the rest
//! of the iteration with the same values, so they take the same branches, and the first stores.
//!
//! A thread takes a *batch* of trips at once, and starts all their loads before it uses any. A trip
//! that does not exist repeats the loads of the last that does, which needs no branch.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{
    Axis, BinaryOp, For, Function, Grid, GridKind, LaunchValue, Mapping, Schedule, ThreadQuery,
};
use belfry_dialects::{Builder, Operation, SymbolTable, Value};

use super::bins::has_bins;
use super::grid::{for_each_run, kernel_of};
use super::lanes::WARP;
use super::words::{fetch, shuffle_among};
use crate::analysis::accesses::Access;
use crate::analysis::affine::Affine;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::effects::{is_costly_function, is_speculable};
use crate::analysis::nest::{Nest, combiner_of, repeats};
use crate::analysis::slices::inputs;
use crate::analysis::threads::largest_block;
use crate::analysis::trips::early_operations;
use crate::rewrite::copier::Copier;
use crate::rewrite::jam::jam;
use crate::rewrite::splice::splice_function;

/// Runs this thread's part of its team's iterations, and returns its accumulators. It changes the
/// body, so that must be a copy.
pub fn run_iterations(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    nest: &Nest,
    schedule: &Schedule,
    symbols: &SymbolTable,
) -> Vec<Value> {
    let offset = source.offset_of_capture(schedule.team.expect("a team has a size"));
    let (share, grid) =
        (LaunchValue { offset, constant: 0 }, Grid::new(GridKind::Teams, BLOCK_THREADS as usize));
    source.op.set_grid(Some(Grid { share, has_few_blocks: has_bins(source), ..grid }));
    let blocks = if schedule.mapping == Mapping::HoldingTeams { 2 } else { 1 };
    kernel_of(b).set_launch_bounds(largest_block(source), blocks);
    share_body(nest, schedule, symbols);

    let teams = b.thread_query(ThreadQuery::BlockSize, Axis::Y);
    for_each_run(b, source, arguments, teams, |b, first, totals| {
        let number = b.add(first, b.thread_query(ThreadQuery::ThreadIndex, Axis::Y));
        let run = |b: Builder| {
            let positions = b.delinearize(number, &arguments.extents);
            let more = splice_function(&b, source.body, &[&positions, totals, &arguments.captures]);
            let is_first = b.equals(b.thread_query(ThreadQuery::ThreadIndex, Axis::X), 0);
            more.into_iter().zip(totals).map(|(more, &old)| b.select(is_first, more, old)).collect()
        };
        let exists = b.is_below(number, b.product(&arguments.extents));
        b.if_else(exists, &Value::types(totals), run, |_| totals.to_vec())
    })
}

/// A loop whose trips the team shares, within the whole that has the totals.
struct Spread {
    inner: For,
    whole: For,
    combiner: Option<Function>,
    early: Vec<Operation>,
}

impl Spread {
    /// `None` if folding has found no use for some of its totals, so that they cannot be merged.
    fn of(inner: For, nest: &Nest, symbols: &SymbolTable) -> Option<Self> {
        let mut around = inner.ancestors().map_while(Operation::to::<For>);
        let whole = if inner.results().is_empty() {
            inner
        } else {
            around.find(|it| it.combine().is_some())?
        };
        let combiner =
            if inner.results().is_empty() { None } else { Some(combiner_of(whole, symbols)?) };
        Some(Self { inner, whole, combiner, early: early_operations(nest, inner, |_| true) })
    }

    /// Starts the trips that have these `counters`, and returns the operations that are left.
    fn start(
        &self,
        b: &Builder,
        copiers: &mut [Copier],
        counters: impl Iterator<Item = Value>,
    ) -> Vec<Operation> {
        let mut late = self.inner.trip();
        copiers
            .iter_mut()
            .zip(counters)
            .for_each(|(it, own)| it.bind(&[self.inner.counter()], &[own]));
        if copiers.len() > 1 {
            jam(b, &self.early, copiers);
            late.retain(|it| !self.early.contains(it));
        }
        late
    }

    /// Runs the `rest` of each trip that `exists`, one after another.
    fn finish(
        &self,
        b: &Builder,
        copiers: &mut [Copier],
        rest: &[Operation],
        carried: &[Value],
        exists: impl Fn(&Builder, usize) -> Value,
    ) -> Vec<Value> {
        copiers.iter_mut().enumerate().fold(carried.to_vec(), |carried, (turn, copier)| {
            let run = |b: Builder| {
                copier.bind(&self.inner.carried(), &carried);
                copier.copy_all(&b, rest);
                copier.get_all(&self.inner.yielded())
            };
            b.if_else(exists(b, turn), &Value::types(&carried), run, |_| carried.clone())
        })
    }
}

fn share_body(nest: &Nest, schedule: &Schedule, symbols: &SymbolTable) {
    let is_holding = schedule.mapping == Mapping::HoldingTeams;
    let start = Builder::at_start(nest.body.body().entry(), nest.body.location());
    let team = Team::new(&start, is_holding);
    let marked = nest.body.find_all::<For>().into_iter().filter(|it| it.is_spread());
    let mut loops = Vec::from_iter(marked.filter_map(|it| Spread::of(it, nest, symbols)));
    let is_alone = |it: &Operation| !loops.iter().any(|shared| shared.inner.contains(*it));
    let alone = Vec::from_iter(nest.writes_in(*nest.body).filter(is_alone));

    for writer in alone.iter().copied().chain(loops.iter().map(|it| *it.inner)) {
        let is_seen = |write| nest.rivals(write, *nest.body).any(|it| !writer.contains(it));
        let is_repeated =
            writer.ancestors().skip(1).take_while(|&it| nest.body.contains(it)).any(repeats);
        if nest.writes_in(writer).any(|write| is_seen(write) || is_repeated) {
            [Builder::before(writer), Builder::after(writer)].iter().for_each(|b| team.wait(b));
        }
    }
    for write in alone {
        Builder::before(write).if_then(team.is_first, |b| _ = b.insert(write));
    }
    let common_end = loops.first().map(|it| it.inner.end()).filter(|_| is_holding);
    if is_holding {
        share_loads(nest, &mut loops);
    }
    let (mut copiers, mut totals) = (vec![Copier::default(); schedule.points], Vec::new());
    for spread in &loops {
        if let Some(combiner) = spread.combiner {
            let b = Builder::after(*spread.whole);
            let stand_ins = Vec::from_iter(combiner.outputs().into_iter().map(|ty| b.poison(ty)));
            let totals = team.merge(&b, b.tuple(&stand_ins), combiner);
            for ((own, total), stand_in) in
                spread.whole.results().into_iter().zip(b.unpack(totals)).zip(stand_ins)
            {
                own.replace_uses_with(total);
                stand_in.replace_uses_with(own);
            }
        }
        let b = Builder::before(*spread.inner);
        totals.push(match common_end {
            Some(end) => team.run_held_trips(&b, spread, end, &mut copiers),
            None => team.run_trips(&b, spread, &mut copiers),
        });
    }
    loops.iter().zip(totals).rev().for_each(|(spread, own)| spread.inner.replace_with(&own));
}

/// Has each loop use what an earlier one loaded in the same trip, of an array that none changes.
fn share_loads(nest: &Nest, loops: &mut [Spread]) {
    let (mut held, mut repeated) = (Vec::<(&Access, Vec<Affine>)>::new(), Vec::new());
    for spread in &*loops {
        let is_steady = |it: &&Access| {
            it.is_whole()
                && spread.early.contains(&it.operation)
                && nest.rivals(it.operation, *nest.body).next().is_none()
        };
        for access in nest.accesses_in(*spread.inner).filter(is_steady) {
            let rename = |it: &Affine| it.renamed(spread.inner.counter(), loops[0].inner.counter());
            let place = Vec::from_iter(access.place().iter().map(rename));
            match held.iter().find(|it| it.0.is_comparable_with(access) && it.1 == place) {
                Some((earlier, _)) => repeated.push((access.operation, earlier.operation)),
                None => held.push((access, place)),
            }
        }
    }
    for (load, earlier) in repeated {
        loops.iter_mut().for_each(|spread| spread.early.retain(|&it| it != load));
        load.replace_with(&earlier.results());
    }
}

struct Team {
    /// This thread's number in it, and how many there are.
    member: Value,
    size: Value,
    is_first: Value,
    is_block: Value,
    /// How many lanes of this thread's warp it has, which those are, and the first.
    in_warp: Value,
    lanes: Value,
    first_lane: Value,
}

impl Team {
    fn new(b: &Builder, has_whole_warps: bool) -> Self {
        let [member, size] = [ThreadQuery::ThreadIndex, ThreadQuery::BlockSize]
            .map(|it| b.thread_query(it, Axis::X));
        let in_warp = if has_whole_warps { b.i64(WARP) } else { b.min(size, b.i64(WARP)) };
        let earlier = b.mul(b.thread_query(ThreadQuery::ThreadIndex, Axis::Y), in_warp);
        let first_lane = b.narrow(b.rem(earlier, b.i64(WARP)));
        let absent = b.narrow(b.sub(b.i64(WARP), in_warp));
        let lanes = b.binary(
            BinaryOp::ShiftLeft,
            b.binary(BinaryOp::ShiftRightUnsigned, b.i32(-1), absent),
            first_lane,
        );
        Self {
            member,
            size,
            is_first: b.equals(member, 0),
            is_block: b.is_below(b.i64(WARP), size),
            in_warp,
            lanes,
            first_lane,
        }
    }

    fn wait(&self, b: &Builder) {
        b.either(self.is_block, |b| b.barrier(), |b| b.sync_warp(self.lanes));
    }

    /// The total of the team's tuples, with the same bits in every thread.
    fn merge(&self, b: &Builder, own: Value, combiner: Function) -> Value {
        let in_warp = self.merge_lanes(b, own, combiner);
        let across_warps = |b: Builder| {
            let (memory, warps) =
                (b.block_memory(WARP as usize, own.ty()), b.div(self.size, b.i64(WARP)));
            let slot = |b: &Builder, warp| b.deref(memory, warp, own.ty());
            b.barrier();
            let is_first_lane = b.equals(b.rem(self.member, b.i64(WARP)), 0);
            b.if_then(is_first_lane, |b| {
                b.store(in_warp, slot(&b, b.div(self.member, b.i64(WARP))))
            });
            b.barrier();
            let add = |b: Builder, warp, total: &[Value]| {
                vec![combine(&b, combiner, total[0], b.load(slot(&b, warp)))]
            };
            let (others, first) = ([b.i64(1), warps, b.i64(1)], b.load(slot(&b, b.i64(0))));
            b.fold(others, &[first], add).results()
        };
        let within_warp = |b: Builder| vec![fetch(&b, in_warp, self.first_lane, self.lanes)];
        b.if_else(self.is_block, &[own.ty()], across_warps, within_warp)[0]
    }

    fn merge_lanes(&self, b: &Builder, own: Value, combiner: Function) -> Value {
        (0..WARP.ilog2()).fold(own, |own, round| {
            let merge = |b: Builder| {
                let other = shuffle_among(&b, own, b.i32(1 << round), self.lanes);
                vec![combine(&b, combiner, own, other)]
            };
            b.if_else(b.is_below(b.i64(1 << round), self.in_warp), &[own.ty()], merge, |_| {
                vec![own]
            })[0]
        })
    }

    /// Runs this thread's trips, and returns its totals.
    fn run_trips(&self, b: &Builder, spread: &Spread, copiers: &mut [Copier]) -> Vec<Value> {
        let (inner, batch) = (spread.inner, copiers.len() as i32);
        let step = b.mul(self.size, b.i64(batch.into()));
        let run = |b: Builder, first: Value, carried: &[Value]| {
            let left = b.min(b.sub(inner.end(), first), step);
            let [member, size, left] = [self.member, self.size, left].map(|it| b.narrow(it));
            let places = Vec::from_iter((0..batch).map(|it| b.add(member, b.mul(b.i32(it), size))));
            let counter = |&place| b.add(first, b.widen(b.min(place, b.sub(left, b.i32(1)))));
            let late = spread.start(&b, copiers, places.iter().map(counter));
            spread.finish(&b, copiers, &late, carried, |b, turn| b.is_below(places[turn], left))
        };
        let batches = b.fold([b.i64(0), inner.end(), step], &inner.initial(), run);
        batches.keep_rolled();
        batches.results()
    }

    /// The same where one batch takes all, and every loop has this `end`. Each warp has a stretch of
    /// the trips. The last moves back to fit, so that all addresses differ by constants.
    fn run_held_trips(
        &self,
        b: &Builder,
        spread: &Spread,
        end: Value,
        copiers: &mut [Copier],
    ) -> Vec<Value> {
        let (lane, batch) = (b.rem(self.member, b.i64(WARP)), copiers.len() as i64);
        let own = b.mul(b.div(self.member, b.i64(WARP)), b.i64(WARP * batch));
        let first = b.min(own, b.sub(end, b.i64(WARP * batch)));
        let counters =
            Vec::from_iter((0..batch).map(|it| b.add(b.add(first, lane), b.i64(it * WARP))));
        let late = spread.start(b, copiers, counters.iter().copied());
        // Otherwise ptxas would save registers by waiting for some loads before it starts others.
        b.sync_warp(b.i32(-1));

        // What is computed outside any branch, LLVM shares with the next loop.
        let initial = spread.inner.initial();
        let is_free = |it: &&Operation| {
            (is_speculable(**it) || it.is_arithmetic() || is_costly_function(**it))
                && !inputs(**it).iter().any(|it| spread.inner.carried().contains(it))
        };
        let (free, rest) = late.split_at(late.iter().take_while(is_free).count());
        jam(b, free, copiers);
        let finish = |b: Builder, exists: &dyn Fn(&Builder, usize) -> Value| {
            spread.finish(&b, &mut copiers.to_vec(), rest, &initial, exists)
        };
        b.if_else(
            b.is_below(first, own),
            &Value::types(&initial),
            |b| {
                finish(b, &|b, turn| {
                    b.not(b.is_below(
                        b.narrow(b.add(lane, b.i64(turn as i64 * WARP))),
                        b.narrow(b.sub(own, first)),
                    ))
                })
            },
            |b| finish(b, &|b, _| b.bool(true)),
        )
    }
}

fn combine(b: &Builder, combiner: Function, left: Value, right: Value) -> Value {
    b.tuple(&splice_function(b, combiner, &[&b.unpack(left), &b.unpack(right)]))
}
