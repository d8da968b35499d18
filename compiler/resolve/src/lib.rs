//! Name resolution, types and instantiation: syntax trees to a typed [`Program`].
//!
//! Resolution works by demand, as Chapel's does. It starts from the statements of the user's
//! modules and from `main`; a procedure's body is looked at only when a call picks it, once for
//! each set of generic arguments, and the dead branch of a `param` conditional never is.
//!
//! - [`names`]: modules, scopes and lookup
//! - [`types`]: type expressions, records, enums and generic types
//! - [`value`]: conversions, copies, default values and `const`ness
//! - [`call`]: overloads, instantiation and promotion
//! - [`expr`], [`stmt`]: one file for each family of constructs
//! - [`foreign`]: what is declared in C, or for it

mod call;
mod entry;
mod error;
mod expr;
mod foreign;
mod limits;
mod names;
mod operand;
mod resolver;
mod stmt;
mod types;
mod value;

use belfry_diagnostics::{Diagnostic, FileId, SourceMap, Span};
use belfry_typed::Program;

/// What to resolve.
#[derive(Default)]
pub struct Request {
    /// The files named on the command line.
    pub files: Vec<FileId>,
    pub main_module: Option<String>,
    /// Each `-sname=value`, with the value as Chapel text.
    pub settings: Vec<(String, String)>,
    /// Whether the program makes run-time checks.
    pub checks: bool,
    /// Whether its kernels are built for the emulated GPU alone.
    pub emulated_only: bool,
    /// Whether the error for an unknown name offers a similar one.
    pub suggests: bool,
}

/// A file of the user's that is not on the command line.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// That of a module, wherever modules are searched for.
    Module(&'a str),
    /// That of the module which this name may be a slip for.
    ModuleLike(&'a str),
    File(&'a std::path::Path),
    /// One that is made for an `extern { }` block, and declares what its C does.
    Declarations(&'a str, Span),
}

/// Finds the file, if there is one that has not been read, and adds it to the sources.
pub type FindModule<'a> = dyn Fn(Wanted, &mut SourceMap) -> Result<Option<FileId>, Diagnostic> + 'a;

pub struct Resolved {
    /// `None` if `diagnostics` holds an error.
    pub program: Option<Program>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn resolve(request: &Request, sources: &mut SourceMap, find_module: &FindModule) -> Resolved {
    let trees = typed_arena::Arena::new();
    let mut resolver = resolver::Resolver::new(request, sources, find_module, &trees);
    let outcome = resolver.whole_program();
    let outcome = resolver.late_failure.map_or(outcome, Err);
    let mut diagnostics = resolver.warnings;
    match outcome {
        Ok(()) => Resolved { program: Some(resolver.program), diagnostics },
        Err(failure) => {
            diagnostics.extend(failure.0);
            Resolved { program: None, diagnostics }
        }
    }
}
