//! `split-loops`: runs each inner loop of a few long iterations as a launch of its own.
//!
//! ```text
//! forall j { s = + reduce T[.., j]; forall i { T[i, j] /= s } }
//! =>
//! forall (part, j) { P[j, part] = + reduce ...that part of T[.., j]... }
//! forall j { S[j] = + reduce P[j, ..] }
//! forall (j, i) { T[i, j] /= S[j] }
//! ```
//!
//! A team is at most a block, and its threads differ in their trips. Here any number of blocks share
//! an iteration, and their lanes lie along whichever level walks along memory. Each launch repeats
//! the code between the loops, which therefore must not store, or see what the loops store.

use belfry_dialects::ops::{Capture, For, Function, Load};
use belfry_dialects::{Builder, Operation, Optimization, Purpose, Type, Value, intern};

use super::sizes::{RESIDENT_THREADS, Sizes, clamp};
use super::teams::Shared;
use super::{Scheduler, is_sure_of_its_kernel};
use crate::analysis::accesses::reference_of;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::{Nest, combiner_of, holds_loop};
use crate::analysis::product::Product;
use crate::analysis::slices::needs;
use crate::rewrite::copier::Copier;
use crate::rewrite::normalize::normalize;
use crate::rewrite::splice::splice_function;
use crate::rewrite::versions::instead_if;

/// More launches would take long to compile.
const MAX_LOOPS: usize = 4;
/// With less in all, the launches would cost more than they save.
const MIN_WORK: i64 = 1 << 20;
const MAX_PARTS: i64 = 1 << 16;

/// How the trips of a reduction are shared out.
#[derive(Clone, Copy, PartialEq)]
enum Parts {
    /// In turn, to lanes that differ in the part.
    Along,
    /// In turn, to lanes that differ in the iteration.
    Across,
    /// In stretches, to blocks that each take a [`Product`].
    Stretches,
}

impl Parts {
    /// The iterations that are enough without parts, the trips of a part, and the threads to aim for.
    fn limits(self) -> [i64; 3] {
        match self {
            Self::Along => [RESIDENT_THREADS / 1024, 16, 2 * RESIDENT_THREADS],
            Self::Across => [RESIDENT_THREADS / 4, 16, 2 * RESIDENT_THREADS],
            Self::Stretches => [RESIDENT_THREADS, 256, 16 * RESIDENT_THREADS],
        }
    }
}

impl Scheduler<'_> {
    pub(super) fn split(&mut self, site: &LaunchSite, nest: &Nest) {
        let loops = Shared::all(nest, &self.scope.symbols);
        if !can_split(site, nest, &loops) {
            return;
        }
        let parts = match Product::of(nest) {
            Some(Ok(_)) => Parts::Stretches,
            _ if Shared::walk_along(&loops, nest) || !walks_across(&loops, nest) => Parts::Along,
            _ => Parts::Across,
        };
        let [enough, share, _] = parts.limits();
        let mut sizes = Sizes::of(site, nest);
        let (b, iterations) = (sizes.guard.b, sizes.iterations);
        let trips = Vec::from_iter(loops.iter().map(|it| sizes.exact_trips(it.whole)));
        let longest = sizes.trips(loops.iter().map(|it| it.whole));
        sizes.guard.require(b.is_below(iterations, b.i64(enough)));
        sizes.require_at_least(longest, 8 * share);
        sizes.require_at_least(b.mul(longest, iterations), MIN_WORK);
        site.extents().into_iter().for_each(|extent| sizes.require_at_least(extent, 1));

        let (condition, mut launches) = (self.on_gpu_and(site, sizes.guard), Vec::new());
        instead_if(site.launch, condition, |b| {
            let mut stages = Stages {
                scheduler: self,
                site,
                b: *b,
                iterations,
                done: Vec::new(),
                launches: Vec::new(),
            };
            for (shared, trips) in loops.iter().zip(trips) {
                stages.run_inner_loop(shared.whole, trips, parts);
            }
            let totals = stages.finish(nest);
            launches = stages.launches;
            totals
        });
        launches.iter().for_each(|(site, role)| self.schedule_stage(site, *role));
        let what =
            "if its iterations are few and long, each inner loop is a launch that fills the card";
        self.about(Optimization::SplitLoops).applied(site.source.op, what);
    }

    fn schedule_stage(&mut self, site: &LaunchSite, role: Role) {
        normalize(site.source.body);
        self.quietly(|this| {
            match role {
                Role::Parts => this.consider(Optimization::TileProducts, Self::tile_product, site),
                Role::Merge => {
                    this.consider(Optimization::SpreadReductions, Self::form_teams, site)
                }
                Role::Rest => {
                    this.consider(Optimization::InterchangeLoops, Self::interchange, site)
                }
            }
            this.choose_points(&site.source);
        });
    }
}

