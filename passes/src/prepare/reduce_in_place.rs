//! `reduce-in-place`: on a GPU, updates the arrays that a loop reduces into, instead of shares of them.
//!
//! ```mlir
//! par.forall init { par.share "add" %S ... }        scf.if ...on the host... { ...as before... } else {
//!   body { %share[%k] += %x }                 =>      par.forall { par.atomic "add" %S[%k] (%x) }
//! ```
//!
//! A share for each of a card's threads would not fit. But a loop cannot know how many tasks it has,
//! so each update of an element may count as one, whose share starts afresh and is merged at once.
//! `schedule-loops` then gives each block bins for a small array.
//!
//! It skips a loop that has other private variables, or does more with a share than update elements.

use belfry_abi::HOST;
use belfry_dialects::ops::{
    AtomicUpdate, BinaryOp, CastOp, Extract, FloatPredicate, Forall, If, Load, MathOp, MemoryOrder,
    Share, Store, Tuple, View,
};
use belfry_dialects::{Builder, Module, Operation, Type, TypeKind, Value};
use indexmap::IndexSet;

use crate::analysis::effects::Effects;
use crate::analysis::slices::slice;
use crate::analysis::trips::accumulation;
use crate::rewrite::scope::Scope;
use crate::rewrite::simplify::simplify;
use crate::rewrite::versions::choice_instead_of;

pub fn run(module: &Module) {
    let mut scope = Scope::of(module.body());
    for forall in module.operation().find_all::<Forall>().into_iter().rev() {
        let shares = shares_of(forall);
        if !shares.is_empty() && shares.len() == forall.privates().len() {
            add_twin(forall, &mut scope);
        }
    }
    module.operation().find_all::<Share>().iter().for_each(|share| share.erase());
}

fn shares_of(forall: Forall) -> Vec<Share> {
    forall
        .init()
        .blocks()
        .take(1)
        .flat_map(|it| it.operations())
        .filter_map(Operation::to)
        .collect()
}

fn add_twin(forall: Forall, scope: &mut Scope) {
    let b = Builder::before(*forall);
    let twin = b.clone_op(forall);
    simplify(*twin);
    let shares = shares_of(twin);
    let arrays = twin.privates().into_iter().map(|private| {
        let loads =
            private.users().into_iter().map(Operation::to::<Load>).collect::<Option<Vec<_>>>()?;
        Some(Vec::from_iter(loads.iter().map(|it| it.result())))
    });
    let found = arrays.zip(&shares).map(|(arrays, &share)| Update::all(&arrays?, share));
    let Some(updates) = found.collect::<Option<Vec<_>>>() else { return twin.erase() };

    let is_on_host = b.equals(scope.current_sublocale(&b), HOST);
    let [on_host, on_gpu] = choice_instead_of(&b, *forall, is_on_host);
    // It has no obstacle that the user need hear of.
    on_host.scf_yield(
        &on_host.insert(*forall.set_obstacles(Some(Vec::new())).set_assertion(None)).results(),
    );
    let wanted = Vec::from_iter(shares.iter().flat_map(|it| it.operands()));
    slice(&twin.init().entry().operations(), |_| false, &wanted)
        .into_iter()
        .for_each(|it| _ = on_gpu.insert(it));
    on_gpu.scf_yield(&on_gpu.insert(*twin).results());
    for ((private, share), updates) in twin.privates().into_iter().zip(shares).zip(updates) {
        updates.into_iter().for_each(|it| it.make_atomic(share));
        private.users().into_iter().for_each(|load| load.replace_with(&[share.total()]));
    }
    twin.body().entry().truncate_arguments(twin.operands().len());
    [twin.deinit(), twin.init()].iter().for_each(|region| region.clear());
}

/// A store into an element of a share, and the loads of that element which it depends on.
struct Update {
    store: Store,
    loads: Vec<Load>,
}

impl Update {
    /// `None` if anything else is done with the `arrays`, which are all one share.
    fn all(arrays: &[Value], share: Share) -> Option<Vec<Self>> {
        let (mut loads, mut stores, mut pending) = (Vec::new(), Vec::new(), arrays.to_vec());
        while let Some(value) = pending.pop() {
            for user in value.users() {
                match user.view() {
                    View::ArrayView(_)
                    | View::Element(_)
                    | View::ElementAt(_)
                    | View::Field(_)
                    | View::Component(_) => pending.push(user.result()),
                    View::Load(load) => loads.push(load),
                    View::Store(store) if store.value() != value => stores.push(store),
                    View::Dim(_)
                    | View::CheckBounds(_)
                    | View::Free(_)
                    | View::DebugVariable(_) => {}
                    _ => return None,
                }
            }
        }
        let mut pair = |store: Store| {
            let own = Vec::from_iter(loads.extract_if(.., |it: &mut Load| {
                are_alike(it.reference(), store.reference(), arrays)
                    && only_leads_to(it.result(), store, share.update())
            }));
            (!own.is_empty()).then_some(Self { store, loads: own })
        };
        let updates = stores.into_iter().map(&mut pair).collect::<Option<Vec<_>>>()?;
        (loads.is_empty() && arrays.iter().all(|it| it.ty() == share.total().ty()))
            .then_some(updates)
    }

