//! A thread for each iteration, in warps whose lanes load and store for each other's inner loops.
//!
//! Such a loop runs a *stretch* of trips at a time, as its [`Staging`] says:
//!
//! 1. With its lanes along the trips, the warp fetches for each of its rows, into shared memory.
//! 2. Each lane runs its own trips, and leaves there what it would store.
//! 3. With its lanes along the trips again, the warp makes those stores.
//!
//! So all 32 lanes must be there. One past the last iteration only computes, and has no trips.

use belfry_dialects::ops::{Axis, For, Grid, GridKind, MathOp, ThreadQuery};
use belfry_dialects::{Builder, Operation, Type, Value};

use super::grid::{for_each_run, thread_in_block};
use super::lanes::{WARP, merge_warp};
use super::words::fetch;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::effects::is_speculable;
use crate::analysis::indices::Indices;
use crate::analysis::layout::WORD;
use crate::analysis::nest::Nest;
use crate::analysis::slices::{inputs, needs};
use crate::analysis::staging::Staging;
use crate::rewrite::copier::Copier;
use crate::rewrite::jam::jam;
use crate::rewrite::splice::splice_function;

/// Small blocks, so that a few thousand rows reach every multiprocessor.
const THREADS: i64 = 2 * WARP;
/// For all the steps whose loads a lane starts together.
const MAX_BATCH_OPERATIONS: usize = 320;
/// Each check is a branch, and long runs of those cost more than their loads gain.
const MAX_CHECKED_BATCH: i32 = 8;

/// Runs this thread's iterations, and returns its accumulators. It changes the body, so that must
/// be a copy.
pub fn run_iterations(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    nest: &Nest,
) -> Vec<Value> {
    source.op.set_grid(Some(Grid::new(GridKind::Teams, THREADS as usize)));
    let indices = Indices::of(source);
    let loops = Staging::all(nest, &indices);
    let entry = nest.body.body().entry();
    let (operations, start) = (entry.contents(), Builder::at_start(entry, nest.body.location()));
    let rows = entry.add_argument(Type::i64());
    let warp = Warp::new(&start, nest, &loops, rows);
    let are_uniform = Vec::from_iter(loops.iter().map(|it| indices.is_invariant(it.inner.end())));
    let kinds = Vec::from_iter(
        loops.iter().zip(are_uniform).map(|(it, is_uniform)| warp.plan(it, is_uniform)),
    );
    guard(&operations, &loops, warp.is_present);
    kinds.iter().for_each(|it| it.replace_loop());

    let (thread, iterations) =
        (b.thread_query(ThreadQuery::ThreadIndex, Axis::Y), b.product(&arguments.extents));
    for_each_run(b, source, arguments, b.i64(THREADS), |b, first, totals| {
        let (number, lane) = (b.add(first, thread), b.rem(thread, b.i64(WARP)));
        let run = |b: Builder| {
            let rows = b.min(b.sub(iterations, b.sub(number, lane)), b.i64(WARP));
            let positions = b.delinearize(number, &arguments.extents);
            let more = splice_function(
                &b,
                source.body,
                &[&positions, totals, &arguments.captures, &[rows]],
            );
            more.into_iter()
                .zip(totals)
                .map(|(more, &old)| b.select(b.is_below(lane, rows), more, old))
                .collect()
        };
        b.if_else(b.is_below(b.sub(number, lane), iterations), &Value::types(totals), run, |_| {
            totals.to_vec()
        })
    })
}

