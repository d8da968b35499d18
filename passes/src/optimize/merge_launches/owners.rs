//! Which thread of a merged kernel takes which iteration.
//!
//! The loops of one rank share a *frame*: a box of indices that covers them all, each of whose points
//! belongs to one thread. An iteration runs in the thread that owns the element that it writes. So
//! a loop that uses only its own elements need not wait for the one before, even if one of the two
//! leaves out a border.

use belfry_dialects::ops::{ArrayView, BinaryOp, DimField, IntPredicate};
use belfry_dialects::{Builder, Value};

use crate::analysis::accesses::Access;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::linear::Linear;
use crate::rewrite::guard::Guard;

/// A box of indices, in the host's values.
#[derive(Clone)]
pub struct Frame {
    pub low: Vec<Value>,
    pub counts: Vec<Value>,
}

impl Frame {
    pub fn covering(&self, other: &Self, b: &Builder) -> Self {
        let end = |it: &Self, dimension: usize| b.add(it.low[dimension], it.counts[dimension]);
        let span = |dimension: usize| {
            let low = b.binary(BinaryOp::MinSigned, self.low[dimension], other.low[dimension]);
            (
                low,
                b.sub(
                    b.binary(BinaryOp::MaxSigned, end(self, dimension), end(other, dimension)),
                    low,
                ),
            )
        };
        let (low, counts) = (0..self.low.len()).map(span).unzip();
        Self { low, counts }
    }
}

/// The indices that a loop's iterations own, and for each access whether it is of those.
pub fn ownership(
    site: &LaunchSite,
    accesses: &[Access],
    indices: &Indices,
    guard: &mut Guard,
) -> Option<(Frame, Vec<bool>)> {
    let regular = || accesses.iter().filter(|it| follows_positions(it, site, indices).is_some());
    let anchor = regular().find(|it| it.writes()).or_else(|| regular().next())?;
    let start = |access: &Access, guard: &mut Guard| -> Vec<Value> {
        let linears = follows_positions(access, site, indices).expect("it is regular");
        let each = |(dimension, (coordinate, linear)): (usize, (Value, Linear))| {
            let offset = guard.of_loop(site, indices).offset(coordinate, &linear);
            let first = guard.dim(site.on_host(access.array()), dimension, DimField::First);
            if access.is_by_index() { offset } else { guard.b.add(offset, first) }
        };
        access.coordinates().into_iter().zip(linears).enumerate().map(each).collect()
    };
    let low = start(anchor, guard);
    let is_own = |access: &Access| {
        let is_alike = regular().any(|it| it.operation == access.operation)
            && access.is_by_index() == anchor.is_by_index()
            && access.coordinates() == anchor.coordinates();
        // The same positions are the same indices only in arrays that start alike.
        if is_alike && !access.is_by_index() {
            for (own, &anchors) in start(access, guard).into_iter().zip(&low) {
                guard.require_that(own, IntPredicate::Equal, anchors);
            }
        }
        is_alike
    };
    let are_own = accesses.iter().map(is_own).collect();
    Some((Frame { low, counts: site.extents() }, are_own))
}

/// Its coordinates, if each is the position of the same dimension plus what the host knows.
fn follows_positions(access: &Access, site: &LaunchSite, indices: &Indices) -> Option<Vec<Linear>> {
    let (array, positions) = (access.array().ty().as_array(), site.source.positions());
    let is_whole = site.on_host(access.array()).defined_by::<ArrayView>().is_none();
    (is_whole && !array.strided && array.rank == positions.len()).then_some(())?;
    let linear = |(coordinate, position)| {
        Linear::of(coordinate, indices).filter(|it| it.position() == Some((position, 1)))
    };
    access.coordinates().into_iter().zip(positions).map(linear).collect()
}