    fn make_atomic(self, share: Share) {
        for load in self.loads {
            let b = Builder::before(*load);
            load.replace_with(&[part_of_type(&b, share.start(), load.result().ty())]);
        }
        merge(
            &Builder::before(*self.store),
            share.update(),
            self.store.reference(),
            self.store.value(),
        );
        self.store.erase();
    }
}

/// Whether two values are computed in the same way from the same things.
fn are_alike(one: Value, other: Value, arrays: &[Value]) -> bool {
    let steps = one.definition().zip(other.definition());
    one == other
        || arrays.contains(&one) && arrays.contains(&other)
        || steps.is_some_and(|(first, second)| {
            let is_alike = match (first.view(), second.view()) {
                (View::Constant(_), _) => {
                    one.as_constant().is_some_and(|it| Some(it) == other.as_constant())
                }
                (View::Field(first), View::Field(second)) => first.index() == second.index(),
                // The loop's own update comes after both.
                (View::Element(_) | View::ElementAt(_) | View::Component(_) | View::Load(_), _) => {
                    true
                }
                _ => {
                    BinaryOp::from_name(first.name()).is_some()
                        || CastOp::from_name(first.name()).is_some()
                }
            };
            let mut operands = first.operands().into_iter().zip(second.operands());
            is_alike
                && first.name() == second.name()
                && operands.all(|(one, other)| are_alike(one, other, arrays))
        })
}

/// Whether all that is done with the `old` value is to update it, and `store` the result.
fn only_leads_to(old: Value, store: Store, update: AtomicUpdate) -> bool {
    let operators: &[BinaryOp] = match update {
        AtomicUpdate::Add => &[BinaryOp::Add, BinaryOp::AddFloat],
        AtomicUpdate::And => &[BinaryOp::And],
        AtomicUpdate::Or => &[BinaryOp::Or],
        AtomicUpdate::Xor => &[BinaryOp::Xor],
        _ => return only_chooses(old, store),
    };
    let accumulates = |old, new| accumulation(old, new).is_some_and(|it| operators.contains(&it));
    match store.value().defined_by::<Tuple>() {
        None => accumulates(old, store.value()),
        Some(new) => {
            let parts: Option<Vec<_>> =
                old.users().into_iter().map(Operation::to::<Extract>).collect();
            parts.is_some_and(|parts| {
                parts.len() == new.parts().len()
                    && parts.iter().all(|it| accumulates(it.result(), new.parts()[it.index()]))
            })
        }
    }
}

/// Whether `old` is only compared, to choose what `store` stores or whether it does.
fn only_chooses(old: Value, store: Store) -> bool {
    let (mut reached, mut searched) = (IndexSet::from([old]), 0);
    while let Some(&value) = reached.get_index(searched) {
        searched += 1;
        for user in value.users().into_iter().filter(|&it| it != *store) {
            let step =
                if matches!(user.view(), View::ScfYield(_)) { user.block().parent() } else { user };
            let is_idle = |it: Operation| {
                it == *store || Effects::of(it).are_only(Effects::INDEXING | Effects::READ)
            };
            let chooses = matches!(step.view(), View::Select(_))
                || step.is::<If>() && step.descendants().into_iter().all(is_idle);
            let compares = step.is_arithmetic() && step.result().ty() == Type::i1();
            if !chooses && !compares {
                return false;
            }
            reached.extend(step.results());
        }
    }
    true
}

/// All the numbers in the `start` of an element are the same.
fn part_of_type(b: &Builder, start: Value, ty: Type) -> Value {
    if start.ty() == ty { start } else { part_of_type(b, b.extract(start, 0), ty) }
}

fn merge(b: &Builder, update: AtomicUpdate, place: Value, value: Value) {
    match value.ty().kind() {
        TypeKind::Tuple(_) => {
            b.unpack(value)
                .into_iter()
                .enumerate()
                .for_each(|(index, part)| merge(b, update, b.field(place, index), part));
        }
        TypeKind::Float(_) if update != AtomicUpdate::Add => merge_extreme(b, update, place, value),
        _ => _ = b.atomic(update, MemoryOrder::Relaxed, place, &[value]),
    }
}

/// In a reduction a NaN wins, which it does not in an atomic `min` or `max`.
fn merge_extreme(b: &Builder, update: AtomicUpdate, place: Value, value: Value) {
    let attempts = b.scf_while(&[]);
    let inside = b.in_block(attempts.before().entry());
    let old = inside.atomic(AtomicUpdate::Read, MemoryOrder::Relaxed, place, &[]);
    let predicate = if update == AtomicUpdate::Min {
        FloatPredicate::LessOrEqual
    } else {
        FloatPredicate::GreaterOrEqual
    };
    let stays =
        inside.or(inside.compare_floats(predicate, old, value), inside.math(MathOp::IsNan, &[old]));
    let exchange = |b: Builder| {
        let found =
            b.atomic(AtomicUpdate::CompareExchange, MemoryOrder::Relaxed, place, &[old, value]);
        vec![b.compare_floats(FloatPredicate::NotEqual, found, old)]
    };
    inside.scf_condition(
        inside.if_else(stays, &[Type::i1()], |b| vec![b.bool(false)], exchange)[0],
        &[],
    );
    b.in_block(attempts.after().entry()).scf_yield(&[]);
}
