//! Moving stores behind the loads of other partitions, so that a thread waits for memory once.

use belfry_dialects::ops::{Store, View};
use belfry_dialects::{Builder, Value};

use crate::analysis::accesses::Access;
use crate::analysis::effects::Effects;

pub fn sink_stores(accesses: &[Access]) {
    let certain = accesses.iter().filter(|it| it.is_certain());
    sink_all(certain.filter_map(|it| it.operation.to()).collect());
}

/// Each stays in its block.
pub fn sink_all(stores: Vec<Store>) {
    // The last first, so that each stops at the next.
    stores.into_iter().rev().filter(|it| it.partition().is_some()).for_each(sink);
}

/// Moves a store down to the first operation that could tell. A load of the same place on the way
/// takes the value itself.
fn sink(store: Store) {
    let mut passed = *store;
    while let Some(next) = passed.next() {
        match next.view() {
            View::Load(load) if is_same_element(load.reference(), store.reference()) => {
                load.replace_with(&[store.value()]);
                continue;
            }
            View::Load(_) if next.partition() != store.partition() => {}
            _ if next.next().is_none() || next.regions().next().is_some() => break,
            _ if Effects::of(next).are_only(Effects::INDEXING) => {}
            _ => break,
        }
        passed = next;
    }
    Builder::after(passed).insert(*store);
}

fn is_same_element(one: Value, other: Value) -> bool {
    let key = |reference: Value| {
        let element = reference.definition()?;
        let is_element = matches!(element.view(), View::Element(_) | View::ElementAt(_));
        is_element.then(|| (element.name(), element.operands()))
    };
    one == other || key(one).is_some_and(|it| Some(it) == key(other))
}
