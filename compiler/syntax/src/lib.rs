//! Chapel text to syntax trees.
//!
//! `lexer` cuts the text into tokens, `parser` is a cursor over them that reports errors and
//! recovers from them, and `grammar` has a function for each rule of the language.

pub mod ast;
mod grammar;
mod lexer;
mod parser;

use belfry_diagnostics::{Diagnostic, FileId, Span};

/// Parses one file. Any text yields a tree: a statement that does not parse is left in it as
/// [`ast::StmtKind::Error`].
///
/// Recursion is bounded by [`NESTING_LIMIT`], which takes more stack than a thread has by default.
pub fn parse(file: FileId, text: &str) -> Parsed {
    let (lexemes, errors) = lexer::tokenize(file, text);
    let mut parser = parser::Parser::new(text, lexemes, errors);
    let statements = parser.file();
    let span = Span { file, start: 0, end: text.len() as u32 };
    Parsed { file: ast::Block { statements, span }, errors: parser.into_errors() }
}

#[derive(Debug)]
pub struct Parsed {
    pub file: ast::Block,
    /// In the order of the text.
    pub errors: Vec<Diagnostic>,
}

/// How deep statements and expressions may nest. Chains such as `a + b + c` and `else if` are flat.
pub const NESTING_LIMIT: usize = 1000;

fn syntax_error(span: Span, message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(span, format!("syntax error: {message}"))
}

/// For an editor to offer.
pub const KEYWORDS: &str = "
    align atomic begin bool borrowed break by bytes catch class cobegin coforall complex config const continue defer
    delete dmapped do domain else enum except export extern false for forall foreach forwarding if imag implements
    import in index init inline inout int interface iter label let local locale manage module new nil none nothing on
    only operator otherwise out override owned param private proc public real record reduce ref require return scan
    select serial shared sparse string subdomain sync then this throw throws true try type uint union unmanaged use
    var void when where while with yield zip";

/// Whether a program cannot declare something called `word`.
pub fn is_reserved(word: &str) -> bool {
    grammar::RESERVED_NAMES.contains(&word)
        || <lexer::Token as logos::Logos>::lexer(word).next() != Some(Ok(lexer::Token::Name))
}
