//! What resolution is asked for, and how it asks for files.

use belfry_diagnostics::{Diagnostic, FileId, SourceMap, Span};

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
    /// Whether every module may leave errors unhandled, as a prototype module may.
    pub permits_unhandled: bool,
    /// Whether it is in the preview edition of the language.
    pub is_preview: bool,
    /// Whether to make an index, and for its sake to resolve what nothing calls.
    pub is_for_editor: bool,
    /// Who will call it, if it is to be a library.
    pub caller: Option<Caller>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    C,
    Python,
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
