//! The outer variables and the objects that a loop passes to the calls that it delegates.

use belfry_dialects::ops::{Call, Forall};
use belfry_dialects::{Builder, Value};

use crate::analysis::captures::free_values;
use crate::analysis::delegation::{is_left_to_host, is_on_heap};

fn references_passed(forall: Forall) -> impl Iterator<Item = Value> {
    let calls = forall.find_all::<Call>().into_iter().filter(|call| call.is_delegated());
    calls.flat_map(Call::arguments).filter(|it| it.ty().is_reference())
}

/// If so, the kernel must have the objects themselves, and no copies of their fields.
pub fn passes_objects(forall: Forall) -> bool {
    references_passed(forall).any(is_on_heap)
}

/// Captures the host's address of each variable that only the host uses, so that no copy is made.
pub fn leave_to_host(forall: Forall) {
    let passed = Vec::from_iter(references_passed(forall));
    for variable in free_values(forall.regions()) {
        if passed.contains(&variable) && is_left_to_host(variable, *forall) {
            let address = Builder::before(*forall).address(variable);
            let b = Builder::at_start(forall.body().entry(), forall.location());
            let there = b.as_reference(address, variable.ty().element());
            variable.replace_uses_within(forall.body(), there);
        }
    }
}
