//! `stage-loops`: has the lanes of a warp load and store for each other's serial inner loops.
//!
//! Each thread still takes its own trips in order, so a recurrence or a sum of reals is unchanged.

use belfry_dialects::Optimization;
use belfry_dialects::ops::{For, Mapping, Schedule};

use super::Scheduler;
use super::sizes::Sizes;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;
use crate::analysis::staging::Staging;
use crate::report::remarks::line_of;

/// The cache holds shorter rows from one trip to the next.
const MIN_TRIPS: i64 = 16;
/// Fewer rows would leave most of a warp's loads unused.
const MIN_ITERATIONS: i64 = 16;

impl Scheduler<'_> {
    pub(super) fn stage(&mut self, site: &LaunchSite, nest: &Nest) {
        let staged = Staging::all(nest, &Indices::of(&site.source));
        let is_shared = |it: &Staging| it.inner.is_parallel();
        let has_teams =
            self.target.allows(Optimization::SpreadReductions) && staged.iter().all(is_shared);
        if staged.is_empty()
            || has_teams && staged.len() == nest.body.find_all::<For>().len()
            || nest.has_bins()
        {
            return;
        }
        let mut sizes = Sizes::of(site, nest);
        let trips = sizes.trips(staged.iter().map(|it| it.inner));
        sizes.require_at_least(trips, MIN_TRIPS);
        sizes.require_at_least(sizes.iterations, MIN_ITERATIONS);
        self.version(site, sizes.guard, "staged", Some(Schedule::new(Mapping::Staged, 1)));
        let line = line_of(staged[0].inner.location());
        let what = format!(
            "a warp moves the rows of the loop of line {line} through shared memory, if they are long"
        );
        self.about(Optimization::StageLoops).applied(site.source.op, what);
    }
}
