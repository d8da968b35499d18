//! What the verifiers share.

use belfry_dialects::ops::Launch;
use belfry_dialects::{Diagnostic, Operation};
use rustc_hash::FxHashSet;

use crate::Outcome;

/// Fails at the first operation in `scope` for which `fault` gives the end of a sentence about it.
pub fn check_each(
    scope: Operation,
    mut fault: impl FnMut(Operation) -> Option<&'static str>,
) -> Outcome {
    scope.descendants().into_iter().try_for_each(|operation| {
        let Some(fault) = fault(operation) else { return Ok(()) };
        let message = format!("internal error: '{}' {fault}", operation.name());
        Err(Diagnostic::at(operation.location(), message))
    })
}

/// The loops that have been launched so far. A pass may fit a loop to its launch, so it has one.
#[derive(Default)]
pub struct Launched(FxHashSet<&'static str>);

impl Launched {
    pub fn fault_of(&mut self, launch: Launch) -> Option<&'static str> {
        (!self.0.insert(launch.target())).then_some("runs a loop that another launch runs")
    }
}
