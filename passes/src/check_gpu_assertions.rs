//! `check-gpu-assertions`: reports a GPU assertion in a loop that was not outlined.
//!
//! It changes nothing. An eligible loop is no longer a `par.forall` by now, and neither is a loop
//! inside one, so any assertion that is left has failed. The call `assertOnGpu()` gets the words of
//! Chapel 1.28, and the attributes get today's, with the chain of calls.

use belfry_dialects::ops::{Assertion, CallStep, Forall, Function, Obstacle, ObstacleKind};
use belfry_dialects::{Diagnostic, Module, Note};

use crate::Outcome;
use crate::analysis::eligibility::describe;

pub fn run(module: &Module) -> Outcome {
    module.operation().find_all::<Forall>().into_iter().try_for_each(check)
}

fn check(forall: Forall) -> Outcome {
    let obstacles = forall.obstacles().unwrap_or_default();
    let (Some(assertion), Some(obstacle)) = (forall.assertion(), obstacles.first()) else {
        return Ok(());
    };
    let (subject, notes) = match assertion {
        Assertion::Call => ("containing assertOnGpu()", vec![call_note(obstacle)]),
        Assertion::OnGpu => ("is marked with @assertOnGpu but", attribute_notes(obstacle)),
        Assertion::Eligible => {
            ("is marked with @gpu.assertEligible but", attribute_notes(obstacle))
        }
    };
    let message = format!("Loop {subject} is not eligible for execution on a GPU");
    let context = forall.enclosing::<Function>().and_then(|function| {
        let message = format!("In function '{}':", function.chapel_name()?);
        Some(Box::new(Note::at(function.location(), message)))
    });
    Err(Diagnostic { context, notes, ..Diagnostic::at(forall.location(), message) })
}

fn call_note(obstacle: &Obstacle) -> Note {
    let at = library_entry(obstacle).map_or(obstacle.at, |entry| obstacle.calls[entry].at);
    match (obstacle.kind, obstacle.calls.last()) {
        (ObstacleKind::OuterVariable, Some(call)) if at == obstacle.at => {
            Note::at(call.at, "call has outer var access")
        }
        (ObstacleKind::OuterVariable, _) => Note::at(at, "call has outer var access"),
        (ObstacleKind::Primitive, _) => Note::at(at, "primitive is not fast and local"),
        _ => Note::at(at, describe(obstacle)),
    }
}

/// The culprit, then the calls that lead to it from the innermost outwards.
fn attribute_notes(obstacle: &Obstacle) -> Vec<Note> {
    let place = |depth| if depth == 0 { " in loop body" } else { "" };
    let entry = library_entry(obstacle);
    let culprit = match entry {
        None => Note::at(obstacle.at, describe(obstacle)),
        Some(depth) => {
            let CallStep { callee, at, .. } = obstacle.calls[depth];
            let place = place(depth);
            Note::at(at, format!("use of ineligible standard library function '{callee}'{place}"))
        }
    };
    let calls = obstacle.calls[..entry.unwrap_or(obstacle.calls.len())].iter().enumerate().rev();
    let trace = calls.map(|(depth, CallStep { callee, at, .. })| {
        Note::at(*at, format!("  reached via call to '{callee}'{} here", place(depth)))
    });
    [culprit].into_iter().chain(trace).collect()
}

/// Which call enters the standard library for good, if the obstacle is in there.
fn library_entry(obstacle: &Obstacle) -> Option<usize> {
    let is_library = |call: &&CallStep| call.declared.site().is_some_and(|it| it.is_in_library());
    let depth = obstacle.calls.iter().rev().take_while(is_library).count();
    (depth > 0).then(|| obstacle.calls.len() - depth)
}
