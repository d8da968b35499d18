//! A cursor over the tokens, which knows no grammar.
//!
//! A rule that cannot go on reports why and returns [`Reported`]. That travels up to the nearest
//! list of statements, which skips the rest of the broken one.

mod recovery;

use std::fmt::Display;

use belfry_diagnostics::{Diagnostic, Span};

use crate::ast::Ident;
use crate::lexer::{Lexeme, Token};
use crate::{NESTING_LIMIT, syntax_error};

pub struct Parser<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme>,
    /// For each opening bracket that is closed, the position of its partner.
    closers: Vec<Option<usize>>,
    braces_balance: bool,
    position: usize,
    depth: usize,
    errors: Vec<Diagnostic>,
    /// Where the last unexpected token was. A second complaint there would be an echo.
    stumbled_at: Option<usize>,
}

/// Proof that an error has been recorded.
pub struct Reported(());

pub type Parse<T> = Result<T, Reported>;

/// Looking at tokens.
impl<'a> Parser<'a> {
    pub fn new(text: &'a str, lexemes: Vec<Lexeme>, errors: Vec<Diagnostic>) -> Self {
        let closers = recovery::match_brackets(&lexemes);
        let count = |token| lexemes.iter().filter(|lexeme| lexeme.token == token).count();
        let braces_balance = count(Token::OpenBrace) == count(Token::CloseBrace);
        Self {
            text,
            lexemes,
            closers,
            braces_balance,
            position: 0,
            depth: 0,
            errors,
            stumbled_at: None,
        }
    }

    fn lexeme(&self, ahead: usize) -> Lexeme {
        self.lexemes[(self.position + ahead).min(self.lexemes.len() - 1)]
    }

    pub fn peek(&self) -> Token {
        self.peek_ahead(0)
    }

    pub fn peek_ahead(&self, ahead: usize) -> Token {
        self.lexeme(ahead).token
    }

    /// The token after the partner of the opening bracket that is `ahead` tokens on.
    pub fn peek_past_brackets(&self, ahead: usize) -> Option<Token> {
        let closer = (*self.closers.get(self.position + ahead)?)?;
        Some(self.lexemes[closer + 1].token)
    }

    /// Whether the opening bracket at `opener` has a partner.
    pub fn is_closed(&self, opener: Span) -> bool {
        let position = self.lexemes.partition_point(|lexeme| lexeme.span.start < opener.start);
        self.closers[position].is_some()
    }

    /// Whether the file has as many `}` as `{`.
    pub fn braces_balance(&self) -> bool {
        self.braces_balance
    }

    pub fn at(&self, token: Token) -> bool {
        self.peek() == token
    }

    /// Whether the next token is a name spelled `word`.
    pub fn at_word(&self, word: &str) -> bool {
        self.at(Token::Name) && self.spelling() == word
    }

    /// The text of the next token.
    pub fn spelling(&self) -> &'a str {
        self.source(self.span())
    }

    pub fn source(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The span of the next token.
    pub fn span(&self) -> Span {
        self.lexeme(0).span
    }

    /// From the start of `start` to the end of the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous().span)
    }

    fn previous(&self) -> Lexeme {
        self.lexemes[self.position.saturating_sub(1)]
    }
}

/// Taking tokens.
impl Parser<'_> {
    pub fn advance(&mut self) -> Span {
        let span = self.span();
        self.position += usize::from(!self.at(Token::End));
        span
    }

    /// Takes the next token, of whatever kind, as a name.
    pub fn advance_as_name(&mut self) -> Ident {
        Ident { name: self.spelling().into(), span: self.advance() }
    }

    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.at(token);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, token: Token) -> Parse<Span> {
        if self.at(token) { Ok(self.advance()) } else { Err(self.expected(token.describe())) }
    }

    /// Takes the `;` that ends a statement. One that is missing at the end of a line is reported
    /// there, and parsing goes on as if it were present.
    pub fn semicolon(&mut self) -> Parse<()> {
        if self.eat(Token::Semicolon) {
            return Ok(());
        }
        if !self.lexeme(0).starts_line && !self.at(Token::CloseBrace) {
            return Err(self.expected("';'"));
        }
        let last = self.previous().span;
        self.stumble(self.mismatch(Span { start: last.end, ..last }, "';'"));
        Ok(())
    }

    /// Takes `closer`, the partner of the bracket at `opener`.
    pub fn close(&mut self, opener: Span, closer: Token) -> Parse<()> {
        if self.eat(closer) {
            return Ok(());
        }
        let mut error = self.mismatch(self.span(), closer.describe());
        if self.source(opener.to(self.span())).contains('\n') {
            error = error.with_note(opener, format!("to match this '{}'", self.source(opener)));
        }
        Err(self.stumble(error))
    }
}

