//! `merge-atomics`: has neighbouring lanes add up what they are about to add to one element.
//!
//! It takes the additions whose index comes from an array that the lanes read side by side, since that
//! array may be sorted.

use belfry_dialects::Optimization;
use belfry_dialects::ops::{Atomic, AtomicUpdate};

use super::Scheduler;
use crate::analysis::accesses::Access;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::{Nest, Pace};
use crate::analysis::slices::slice;

impl Scheduler<'_> {
    pub(super) fn merge_atomics(&mut self, site: &LaunchSite, nest: &Nest) {
        let Some(operations) = nest.operations() else { return };
        for access in nest.accesses.iter().filter(|it| it.is_whole() && it.is_certain()) {
            let Some(atomic) = access.operation.to::<Atomic>() else { continue };
            let sources = slice(&operations, |_| false, &access.coordinates());
            let is_listed = |it: &Access| {
                sources.contains(&it.operation) && nest.pace(it, nest.lanes()).is_near()
            };
            if atomic.update() == AtomicUpdate::Add
                && atomic.bins().is_none()
                && nest.pace(access, nest.lanes()) == Pace::Scattered
                && nest.accesses.iter().any(is_listed)
            {
                atomic.set_has_runs(true);
                let what = format!(
                    "lanes that add to one element of {} do so together",
                    site.name_of(access.array())
                );
                self.about(Optimization::MergeAtomics).applied(site.source.op, what);
            }
        }
    }
}
