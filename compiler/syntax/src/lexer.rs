//! Text to tokens.

pub mod number;
pub mod quoted;
mod token;

use belfry_diagnostics::{Diagnostic, FileId, Span};
use logos::{FilterResult, Lexer, Logos};
pub use token::Token;

use crate::syntax_error;

/// The tokens of `text`, the last of which is [`Token::End`], and an error for each
/// [`Token::Invalid`] among them.
pub fn tokenize(file: FileId, text: &str) -> (Vec<Lexeme>, Vec<Diagnostic>) {
    let mut lexer = Token::lexer(text);
    if text.starts_with(BYTE_ORDER_MARK) {
        lexer.bump(BYTE_ORDER_MARK.len_utf8());
    }
    let (mut lexemes, mut errors) = (Vec::<Lexeme>::new(), Vec::new());
    while let Some(mut result) = lexer.next() {
        let previous = lexemes.last();
        if result == Ok(Token::OpenBrace) && previous.is_some_and(|it| it.token == Token::Extern) {
            result = foreign_code(&mut lexer);
        }
        let span = Span { file, start: lexer.span().start as u32, end: lexer.span().end as u32 };
        let token = result.unwrap_or_else(|error| {
            errors.push(syntax_error(span, error.describe(lexer.slice())));
            Token::Invalid
        });
        lexemes.push(Lexeme::after(previous, token, span, text));
    }
    // On the last line that holds anything, which is where a message about it is of use.
    let end = lexemes.last().map_or(0, |last| last.span.end);
    let span = Span { file, start: end, end };
    lexemes.push(Lexeme { token: Token::End, span, starts_line: true, indentation: 0 });
    (lexemes, errors)
}

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A token and its place. Layout means nothing in Chapel, but it guides recovery from errors.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
    pub starts_line: bool,
    /// The bytes before the first token of this line.
    pub indentation: u32,
}

impl Lexeme {
    fn after(previous: Option<&Lexeme>, token: Token, span: Span, text: &str) -> Self {
        let gap = &text[previous.map_or(0, |it| it.span.end as usize)..span.start as usize];
        let (starts_line, indentation) = match (gap.rsplit_once('\n'), previous) {
            (Some((_, margin)), _) => (true, margin.len() as u32),
            (None, Some(previous)) => (false, previous.indentation),
            (None, None) => (true, gap.len() as u32),
        };
        Self { token, span, starts_line, indentation }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LexError {
    #[default]
    StrayCharacter,
    /// The text that would have closed the token, and where the search for it ended.
    Unclosed { closer: &'static str, found: &'static str },
}

impl LexError {
    fn describe(self, text: &str) -> String {
        match self {
            Self::StrayCharacter => format!("unexpected character '{}'", text.escape_debug()),
            Self::Unclosed { closer, found } => format!("expected {closer}, found {found}"),
        }
    }
}

/// Gives the rest of the file to a token that is never closed.
fn unclosed(lexer: &mut Lexer<Token>, closer: &'static str) -> LexError {
    lexer.bump(lexer.remainder().len());
    LexError::Unclosed { closer, found: "the end of the file" }
}

/// Skips the rest of a `/* */` comment. They nest.
fn block_comment(lexer: &mut Lexer<Token>) -> FilterResult<(), LexError> {
    let rest = lexer.remainder().as_bytes();
    let (mut length, mut depth) = (0, 1);
    while depth > 0 {
        (length, depth) = match rest[length..] {
            [] => return FilterResult::Error(unclosed(lexer, "'*/' to close this comment")),
            [b'/', b'*', ..] => (length + 2, depth + 1),
            [b'*', b'/', ..] => (length + 2, depth - 1),
            _ => (length + 1, depth),
        };
    }
    lexer.bump(length);
    FilterResult::Skip
}

/// Extends the `{` after `extern` to its `}`, by C's rules for comments and quotes.
fn foreign_code(lexer: &mut Lexer<Token>) -> Result<Token, LexError> {
    let rest = lexer.remainder();
    let through = |start: usize, closer: &str| {
        rest[start..].find(closer).map_or(rest.len(), |offset| start + offset + closer.len())
    };
    let (mut length, mut depth) = (0, 1);
    while depth > 0 {
        (length, depth) = match rest.as_bytes()[length..] {
            [] => return Err(unclosed(lexer, "'}' to close this extern block")),
            [b'{', ..] => (length + 1, depth + 1),
            [b'}', ..] => (length + 1, depth - 1),
            [b'/', b'/', ..] => (through(length + 2, "\n"), depth),
            [b'/', b'*', ..] => (through(length + 2, "*/"), depth),
            [quote @ (b'"' | b'\''), ..] => {
                let (Ok(body) | Err(body)) = quoted::length(&rest[length + 1..], quote);
                (length + 1 + body, depth)
            }
            _ => (length + 1, depth),
        };
    }
    lexer.bump(length);
    Ok(Token::ForeignCode)
}