fn walks_across(loops: &[Shared], nest: &Nest) -> bool {
    loops
        .iter()
        .flat_map(|it| nest.accesses_in(*it.whole))
        .any(|it| nest.pace(it, nest.lanes()).is_near())
}

fn can_split(site: &LaunchSite, nest: &Nest, loops: &[Shared]) -> bool {
    let (Some(operations), Some(last)) = (nest.operations(), loops.last()) else { return false };
    let (indices, accumulators) = (Indices::of(&site.source), site.source.accumulators());
    let Some(place) = operations.iter().position(|&it| it == *last.whole) else { return false };
    let is_shared = |it: Operation| loops.iter().any(|shared| *shared.whole == it);
    let is_repeatable = |it: &Operation| {
        let is_quiet = |touch: Operation| {
            !reference_of(touch).is_some_and(|_| {
                nest.may_see_a_store(touch)
                    || !touch.is::<Load>()
                    || loops.iter().any(|shared| nest.rivals(touch, *shared.whole).next().is_some())
            })
        };
        is_shared(*it) || it.descendants_and_self().all(is_quiet)
    };
    loops.len() <= MAX_LOOPS
        && is_sure_of_its_kernel(site)
        && !nest.has_bins()
        && site.launch.operands().iter().all(|it| !it.ty().is_reference())
        && nest.positions.len() < belfry_abi::MAX_RANK
        && loops.iter().all(|it| {
            it.whole == it.spread
                && operations.contains(&it.whole)
                && indices.is_invariant(it.whole.end())
        })
        && operations.iter().all(|&it| is_shared(it) || !holds_loop(it))
        && operations[..place].iter().all(is_repeatable)
        && !needs(&operations[..=place]).iter().any(|it| accumulators.contains(it))
}

#[derive(Clone, Copy)]
enum Role {
    Parts,
    Merge,
    Rest,
}

/// The launches that stand for one loop.
struct Stages<'a, 'b> {
    scheduler: &'a mut Scheduler<'b>,
    site: &'a LaunchSite,
    /// On the host.
    b: Builder,
    iterations: Value,
    /// The inner loops so far, each with the array that holds its totals for every iteration.
    done: Vec<(For, Option<Value>)>,
    launches: Vec<(LaunchSite, Role)>,
}

/// The body of one of those launches, while it is being made.
struct Stage {
    b: Builder,
    /// It knows the loop's own parameters, and the host's values that the stage was given.
    copier: Copier,
    /// That of the loop's iteration, in row-major order.
    number: Value,
    /// The position in the stage's extra dimension.
    extra: Option<Value>,
}

impl Stages<'_, '_> {
    fn run_inner_loop(&mut self, inner: For, trips: Value, how: Parts) {
        let Some(combiner) = combiner_of(inner, &self.scheduler.scope.symbols) else {
            self.launch(Role::Rest, Some((trips, true)), &[], None, |this, stage| {
                this.resume(stage, Some(inner));
                stage.copier.bind(&[inner.counter()], stage.extra.as_slice());
                stage.copier.copy_all(&stage.b, &inner.trip());
                Vec::new()
            });
            return self.done.push((inner, None));
        };
        let (b, [_, share, threads]) = (self.b, how.limits());
        let count = b.min(b.div(b.i64(threads), self.iterations), b.div(trips, b.i64(share)));
        let count = clamp(&b, count, 1, MAX_PARTS);
        let ty = Type::tuple(&combiner.outputs());
        let (partial, totals) =
            (self.array(b.mul(self.iterations, count), ty), self.array(self.iterations, ty));
        self.launch(
            Role::Parts,
            Some((count, how == Parts::Along)),
            &[count, partial],
            Some(partial),
            |this, stage| {
                this.resume(stage, Some(inner));
                stage.run_part(inner, how, count, partial);
                Vec::new()
            },
        );
        self.launch(Role::Merge, None, &[count, partial, totals], Some(totals), |this, stage| {
            this.resume(stage, Some(inner));
            stage.merge_parts(inner, combiner, [count, partial, totals]);
            Vec::new()
        });
        b.free(partial);
        self.done.push((inner, Some(totals)));
    }