/// Has a lane without an iteration skip all but arithmetic and the staged `loops`.
fn guard(operations: &[Operation], loops: &[Staging], is_present: Value) {
    for &operation in operations.iter().filter(|&&it| !is_harmless(it)) {
        if !loops.iter().any(|it| operation.contains(*it.inner)) {
            let (b, results) = (Builder::before(operation), operation.results());
            let choice = b.scf_if(is_present, &Value::types(&results));
            results.iter().zip(choice.results()).for_each(|(old, new)| old.replace_uses_with(new));
            let [run, skip] =
                [choice.then_region(), choice.else_region()].map(|it| b.in_block(it.entry()));
            run.scf_yield(&run.insert(operation).results());
            let blank = |it: &Value| {
                if it.ty().is_reference() { skip.poison(it.ty()) } else { skip.zero(it.ty()) }
            };
            skip.scf_yield(&Vec::from_iter(results.iter().map(blank)));
        } else if let Some(outer) =
            operation.to::<For>().filter(|&it| loops.iter().all(|own| own.inner != it))
        {
            guard(&outer.trip(), loops, is_present);
        }
    }
}

fn is_harmless(operation: Operation) -> bool {
    use belfry_dialects::ops::View::{Element, ElementAt, Variable};
    is_speculable(operation) || matches!(operation.view(), Element(_) | ElementAt(_) | Variable(_))
}

/// Whether every lane can work out `value` for any position.
fn is_computed(value: Value) -> bool {
    match value.definition() {
        Some(definition) => {
            is_speculable(definition) && inputs(definition).into_iter().all(is_computed)
        }
        None => value.block().parent().to::<For>().is_none_or(|it| it.counter() == value),
    }
}

struct Warp<'a> {
    nest: &'a Nest,
    /// As an `i32`, like the next.
    lane: Value,
    /// How many of its lanes have an iteration.
    rows: Value,
    is_present: Value,
    may_fail: bool,
    memory: Value,
}

impl<'a> Warp<'a> {
    fn new(b: &Builder, nest: &'a Nest, loops: &[Staging], rows: Value) -> Self {
        let may_fail = nest.may_fail();
        let bytes = loops.iter().map(|it| it.bytes(it.stretch())).max().unwrap_or(0);
        let (words, thread) = (bytes.div_ceil(WORD), thread_in_block(b).0);
        let all = b.block_memory(words * (THREADS / WARP) as usize, Type::i64());
        let first = b.mul(b.div(thread, b.i64(WARP)), b.i64(words as i64));
        let (lane, rows) = (b.narrow(b.rem(thread, b.i64(WARP))), b.narrow(rows));
        Self {
            nest,
            may_fail,
            lane,
            rows,
            is_present: b.is_below(lane, rows),
            memory: b.offset(all, first, Type::i64()),
        }
    }

    fn plan(&'a self, staging: &'a Staging, is_uniform: bool) -> Staged<'a> {
        let mut borrowed = needs(&[&staging.fetching[..], &staging.addressing].concat());
        borrowed.retain(|&it| {
            it != staging.inner.counter() && !(is_computed(it) && self.nest.is_uniform(it))
        });
        let follow_lanes =
            self.nest.positions.len() == 1 && borrowed.iter().all(|&it| is_computed(it));
        Staged {
            warp: self,
            staging,
            is_regular: is_uniform && follow_lanes,
            is_uniform,
            stretch: staging.stretch() as i32,
        }
    }
}

struct Staged<'a> {
    warp: &'a Warp<'a>,
    staging: &'a Staging,
    /// Whether all rows have the same trips.
    is_uniform: bool,
    /// Whether, besides, a lane can work out all that it needs to know of another's row.
    is_regular: bool,
    stretch: i32,
}

/// One stretch of the warp's rows.
struct Stretch {
    first: Value,
    /// How many trips of it this lane's row has.
    own: Value,
    /// The same of a row that has some, and then the values of that row which the others need.
    offered: Vec<Value>,
    originals: Vec<Value>,
}

