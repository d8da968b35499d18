//! Blocks, the choice among statements, and the statements that hold no others.

use belfry_diagnostics::Span;

use super::operator;
use crate::ast::{Actual, Attribute, Block, ExprKind, Ident, Stmt, StmtKind, Visibility};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

type StatementRule<'a> = fn(&mut Parser<'a>) -> Parse<Stmt>;

impl<'a> Parser<'a> {
    /// Statements up to `end`. Errors stop here.
    pub(super) fn statements_until(&mut self, end: Token, rule: StatementRule<'a>) -> Vec<Stmt> {
        let mut statements = Vec::new();
        while !self.at(end) && !self.at(Token::End) {
            let start = self.span();
            let statement = self.recovering(rule, Self::check_block);
            statements.push(statement.unwrap_or_else(|| plain(StmtKind::Error, self.since(start))));
        }
        statements
    }

    /// Parses a block of a broken statement, only for the errors in it.
    pub(super) fn check_block(&mut self) {
        drop(self.nested(Self::block));
    }

    pub(super) fn block(&mut self) -> Parse<Block> {
        self.block_of(Self::statement)
    }

    pub(super) fn block_of(&mut self, rule: StatementRule<'a>) -> Parse<Block> {
        let start = self.expect(Token::OpenBrace)?;
        let statements = self.statements_until(Token::CloseBrace, rule);
        // Only the end of the file can be in the way. What the block holds is worth keeping.
        drop(self.close(start, Token::CloseBrace));
        Ok(Block { statements, span: self.since(start) })
    }

    /// `do statement` or a block.
    pub(super) fn body(&mut self) -> Parse<Block> {
        self.body_after(Token::Do)
    }

    pub(super) fn body_after(&mut self, keyword: Token) -> Parse<Block> {
        if self.eat(keyword) {
            self.statement_as_block()
        } else if self.at(Token::OpenBrace) {
            self.block()
        } else {
            Err(self.expected(&format!("{} or '{{'", keyword.describe())))
        }
    }

    pub(super) fn statement_as_block(&mut self) -> Parse<Block> {
        self.statement().map(into_block)
    }

    pub(super) fn statement(&mut self) -> Parse<Stmt> {
        self.nested(|it| {
            let (attributes, pragmas) = it.annotations()?;
            let start = it.span();
            if !(attributes.is_empty() && pragmas.is_empty() || it.at_annotatable()) {
                return Err(
                    it.expected("a declaration, a loop or a block after an attribute or pragma")
                );
            }
            let (visibility, kind) = match it.peek() {
                Token::Include => it.include()?,
                Token::Public | Token::Private => (it.visibility(), it.declaration()?),
                _ => (None, it.bare_statement()?),
            };
            Ok(Stmt { kind, span: it.since(start), attributes, pragmas, visibility })
        })
    }

    fn bare_statement(&mut self) -> Parse<StmtKind> {
        use Token::*;
        match self.peek() {
            _ if self.at_declaration() => self.declaration(),
            // A literal can start a statement only to have a method called on it.
            OpenBrace | OpenBracket if self.peek_past_brackets(0) == Some(Dot) => {
                self.simple_statement()
            }
            OpenBrace => self.block().map(StmtKind::Block),
            OpenBracket => self.bracket_loop_statement(),
            For | Forall | Foreach | Coforall => self.loop_statement(),
            While => self.while_statement(),
            Do => self.do_while_statement(),
            If => self.if_statement(),
            Select => self.select_statement(),
            Try | TryBang => self.try_statement(),
            Manage => self.manage_statement(),
            Label => self.labeled_statement(),
            On => self.on_statement(),
            Local | Serial => self.local_or_serial_statement(),
            Begin | Cobegin => self.task_statement(),
            Sync | Defer => {
                let wrap = if self.at(Sync) { StmtKind::Sync } else { StmtKind::Defer };
                self.advance();
                self.statement_as_block().map(wrap)
            }
            _ => self.simple_statement(),
        }
    }

