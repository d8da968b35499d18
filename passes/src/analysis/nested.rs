//! Arrays of arrays in parallel loops.
//!
//! For an eligible loop the runtime makes a table with a copy of each inner array's header, so the
//! loop may use the inner arrays but not replace them.

use belfry_dialects::ops::View;
use belfry_dialects::{Operation, Type, TypeKind, Value};

use super::layout::holds_handles;

/// Whether `operation` names an element that is an array of plain elements, only to load it.
pub fn reads_inner_array(operation: Operation) -> bool {
    let only_loads =
        |user: &Operation| matches!(user.view(), View::Load(_) | View::DebugVariable(_));
    matches!(operation.view(), View::Element(_) | View::ElementAt(_))
        && inner_type(operation.operands()[0].ty()).is_some()
        && operation.result().users().iter().all(only_loads)
}

/// Whether `array` has just been loaded from an array of arrays.
pub fn is_inner_array(array: Value) -> bool {
    let Some(View::Load(load)) = array.definition().map(Operation::view) else { return false };
    load.reference().definition().is_some_and(reads_inner_array)
}

/// The type of the inner arrays, if a loop can reach those of an `outer` array of this type.
pub fn inner_type(outer: Type) -> Option<Type> {
    let inner = outer.element();
    matches!(inner.kind(), TypeKind::Array(array) if !holds_handles(array.element)).then_some(inner)
}
