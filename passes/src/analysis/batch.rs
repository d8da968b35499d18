//! The loads of a serial inner loop that could start some trips early.

use belfry_dialects::Operation;
use belfry_dialects::ops::{For, Load};

use super::accesses::{Access, reference_of};
use super::effects::Effects;
use super::nest::{Nest, holds_loop};
use super::slices::{inputs, is_inside, slice};
use super::trips::share_own_element;

/// A trip is written out for each of a batch.
const MAX_OPERATIONS: usize = 160;

pub struct Batch {
    pub inner: For,
    /// Those loads, or the choices that hold them, and all of the trip that they need, in order.
    pub early: Vec<Operation>,
}

impl Batch {
    pub fn all(nest: &Nest) -> Vec<Self> {
        nest.body.find_all::<For>().into_iter().filter_map(|inner| Self::of(inner, nest)).collect()
    }

    fn of(inner: For, nest: &Nest) -> Option<Self> {
        let (trip, mut movable) = (inner.trip(), Vec::<Operation>::new());
        let is_plain = inner.counts()
            && inner.descendants().len() <= MAX_OPERATIONS
            && !trip.iter().any(|&it| holds_loop(it))
            && !Effects::inside(*inner).may(Effects::FAIL);
        for &operation in trip.iter().filter(|_| is_plain) {
            let is_ready = |input| {
                !is_inside(input, *inner)
                    || input == inner.counter()
                    || movable.iter().any(|it| it.results().contains(&input))
            };
            if operation.descendants_and_self().all(|it| can_start_early(it, inner, nest))
                && inputs(operation).into_iter().all(is_ready)
            {
                movable.push(operation);
            }
        }
        let early = slice(&movable, |it| it.descendants_and_self().any(|it| it.is::<Load>()), &[]);
        (!early.is_empty()).then_some(Self { inner, early })
    }
}

fn can_start_early(operation: Operation, inner: For, nest: &Nest) -> bool {
    if reference_of(operation).is_none() {
        return Effects::of(operation).are_only(Effects::BOUNDS | Effects::ELEMENT);
    }
    let Some(load) = Access::of(operation).filter(|it| !it.writes()) else { return false };
    let order = |touch| nest.touches.iter().position(|&it| it == touch);
    let comes_later = |store: Operation| {
        order(operation) < order(store)
            && Access::of(store).is_some_and(|it| share_own_element(inner, &load, &it))
    };
    nest.rivals(operation, *inner).all(comes_later)
}