    /// A statement that ends in its own `;`.
    fn simple_statement(&mut self) -> Parse<StmtKind> {
        let kind = if self.at(Token::Semicolon) {
            StmtKind::Empty
        } else if self.eat(Token::Return) {
            let is_bare = matches!(self.peek(), Token::Semicolon | Token::CloseBrace);
            StmtKind::Return((!is_bare).then(|| self.value()).transpose()?)
        } else if self.eat(Token::Yield) {
            StmtKind::Yield(self.value()?)
        } else if self.eat(Token::Break) {
            StmtKind::Break(self.optional_name())
        } else if self.eat(Token::Continue) {
            StmtKind::Continue(self.optional_name())
        } else if self.eat(Token::Throw) {
            StmtKind::Throw(self.expression()?)
        } else if self.eat(Token::Delete) {
            StmtKind::Delete(self.list(Self::expression)?)
        } else if self.eat(Token::Require) {
            StmtKind::Require(self.list(Self::expression)?)
        } else if self.at_word("init") && self.peek_ahead(1) == Token::Name {
            self.init_this()?
        } else {
            return self.expression_statement();
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn optional_name(&mut self) -> Option<Ident> {
        self.at(Token::Name).then(|| self.advance_as_name())
    }

    fn init_this(&mut self) -> Parse<StmtKind> {
        self.advance();
        if !self.at_word("this") {
            return Err(self.expected("'this' after 'init'"));
        }
        self.advance();
        Ok(StmtKind::InitThis)
    }

    /// An assignment, or an expression of a kind that can have an effect.
    fn expression_statement(&mut self) -> Parse<StmtKind> {
        use ExprKind::*;
        let start = self.span();
        if !self.starts_expression(0)
            && !matches!(self.peek(), Token::OpenBrace | Token::Implements)
        {
            return Err(self.expected("a statement"));
        }
        let first = self.expression()?;
        let span = self.since(start);
        let is_place = span != first.span
            || matches!(
                first.kind,
                Name(_) | Member { .. } | Call { .. } | Primitive { .. } | Error
            );
        if let Some(op) = operator::assignment(self.peek()) {
            if !is_place && !matches!(first.kind, Tuple(_)) {
                self.error(span, format!("expected a variable before '{}'", self.spelling()));
            }
            self.advance();
            let value = self.initializer()?;
            self.semicolon()?;
            return Ok(StmtKind::Assign { op, target: first, value });
        }
        let is_complete = self.at(Token::Semicolon);
        self.semicolon()?;
        if let Implements { ty, interface } = first.kind {
            return Ok(StmtKind::Implements { ty: ty.map(|ty| *ty), interface: *interface });
        }
        if is_complete && !is_place && !matches!(first.kind, New { .. } | Let { .. }) {
            self.error(span, "expected a statement, found an expression whose value is unused");
        }
        Ok(StmtKind::Expr(first))
    }

    pub(super) fn visibility(&mut self) -> Option<Visibility> {
        if self.eat(Token::Public) {
            Some(Visibility::Public)
        } else {
            self.eat(Token::Private).then_some(Visibility::Private)
        }
    }

    /// Any attributes and pragmas.
    pub(super) fn annotations(&mut self) -> Parse<(Vec<Attribute>, Vec<String>)> {
        let (mut attributes, mut pragmas) = (Vec::new(), Vec::new());
        loop {
            if self.eat(Token::Pragma) {
                pragmas.push(self.string()?);
            } else if self.eat(Token::At) || self.at_deprecated_keyword() {
                attributes.push(self.attribute()?);
            } else {
                return Ok((attributes, pragmas));
            }
        }
    }

    fn at_annotatable(&self) -> bool {
        use Token::*;
        self.at_declaration()
            || self.at_loop()
            || matches!(self.peek(), Public | Private | Include | On | OpenBrace)
    }

    /// Chapel 1.28 spelled `@deprecated` without the `@`.
    fn at_deprecated_keyword(&self) -> bool {
        let next = self.peek_ahead(1);
        self.at_word("deprecated")
            && (super::declaration::starts_declaration(next)
                || matches!(next, Token::Quoted | Token::Name | Token::Public | Token::Private))
    }

    /// `gpu.blockSize(64)`, or as in Chapel 1.28, `unstable "why"`.
    fn attribute(&mut self) -> Parse<Attribute> {
        let start = self.span();
        let parts: Vec<_> = self.path()?.iter().map(|part| part.name.as_str()).collect();
        let name = Ident { name: parts.join(".").into(), span: self.since(start) };
        let actuals = match self.peek() {
            Token::OpenParen => self.enclosed_list(Token::OpenParen, Self::actual)?,
            Token::Quoted => vec![Actual { name: None, value: self.word()? }],
            _ => Vec::new(),
        };
        Ok(Attribute { name, actuals })
    }
}

/// A statement with nothing before it.
pub(super) fn plain(kind: StmtKind, span: Span) -> Stmt {
    Stmt { kind, span, attributes: Vec::new(), pragmas: Vec::new(), visibility: None }
}

/// Gives a statement a scope of its own, unless it is one.
pub(super) fn into_block(statement: Stmt) -> Block {
    match statement.kind {
        StmtKind::Block(block) if statement.attributes.is_empty() => block,
        _ => Block { span: statement.span, statements: vec![statement] },
    }
}
