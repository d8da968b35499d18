//! Statements that hold others, loops apart: branches, error handling, tasks and locality.

use super::statement::{into_block, plain};
use crate::ast::{Block, Catch, Condition, Linkage, Manager, StmtKind, When};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    /// An `if` and its whole chain of `else if`s, which may be long, without recursion.
    pub(super) fn if_statement(&mut self) -> Parse<StmtKind> {
        let (condition, then) = self.if_arm()?;
        let mut later_arms = Vec::new();
        while self.at(Token::Else) && self.peek_ahead(1) == Token::If {
            self.advance();
            later_arms.push((self.span(), self.if_arm()?));
        }
        let last = self.after(Token::Else, Self::statement_as_block)?;
        let otherwise = later_arms.into_iter().rfold(last, |otherwise, (start, arm)| {
            let (condition, then) = arm;
            Some(into_block(plain(StmtKind::If { condition, then, otherwise }, self.since(start))))
        });
        Ok(StmtKind::If { condition, then, otherwise })
    }

    fn if_arm(&mut self) -> Parse<(Condition, Block)> {
        self.advance();
        Ok((self.condition()?, self.body_after(Token::Then)?))
    }

    /// An expression, or `var name = value`, or the same with `const`.
    pub(super) fn condition(&mut self) -> Parse<Condition> {
        let mutable = self.eat(Token::Var);
        if !mutable && !self.eat(Token::Const) {
            return self.expression().map(Condition::Expr);
        }
        let name = self.variable_name()?;
        self.expect(Token::Assign)?;
        Ok(Condition::Binding { name, mutable, value: self.expression()? })
    }

    pub(super) fn select_statement(&mut self) -> Parse<StmtKind> {
        self.advance();
        let subject = self.expression()?;
        let opener = self.expect(Token::OpenBrace)?;
        let mut cases = Vec::new();
        let mut has_otherwise = false;
        while !matches!(self.peek(), Token::CloseBrace | Token::End) {
            if self.at(Token::Otherwise) && std::mem::replace(&mut has_otherwise, true) {
                self.error(self.span(), "a 'select' can have only one 'otherwise'");
            }
            cases.extend(self.recovering(Self::case, Self::check_block));
        }
        self.close(opener, Token::CloseBrace)?;
        Ok(StmtKind::Select { subject, cases })
    }

    fn case(&mut self) -> Parse<When> {
        if self.eat(Token::When) {
            Ok(When { values: self.list(Self::expression)?, body: self.body()? })
        } else if self.eat(Token::Otherwise) {
            self.eat(Token::Do);
            Ok(When { values: Vec::new(), body: self.statement_as_block()? })
        } else {
            Err(self.expected("'when' or 'otherwise'"))
        }
    }

    /// `try statement`, or `try { ... }` with its handlers; likewise `try!`.
    pub(super) fn try_statement(&mut self) -> Parse<StmtKind> {
        let halts = self.at(Token::TryBang);
        self.advance();
        if self.at_declaration() {
            return Err(self.expected("a statement that is not a declaration"));
        }
        let has_block = self.at(Token::OpenBrace);
        let body = self.statement_as_block()?;
        let mut catches = Vec::new();
        while has_block && self.eat(Token::Catch) {
            catches.push(self.catch()?);
        }
        Ok(StmtKind::Try { body, catches, halts })
    }

    /// After `catch`: `{ ... }`, `e { ... }`, `e: T { ... }` or `(e: T) { ... }`.
    fn catch(&mut self) -> Parse<Catch> {
        let filter = |it: &mut Self| {
            Ok((Some(it.variable_name()?), it.after(Token::Colon, Self::expression)?))
        };
        let (name, ty) = match self.peek() {
            Token::OpenParen => self.enclosed(Token::OpenParen, filter)?,
            Token::Name => filter(self)?,
            _ => (None, None),
        };
        Ok(Catch { name, ty, body: self.block()? })
    }

    pub(super) fn manage_statement(&mut self) -> Parse<StmtKind> {
        self.advance();
        Ok(StmtKind::Manage { managers: self.list(Self::manager)?, body: self.body()? })
    }

    fn manager(&mut self) -> Parse<Manager> {
        let manager = self.expression()?;
        if !self.eat(Token::As) {
            return Ok(Manager { manager, kind: None, resource: None });
        }
        Ok(Manager { manager, kind: self.variable_kind(), resource: Some(self.variable_name()?) })
    }

    pub(super) fn labeled_statement(&mut self) -> Parse<StmtKind> {
        self.advance();
        let label = self.name()?;
        if !self.at_loop() && !matches!(self.peek(), Token::At | Token::Pragma) {
            return Err(self.expected("a loop after the label"));
        }
        Ok(StmtKind::Labeled { label, body: Box::new(self.statement()?) })
    }

    /// `on target body` or `on target var x = ...;`
    pub(super) fn on_statement(&mut self) -> Parse<StmtKind> {
        self.advance();
        let target = self.expression()?;
        if matches!(self.peek(), Token::Var | Token::Const | Token::Ref | Token::Param) {
            return Ok(StmtKind::RemoteVar {
                target,
                declaration: self.variables(Linkage::Chapel)?,
            });
        }
        Ok(StmtKind::On { target, body: self.body()? })
    }

    pub(super) fn local_or_serial_statement(&mut self) -> Parse<StmtKind> {
        let is_local = self.at(Token::Local);
        self.advance();
        let condition = self.starts_expression(0).then(|| self.expression()).transpose()?;
        let body = self.body()?;
        Ok(match is_local {
            true => StmtKind::Local { condition, body },
            false => StmtKind::Serial { condition, body },
        })
    }

    /// `begin statement` or `cobegin { ... }`, with any `with` clause.
    pub(super) fn task_statement(&mut self) -> Parse<StmtKind> {
        let is_begin = self.at(Token::Begin);
        self.advance();
        let intents = self.task_intents()?;
        Ok(match is_begin {
            true => StmtKind::Begin { intents, body: self.statement_as_block()? },
            false => StmtKind::Cobegin { intents, body: self.block()? },
        })
    }
}
