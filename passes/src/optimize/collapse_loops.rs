//! `collapse-loops`: makes a loop's inner loop one more of its dimensions, so that it goes to threads.
//!
//! ```mlir
//! par.launch @k(%n)       // The body takes %i, and has scf.for %j = 0 to %m { ... }.
//! =>
//! par.launch @k(%n, %m)   // The body takes (%i, %j).
//! ```
//!
//! The inner loop's trips must be independent. Those of a `forall` or a `foreach` are. Those of a
//! `for` are if each has elements of its own in every array that it writes, and changes no variable
//! from outside but a reduction's. Where two arrays may be one, the host tests that they are not.
//!
//! The code before the inner loop then runs in each trip, so it must be short and only read what the
//! loop leaves alone. No code may follow. It skips a loop that may fail a check, where a person
//! would see the order.

use belfry_dialects::ops::{BinaryOp, CastOp, IntPredicate, Load, Return, Store, View};
use belfry_dialects::{Builder, Module, Operation, SymbolTable, Type, Value};
use indexmap::IndexSet;

use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::checks::checks_of;
use crate::analysis::effects::Effects;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;
use crate::report::remarks::{Reason, Recorder, line_of};
use crate::rewrite::guard::Guard;
use crate::rewrite::versions::assume;

/// Repeating more than this in each trip could cost more than the threads gain.
const MAX_REPEATED_OPERATIONS: usize = 96;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut symbols = module.symbols();
    let mut pending = LaunchSite::all(module, &symbols);
    while let Some(site) = pending.pop() {
        let indices = Indices::of(&site.source);
        let Some(nest) = Nest::of(&site.source, &indices) else { continue };
        match nest.and_then(|nest| Plan::of(&site, nest, &indices)) {
            Ok(plan) => {
                let line = line_of(plan.nest.inner.location());
                remarks.applied(
                    site.source.op,
                    format!("the loop of line {line} goes to threads too"),
                );
                plan.apply(&site, &indices, &mut symbols);
                pending.extend(LaunchSite::of(site.launch, &symbols));
            }
            Err(reason) => remarks.declined(site.source.op, reason),
        }
    }
}

struct Plan {
    nest: Nest,
    /// Pairs of the host's arrays that must not overlap.
    doubts: Vec<(Value, Value)>,
    /// Whether the trips have elements of their own only if they are too few to wrap a 32-bit index.
    needs_short_count: bool,
}

impl Plan {
    fn of(site: &LaunchSite, nest: Nest, indices: &Indices) -> Result<Self, Reason> {
        let is_parallel = nest.inner.is_parallel();
        // Then the program has promised all that the accesses could show.
        let is_promised = is_parallel
            && nest.outer_accesses_before().is_empty()
            && Effects::inside(*site.source.body).are_only(Effects::PLAIN);
        let accesses = if is_promised { Vec::new() } else { accesses_of(&site.source)? };
        if !checks_of(&site.source, indices).is_empty() {
            return Err("a check in it may fail".into());
        }
        check_surroundings(site, &nest, &accesses)?;

        let mut plan = Self { nest, doubts: Vec::new(), needs_short_count: false };
        let written: IndexSet<_> =
            accesses.iter().filter(|it| it.writes()).map(Access::array).collect();
        // A parallel loop's own accesses meet no other trip's.
        let suspects =
            accesses.iter().filter(|it| !is_parallel || !plan.nest.inner.contains(it.operation));
        let suspects: Vec<_> = suspects.copied().collect();
        for array in written {
            let (own, others): (Vec<Access>, Vec<_>) =
                suspects.iter().partition(|it| it.array() == array);
            let shared = || {
                format!(
                    "the trips of its inner loop may share an element of {}",
                    site.name_of(array)
                )
            };
            if !own.is_empty() {
                plan.needs_short_count |=
                    plan.separation(&own).ok_or_else(shared)? == Width::Narrow;
            }
            for other in others.iter().map(Access::array).collect::<IndexSet<_>>() {
                let pair = (site.on_host(array), site.on_host(other));
                match sharing(pair.0, pair.1) {
                    Sharing::Same => return Err(shared().into()),
                    Sharing::Apart => {}
                    Sharing::Unknown => plan.doubts.push(pair),
                }
            }
        }
        Ok(plan)
    }

    /// Finds a coordinate that all these accesses to an array share, and that no two trips do.
    fn separation(&self, accesses: &[Access]) -> Option<Width> {
        let first = accesses[0];
        let is_shared = |&(dimension, coordinate): &(usize, Value)| {
            let agrees = |it: &Access| it.coordinates()[dimension] == coordinate;
            accesses.iter().all(|it| agrees(it) && it.is_by_index() == first.is_by_index())
        };
        let mut shared = first.coordinates().into_iter().enumerate().filter(is_shared);
        shared.find_map(|(_, coordinate)| self.follows_counter(coordinate))
    }

