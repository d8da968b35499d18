//! `check-gpu-assertions`: reports a GPU assertion in a loop that was not outlined.
//!
//! It changes nothing. An eligible loop is no longer a `par.forall` by now, and neither is a loop
//! inside one, so any assertion that is left has failed. The call `assertOnGpu()` gets the words of
//! Chapel 1.28, and the attributes get today's, with the chain of calls. Both give only the first
//! reason, so the details list them all, in our own words.

use belfry_dialects::ops::{Assertion, CallStep, Forall, Function, Obstacle, ObstacleKind};
use belfry_dialects::{Diagnostic, Module, Note};

use crate::Outcome;
use crate::report::explain::{fault, is_implicit, library_entry, reason, remedy, user_location};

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
    let details = obstacles.iter().map(detail).collect();
    Err(Diagnostic { context, notes, details, ..Diagnostic::at(forall.location(), message) })
}

fn detail(obstacle: &Obstacle) -> Note {
    Note::at(user_location(obstacle), format!("{}; {}", reason(obstacle), remedy(obstacle)))
}

fn call_note(obstacle: &Obstacle) -> Note {
    let at = library_entry(obstacle).map_or(obstacle.at, |entry| obstacle.calls[entry].at);
    match (obstacle.kind, obstacle.calls.last()) {
        (ObstacleKind::OuterVariable, Some(call)) if at == obstacle.at => {
            Note::at(call.at, "call has outer var access")
        }
        (ObstacleKind::OuterVariable, _) => Note::at(at, "call has outer var access"),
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
            let what = match is_implicit(callee) {
                true => "it".to_owned(),
                false => {
                    format!("use of ineligible standard library function '{callee}'{place}, which")
                }
            };
            Note::at(at, format!("{what} {}; {}", fault(obstacle), remedy(obstacle)))
        }
    };
    let calls = obstacle.calls[..entry.unwrap_or(obstacle.calls.len())].iter().enumerate().rev();
    let trace = calls.map(|(depth, CallStep { callee, at, .. })| {
        Note::at(*at, format!("  reached via call to '{callee}'{} here", place(depth)))
    });
    [culprit].into_iter().chain(trace).collect()
}

/// The note of today's Chapel compiler, or where that would blame a primitive, our own.
fn describe(obstacle: &Obstacle) -> String {
    let name = obstacle.name.unwrap_or_default();
    match obstacle.kind {
        ObstacleKind::Recursion => "function is recursive".into(),
        ObstacleKind::NoGpuCallee => "function is marked as not eligible for GPU execution".into(),
        ObstacleKind::NoGpuParent => "parent function disallows execution on a GPU".into(),
        ObstacleKind::OuterVariable => "called function has outer var access".into(),
        ObstacleKind::Extern => format!(
            "function calls out to extern function ({name}), which is not marked as GPU eligible"
        ),
        _ => format!("it {}; {}", fault(obstacle), remedy(obstacle)),
    }
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    const PROGRAM: &str = r#"
        par.global @count "count" : i64
        func.func private @belfry_wait()
        func.func private @inner() {
          %0 = par.global_ref @count : !par.ref<i64>
          return
        } loc("a.chpl":1:1)
        func.func private @outer() {
          func.call @outer() : () -> ()
          func.call @inner() : () -> ()
          return
        } loc("a.chpl":2:1)
        func.func private @flush() {
          func.call @belfry_wait() : () -> () loc("$BELFRY/IO.chpl":2:1)
          return
        } loc("$BELFRY/IO.chpl":1:1)
        func.func @main(%n: i64) {
          par.forall (%n) attributes {assertion = "eligible"} {
          ^body(%p: i64):
            func.call @outer() : () -> ()
            func.call @flush() : () -> () loc("a.chpl":7:1)
            par.on %n, %n { par.yield } loc("a.chpl":8:1)
            par.yield
          }
          return
        }"#;

    #[test]
    fn the_details_name_every_culprit_and_a_remedy() {
        let module = Module::parse(PROGRAM, "test.mlir").unwrap();
        crate::prepare::mark_gpu_eligibility::run(&module);
        let show = |note: Note| format!("{}: {}", note.position.unwrap(), note.message);
        let details: Vec<_> = run(&module).unwrap_err().details.into_iter().map(show).collect();
        let expected = [
            "a.chpl:2: it calls 'outer', which is recursive; \
             use a loop instead, or compile with --gpu-recursion",
            "a.chpl:1: by way of 'outer' it calls 'inner', which uses the module-level variable \
             'count'; pass the variable as an argument, or make it a 'const'",
            "a.chpl:7: it calls 'flush', which does what only the host can, such as reading a clock; move that out of the loop",
            "a.chpl:8: it has an 'on' statement; put the 'on' statement around the loop",
        ];
        assert_eq!(details, expected);
    }
}
