//! Zeroing only those elements of a scratch array that its first serial loop leaves alone.

use belfry_dialects::ops::{DimField, For, IntPredicate, Load, Scratch, Store};
use belfry_dialects::{Builder, Operation, Purpose, Value};

use crate::analysis::accesses::Access;
use crate::analysis::affine::Affine;
use crate::analysis::arrays::LocalArray;
use crate::analysis::effects::{Effects, is_speculable};

/// A loop each of whose trips stores the next element, or the one before.
struct Sweep {
    inner: For,
    store: Access,
    place: Affine,
}

/// `None` if all of it must be zeroed.
pub fn zero_the_rest(scratch: Scratch) -> Option<()> {
    let ty = scratch.result().ty().as_array();
    let loops = scratch.block().operations().into_iter().filter_map(Operation::to::<For>);
    let Sweep { inner, store, place } = loops
        .filter(|it| ty.rank == 1 && !ty.strided && it.counts())
        .find_map(|inner| Sweep::of(inner, scratch))
        .filter(|sweep| scratch.result().users().into_iter().all(|it| sweep.allows(it)))?;
    let terms = Vec::from_iter(place.terms.iter().filter(|(term, _)| **term != inner.counter()));
    let mut needed = terms.iter().map(|(term, _)| **term).chain([inner.end()]);
    needed.all(|it| bring_before(it, *scratch)).then_some(())?;

    let (b, array) = (Builder::after(*scratch), LocalArray::of(*scratch).expect("it is one"));
    let count = array.each(DimField::Count)[0];
    let swept = b.select(b.is_below(inner.end(), count), inner.end(), count);
    let add = |sum, (&term, &factor)| b.add(sum, b.mul(term, b.i64(factor)));
    let mut start = terms.into_iter().fold(b.i64(place.constant), add);
    if store.is_by_index() {
        start = b.sub(start, array.each(DimField::First)[0]);
    }
    if place.factor(inner.counter()) < 0 {
        start = b.sub(b.add(start, b.i64(1)), swept);
    }
    let rest = b.for_each(b.times(b.sub(count, swept)), |b, trip| {
        let is_before = b.compare(IntPredicate::LessSigned, trip, start);
        let position = b.select(is_before, trip, b.add(trip, swept));
        let element = b.element_at(scratch.result(), &[position], Purpose::Write);
        b.store(b.zero(element.ty().element()), element);
    });
    rest.keep_rolled();
    scratch.set_zeroed(false);
    Some(())
}

impl Sweep {
    fn of(inner: For, scratch: Scratch) -> Option<Self> {
        let stores = inner.trip().into_iter().filter(|it| it.is::<Store>()).filter_map(Access::of);
        stores.filter(|it| it.array() == scratch.result() && it.is_whole()).find_map(|store| {
            let place = store.place().remove(0);
            (place.factor(inner.counter()).unsigned_abs() == 1).then_some(Self {
                inner,
                store,
                place,
            })
        })
    }

    /// Whether `user` of the array cannot see an element that the sweep has yet to store.
    fn allows(&self, user: Operation) -> bool {
        let is_after = |it, other: Operation| {
            other.block().ancestor_of(it).is_some_and(|it| other.precedes(it))
        };
        let is_harmless = |operation: Operation| match Access::of(operation) {
            Some(_) if operation.is::<Store>() => operation.operands()[0] != user.result(),
            Some(load) if operation.is::<Load>() && load.is_comparable_with(&self.store) => self
                .lead(&load)
                .is_some_and(|it| it < 0 || it == 0 && is_after(operation, self.store.operation)),
            _ => false,
        };
        let effects = Effects::on(user, self.store.array());
        is_after(user, *self.inner)
            || user.name() == self.store.element.name()
                && user.result().users().into_iter().all(is_harmless)
            || effects.are_only(Effects::BOUNDS | Effects::FAIL)
    }

    /// How many trips ahead of the sweep `load` is.
    fn lead(&self, load: &Access) -> Option<i64> {
        let (counter, mut own, other) =
            (self.inner.counter(), self.place.clone(), load.place().remove(0));
        let direction = own.factor(counter);
        if !self.inner.contains(load.element) {
            own.terms.shift_remove(&counter);
        }
        let distance = other.constant.checked_sub(own.constant)?.checked_mul(direction);
        distance.filter(|_| own.terms == other.terms)
    }
}

/// Moves what `value` comes from ahead of `operation`, if all of that may be.
fn bring_before(value: Value, operation: Operation) -> bool {
    let is_later =
        |it: Operation| operation.block().ancestor_of(it).is_some_and(|it| !it.precedes(operation));
    let Some(definition) = value.definition() else { return !is_later(value.block().parent()) };
    if is_later(definition) {
        let is_movable = definition.regions().next().is_none() && is_speculable(definition);
        if !is_movable || !definition.operands().into_iter().all(|it| bring_before(it, operation)) {
            return false;
        }
        Builder::before(operation).insert(definition);
    }
    true
}