    /// Whether `value` is the counter, or a small multiple of it, plus what no trip changes.
    fn follows_counter(&self, value: Value) -> Option<Width> {
        let is_counter = |it: Value| it == self.nest.counter();
        let Some(definition) = value.definition() else {
            return is_counter(value).then_some(Width::Full);
        };
        let is_fixed = |it: Value| !self.nest.inner.contains(it.block().parent());
        let is_small = |it: Value| {
            it.as_constant().is_some_and(|it| (1..1 << 16).contains(&it.unsigned_abs()))
        };
        match (BinaryOp::from_name(definition.name()), &definition.operands()[..]) {
            (Some(BinaryOp::Add | BinaryOp::Subtract), &[moving, fixed] | &[fixed, moving])
                if is_fixed(fixed) =>
            {
                self.follows_counter(moving)
            }
            (Some(BinaryOp::Multiply), &[moving, factor])
                if is_counter(moving) && is_small(factor) =>
            {
                Some(Width::Full)
            }
            (None, &[operand]) => match CastOp::from_name(definition.name())? {
                CastOp::ExtendSigned | CastOp::ExtendUnsigned => self.follows_counter(operand),
                CastOp::Truncate if value.ty() == Type::i32() => {
                    self.follows_counter(operand).map(|_| Width::Narrow)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn apply(self, site: &LaunchSite, indices: &Indices, symbols: &mut SymbolTable) {
        let (inner, mut guard) = (self.nest.inner, Guard::before(*site.launch));
        let end = guard.of_loop(site, indices).repeat(inner.end());
        let extent = guard.b.binary(BinaryOp::MaxSigned, end, guard.b.i64(0));
        self.doubts.iter().for_each(|&(one, other)| guard.require_apart(one, other));
        if self.needs_short_count {
            guard.require_that(extent, IntPredicate::LessUnsigned, guard.b.i64(1 << 16));
        }
        if let Some(condition) = guard.finish() {
            assume(site, condition, "nested", symbols);
        }

        let rank = site.source.op.rank();
        site.launch.add_extent(extent);
        site.source.op.set_rank(rank + 1);
        self.nest.counter().replace_uses_with(site.source.body.insert_parameter(rank, Type::i64()));
        let (b, mut trip) = (Builder::before(*inner), inner.body().entry().operations());
        trip.pop();
        trip.into_iter().for_each(|operation| _ = b.insert(operation));
        inner.erase();
    }
}

/// The narrowest type that a coordinate passes through.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Full,
    Narrow,
}

/// Whether the code around the inner loop may run once for each trip.
fn check_surroundings(site: &LaunchSite, nest: &Nest, accesses: &[Access]) -> Result<(), Reason> {
    let passes_on = |variable| !is_accumulator(site, nest, variable);
    if !nest.inner.results().is_empty() || nest.carried_variables().into_iter().any(passes_on) {
        return Err("its inner loop passes a value from trip to trip".into());
    }
    let writes_outside = |it: &Access| it.writes() && !nest.inner.contains(it.operation);
    let is_load = |it: &Operation| it.is::<Load>();
    if accesses.iter().any(writes_outside) || !nest.after.iter().all(is_load) {
        return Err("it does more than run its inner loop".into());
    }
    let before: Vec<_> = nest.before.iter().flat_map(|it| it.descendants_and_self()).collect();
    let is_call = |it: &Operation| matches!(it.view(), View::Call(_));
    if before.len() > MAX_REPEATED_OPERATIONS || before.iter().any(is_call) {
        return Err("the code before its inner loop is too long to repeat".into());
    }
    // An accumulator that the code around the loop updates would be updated in each trip.
    let mut ends = returned(site).into_iter().zip(accumulators(site));
    match ends.all(|(end, start)| end == start || variable_between(start, end, nest).is_some()) {
        true => Ok(()),
        false => Err("it does more than run its inner loop".into()),
    }
}

fn is_accumulator(site: &LaunchSite, nest: &Nest, variable: Value) -> bool {
    let mut ends = returned(site).into_iter().zip(accumulators(site));
    ends.any(|(end, start)| variable_between(start, end, nest) == Some(variable))
}

/// The variable that is given `start`, is then left to the inner loop, and at last holds `end`.
fn variable_between(start: Value, end: Value, nest: &Nest) -> Option<Value> {
    let last = end.defined_by::<Load>().filter(|it| nest.after.contains(it))?;
    let is_expected = |user: &Operation| {
        let is_first =
            user.to::<Store>().is_some_and(|it| it.value() == start && nest.before.contains(user));
        is_first || *user == *last || nest.inner.contains(*user)
    };
    let variable = last.reference();
    (start.users().len() == 1 && variable.users().iter().all(is_expected)).then_some(variable)
}

fn accumulators(site: &LaunchSite) -> Vec<Value> {
    site.source.parameters().split_off(site.source.op.rank())
}

fn returned(site: &LaunchSite) -> Vec<Value> {
    site.source.body.find_all::<Return>().pop().map_or(Vec::new(), Return::values)
}
