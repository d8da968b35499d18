//! The parts of a record that a loop may change under another name.
//!
//! A record that holds an array is read before the launch. Such a part of it becomes a capture of
//! its own instead, by reference, so that the runtime can see what it overlaps.

use belfry_dialects::ops::{Field, Forall, Load};
use belfry_dialects::{Builder, Operation, SymbolTable, TypeKind, Value};

use crate::analysis::aliases::OuterStores;
use crate::analysis::captures::free_values;
use crate::analysis::layout::holds_handles;

pub fn capture_changing_parts(forall: Forall, symbols: &SymbolTable) {
    let stores = OuterStores::of(forall, symbols);
    let uses = |record: Value| record.users().into_iter().filter(move |&it| forall.contains(it));
    let mut pending = free_values(forall.regions());
    while let Some(record) = pending.pop() {
        if !is_read_ahead(record) || !stores.may_change(record) {
            continue;
        }
        uses(record).filter_map(Operation::to).for_each(load_by_fields);
        let fields = uses(record).filter_map(Operation::to::<Field>);
        for field in fields.filter(|field| stores.may_change(field.result())) {
            pending.push(Builder::before(*forall).insert(*field).result());
        }
    }
}

/// Whether it is a reference to a record that holds an array.
fn is_read_ahead(value: Value) -> bool {
    let TypeKind::Ref(pointee) = value.ty().kind() else { return false };
    matches!(pointee.kind(), TypeKind::Tuple(_)) && holds_handles(pointee)
}

fn load_by_fields(load: Load) {
    let b = Builder::before(*load);
    let indices = 0..load.result().ty().parts().len();
    let parts = Vec::from_iter(indices.map(|index| b.load(b.field(load.reference(), index))));
    load.replace_with(&[b.tuple(&parts)]);
}