    /// Runs what follows the last inner loop, and returns the outer loop's totals.
    fn finish(&mut self, nest: &Nest) -> Vec<Value> {
        let exit = nest.body.body().entry().terminator().expect("it returns");
        let is_idle = self.done.last().is_some_and(|(last, _)| last.next() == Some(exit))
            && exit.operands().is_empty();
        let mut totals = Vec::new();
        if !is_idle {
            totals = self.launch(Role::Rest, None, &[], None, |this, stage| {
                this.resume(stage, None);
                stage.copier.get_all(&exit.operands())
            });
        }
        self.done.iter().filter_map(|it| it.1).for_each(|array| self.b.free(array));
        totals
    }

    fn array(&self, count: Value, element: Type) -> Value {
        let (b, ty) = (self.b, Type::array(1, element, false));
        b.alloc(ty, &[[b.i64(0), b.i64(1), count, b.i64(0), b.sub(count, b.i64(1))]], "").result()
    }

    /// Copies the iteration up to the `next` inner loop, with the totals of those before it.
    fn resume(&self, stage: &mut Stage, next: Option<For>) {
        let operations = self.site.source.body.body().entry().contents();
        for operation in
            operations.into_iter().take_while(|&it| next.is_none_or(|next| *next != it))
        {
            match self.done.iter().find(|(inner, _)| **inner == operation) {
                Some(&(inner, Some(totals))) => {
                    let place = stage.b.element_at(
                        stage.copier.get(totals),
                        &[stage.number],
                        Purpose::Read,
                    );
                    stage
                        .copier
                        .bind(&inner.results(), &stage.b.unpack(load_unchanging(&stage.b, place)));
                }
                Some(_) => {}
                None => _ = stage.copier.copy(&stage.b, operation),
            }
        }
    }

