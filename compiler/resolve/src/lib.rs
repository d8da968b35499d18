//! Name resolution, types and instantiation: syntax trees to a typed [`Program`].
//!
//! Resolution works by demand, as Chapel's does. It starts from the statements of the user's
//! modules and from `main`; a procedure's body is looked at only when a call picks it, once for
//! each set of generic arguments, and the dead branch of a `param` conditional never is.
//!
//! - [`declarations`]: modules, scopes and lookup
//! - [`instances`]: the types and functions that have been made from those so far
//! - [`body`]: the resolver of one body, which reads the first and adds to the second
//! - [`index`]: what each name has meant, for an editor
//! - [`lang_items`]: all that the compiler knows of the library by name

mod body;
mod declarations;
mod error;
mod index;
mod instances;
mod lang_items;
mod limits;
mod operand;
mod request;

use belfry_diagnostics::{Diagnostic, SourceMap};
use belfry_typed::Program;
pub use index::{Declared, Index, Kind};
pub use request::{Caller, FindModule, Request, Wanted};

pub struct Resolved {
    /// `None` if `diagnostics` holds an error.
    pub program: Option<Program>,
    pub diagnostics: Vec<Diagnostic>,
    /// Empty unless it is for an editor.
    pub index: Index,
}

pub fn resolve(request: &Request, sources: &mut SourceMap, find_module: &FindModule) -> Resolved {
    let trees = typed_arena::Arena::new();
    let mut decls = declarations::Declarations::new(sources, find_module, &trees, request.suggests);
    let (mut instances, mut program) = (instances::Instances::default(), Program::default());
    let outcome = body::resolve_program(request, &mut decls, &mut instances, &mut program);
    let index = match request.is_for_editor {
        true => index::make(&decls, &instances, &program),
        false => Index::default(),
    };
    let mut diagnostics = decls.warnings;
    let Err(mut failure) = outcome else {
        return Resolved { program: Some(program), diagnostics, index };
    };
    assert!(!failure.mistakes.is_empty(), "a failure follows from no mistake");
    failure.mistakes.sort_by_key(|mistake| mistake.span.map(|span| (span.file, span.start)));
    diagnostics.extend(failure.mistakes);
    Resolved { program: None, diagnostics, index }
}
