//! The operations that some values are computed from.

use belfry_dialects::{Operation, Value};
use rustc_hash::FxHashSet;

use super::captures::free_values;

/// Its operands, and what its regions use from outside.
pub fn inputs(operation: Operation) -> Vec<Value> {
    [operation.operands(), free_values(operation.regions())].concat()
}

/// Those of `operations` that are `roots`, or that the roots or the `wanted` values need, in order.
pub fn slice(
    operations: &[Operation],
    is_root: impl Fn(Operation) -> bool,
    wanted: &[Value],
) -> Vec<Operation> {
    let mut needed: FxHashSet<_> = wanted.iter().copied().collect();
    let mut is_needed = |&operation: &Operation| {
        let is_needed =
            is_root(operation) || operation.results().iter().any(|it| needed.contains(it));
        if is_needed {
            needed.extend(inputs(operation));
        }
        is_needed
    };
    let mut found: Vec<_> = operations.iter().rev().filter(|it| is_needed(it)).copied().collect();
    found.reverse();
    found
}

/// The values that `operations` use and do not define.
pub fn needs(operations: &[Operation]) -> Vec<Value> {
    let mut seen: FxHashSet<_> = operations.iter().flat_map(|it| it.results()).collect();
    operations.iter().flat_map(|&it| inputs(it)).filter(|&it| seen.insert(it)).collect()
}

/// Whether `value` is defined somewhere inside `scope`.
pub fn is_inside(value: Value, scope: Operation) -> bool {
    scope.contains(value.block().parent())
}
