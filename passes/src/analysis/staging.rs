//! The accesses of a serial inner loop that the lanes of a warp can make for each other.
//!
//! Where each thread walks along a row of its own, a warp's accesses are a row apart. But the
//! addresses seldom depend on the trips before. So the warp can load a stretch of one row at a
//! time, and leave it in shared memory for the thread that owns the row. Stores go the other way.

use belfry_dialects::ops::{For, Load, Store, View};
use belfry_dialects::{Builder, Operation, Value};

use super::accesses::Access;
use super::effects::{Effects, is_costly_function};
use super::indices::Indices;
use super::layout::{bytes_of, holds_handles};
use super::nest::Nest;
use super::slices::{inputs, is_inside, needs, slice};
use super::trips::{early_operations, share_own_element};

/// The shared memory of one warp. More would leave too few warps on a multiprocessor.
const MAX_BYTES: usize = 9 << 10;
const MIN_STRETCH: usize = 4;
/// The lanes repeat these for each row.
const MAX_FETCHING_OPERATIONS: usize = 48;

pub struct Staging {
    pub inner: For,
    /// What any lane does for one trip, and the values that it then passes to the owner.
    pub fetching: Vec<Operation>,
    pub passed: Vec<Value>,
    /// What is left for the owner.
    pub own: Vec<Operation>,
    /// Those of its stores that any lane completes, and what finds their places.
    pub stores: Vec<Store>,
    pub addressing: Vec<Operation>,
}

impl Staging {
    /// For each inner loop that all lanes reach, and that has such accesses.
    pub fn all(nest: &Nest, indices: &Indices) -> Vec<Self> {
        Self::among(&nest.operations().unwrap_or_default(), nest, indices)
    }

    fn among(operations: &[Operation], nest: &Nest, indices: &Indices) -> Vec<Self> {
        let loops = operations.iter().filter_map(|it| it.to::<For>()).filter(|it| it.counts());
        let within = |inner: For| match Self::of(inner, nest) {
            Some(staging) => vec![staging],
            None if indices.is_invariant(inner.end()) => Self::among(&inner.trip(), nest, indices),
            None => Vec::new(),
        };
        loops.flat_map(within).collect()
    }

    fn of(inner: For, nest: &Nest) -> Option<Self> {
        let has_own_element = |touch: Operation| {
            nest.rivals(touch, *inner).all(|rival| {
                let pair = Access::of(touch).zip(Access::of(rival));
                pair.is_some_and(|(one, other)| share_own_element(inner, &one, &other))
            })
        };
        let early = early_operations(nest, inner, has_own_element);
        let walks = |it: Operation| Access::of(it).is_some_and(|it| nest.walks_along(&it, inner));
        let loads =
            Vec::from_iter(early.iter().copied().filter(|&it| it.is::<Load>() && walks(it)));
        let is_early = |it: Value| {
            !is_inside(it, *inner) || it.definition().is_some_and(|it| early.contains(&it))
        };
        let is_turned = |store: &Store| {
            let access = Access::of(**store).filter(|it| share_own_element(inner, it, it));
            access.is_some()
                && walks(**store)
                && is_early(store.reference())
                && has_own_element(**store)
                && nest.rivals(**store, *inner).all(|it| loads.contains(&it))
        };
        let stores =
            Vec::from_iter(inner.trip().into_iter().filter_map(Operation::to).filter(is_turned));
        if loads.is_empty() && stores.is_empty() {
            return None;
        }
        let is_cheap = |it: Operation| it.is_arithmetic() && !is_costly_function(it);
        let choices: [&dyn Fn(Operation) -> bool; 2] =
            [&|it| it.is::<Load>(), &|it| it.is::<Load>() || is_cheap(it)];
        let choices = choices.map(|joins| Self::with(inner, &early, &loads, stores.clone(), joins));
        choices.into_iter().filter(Self::fits).min_by_key(Self::bytes_per_trip)
    }

    /// Has the lanes do the `loads`, the checks, and whatever of the sort that `joins` needs those.
    fn with(
        inner: For,
        early: &[Operation],
        loads: &[Operation],
        stores: Vec<Store>,
        joins: &dyn Fn(Operation) -> bool,
    ) -> Self {
        let (mut moved, mut loaded) = (Vec::new(), Vec::new());
        for &operation in early {
            let follows = inputs(operation).iter().any(|it| loaded.contains(it));
            let is_check = matches!(operation.view(), View::Check(_) | View::CheckBounds(_));
            if follows || loads.contains(&operation) {
                loaded.extend(operation.results());
            }
            if is_check || loads.contains(&operation) || follows && joins(operation) {
                moved.push(operation);
            }
        }
        let mut others = inner.body().entry().operations();
        let exit = *others.last().expect("it yields");
        others.retain(|it| !moved.contains(it));
        let acts = |it: Operation| {
            let harmless = Effects::READ | Effects::BOUNDS | Effects::ELEMENT;
            it == exit || !it.descendants_and_self().all(|it| Effects::of(it).are_only(harmless))
        };
        let mut own = slice(&others, acts, &[]);
        let mut passed = needs(&own);
        passed.retain(|it| it.definition().is_some_and(|it| moved.contains(&it)));
        own.pop();
        let fetching = slice(early, |it| moved.contains(&it) && it.results().is_empty(), &passed);
        let places = Vec::from_iter(stores.iter().map(|it| it.reference()));
        Self { inner, fetching, passed, own, stores, addressing: slice(early, |_| false, &places) }
    }

    fn fits(&self) -> bool {
        let borrowed = needs(&[&self.fetching[..], &self.addressing].concat());
        let can_travel = |it: &Value| it.definition().is_none() || !holds_handles(it.ty());
        self.fetching.len() <= MAX_FETCHING_OPERATIONS
            && self.bytes(MIN_STRETCH) <= MAX_BYTES
            && borrowed.iter().chain(&self.passed).all(can_travel)
    }

    /// The bytes of a trip in each of the warp's tiles. A store takes the place of a passed value.
    pub fn tiles(&self) -> Vec<usize> {
        let size = |value: Option<Value>| value.map_or(0, |it| bytes_of(it.ty()));
        let tile = |place: usize| {
            size(self.passed.get(place).copied())
                .max(size(self.stores.get(place).map(|it| it.value())))
        };
        (0..self.passed.len().max(self.stores.len())).map(tile).collect()
    }

    fn bytes_per_trip(&self) -> usize {
        self.tiles().into_iter().sum()
    }

    /// A spare column puts the rows in different banks.
    pub fn bytes(&self, stretch: usize) -> usize {
        Builder::WARP_SIZE as usize * (stretch + 1) * self.bytes_per_trip()
    }

    /// How many trips go through shared memory at a time.
    pub fn stretch(&self) -> usize {
        [32, 16, 8].into_iter().find(|&it| self.bytes(it) <= MAX_BYTES).unwrap_or(MIN_STRETCH)
    }
}
