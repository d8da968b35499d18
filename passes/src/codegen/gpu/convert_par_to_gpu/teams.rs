//! A team of threads for each iteration, which share the trips of the loops that are marked.
//!
//! A team lies along x. It is a part of a warp, or else a whole block. All its threads run the rest
//! of the iteration with the same values, so they take the same branches, and the first stores.
//!
//! A thread takes a *batch* of trips at once, and starts all their loads before it uses any. A trip
//! that does not exist repeats the loads of the last that does, which needs no branch.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{
    Axis, BinaryOp, For, Function, Grid, GridKind, Kernel, LaunchValue, Mapping, Schedule,
    ThreadQuery,
};
use belfry_dialects::{Builder, Operation, SymbolTable, Type, Value};

use super::bins::has_bins;
use super::grid::for_each_run;
use super::lanes::WARP;
use super::words::{fetch, shuffle_among};
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::nest::{Nest, combiner_of, repeats};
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
    b.block()
        .parent()
        .to::<Kernel>()
        .expect("it is a kernel")
        .set_launch_bounds(largest_block(source), 1);
    share_body(nest, schedule, symbols);

    let teams = b.thread_query(ThreadQuery::BlockSize, Axis::Y);
    for_each_run(b, arguments, teams, |b, first, totals| {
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
}

fn share_body(nest: &Nest, schedule: &Schedule, symbols: &SymbolTable) {
    let team = Team::new(&Builder::at_start(nest.body.body().entry(), nest.body.location()));
    let marked = nest.body.find_all::<For>().into_iter().filter(|it| it.is_spread());
    let loops = Vec::from_iter(marked.filter_map(|it| Spread::of(it, nest, symbols)));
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
    for spread in loops {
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
        let own = team.run_trips(&Builder::before(*spread.inner), &spread, schedule);
        spread.inner.replace_with(&own);
    }
}

struct Team {
    /// This thread's number in it, and how many there are.
    member: Value,
    size: Value,
    is_first: Value,
    is_block: Value,
    /// Its lanes in this thread's warp, and the first of those.
    lanes: Value,
    first_lane: Value,
}

impl Team {
    fn new(b: &Builder) -> Self {
        let [member, size] = [ThreadQuery::ThreadIndex, ThreadQuery::BlockSize]
            .map(|it| b.thread_query(it, Axis::X));
        let earlier = b.mul(b.thread_query(ThreadQuery::ThreadIndex, Axis::Y), size);
        let first_lane = b.narrow(b.rem(earlier, b.i64(WARP)));
        let absent = b.narrow(b.sub(b.i64(WARP), b.min(size, b.i64(WARP))));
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
            lanes,
            first_lane,
        }
    }

    fn wait(&self, b: &Builder) {
        b.either(self.is_block, |b| b.barrier(), |b| b.sync_warp(self.lanes));
    }

    /// The total of the team's tuples, with the same bits in every thread.
    fn merge(&self, b: &Builder, own: Value, combiner: Function) -> Value {
        let in_warp = self.merge_lanes(b, own, b.min(self.size, b.i64(WARP)), combiner);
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
            let theirs = b.load(slot(&b, b.and(self.member, b.sub(warps, b.i64(1)))));
            vec![self.merge_lanes(&b, theirs, warps, combiner)]
        };
        let total = b.if_else(self.is_block, &[own.ty()], across_warps, |_| vec![in_warp])[0];
        fetch(b, total, self.first_lane, self.lanes)
    }

    /// Merges each group of so many neighbouring lanes.
    fn merge_lanes(&self, b: &Builder, own: Value, count: Value, combiner: Function) -> Value {
        (0..WARP.ilog2()).fold(own, |own, round| {
            let merge = |b: Builder| {
                let other = shuffle_among(&b, own, b.i32(1 << round), self.lanes);
                vec![b.tuple(&splice_function(&b, combiner, &[&b.unpack(own), &b.unpack(other)]))]
            };
            b.if_else(b.is_below(b.i64(1 << round), count), &[own.ty()], merge, |_| vec![own])[0]
        })
    }

    /// Runs this thread's trips, and returns its totals.
    fn run_trips(&self, b: &Builder, spread: &Spread, schedule: &Schedule) -> Vec<Value> {
        let (inner, batch) = (spread.inner, schedule.points as i64);
        let run_batch = |b: &Builder, first: Value, left: Value, carried: &[Value]| {
            let [member, size, left] = [self.member, self.size, left].map(|it| b.narrow(it));
            let trips = (0..batch as i32).map(|turn| {
                let place = b.add(member, b.mul(b.i32(turn), size));
                let counter = b.add(first, b.widen(b.min(place, b.sub(left, b.i32(1)))));
                (Copier::binding(&[inner.counter()], &[counter]), b.is_below(place, left))
            });
            run_batch(b, spread, trips.unzip(), carried)
        };
        if schedule.mapping == Mapping::HoldingTeams {
            return run_batch(b, b.i64(0), inner.end(), &inner.initial());
        }
        let step = b.mul(self.size, b.i64(batch));
        let batches =
            b.fold([b.i64(0), inner.end(), step], &inner.initial(), |b, first, carried| {
                run_batch(&b, first, b.min(b.sub(inner.end(), first), step), carried)
            });
        batches.keep_rolled();
        batches.results()
    }
}

fn run_batch(
    b: &Builder,
    spread: &Spread,
    (mut trips, exist): (Vec<Copier>, Vec<Value>),
    carried: &[Value],
) -> Vec<Value> {
    let (inner, mut late) = (spread.inner, spread.inner.trip());
    if trips.len() > 1 {
        jam(b, &spread.early, &mut trips);
        late.retain(|it| !spread.early.contains(it));
    }
    let types: Vec<Type> = Value::types(carried);
    trips.into_iter().zip(exist).fold(carried.to_vec(), |carried, (mut copier, exists)| {
        let finish = |b: Builder| {
            copier.bind(&inner.carried(), &carried);
            copier.copy_all(&b, &late);
            copier.get_all(&inner.yielded())
        };
        b.if_else(exists, &types, finish, |_| carried.clone())
    })
}
