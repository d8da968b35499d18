//! `verify-outline`: checks that each eligible loop is a launch, whose code needs nothing of the host.
//!
//! Such code has no parallel loop, `on`, global or array on the heap. No loop has two launches.

use belfry_dialects::ops::{Function, View};
use belfry_dialects::{Module, Operation};

use super::promises::{Launched, check_each};
use crate::Outcome;

pub fn run(module: &Module) -> Outcome {
    let mut launched = Launched::default();
    module.top_level::<Function>().into_iter().try_for_each(|function| {
        let is_eligible = function.holds_headers();
        check_each(*function, |operation| match operation.view() {
            _ if is_eligible => needs_the_host(operation).then_some("is left in an eligible loop"),
            View::Forall(forall) if forall.is_eligible() => Some("is eligible, but not outlined"),
            View::Launch(launch) => launched.fault_of(launch),
            _ => None,
        })
    })
}

fn needs_the_host(operation: Operation) -> bool {
    use View::*;
    match operation.view() {
        Forall(_) | Launch(_) | CountLaunch(_) | On(_) | GlobalRef(_) => true,
        ArrayCopy(_) | Free(_) | Pin(_) | Unpin(_) => true,
        Alloc(alloc) => alloc.capacity().is_none(),
        _ => false,
    }
}
