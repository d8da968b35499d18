//! What the host can tell, before a launch, of how much work it holds.

use belfry_dialects::ops::{BinaryOp, DimField, For, MathOp};
use belfry_dialects::{Builder, Value};

use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::{Nest, Pace};
use crate::rewrite::guard::Guard;

/// About as many threads as a large card runs at once.
pub const RESIDENT_THREADS: i64 = 1 << 18;
/// Of an inner loop about which nothing is known.
const GUESSED_TRIPS: i64 = 32;

pub struct Sizes<'a> {
    site: &'a LaunchSite,
    nest: &'a Nest,
    indices: Indices,
    pub guard: Guard,
    /// At least 1.
    pub iterations: Value,
}

impl<'a> Sizes<'a> {
    pub fn of(site: &'a LaunchSite, nest: &'a Nest) -> Self {
        let guard = Guard::before(*site.launch);
        let iterations = guard.b.max(guard.b.product(&site.extents()), guard.b.i64(1));
        Self { site, nest, indices: Indices::of(&site.source), guard, iterations }
    }

    /// The trips of `inner`, which must be the same in every iteration.
    pub fn exact_trips(&mut self, inner: For) -> Value {
        self.guard.of_loop(self.site, &self.indices).repeat(inner.end())
    }

    /// The trips of the longest of these `loops`, on average.
    pub fn trips(&mut self, loops: impl IntoIterator<Item = For>) -> Value {
        let b = self.guard.b;
        loops.into_iter().fold(b.i64(0), |most, inner| b.max(most, self.average_trips(inner)))
    }

    /// Rows whose bounds come from memory are taken to cover their array between them, and others
    /// to be half as long as they can be.
    fn average_trips(&mut self, inner: For) -> Value {
        let (b, nest) = (self.guard.b, self.nest);
        if self.indices.is_invariant(inner.end()) {
            return self.exact_trips(inner);
        }
        let mut walked =
            nest.accesses_in(*inner).filter(|it| nest.pace(it, inner.counter()).is_near());
        let found = walked.find_map(|it| Some((it, self.site.operand(it.array())?)));
        let Some((access, array)) = found else { return b.i64(GUESSED_TRIPS) };
        let rank = array.ty().as_array().rank;
        let count = self.guard.dim(array, rank - 1, DimField::Count);
        let is_packed = rank == 1 && nest.pace(access, nest.lanes()) == Pace::Scattered;
        b.div(count, if is_packed { self.iterations } else { b.i64(2) })
    }

    pub fn require_at_least(&mut self, value: Value, least: i64) {
        self.guard.require(at_least(&self.guard.b, value, least));
    }
}

pub fn at_least(b: &Builder, value: Value, least: i64) -> Value {
    b.is_below(b.i64(least - 1), value)
}

/// The least power of two that is not below `value`, up to 2^40.
pub fn power_of_two(b: &Builder, value: Value) -> Value {
    let value = clamp(b, value, 1, 1 << 40);
    let unused_bits = b.math(MathOp::CountLeadingZeros, &[b.sub(value, b.i64(1))]);
    b.binary(BinaryOp::ShiftLeft, b.i64(1), b.sub(b.i64(i64::BITS.into()), unused_bits))
}

pub fn clamp(b: &Builder, value: Value, least: i64, most: i64) -> Value {
    b.min(b.max(value, b.i64(least)), b.i64(most))
}
