//! Checks of the typed program. They only report.
//!
//! None may refuse a valid program, so each is silent about what it cannot follow.

mod emptiness;
mod flows;
mod lifetimes;
mod origins;

use belfry_diagnostics::{Diagnostic, Note};
use belfry_typed::{Body, Program};

/// Which checks to make.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Checks {
    pub lifetimes: bool,
    pub nil: bool,
}

/// The mistakes in the user's code, in the order of its text.
pub fn check(program: &Program, checks: Checks) -> Vec<Diagnostic> {
    let (mut origins, mut mistakes) = (origins::Origins::new(program), Vec::new());
    for (id, function) in program.functions.iter_enumerated() {
        let Body::Chapel(body) = &function.body else { continue };
        if function.in_library || function.is_trusted || id == Program::ENTRY {
            continue;
        }
        let flows = origins.enter(id, body);
        let found = [
            checks.lifetimes.then(|| lifetimes::check(&mut origins, id, body, &flows)),
            checks.nil.then(|| emptiness::check(&origins, body)),
        ];
        let context = function.is_declared.then(|| Note {
            span: Some(function.span),
            message: format!("In function '{}':", function.name),
        });
        mistakes.extend(
            found
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| Diagnostic { context: context.clone().map(Box::new), ..it }),
        );
    }
    mistakes.sort_by_key(|mistake| mistake.span.map(|span| (span.file, span.start)));
    mistakes.dedup_by_key(|mistake| mistake.span);
    mistakes
}
