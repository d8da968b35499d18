//! `tile-products`: gives a block a square of the iterations of a [`Product`].
//!
//! Each thread keeps the totals of a smaller square in registers. The larger that is, the fewer
//! loads each trip takes, but the fewer blocks there are. So there is a version for large products
//! and one for small ones. Every total still takes its trips in order.

use belfry_dialects::ops::{Mapping, Schedule};
use belfry_dialects::{FloatMode, Optimization, Value};
use belfry_toolkit::Architecture;

use super::Scheduler;
use super::sizes::Sizes;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::layout::bytes_of;
use crate::analysis::nest::Nest;
use crate::analysis::product::{Product, THREADS_ALONG_SIDE};
use crate::analysis::threads::lowest_architecture;

/// A thread's points along each side, in the version for small products.
const FEW_POINTS: usize = 2;
/// With fewer large squares, too much of a card stays idle.
const MIN_SQUARES: i64 = 36;
const MIN_TRIPS: i64 = 16;

impl Scheduler<'_> {
    pub(super) fn tile_product(&mut self, site: &LaunchSite, nest: &Nest) {
        let product = match Product::of(nest).filter(|_| !nest.has_bins()) {
            Some(Ok(product)) => product,
            Some(Err(reason)) => {
                return self.about(Optimization::TileProducts).declined(site.source.op, reason);
            }
            None => return,
        };
        let (large, small) =
            (self.large_schedule(&product), Schedule::new(Mapping::Product, FEW_POINTS));
        let (side, on_tensor_cores) =
            (large.points * THREADS_ALONG_SIDE, large.mapping != Mapping::Product);
        if large != small {
            let least = if large.mapping == Mapping::HalfProduct { 0 } else { MIN_SQUARES };
            self.add_squares(site, nest, &product, large, least);
        }
        self.add_squares(site, nest, &product, small, 0);
        let how = if on_tensor_cores { ", on tensor cores" } else { "" };
        let what = format!("a block shares the operands of up to {side} by {side} iterations{how}");
        self.about(Optimization::TileProducts).applied(site.source.op, what);
    }

    fn add_squares(
        &mut self,
        site: &LaunchSite,
        nest: &Nest,
        product: &Product,
        schedule: Schedule,
        least: i64,
    ) {
        let (mut sizes, side) =
            (Sizes::of(site, nest), (schedule.points * THREADS_ALONG_SIDE) as i64);
        site.extents()
            .into_iter()
            .rev()
            .take(2)
            .for_each(|extent| sizes.require_at_least(extent, side));
        sizes.require_at_least(sizes.iterations, (least * side * side).max(1));
        if Indices::of(&site.source).is_invariant(product.inner.end()) {
            let trips = sizes.exact_trips(product.inner);
            sizes.require_at_least(trips, MIN_TRIPS);
        }
        self.version(site, sizes.guard, &format!("tiled{side}"), Some(schedule));
    }

    fn large_schedule(&self, product: &Product) -> Schedule {
        let has_tensor_cores =
            self.target.float_mode != FloatMode::Ieee && self.has_at_least(Architecture::SM_80);
        if has_tensor_cores && product.suits_tensor_cores() {
            return Schedule::new(Mapping::TensorProduct, 8);
        }
        if has_tensor_cores && product.half_operands().is_some() {
            return Schedule::new(Mapping::HalfProduct, 8);
        }
        let totals = Value::types(&product.inner.results());
        let total_bytes: usize = totals.into_iter().map(bytes_of).sum();
        let points = match (total_bytes, product.operand_bytes(), product.mixing.len()) {
            (..=4, ..=8, ..=4) => 8,
            (..=16, ..=32, ..=32) => 4,
            _ => FEW_POINTS,
        };
        Schedule::new(Mapping::Product, points)
    }

    fn has_at_least(&self, wanted: Architecture) -> bool {
        lowest_architecture(&self.target).is_some_and(|it| it >= wanted)
    }
}
