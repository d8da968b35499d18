//! Checks of the typed program. Each reads one function, and only reports.
//!
//! None may refuse a valid program, so each is silent about what it cannot follow.

mod lifetimes;
mod origins;
mod transfers;

use belfry_diagnostics::{Diagnostic, Note};
use belfry_typed::{Body, Program};

/// The mistakes in the user's code, in the order of its text.
pub fn check(program: &Program) -> Vec<Diagnostic> {
    let (mut origins, mut mistakes) = (origins::Origins::new(program), Vec::new());
    for (id, function) in program.functions.iter_enumerated() {
        let Body::Chapel(body) = &function.body else { continue };
        if function.in_library || function.is_trusted || id == Program::ENTRY {
            continue;
        }
        let found =
            [lifetimes::check(program, &mut origins, id, body), transfers::check(program, body)];
        let context = function.is_declared.then(|| Note {
            span: Some(function.span),
            message: format!("In function '{}':", function.name),
        });
        mistakes.extend(
            found.concat().into_iter().map(|it| Diagnostic { context: context.clone(), ..it }),
        );
    }
    mistakes.sort_by_key(|mistake| mistake.span.map(|span| (span.file, span.start)));
    mistakes.dedup_by_key(|mistake| mistake.span);
    mistakes
}
