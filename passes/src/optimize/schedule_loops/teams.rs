//! `spread-reductions`: gives an iteration a team of threads, which share its parallel inner loops.
//!
//! That pays where those loops walk along memory, since the team's accesses then lie side by side,
//! and wherever the iterations alone are too few to fill the card. The host chooses the size for each
//! launch, from two lanes of a warp to a whole block.
//!
//! All of a team run the rest of the iteration alike, and only its first thread stores there.

use belfry_abi::{BLOCK_THREADS, MAX_BLOCK_THREADS};
use belfry_dialects::ops::{For, IntPredicate, Mapping, Schedule};
use belfry_dialects::{Builder, Operation, Optimization, SymbolTable, Value};

use super::Scheduler;
use super::sizes::{RESIDENT_THREADS, Sizes, at_least, clamp, power_of_two};
use crate::analysis::accesses::Access;
use crate::analysis::effects::is_costly_function;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::{Nest, combiner_of, holds_loop};
use crate::analysis::trips::changes_outer_variable;
use crate::report::remarks::line_of;
use crate::rewrite::outline::add_capture;
use crate::rewrite::unroll::constant_trips;

/// With fewer, merging the team's totals costs more than it saves.
const MIN_TRIPS: i64 = 24;
/// What a thread should take, where the size of its team is free.
const TRIPS_PER_THREAD: i64 = 8;
/// The trips whose loads a thread can hold in registers from one loop to the next.
const HELD_TRIPS: i64 = 16;
/// Two such teams fill a multiprocessor with 40 registers a thread.
const MAX_HOLDING_TEAM: i64 = 768;
const WARP: i64 = Builder::WARP_SIZE;
/// Of all the loops that are held.
const MAX_HELD_OPERATIONS: usize = 64;
/// A longer body needs more registers than the threads of the largest block have.
const MAX_OPERATIONS_IN_LARGEST_BLOCK: usize = 200;

/// An inner loop that a team can share.
#[derive(Clone, Copy)]
pub struct Shared {
    /// The whole of it, which may have several dimensions.
    pub whole: For,
    /// The one of those whose trips go to different threads.
    pub spread: For,
}

impl Shared {
    /// The outermost ones.
    pub fn all(nest: &Nest, symbols: &SymbolTable) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for whole in nest.body.find_all::<For>() {
            let is_short = constant_trips(whole).is_some_and(|it| it < MIN_TRIPS as usize);
            let can_merge = whole.results().is_empty() || combiner_of(whole, symbols).is_some();
            let is_free = whole.is_parallel()
                && whole.counts()
                && can_merge
                && !changes_outer_variable(whole);
            if is_free && !is_short && !found.iter().any(|it| it.whole.contains(*whole)) {
                let dimensions = std::iter::successors(Some(whole), |&it| next_dimension(it, nest));
                let walks = |it: &For| {
                    nest.accesses_in(**it).any(|access| nest.pace(access, it.counter()).is_near())
                };
                found
                    .push(Self { whole, spread: dimensions.filter(walks).last().unwrap_or(whole) });
            }
        }
        found
    }

    /// Whether more of its accesses lie side by side from trip to trip than from lane to lane.
    pub fn walk_along(loops: &[Self], nest: &Nest) -> bool {
        let vote = |shared: &Self, access: &Access| {
            let [trips, lanes] =
                [shared.spread.counter(), nest.lanes()].map(|it| nest.pace(access, it));
            i32::from(trips.is_near() && lanes.is_apart())
                - i32::from(lanes.is_near() && trips.is_apart())
        };
        loops
            .iter()
            .flat_map(|it| nest.accesses_in(*it.spread).map(move |access| vote(it, access)))
            .sum::<i32>()
            > 0
    }
}

/// The parallel loop that is all that `outer` does.
fn next_dimension(outer: For, nest: &Nest) -> Option<For> {
    let inner = outer.trip().pop()?.to::<For>().filter(|it| it.is_parallel() && it.counts())?;
    let is_all = outer.trip().into_iter().filter(|&it| holds_loop(it)).count() == 1
        && nest.writes_in(*outer).all(|it| inner.contains(it))
        && inner.combine().is_none()
        && (inner.initial(), inner.results()) == (outer.carried(), outer.yielded());
    is_all.then_some(inner)
}

