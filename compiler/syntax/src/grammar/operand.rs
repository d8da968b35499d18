//! The tightest expressions: names, literals, tuples and `new`, with their calls and members.

use belfry_diagnostics::Span;

use super::expression::management;
use crate::ast::{Actual, Expr, ExprKind, Ident, Literal, UnaryOp};
use crate::lexer::{Token, number, quoted};
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Parse<Expr> {
        let start = self.span();
        let mut operand = self.atom()?;
        while self.at_suffix_of(&operand) {
            operand = self.suffix(start, operand)?;
        }
        Ok(operand)
    }

    fn at_suffix_of(&self, base: &Expr) -> bool {
        use Token::*;
        match (self.peek(), &base.kind) {
            (Dot, _) => true,
            (_, ExprKind::Literal(Literal::Int(_) | Literal::Real(_) | Literal::Imag(_))) => false,
            (Question, ExprKind::Unary { op: UnaryOp::Nilable, .. }) => false,
            (token, _) => matches!(token, OpenParen | OpenBracket | Bang | Question),
        }
    }

    /// One of `.member`, `(actuals)`, `[actuals]`, `!` and `?`.
    fn suffix(&mut self, start: Span, base: Expr) -> Parse<Expr> {
        let base = Box::new(base);
        let kind = match self.peek() {
            Token::Dot => ExprKind::Member { base, member: self.member()? },
            opener @ (Token::OpenParen | Token::OpenBracket) => {
                let actuals = self.enclosed_list(opener, Self::actual)?;
                ExprKind::Call { callee: base, actuals, square: opener == Token::OpenBracket }
            }
            mark => {
                self.advance();
                let op = if mark == Token::Bang { UnaryOp::Unwrap } else { UnaryOp::Nilable };
                ExprKind::Unary { op, operand: base }
            }
        };
        Ok(self.node(start, kind))
    }

    fn member(&mut self) -> Parse<Ident> {
        self.advance();
        match self.peek() {
            Token::Name | Token::Type => Ok(self.advance_as_name()),
            _ => Err(self.expected("a member's name after '.'")),
        }
    }

    /// `value` or `name = value`
    pub(super) fn actual(&mut self) -> Parse<Actual> {
        let mut name = None;
        if self.at(Token::Name) && self.peek_ahead(1) == Token::Assign {
            name = Some(self.advance_as_name());
            self.advance();
        }
        Ok(Actual { name, value: self.value()? })
    }

    fn atom(&mut self) -> Parse<Expr> {
        use Token::*;
        let start = self.span();
        let kind = match self.peek() {
            OpenParen => return self.parenthesized(),
            OpenBracket => self.bracket_expression()?,
            OpenBrace => ExprKind::Domain(
                self.enclosed(OpenBrace, |it| it.list_with_trailing_comma(Self::expression))?,
            ),
            New => self.new_expression()?,
            Primitive => self.primitive()?,
            Implements => self.constraint(None)?,
            Name if self.at_lambda() => self.lambda()?,
            Name if self.peek_ahead(1) == Implements => {
                let ty = self.word()?;
                self.constraint(Some(Box::new(ty)))?
            }
            _ => return self.word(),
        };
        Ok(self.node(start, kind))
    }

    /// An expression of one token.
    pub(super) fn word(&mut self) -> Parse<Expr> {
        use Token::*;
        let (text, span) = (self.spelling(), self.span());
        let kind = match self.peek() {
            Name | Owned | Shared | Borrowed | Unmanaged | Sync | Class | Record | Enum => {
                ExprKind::Name(text.into())
            }
            Underscore => ExprKind::Ignored,
            Question => ExprKind::Query(None),
            Query => {
                let span = Span { start: span.start + 1, ..span };
                ExprKind::Query(Some(Ident { name: text[1..].into(), span }))
            }
            True | False => ExprKind::Literal(Literal::Bool(self.at(True))),
            Number => self.literal(number::value(text)),
            Quoted => self.literal(quoted::value(text)),
            _ => return Err(self.expected("an expression")),
        };
        Ok(Expr { kind, span: self.advance() })
    }

    fn literal(&mut self, value: Result<Literal, String>) -> ExprKind {
        value.map(ExprKind::Literal).unwrap_or_else(|message| {
            self.error(self.span(), message);
            ExprKind::Error
        })
    }

    /// The text of a string literal.
    pub(super) fn string(&mut self) -> Parse<String> {
        let span = self.expect(Token::Quoted)?;
        match quoted::value(self.source(span)) {
            Ok(Literal::String(text) | Literal::CString(text)) => Ok(text),
            Ok(_) => Err(self.error(span, "expected a string, found bytes")),
            Err(message) => Err(self.error(span, message)),
        }
    }

    /// `(a)`, `(a,)`, `(a, b)` or `(...a)`
    fn parenthesized(&mut self) -> Parse<Expr> {
        let start = self.advance();
        let kind = if self.eat(Token::Ellipsis) {
            ExprKind::Expand(Box::new(self.expression()?))
        } else {
            let first = self.value()?;
            if !self.eat(Token::Comma) {
                self.close(start, Token::CloseParen)?;
                return Ok(first);
            }
            let mut elements = vec![first];
            if !self.at(Token::CloseParen) {
                elements.extend(self.list_with_trailing_comma(Self::value)?);
            }
            ExprKind::Tuple(elements)
        };
        self.close(start, Token::CloseParen)?;
        Ok(self.node(start, kind))
    }

    /// `new owned M.C(int)(a)`. The last call holds the arguments. A `?` or a member after it
    /// applies to the new object.
    fn new_expression(&mut self) -> Parse<ExprKind> {
        let keyword = self.advance();
        let decorator = management(self.peek()).map(|decorator| (decorator, self.advance()));
        let call = self.constructor_call()?;
        let (call, is_nilable) = match call.kind {
            ExprKind::Unary { op: UnaryOp::Nilable, operand } => (*operand, true),
            _ => (call, false),
        };
        let ExprKind::Call { callee: mut ty, actuals, .. } = call.kind else {
            return Err(self.expected("'(' and the arguments of 'new'"));
        };
        if let Some((decorator, start)) = decorator {
            ty = Box::new(Expr {
                span: start.to(ty.span),
                kind: ExprKind::Decorated { decorator, ty },
            });
        }
        let kind = ExprKind::New { ty, actuals };
        if !is_nilable {
            return Ok(kind);
        }
        let operand = Box::new(Expr { kind, span: keyword.to(call.span) });
        Ok(ExprKind::Unary { op: UnaryOp::Nilable, operand })
    }

    fn constructor_call(&mut self) -> Parse<Expr> {
        let start = self.span();
        let mut call = match self.peek() {
            Token::OpenParen => self.parenthesized()?,
            Token::Name => self.word()?,
            _ => return Err(self.expected("a type after 'new'")),
        };
        while self.at_suffix_of(&call) && !self.at(Token::Bang) {
            let is_made = matches!(call.kind, ExprKind::Call { .. });
            if is_made && self.at(Token::Dot) && self.peek_ahead(1) != Token::Type {
                break;
            }
            call = self.suffix(start, call)?;
        }
        Ok(call)
    }

    /// `__primitive("name", actuals)`
    fn primitive(&mut self) -> Parse<ExprKind> {
        self.advance();
        self.enclosed(Token::OpenParen, |it| {
            let name = it.string()?;
            let actuals = it.after(Token::Comma, |it| it.list(Self::actual))?.unwrap_or_default();
            Ok(ExprKind::Primitive { name, actuals })
        })
    }

    /// `implements I` or `implements I(actuals)`
    fn constraint(&mut self, ty: Option<Box<Expr>>) -> Parse<ExprKind> {
        self.advance();
        let Ident { name, span } = self.name()?;
        let mut interface = Expr { kind: ExprKind::Name(name), span };
        if self.at(Token::OpenParen) {
            interface = self.suffix(span, interface)?;
        }
        Ok(ExprKind::Implements { ty, interface: Box::new(interface) })
    }
}
