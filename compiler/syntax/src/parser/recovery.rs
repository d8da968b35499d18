//! Finding the end of a statement that did not parse.

use super::{Parse, Parser, closer_of};
use crate::lexer::Lexeme;
use crate::lexer::Token::{self, *};

impl Parser<'_> {
    /// Runs a statement's `rule`. If that fails, skips to where the next statement seems to start,
    /// always by at least one token, and hands each block on the way to `check_block`.
    pub fn recovering<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Parse<T>,
        check_block: impl Fn(&mut Self),
    ) -> Option<T> {
        let start = self.position;
        if let Ok(parsed) = rule(self) {
            return Some(parsed);
        }
        // With a brace astray here, nothing later can be placed in its block.
        if !self.braces_balance
            && self.position > start
            && matches!(self.peek(), OpenBrace | CloseBrace | Invalid)
        {
            self.give_up();
        }
        // Walk again from the start, so as to leave every bracket that the error is inside.
        let failure = std::mem::replace(&mut self.position, start);
        while self.position < failure {
            self.skip_tree();
        }
        let indentation = self.lexemes[start].indentation;
        while !self.at(End) && (self.position == start || !self.at_boundary(indentation)) {
            if self.at_plain_block() { check_block(self) } else { self.skip_tree() }
        }
        None
    }

    /// Goes to the end of the file, where open blocks then close in silence.
    pub(super) fn give_up(&mut self) {
        self.position = self.lexemes.len() - 1;
        self.stumbled_at = Some(self.position);
    }

    /// Skips a token, or a pair of brackets and all between them.
    fn skip_tree(&mut self) {
        self.position = self.closers[self.position].unwrap_or(self.position) + 1;
    }

    /// Whether a statement on a line with this `indentation` seems to be over.
    fn at_boundary(&self, indentation: u32) -> bool {
        let next = self.lexeme(0);
        let outdented = next.starts_line && next.indentation <= indentation;
        match (self.previous().token, next.token) {
            (_, CloseBrace) => true,
            (_, Else | Catch | Then | CloseParen | CloseBracket) => false,
            (Semicolon, _) => true,
            (_, OpenBrace) => false,
            (CloseBrace, _) => outdented || self.closes_statements(self.position - 1),
            _ => outdented,
        }
    }

    /// Whether braces open here that hold statements, unlike a domain's, an enum's or a `select`'s.
    fn at_plain_block(&self) -> bool {
        self.at(OpenBrace)
            && !matches!(self.peek_ahead(1), When | Otherwise)
            && self.closers[self.position].is_some_and(|closer| self.closes_statements(closer))
    }

    fn closes_statements(&self, closer: usize) -> bool {
        let last = self.lexemes[..closer].last();
        last.is_some_and(|last| matches!(last.token, Semicolon | CloseBrace | OpenBrace))
    }
}

/// For each opening bracket, the position of its partner. Braces are trusted over other brackets,
/// and a `;` abandons open parentheses, so that one left unclosed does not upset the rest.
pub(super) fn match_brackets(lexemes: &[Lexeme]) -> Vec<Option<usize>> {
    let mut closers = vec![None; lexemes.len()];
    let mut open: Vec<(usize, Token)> = Vec::new();
    for (position, &Lexeme { token, .. }) in lexemes.iter().enumerate() {
        match token {
            OpenParen | OpenBracket | OpenBrace => open.push((position, closer_of(token))),
            Semicolon => while open.pop_if(|(_, closer)| *closer == CloseParen).is_some() {},
            CloseBrace => while open.pop_if(|(_, closer)| *closer != CloseBrace).is_some() {},
            _ => {}
        }
        if let Some((opener, _)) = open.pop_if(|(_, closer)| *closer == token) {
            closers[opener] = Some(position);
        }
    }
    closers
}