/// Combining rules.
impl Parser<'_> {
    /// `(token rule)?`
    pub fn after<T>(
        &mut self,
        token: Token,
        rule: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<Option<T>> {
        self.eat(token).then(|| rule(self)).transpose()
    }

    /// `rule (, rule)*`
    pub fn list<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(Token::Comma) {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// `rule (, rule)* ,?`, where a closing bracket or a `;` comes next.
    pub fn list_with_trailing_comma<T>(
        &mut self,
        mut rule: impl FnMut(&mut Self) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        use Token::*;
        let mut items = vec![rule(self)?];
        while self.eat(Comma)
            && !matches!(self.peek(), CloseParen | CloseBracket | CloseBrace | Semicolon)
        {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// `rule` between `opener` and its partner.
    pub fn enclosed<T>(
        &mut self,
        opener: Token,
        rule: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<T> {
        let start = self.expect(opener)?;
        let inside = rule(self)?;
        self.close(start, closer_of(opener))?;
        Ok(inside)
    }

    /// A list, perhaps empty, between `opener` and its partner.
    pub fn enclosed_list<T>(
        &mut self,
        opener: Token,
        rule: impl FnMut(&mut Self) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        self.enclosed(
            opener,
            |it| if it.at(closer_of(opener)) { Ok(vec![]) } else { it.list(rule) },
        )
    }

    /// Runs a rule that may reach itself again. Past the limit, gives up on the file.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth == NESTING_LIMIT {
            let message = format!("this is nested more than {NESTING_LIMIT} levels deep");
            let reported = self.error(self.span(), message);
            self.give_up();
            return Err(reported);
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }
}

fn closer_of(opener: Token) -> Token {
    match opener {
        Token::OpenParen => Token::CloseParen,
        Token::OpenBracket => Token::CloseBracket,
        _ => Token::CloseBrace,
    }
}

/// Reporting errors.
impl Parser<'_> {
    pub fn error(&mut self, span: Span, message: impl Display) -> Reported {
        self.errors.push(syntax_error(span, message));
        Reported(())
    }

    /// Reports what parses, but is not allowed.
    pub fn forbid(&mut self, span: Span, message: &str) {
        self.errors.push(Diagnostic::error(span, message));
    }

    /// Reports that the next token is not `what`.
    pub fn expected(&mut self, what: &str) -> Reported {
        self.stumble(self.mismatch(self.span(), what))
    }

    fn mismatch(&self, span: Span, expected: &str) -> Diagnostic {
        let found = match self.peek() {
            token @ (Token::Quoted | Token::ForeignCode | Token::End) => token.describe().into(),
            _ => format!("'{}'", self.spelling()),
        };
        let error = syntax_error(span, format!("expected {expected}, found {found}"));
        match self.peek() {
            Token::PlusPlus | Token::MinusMinus => {
                let sign = &self.spelling()[1..];
                error.with_note(span, format!("Chapel has no {found}; write '{sign}= 1'"))
            }
            _ => error,
        }
    }

    /// Records an error about the next token, unless it follows from an earlier one.
    fn stumble(&mut self, error: Diagnostic) -> Reported {
        let repeated = self.stumbled_at.replace(self.position) == Some(self.position);
        if !repeated && !self.at(Token::Invalid) && self.previous().token != Token::Invalid {
            self.errors.push(error);
        }
        Reported(())
    }

    /// The errors in order. Of those on one line, the later mostly follow from the first.
    pub fn into_errors(mut self) -> Vec<Diagnostic> {
        let start = |error: &Diagnostic| error.span.map_or(0, |span| span.start as usize);
        self.errors.sort_by_key(start);
        let line_ends: Vec<_> = self.text.match_indices('\n').map(|(offset, _)| offset).collect();
        self.errors.dedup_by_key(|error| line_ends.partition_point(|&end| end < start(error)));
        self.errors
    }
}