impl Staged<'_> {
    fn replace_loop(&self) {
        let (inner, warp) = (self.staging.inner, self.warp);
        let b = &Builder::before(*inner);
        let own = b.select(warp.is_present, inner.end(), b.i64(0));
        let longest = match self.is_uniform {
            true => fetch(b, own, b.i32(0), b.i32(-1)),
            false => merge_warp(b, &[own], |b, own, other, _| vec![b.max(own[0], other[0])])[0],
        };
        let length = b.i64(self.stretch.into());
        let stretches =
            b.fold([b.i64(0), longest, length], &inner.initial(), |b, first, carried| {
                let own = b.narrow(b.min(b.sub(b.max(own, first), first), length));
                let stretch =
                    self.offer(&b, first, own, b.narrow(b.min(b.sub(longest, first), length)));
                b.sync_warp(b.i32(-1));
                self.fill(&b, &stretch);
                b.sync_warp(b.i32(-1));
                let carried = self.run_own_trips(&b, &stretch, carried);
                if !self.staging.stores.is_empty() {
                    b.sync_warp(b.i32(-1));
                    self.drain(&b, &stretch);
                }
                carried
            });
        stretches.keep_rolled();
        b.sync_warp(b.i32(-1));
        inner.replace_with(&stretches.results());
    }

    /// A lane whose row has ended offers that of another, so that fetching needs no branch.
    fn offer(&self, b: &Builder, first: Value, own: Value, longest: Value) -> Stretch {
        if self.is_regular {
            return Stretch { first, own, offered: vec![longest], originals: Vec::new() };
        }
        let mut originals = needs(&[&self.staging.fetching[..], &self.staging.addressing].concat());
        let is_known = |it: Value| is_computed(it) && self.warp.nest.is_uniform(it);
        originals.retain(|&it| it != self.staging.inner.counter() && !is_known(it));
        let has_trips = b.not(b.equals(own, 0));
        let busy = b.math(MathOp::CountTrailingZeros, &[b.ballot(has_trips)]);
        let source = b.select(has_trips, self.warp.lane, busy);
        let offered =
            [own].iter().chain(&originals).map(|&it| fetch(b, it, source, b.i32(-1))).collect();
        Stretch { first, own, offered, originals }
    }

    /// The row and the trip that this lane takes in one `step` of the stretch.
    fn place(&self, b: &Builder, step: Value) -> [Value; 2] {
        let (lane, length) = (self.warp.lane, b.i32(self.stretch));
        [
            b.add(b.mul(step, b.i32(WARP as i32 / self.stretch)), b.div(lane, length)),
            b.rem(lane, length),
        ]
    }

    /// What copies code for that trip of that row, or else for the nearest that exists.
    fn borrow(
        &self,
        b: &Builder,
        stretch: &Stretch,
        [row, trip]: [Value; 2],
        code: &[Operation],
    ) -> Copier {
        let (warp, counter) = (self.warp, self.staging.inner.counter());
        let (mut copier, mut trips) = (Copier::default(), stretch.offered[0]);
        if self.is_regular {
            let (position, row) = (warp.nest.lanes(), b.min(row, b.sub(warp.rows, b.i32(1))));
            copier.bind(&[position], &[b.add(b.sub(position, b.widen(warp.lane)), b.widen(row))]);
            let moving =
                needs(code).into_iter().filter(|&it| it != counter && !warp.nest.is_uniform(it));
            moving.for_each(|value| _ = copier.compute(b, value));
        } else {
            let theirs =
                Vec::from_iter(stretch.offered.iter().map(|&it| fetch(b, it, row, b.i32(-1))));
            copier.bind(&stretch.originals, &theirs[1..]);
            trips = theirs[0];
        }
        let trip = b.min(trip, b.sub(trips, b.i32(1)));
        copier.with(&[counter], &[b.add(stretch.first, b.widen(trip))])
    }

    /// Visits the steps in batches. Each is given the places of its steps.
    fn in_batches(
        &self,
        b: &Builder,
        operations: usize,
        visit: impl FnOnce(&Builder, &[[Value; 2]]),
    ) {
        let fitting = 1 << (MAX_BATCH_OPERATIONS / operations.max(1)).max(1).ilog2();
        let most = if self.warp.may_fail { MAX_CHECKED_BATCH } else { self.stretch };
        let batch = fitting.min(most).min(self.stretch);
        let batches = b.for_each([b.i32(0), b.i32(self.stretch), b.i32(batch)], |b, first| {
            visit(
                &b,
                &Vec::from_iter((0..batch).map(|it| self.place(&b, b.add(first, b.i32(it))))),
            );
        });
        batches.keep_rolled();
    }

    fn fill(&self, b: &Builder, stretch: &Stretch) {
        let Staging { fetching, passed, .. } = self.staging;
        self.in_batches(b, fetching.len(), |b, places| {
            let mut copiers =
                Vec::from_iter(places.iter().map(|&it| self.borrow(b, stretch, it, fetching)));
            jam(b, fetching, &mut copiers);
            // Otherwise ptxas would wait for each load before it starts the next.
            b.sync_warp(b.i32(-1));
            for (copier, &place) in copiers.iter().zip(places) {
                for (tile, &value) in passed.iter().enumerate() {
                    b.store(copier.get(value), self.slot(b, tile, place, value.ty()));
                }
            }
        });
    }

    fn run_own_trips(&self, b: &Builder, stretch: &Stretch, carried: &[Value]) -> Vec<Value> {
        let Staging { inner, passed, own, stores, .. } = self.staging;
        let trips = b.fold(b.times(stretch.own), carried, |b, trip, carried| {
            let slot = |tile, value: Value| self.slot(&b, tile, [self.warp.lane, trip], value.ty());
            let fetched =
                Vec::from_iter(passed.iter().enumerate().map(|(tile, &it)| b.load(slot(tile, it))));
            let mut copier = Copier::binding(passed, &fetched);
            copier.bind(&inner.carried(), carried);
            copier.bind(&[inner.counter()], &[b.add(stretch.first, b.widen(trip))]);
            for &operation in own {
                match stores.iter().position(|it| **it == operation) {
                    Some(tile) => {
                        b.store(copier.get(stores[tile].value()), slot(tile, stores[tile].value()))
                    }
                    None => _ = copier.copy(&b, operation),
                }
            }
            copier.get_all(&inner.yielded())
        });
        trips.results()
    }

    fn drain(&self, b: &Builder, stretch: &Stretch) {
        let Staging { addressing, stores, .. } = self.staging;
        self.in_batches(b, addressing.len() + 2 * stores.len(), |b, places| {
            let load = |&place: &[Value; 2]| {
                Vec::from_iter(
                    stores
                        .iter()
                        .enumerate()
                        .map(|(tile, it)| b.load(self.slot(b, tile, place, it.value().ty()))),
                )
            };
            let values = Vec::from_iter(places.iter().map(load));
            for (&[row, trip], values) in places.iter().zip(values) {
                let exists = match self.is_regular {
                    true => {
                        b.and(b.is_below(row, self.warp.rows), b.is_below(trip, stretch.offered[0]))
                    }
                    false => b.is_below(trip, fetch(b, stretch.own, row, b.i32(-1))),
                };
                let mut copier = self.borrow(b, stretch, [row, trip], addressing);
                copier.copy_all(b, addressing);
                b.if_then(exists, |b| {
                    for (store, value) in stores.iter().zip(values) {
                        let place = copier.get(store.reference());
                        b.clone_operation(**store).set_operands(&[value, place]);
                    }
                });
            }
        });
    }

    fn slot(&self, b: &Builder, tile: usize, [row, trip]: [Value; 2], ty: Type) -> Value {
        let (sizes, pitch) = (self.staging.tiles(), self.stretch + 1);
        let start = sizes[..tile].iter().sum::<usize>() as i32 * WARP as i32 * pitch;
        let offset = b.mul(b.add(b.mul(row, b.i32(pitch)), trip), b.i32(sizes[tile] as i32));
        b.as_reference(
            b.offset(self.warp.memory, b.widen(b.add(offset, b.i32(start))), Type::i8()),
            ty,
        )
    }
}
