//! `batch-loads`: starts the loads of several trips of a serial loop together, in a loop with scratch.
//!
//! A few threads can then keep the memory busy, and their scratch arrays stay in the cache.

use belfry_dialects::Optimization;
use belfry_dialects::ops::{Mapping, Schedule, Scratch};

use super::Scheduler;
use crate::analysis::batch::Batch;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;
use crate::analysis::threads::FixedGeometry;
use crate::report::remarks::line_of;

const TRIPS: usize = 16;

impl Scheduler<'_> {
    pub(super) fn batch_loads(&mut self, site: &LaunchSite, nest: &Nest) {
        let is_open = !nest.body.find_all::<Scratch>().is_empty()
            && FixedGeometry::of(&site.source).is_none();
        let Some(first) = is_open.then(|| Batch::all(nest).into_iter().next()).flatten() else {
            return;
        };
        site.source.op.set_schedule(Some(Schedule::new(Mapping::Batched, TRIPS)));
        let what = format!(
            "the loop of line {} starts the loads of {TRIPS} trips together",
            line_of(first.inner.location())
        );
        self.about(Optimization::BatchLoads).applied(site.source.op, what);
    }
}