impl Scheduler<'_> {
    pub(super) fn form_teams(&mut self, site: &LaunchSite, nest: &Nest) {
        let loops = Shared::all(nest, &self.scope.symbols);
        let Some(first) = loops.first() else { return };
        // The whole team would repeat another inner loop.
        let is_related = |other: Operation| {
            loops.iter().any(|it| it.whole.contains(other) || other.contains(*it.whole))
        };
        let is_all =
            nest.body.descendants().into_iter().filter(|it| it.is_serial_loop()).all(is_related);
        let always_pays = is_all && Shared::walk_along(&loops, nest);
        if always_pays && can_hold(&loops, site, nest) {
            self.add_holding_teams(site, nest, &loops);
        }
        self.add_teams(site, nest, &loops, always_pays);
        let when = if always_pays { "is long" } else { "is long and the iterations are few" };
        let line = line_of(first.whole.location());
        let what = format!("a team of threads shares the loop of line {line}, if that {when}");
        self.about(Optimization::SpreadReductions).applied(site.source.op, what);
    }

    fn add_teams(&mut self, site: &LaunchSite, nest: &Nest, loops: &[Shared], always_pays: bool) {
        let is_light =
            nest.body.descendants().len() <= MAX_OPERATIONS_IN_LARGEST_BLOCK && !nest.has_bins();
        let most = if is_light { MAX_BLOCK_THREADS } else { BLOCK_THREADS as i64 };
        let mut sizes = Sizes::of(site, nest);
        let (b, trips) = (sizes.guard.b, sizes.trips(loops.iter().map(|it| it.spread)));
        let per_thread = |share| b.div(power_of_two(&b, trips), b.i64(share));
        let filling = power_of_two(&b, b.div(b.i64(RESIDENT_THREADS / 2), sizes.iterations));
        let mut size = clamp(&b, b.min(filling, per_thread(2)), 1, most);
        if always_pays {
            size = b.max(size, clamp(&b, per_thread(TRIPS_PER_THREAD), 1, BLOCK_THREADS as i64));
        }
        sizes.require_at_least(trips, MIN_TRIPS);
        sizes.require_at_least(size, 4);
        let schedule = Schedule {
            width: Some(most as usize),
            ..Schedule::new(Mapping::Teams, batch_of(loops))
        };
        let version = self.version(site, sizes.guard, "teams", None);
        mark(&version, site, loops, size, schedule);
    }

    fn add_holding_teams(&mut self, site: &LaunchSite, nest: &Nest, loops: &[Shared]) {
        let mut sizes = Sizes::of(site, nest);
        let (b, stretch) = (sizes.guard.b, WARP * HELD_TRIPS);
        let trips = sizes.exact_trips(loops[0].spread);
        for shared in &loops[1..] {
            let own = sizes.exact_trips(shared.spread);
            sizes.guard.require_that(own, IntPredicate::Equal, trips);
        }
        let size = b.mul(b.div_ceil(trips, b.i64(stretch)), b.i64(WARP));
        sizes.require_at_least(trips, stretch);
        sizes.guard.require(b.not(at_least(&b, trips, MAX_HOLDING_TEAM * HELD_TRIPS + 1)));
        sizes.require_at_least(b.mul(size, sizes.iterations), RESIDENT_THREADS / 4);
        let schedule = Schedule {
            width: Some(MAX_HOLDING_TEAM as usize),
            ..Schedule::new(Mapping::HoldingTeams, HELD_TRIPS as usize)
        };
        let version = self.version(site, sizes.guard, "holding", None);
        mark(&version, site, loops, size, schedule);
    }
}

/// Whether several short loops read the same array, each as far in every iteration.
fn can_hold(loops: &[Shared], site: &LaunchSite, nest: &Nest) -> bool {
    let indices = Indices::of(&site.source);
    let read_by = |shared: &Shared| {
        nest.accesses_in(*shared.whole).filter(|it| !it.writes()).map(Access::array)
    };
    let is_plain = |it: &Shared| {
        it.whole == it.spread
            && it.whole.block() == nest.body.body().entry()
            && indices.is_invariant(it.whole.end())
            && !it.whole.trip().into_iter().any(holds_loop)
    };
    loops.iter().all(is_plain)
        && loops.iter().map(|it| it.whole.descendants().len()).sum::<usize>() <= MAX_HELD_OPERATIONS
        && loops
            .windows(2)
            .any(|pair| read_by(&pair[0]).any(|array| read_by(&pair[1]).any(|it| it == array)))
}

/// How many trips a thread takes at once, so as to start their loads together.
fn batch_of(loops: &[Shared]) -> usize {
    let weight = |it: Operation| {
        if it.is_serial_loop() {
            100
        } else if is_costly_function(it) {
            10
        } else {
            1
        }
    };
    match loops
        .iter()
        .map(|it| it.spread.descendants().into_iter().map(weight).sum::<usize>())
        .sum()
    {
        ..=24 => 8,
        25..=80 => 4,
        _ => 1,
    }
}

fn mark(
    version: &LaunchSite,
    original: &LaunchSite,
    loops: &[Shared],
    size: Value,
    schedule: Schedule,
) {
    let twins = original
        .source
        .body
        .find_all::<For>()
        .into_iter()
        .zip(version.source.body.find_all::<For>());
    twins.for_each(|(inner, twin)| _ = twin.set_spread(loops.iter().any(|it| it.spread == inner)));
    let team = Some(version.source.captures().len());
    add_capture(version, size);
    version.source.op.set_schedule(Some(Schedule { team, ..schedule }));
}