    /// Launches a loop over the same iterations. An `extra` extent comes after theirs if it says so.
    /// The body is `given` some of the host's values, and writes at most one more array.
    fn launch(
        &mut self,
        role: Role,
        extra: Option<(Value, bool)>,
        given: &[Value],
        written: Option<Value>,
        fill: impl FnOnce(&Self, &mut Stage) -> Vec<Value>,
    ) -> Vec<Value> {
        let (site, source) = (self.site, &self.site.source);
        let (own_extents, rank) = (site.extents(), source.op.rank());
        let earlier = self.done.iter().filter_map(|it| it.1);
        let given =
            Vec::from_iter(given.iter().copied().chain(earlier).chain(own_extents.iter().copied()));
        let (own, mut described): (Vec<_>, Vec<_>) = site.captures().unzip();
        described
            .extend(given.iter().map(|&it| Capture { name: None, written: Some(it) == written }));
        let (mut extents, place) =
            (own_extents.clone(), extra.map(|(_, is_last)| if is_last { rank } else { 0 }));
        place.zip(extra).into_iter().for_each(|(place, (extent, _))| extents.insert(place, extent));
        let is_last = matches!((role, extra), (Role::Rest, None));
        let identities = if is_last { site.launch.identities() } else { Vec::new() };
        let captures = [own, given.clone()].concat();

        let (top, name) = (
            Builder::after(*source.op),
            self.scheduler.scope.symbols.unused_name(&format!("{}stage", source.op.symbol())),
        );
        let (inputs, outputs) = (
            Value::types(&[&extents[..], &identities, &captures].concat()),
            Value::types(&identities),
        );
        let body = top.function(&format!("{name}.body"), &inputs, &outputs).set_holds_headers(true);
        let b = top.in_block(body.add_entry());
        let mut positions = b.block().arguments();
        let mut accumulators = positions.split_off(extents.len());
        let passed = accumulators.split_off(identities.len());
        let extra = place.map(|place| positions.remove(place));
        let mut copier = Copier::binding(&[source.captures(), given].concat(), &passed);
        copier.bind(&source.positions(), &positions);
        copier.bind(&source.accumulators()[..accumulators.len()], &accumulators);
        let places = positions.iter().zip(copier.get_all(&own_extents));
        let number = places
            .fold(b.i64(0), |outer, (&position, extent)| b.add(b.mul(outer, extent), position));
        b.ret(&fill(self, &mut Stage { b, copier, number, extra }));

        let op = top
            .outlined_loop(&name, extents.len(), body.symbol())
            .set_eligible(true)
            .set_gpu_only(true);
        op.set_captures(Some(described)).set_batched(source.op.is_batched());
        let symbols = &mut self.scheduler.scope.symbols;
        if let Some(combine) = source.combine.filter(|_| is_last) {
            let copy = top.clone_op(combine).set_symbol(intern(&format!("{name}.combine")));
            passed[source.captures().len()..]
                .iter()
                .for_each(|it| _ = copy.insert_parameter(copy.inputs().len(), it.ty()));
            symbols.insert(*copy);
            op.set_combine(copy.symbol());
        }
        [*body, *op].into_iter().for_each(|it| symbols.insert(it));
        let totals = self.b.launch(op, &extents, &identities, &captures);
        let launch = self
            .b
            .block()
            .operations()
            .pop()
            .and_then(Operation::to)
            .expect("it has just been made");
        self.launches.push((LaunchSite { launch, source: OutlinedLoop::of(op, symbols) }, role));
        totals
    }
}

impl Stage {
    fn run_part(&mut self, inner: For, how: Parts, count: Value, partial: Value) {
        let (b, part) = (self.b, self.extra.expect("it has a dimension for the parts"));
        let (count, trips) = (self.copier.get(count), self.copier.get(inner.end()));
        let [first, step, own] = match how {
            Parts::Stretches => {
                let length = b.div_ceil(trips, count);
                let first = b.min(b.mul(part, length), trips);
                [first, b.i64(1), b.min(length, b.sub(trips, first))]
            }
            _ => [part, count, b.div_ceil(b.sub(trips, part), count)],
        };
        let totals =
            b.fold(b.times(own), &self.copier.get_all(&inner.initial()), |b, turn, carried| {
                self.copier.bind(&[inner.counter()], &[b.add(first, b.mul(turn, step))]);
                self.copier.bind(&inner.carried(), carried);
                self.copier.copy_all(&b, &inner.trip());
                self.copier.get_all(&inner.yielded())
            });
        let place = b.add(b.mul(self.number, count), part);
        self.keep(&totals.results(), partial, place);
    }

    fn merge_parts(
        &mut self,
        inner: For,
        combiner: Function,
        [count, partial, totals]: [Value; 3],
    ) {
        let (b, count, partial) = (self.b, self.copier.get(count), self.copier.get(partial));
        let first = b.mul(self.number, count);
        let merged =
            b.fold(b.times(count), &self.copier.get_all(&inner.initial()), |b, part, sum| {
                let own = load_unchanging(
                    &b,
                    b.element_at(partial, &[b.add(first, part)], Purpose::Read),
                );
                splice_function(&b, combiner, &[sum, &b.unpack(own)])
            });
        self.keep(
            &merged.set_parallel(true).set_combine(combiner.symbol()).results(),
            totals,
            self.number,
        );
    }

    fn keep(&self, totals: &[Value], array: Value, position: Value) {
        let place = self.b.element_at(self.copier.get(array), &[position], Purpose::Write);
        self.b
            .make_store(self.b.tuple(totals), place)
            .set_partition(self.b.block().arguments().len());
    }
}

fn load_unchanging(b: &Builder, place: Value) -> Value {
    let value = b.load(place);
    value.definition().expect("it is a result").set_partition(0);
    value
}
