//! `specialize-windows`: makes versions of a filter for the usual widths of its window.
//!
//! A *window* is an inner loop whose counter is added to a position to find an element. Once its
//! trips are known it can be written out, and the iterations of a thread then load each element that
//! they share only once.

use belfry_dialects::Optimization;
use belfry_dialects::ops::{For, IntPredicate};

use super::Scheduler;
use super::sizes::Sizes;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;
use crate::rewrite::normalize::normalize;
use crate::rewrite::unroll::{constant_trips, unroll, unrolled_size};

const WIDTHS: [usize; 4] = [3, 5, 7, 9];
/// Of one iteration, once it is written out.
const MAX_OPERATIONS: usize = 700;

impl Scheduler<'_> {
    pub(super) fn specialize_windows(&mut self, site: &LaunchSite, nest: &Nest) {
        let (indices, loops) = (Indices::of(&site.source), nest.body.find_all::<For>());
        let is_window =
            |inner: For| inner.counts() && indices.is_invariant(inner.end()) && slides(inner, nest);
        let (known, unknown): (Vec<For>, Vec<_>) =
            loops.iter().partition(|&&it| constant_trips(it).is_some());
        if !loops.iter().any(|&it| is_window(it))
            || !unknown.iter().all(|&it| is_window(it))
            || nest.may_fail()
        {
            return;
        }
        let fits = |&width: &usize| {
            let size = unrolled_size(*nest.body, &|it| constant_trips(it).or(Some(width)));
            size.is_some_and(|size| size <= MAX_OPERATIONS)
        };
        let mut widths = Vec::from_iter(WIDTHS.into_iter().filter(fits));
        widths.truncate(if unknown.is_empty() { 1 } else { widths.len() });
        for &width in &widths {
            let mut sizes = Sizes::of(site, nest);
            for &inner in &unknown {
                let trips = sizes.exact_trips(inner);
                sizes.guard.require_that(
                    trips,
                    IntPredicate::Equal,
                    sizes.guard.b.i64(width as i64),
                );
            }
            let version = self.version(site, sizes.guard, &format!("window{width}"), None);
            while let Some(innermost) = version.source.body.find_all::<For>().pop() {
                unroll(innermost, constant_trips(innermost).unwrap_or(width));
            }
            normalize(version.source.body);
            self.quietly(|this| this.choose_points(&version.source));
        }
        let what = match widths.last() {
            None => return,
            Some(_) if known.len() == loops.len() => "on a GPU, its window is written out".into(),
            Some(widest) => format!("a window of an odd width up to {widest} is written out"),
        };
        self.about(Optimization::SpecializeWindows).applied(site.source.op, what);
    }
}

/// Whether the next trip loads what a neighbouring iteration loads in this one.
fn slides(inner: For, nest: &Nest) -> bool {
    let loads = nest.accesses_in(*inner).filter(|it| !it.writes());
    loads.flat_map(|it| it.place()).any(|coordinate| {
        let follows = |level| coordinate.factor(level).unsigned_abs() == 1;
        follows(inner.counter()) && nest.positions.iter().any(|&it| follows(it))
    })
}
