//! Replacing a variable by values, which the `scf` operations that store to it pass on.

use belfry_dialects::ops::{Component, For, Load, Store, Variable, View};
use belfry_dialects::{Block, Builder, Operation, Region, TypeKind, Value};
use indexmap::IndexMap;

use crate::analysis::variables::Uses;

/// A longer tuple is better off in memory.
const MAX_PARTS: usize = 32;
/// The same, if a part is chosen at run time.
const MAX_SELECTED_PARTS: usize = 4;

pub fn promote_variables(scope: Operation) {
    let mut pending = scope.find_all::<Variable>();
    while let Some(variable) = pending.pop() {
        select_components(variable.result());
        if is_taken_apart(variable.result()) {
            pending.extend(split(variable));
        } else if let Some(uses) = Uses::of(variable.result()).filter(|it| it.fields.is_empty()) {
            let accesses = Vec::from_iter(uses.accesses.iter().map(|it| it.operation));
            promote(variable, accesses);
        }
    }
}

/// Makes each access to a part that is chosen at run time one to every part, outside any loop that
/// may yet be written out.
fn select_components(tuple: Value) {
    let TypeKind::Tuple(parts) = tuple.ty().element().kind() else { return };
    let is_direct = |user: &Operation| user.is::<Load>() || user.is::<Store>();
    let may_be_known =
        |it: &Operation| it.to::<For>().is_some_and(|it| it.end().as_constant().is_some());
    for component in tuple.users().into_iter().filter_map(Operation::to::<Component>) {
        let users = component.result().users();
        let is_settled = component.index().as_constant().is_none()
            && !component.ancestors().any(|it| may_be_known(&it));
        if parts.len() > MAX_SELECTED_PARTS || !users.iter().all(is_direct) || !is_settled {
            continue;
        }
        for user in users {
            let b = Builder::before(user);
            let fields = (0..parts.len())
                .map(|it| (b.equals(component.index(), it as i64), b.field(tuple, it)));
            let choose = |(is_chosen, field), value| b.select(is_chosen, value, b.load(field));
            if let Some(store) = user.to::<Store>() {
                fields.for_each(|part| b.store(choose(part, store.value()), part.1));
                user.erase();
            } else {
                let first = b.load(b.field(tuple, 0));
                let chosen = fields
                    .skip(1)
                    .fold(first, |rest, (is, field)| b.select(is, b.load(field), rest));
                user.replace_with(&[chosen]);
            }
        }
        component.erase();
    }
}

/// Whether it is a tuple that is only used by its fields, or loaded and stored.
fn is_taken_apart(variable: Value) -> bool {
    let TypeKind::Tuple(parts) = variable.ty().element().kind() else { return false };
    parts.len() <= MAX_PARTS
        && variable.users().into_iter().all(|user| match user.view() {
            View::Store(store) => store.value() != variable,
            View::Field(field) => !is_pointed_at(field.result()),
            view => matches!(view, View::Load(_)),
        })
}

/// A pointer to one part may be moved on to its neighbours.
fn is_pointed_at(part: Value) -> bool {
    part.users().into_iter().any(|user| match user.view() {
        View::Field(_) | View::Component(_) => is_pointed_at(user.result()),
        view => matches!(view, View::Address(address) if address.escapes()),
    })
}

/// Gives each part a variable of its own.
fn split(variable: Variable) -> Vec<Variable> {
    let b = Builder::before(*variable);
    let parts = variable.result().ty().element().parts();
    let parts = Vec::from_iter(parts.into_iter().map(|ty| b.variable(ty, None)));
    for user in variable.result().users() {
        let b = Builder::before(user);
        match user.view() {
            View::Field(field) => user.replace_with(&[parts[field.index()]]),
            View::Store(store) => {
                b.unpack(store.value())
                    .into_iter()
                    .zip(&parts)
                    .for_each(|(value, &part)| b.store(value, part));
                user.erase();
            }
            _ => user.replace_with(&[b.tuple(&Vec::from_iter(parts.iter().map(|&it| b.load(it))))]),
        }
    }
    variable.erase();
    parts.into_iter().filter_map(Value::defined_by).collect()
}

fn promote(variable: Variable, accesses: Vec<Operation>) {
    let (home, ty) = (variable.block(), variable.result().ty().element());
    let can_pass_on = |holder: Operation| match holder.view() {
        // Its combiner knows its results.
        View::For(inner) => !inner.is_parallel(),
        view => matches!(view, View::If(_) | View::While(_)),
    };
    let is_reachable = |store: &Operation| {
        let mut holders = store.ancestors().skip(1).take_while(|&it| it != home.parent());
        home.ancestor_of(*store).is_some() && holders.all(can_pass_on)
    };
    if !accesses.iter().filter(|it| it.is::<Store>()).all(is_reachable) {
        return;
    }
    // A load in another block of the region runs after the whole of this one.
    let (here, later): (Vec<_>, Vec<_>) =
        accesses.into_iter().partition(|&it| home.ancestor_of(it).is_some());
    let last = pass_through(home, here, Builder::before(*variable).poison(ty));
    later.into_iter().for_each(|load| load.replace_with(&[last]));
    variable.erase();
}

/// Replaces the `accesses` in `block`, and returns the value at its end.
fn pass_through(block: Block, accesses: Vec<Operation>, mut current: Value) -> Value {
    let mut by_holder = IndexMap::<_, Vec<_>>::new();
    for access in accesses {
        by_holder
            .entry(block.ancestor_of(access).expect("it is in the block"))
            .or_default()
            .push(access);
    }
    by_holder.sort_by(|a, _, b, _| b.precedes(*a).cmp(&a.precedes(*b)));
    for (holder, accesses) in by_holder {
        if let Some(store) = holder.to::<Store>() {
            current = store.value();
            store.erase();
        } else if accesses.iter().any(|it| it.is::<Store>()) {
            current = pass_around(holder, &accesses, current);
        } else {
            accesses.into_iter().for_each(|load| load.replace_with(&[current]));
        }
    }
    current
}

/// Gives `holder` one more result, which is the value after it.
fn pass_around(holder: Operation, accesses: &[Operation], before: Value) -> Value {
    let repeats = holder.is_serial_loop();
    let holder = Builder::extend(holder, repeats.then_some(before), before.ty());
    let within =
        |region: Region| Vec::from_iter(accesses.iter().copied().filter(|&it| region.contains(it)));
    for (region, accesses) in Vec::from_iter(holder.regions().map(|it| (it, within(it)))) {
        if region.is_empty() {
            Builder::at_end(region.add_block(&[]), holder.location()).scf_yield(&[]);
        }
        let block = region.entry();
        let start = if repeats { block.add_argument(before.ty()) } else { before };
        let (end, exit) =
            (pass_through(block, accesses, start), block.terminator().expect("it ends"));
        exit.set_operands(&[exit.operands(), vec![end]].concat());
    }
    holder.results().pop().expect("it has been given one")
}
