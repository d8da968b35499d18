//! `carry-elements`: keeps in a register an element that an inner loop stores and loads again.
//!
//! ```text
//! for k { C[i] += x(k) }              =>    c = C[i]; for k { c += x(k) }; C[i] = c
//! for j { U[j] = f(U[j - 1]) }        =>    u = U[0]; for j { u = f(u); U[j] = u }
//! ```
//!
//! Its trips then pass on a value, which the other choices can see.

use belfry_dialects::ops::{For, Load, Store};
use belfry_dialects::{Builder, Operation, Optimization, Value};

use super::Scheduler;
use crate::analysis::accesses::{Access, reference_of};
use crate::analysis::effects::{Effects, is_speculable};
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;
use crate::analysis::slices::{inputs, is_inside};
use crate::analysis::trips::share_own_element;
use crate::report::remarks::line_of;
use crate::rewrite::copier::Copier;
use crate::rewrite::normalize::normalize;

impl Scheduler<'_> {
    pub(super) fn carry_elements(&mut self, site: &LaunchSite, nest: &Nest) {
        let is_serial = |it: &For| {
            it.counts() && !it.is_parallel() && !Effects::inside(**it).may(Effects::FAIL)
        };
        let mut loops = nest.body.find_all::<For>().into_iter().filter(is_serial);
        let Some(carry) = loops.find_map(|inner| Carry::of(inner, nest)) else { return };
        let (name, line) = (site.name_of(carry.store.array()), line_of(carry.inner.location()));
        let what = format!("the loop of line {line} keeps an element of {name} in a register");
        self.about(Optimization::CarryElements).applied(site.source.op, what);
        carry.apply();
        normalize(nest.body);
        self.consider(Optimization::CarryElements, Self::carry_elements, site);
    }
}

struct Carry {
    inner: For,
    store: Access,
    /// The accesses that the register stands in for.
    replaced: Vec<Access>,
    /// Whether the element is the same in all trips, so that one store at the end will do.
    is_fixed: bool,
}

impl Carry {
    fn of(inner: For, nest: &Nest) -> Option<Self> {
        let mut stores = nest.accesses_in(*inner).filter(|it| it.operation.is::<Store>());
        stores.find_map(|&store| {
            let rivals: Vec<_> =
                nest.rivals(store.operation, *inner).map(Access::of).collect::<Option<_>>()?;
            let is_plain = |it: &Access| {
                it.is_whole()
                    && it.is_comparable_with(&store)
                    && (it.operation.is::<Load>() || it.operation.is::<Store>())
            };
            (is_plain(&store) && rivals.iter().all(is_plain)).then_some(())?;
            Self::fixed(inner, store, &rivals).or_else(|| Self::moving(inner, store, &rivals))
        })
    }

    fn fixed(inner: For, store: Access, rivals: &[Access]) -> Option<Self> {
        let is_counted = |it: Operation| {
            it.to::<For>().is_some_and(|it| {
                it.counts() && !it.is_parallel() && can_hoist(it.end(), inner, None)
            })
        };
        let is_fixed = !rivals.is_empty()
            && rivals.iter().all(|it| it.place() == store.place())
            && can_hoist(store.element.result(), inner, None)
            && loops_around(store.operation, inner).all(is_counted)
            && rivals.iter().all(|it| store.operation.block().ancestor_of(it.operation).is_some());
        is_fixed.then(|| Self { inner, store, replaced: [rivals, &[store]].concat(), is_fixed })
    }

    fn moving(inner: For, store: Access, rivals: &[Access]) -> Option<Self> {
        let is_in_each_trip = |it: &Access| it.operation.block() == inner.body().entry();
        let earlier = Vec::from_iter(store.place().iter().map(|it| it.moved(inner.counter(), -1)));
        let is_fixed_but_for_counter =
            |term: &Value| *term == inner.counter() || !is_inside(*term, *inner);
        let loads = rivals.iter().filter(|it| is_in_each_trip(it) && it.place() == earlier);
        let replaced = Vec::from_iter(loads.copied());
        let is_carried = is_in_each_trip(&store)
            && share_own_element(inner, &store, &store)
            && earlier.iter().all(|it| it.terms.keys().all(is_fixed_but_for_counter))
            && rivals.iter().all(|it| !it.writes())
            && replaced
                .first()
                .is_some_and(|it| can_hoist(it.element.result(), inner, Some(inner.counter())));
        is_carried.then_some(Self { inner, store, replaced, is_fixed: false })
    }

    fn apply(self) {
        let (b, inner, ty) = (Builder::before(*self.inner), self.inner, self.store.moved_type());
        let mut copier = Copier::binding(&[inner.counter()], &[b.i64(0)]);
        let mut hoist = |value| hoist(&b, value, inner, &mut copier);
        let loops = loops_around(self.store.operation, inner).filter_map(Operation::to::<For>);
        let ends = Vec::from_iter(loops.map(|it| hoist(it.end())));
        let runs = b.all(ends.into_iter().map(|end| b.not(b.equals(end, 0))));
        let source = if self.is_fixed { self.store } else { self.replaced[0] };
        let (place, register) = (hoist(source.element.result()), b.variable(ty, None));
        let in_partition = |access: Operation| {
            self.store.operation.partition().into_iter().for_each(|it| access.set_partition(it))
        };
        let load = |b: Builder| {
            let first = b.load(place);
            in_partition(first.definition().expect("it is a result"));
            vec![first]
        };
        b.store(b.if_else(runs, &[ty], load, |b| vec![b.zero(ty)])[0], register);

        if self.is_fixed {
            Builder::after(*inner)
                .if_then(runs, |b| in_partition(*b.make_store(b.load(register), place)));
            for access in self.replaced.iter().map(|it| it.operation) {
                let is_place = |it| Some(it) == reference_of(access);
                let operands = access
                    .operands()
                    .into_iter()
                    .map(|it| if is_place(it) { register } else { it });
                access.set_operands(&operands.collect::<Vec<_>>());
            }
        } else {
            let earlier = Builder::at_start(inner.body().entry(), inner.location()).load(register);
            self.replaced.iter().for_each(|it| it.operation.replace_with(&[earlier]));
            Builder::after(self.store.operation)
                .store(self.store.operation.operands()[0], register);
        }
    }
}

/// From the innermost out to `outer`.
fn loops_around(operation: Operation, outer: For) -> impl Iterator<Item = Operation> {
    operation.ancestors().skip(1).take_while(move |&it| outer.contains(it))
}

/// Whether `value` can be computed before `inner`, given a value for the `counter`.
fn can_hoist(value: Value, inner: For, counter: Option<Value>) -> bool {
    !is_inside(value, *inner)
        || Some(value) == counter
        || value.definition().is_some_and(|it| {
            (is_speculable(it) || Effects::of(it) == Effects::BOUNDS | Effects::ELEMENT)
                && inputs(it).into_iter().all(|it| can_hoist(it, inner, counter))
        })
}

fn hoist(b: &Builder, value: Value, inner: For, copier: &mut Copier) -> Value {
    if let Some(definition) = value.definition().filter(|&it| inner.contains(it)) {
        inputs(definition).into_iter().for_each(|it| _ = hoist(b, it, inner, copier));
        copier.copy(b, definition);
    }
    copier.get(value)
}
