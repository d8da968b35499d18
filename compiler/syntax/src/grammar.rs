//! The rules of the language: a method of [`Parser`] for each, and a module for each area.
//!
//! A rule starts at its first token. One that a keyword selects takes that keyword unchecked.

mod bracket;
mod control;
mod declaration;
mod expression;
mod loops;
mod module;
mod operand;
mod operator;
mod procedure;
mod statement;

use crate::ast::{Expr, ExprKind, Ident, Pattern, Stmt};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

/// Names that are used like any other, but that no variable may take.
pub const RESERVED_NAMES: [&str; 17] = [
    "bool",
    "bytes",
    "complex",
    "domain",
    "imag",
    "index",
    "int",
    "locale",
    "nil",
    "none",
    "nothing",
    "real",
    "string",
    "subdomain",
    "this",
    "uint",
    "void",
];

impl Parser<'_> {
    pub(crate) fn file(&mut self) -> Vec<Stmt> {
        self.statements_until(Token::End, Self::statement)
    }

    fn name(&mut self) -> Parse<Ident> {
        let span = self.expect(Token::Name)?;
        Ok(Ident { name: self.source(span).into(), span })
    }

    /// The name of a new variable.
    fn variable_name(&mut self) -> Parse<Ident> {
        let name = self.name()?;
        self.check_not_reserved(name);
        Ok(name)
    }

    fn check_not_reserved(&mut self, Ident { name, span }: Ident) {
        if RESERVED_NAMES.contains(&name.as_str()) {
            self.error(span, format!("expected a name, found the reserved word '{name}'"));
        }
    }

    /// `a`, `_` or `(a, (b, _))`
    fn pattern(&mut self) -> Parse<Pattern> {
        let start = self.span();
        match self.peek() {
            Token::Underscore => Ok(Pattern::Ignored(self.advance())),
            Token::OpenParen => {
                let parts = self.enclosed(Token::OpenParen, |it| {
                    it.list_with_trailing_comma(|it| it.nested(Self::pattern))
                })?;
                Ok(Pattern::Tuple(parts, self.since(start)))
            }
            _ => self.variable_name().map(Pattern::Name),
        }
    }

    /// Reads an expression again as a loop's index, once the `in` after it has shown it to be one.
    fn index_pattern(&mut self, Expr { kind, span }: Expr) -> Parse<Pattern> {
        match kind {
            ExprKind::Name(name) => {
                self.check_not_reserved(Ident { name, span });
                Ok(Pattern::Name(Ident { name, span }))
            }
            ExprKind::Ignored => Ok(Pattern::Ignored(span)),
            ExprKind::Tuple(parts) => {
                let parts = parts.into_iter().map(|part| self.index_pattern(part));
                Ok(Pattern::Tuple(parts.collect::<Parse<_>>()?, span))
            }
            _ => Err(self.error(span, "expected a name or a tuple of names before 'in'")),
        }
    }
}
