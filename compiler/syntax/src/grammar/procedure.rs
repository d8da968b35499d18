//! Procedures, iterators and operators: declared, anonymous, and as types.

use belfry_diagnostics::Span;

use super::RESERVED_NAMES;
use super::bracket::as_array_type;
use super::statement::{into_block, plain};
use crate::ast::{
    Block, Expr, ExprKind, Formal, Ident, Intent, Linkage, Pattern, ProcDecl, ProcKind, StmtKind,
    Variadic,
};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    /// `inline proc ref R.f(x: int) ref: int throws where c { ... }`
    pub(super) fn procedure(&mut self, linkage: Linkage) -> Parse<ProcDecl> {
        let mut inline = self.eat(Token::Inline);
        let is_override = self.eat(Token::Override);
        inline = inline || self.eat(Token::Inline);
        let kind = match self.peek() {
            Token::Proc => ProcKind::Proc,
            Token::Iter => ProcKind::Iter,
            Token::Operator => ProcKind::Operator,
            _ => return Err(self.expected("'proc', 'iter' or 'operator'")),
        };
        self.advance();
        let this_intent = self.intent_except(&[Intent::Out, Intent::InOut], "a method's receiver");
        let receiver = self.receiver()?;
        let name = self.symbol_name()?;
        let formals = self.at(Token::OpenParen).then(|| self.formals(Self::formal)).transpose()?;
        let signature = self.signature(name, formals)?;
        let mut procedure =
            ProcDecl { kind, inline, is_override, linkage, receiver, this_intent, ..signature };
        self.constraints(&mut procedure)?;
        procedure.body = self.procedure_body()?;
        Ok(procedure)
    }

    /// `R.` or `(owned C).`, or nothing.
    fn receiver(&mut self) -> Parse<Option<Expr>> {
        let receiver = match (self.peek(), self.peek_ahead(1)) {
            (Token::OpenParen, _) if self.peek_past_brackets(0) == Some(Token::Dot) => {
                self.enclosed(Token::OpenParen, Self::expression)?
            }
            (Token::Name | Token::Enum, Token::Dot) => self.word()?,
            _ => return Ok(None),
        };
        self.expect(Token::Dot)?;
        Ok(Some(receiver))
    }

    /// `ref: T throws`, after the formals. The result is a plain `proc` with no body.
    fn signature(&mut self, name: Ident, formals: Option<Vec<Formal>>) -> Parse<ProcDecl> {
        Ok(ProcDecl {
            kind: ProcKind::Proc,
            name,
            inline: false,
            is_override: false,
            linkage: Linkage::Chapel,
            receiver: None,
            this_intent: Intent::Default,
            formals,
            return_intent: self
                .intent_except(&[Intent::In, Intent::ConstIn, Intent::InOut], "a result"),
            return_type: self.after(Token::Colon, Self::formal_type)?,
            throws: self.eat(Token::Throws),
            where_clause: None,
            lifetimes: Vec::new(),
            body: None,
        })
    }

    /// The `where` and `lifetime` clauses, in either order.
    fn constraints(&mut self, procedure: &mut ProcDecl) -> Parse<()> {
        procedure.where_clause = self.after(Token::Where, Self::expression)?;
        let lifetimes = self.after(Token::Lifetime, |it| it.list(Self::lifetime_constraint))?;
        procedure.lifetimes = lifetimes.unwrap_or_default().concat();
        if procedure.where_clause.is_none() {
            procedure.where_clause = self.after(Token::Where, Self::expression)?;
        }
        Ok(())
    }

    /// `a < b` or `return a`
    fn lifetime_constraint(&mut self) -> Parse<Vec<crate::ast::Lifetime>> {
        use crate::ast::Lifetime::{Returns, Within};
        use Token::*;
        if self.eat(Return) {
            return Ok(vec![Returns(self.name()?)]);
        }
        let (left, relation) = (self.name()?, self.peek());
        if !matches!(relation, Assign | Equal | Less | LessEqual | Greater | GreaterEqual) {
            return Err(self.expected("a comparison of lifetimes"));
        }
        self.advance();
        let right = self.name()?;
        let [forwards, backwards] =
            [(left, right), (right, left)].map(|(shorter, longer)| Within { shorter, longer });
        Ok(match relation {
            Equal => vec![forwards, backwards],
            Greater | GreaterEqual => vec![backwards],
            _ => vec![forwards],
        })
    }

    fn procedure_body(&mut self) -> Parse<Option<Block>> {
        match self.peek() {
            Token::Semicolon => self.semicolon().map(|()| None),
            // Chapel 1.28 needed no `do` here.
            Token::Return => self.statement_as_block().map(Some),
            _ => self.body().map(Some),
        }
    }

    fn formals(&mut self, formal: fn(&mut Self) -> Parse<Formal>) -> Parse<Vec<Formal>> {
        self.enclosed_list(Token::OpenParen, formal)
    }

    /// `const ref x: T = default` or `xs: T ...count`
    fn formal(&mut self) -> Parse<Formal> {
        self.annotations()?;
        let intent = self.intent();
        self.named_formal(intent)
    }

    fn named_formal(&mut self, intent: Intent) -> Parse<Formal> {
        let pattern = self.pattern()?;
        let ty = self.after(Token::Colon, Self::formal_type)?;
        if self.at(Token::Ellipsis) && matches!(pattern, Pattern::Tuple(..)) {
            self.error(self.span(), "a formal that is a tuple of names cannot be variadic");
        }
        let variadic = self.after(Token::Ellipsis, |it| {
            Ok(Variadic { count: it.starts_expression(0).then(|| it.expression()).transpose()? })
        })?;
        let default =
            if variadic.is_none() { self.after(Token::Assign, Self::initializer)? } else { None };
        Ok(Formal { intent, pattern, ty, default, variadic })
    }

    fn formal_type(&mut self) -> Parse<Expr> {
        self.expression().map(as_array_type)
    }

    pub(super) fn intent(&mut self) -> Intent {
        let (intent, length) = match (self.peek(), self.peek_ahead(1)) {
            (Token::Const, Token::In) => (Intent::ConstIn, 2),
            (Token::Const, Token::Ref) => (Intent::ConstRef, 2),
            (Token::Const, _) => (Intent::Const, 1),
            (Token::In, _) => (Intent::In, 1),
            (Token::Out, _) => (Intent::Out, 1),
            (Token::InOut, _) => (Intent::InOut, 1),
            (Token::Ref, _) => (Intent::Ref, 1),
            (Token::Param, _) => (Intent::Param, 1),
            (Token::Type, _) => (Intent::Type, 1),
            _ => (Intent::Default, 0),
        };
        for _ in 0..length {
            self.advance();
        }
        intent
    }

    fn intent_except(&mut self, forbidden: &[Intent], place: &str) -> Intent {
        let start = self.span();
        let intent = self.intent();
        if forbidden.contains(&intent) {
            let span = self.since(start);
            self.error(span, format!("'{}' is not an intent for {place}", self.source(span)));
        }
        intent
    }
}

/// Procedures in expressions.
impl Parser<'_> {
    /// `proc(x: int): int { ... }`, or without a body, a type.
    pub(super) fn anonymous_procedure(&mut self) -> Parse<ExprKind> {
        let mut procedure = self.anonymous_signature()?;
        procedure.body = Some(match self.peek() {
            Token::OpenBrace | Token::Do => self.body()?,
            Token::Arrow => {
                let start = self.advance();
                into_block(plain(StmtKind::Return(Some(self.expression()?)), self.since(start)))
            }
            _ => return Ok(into_type(procedure)),
        });
        Ok(ExprKind::Proc(procedure))
    }

    /// `proc(int, y: real): int`
    pub(super) fn procedure_type(&mut self) -> Parse<ExprKind> {
        self.anonymous_signature().map(into_type)
    }

    /// Whether `lambda` is Chapel 1.28's keyword here, and not the name that it is today.
    pub(super) fn at_lambda(&self) -> bool {
        use Token::*;
        if !self.at_word("lambda") || self.peek_ahead(1) != OpenParen {
            return false;
        }
        let starts_formals = matches!(
            (self.peek_ahead(2), self.peek_ahead(3)),
            (Name, Colon) | (CloseParen | Const | In | Out | InOut | Ref | Param | Type, _)
        );
        starts_formals
            && matches!(
                self.peek_past_brackets(1),
                Some(OpenBrace | Colon | Throws | Const | Ref | Param | Type | Return)
            )
    }

    pub(super) fn lambda(&mut self) -> Parse<ExprKind> {
        let mut procedure = self.anonymous_signature()?;
        procedure.body = self.procedure_body()?;
        Ok(ExprKind::Proc(procedure))
    }

    fn anonymous_signature(&mut self) -> Parse<Box<ProcDecl>> {
        let name = Ident::unnamed(self.advance());
        let formals = self.formals(Self::anonymous_formal)?;
        self.signature(name, Some(formals)).map(Box::new)
    }

    /// A formal, or only its type: `int`, `ref: int`.
    fn anonymous_formal(&mut self) -> Parse<Formal> {
        use Token::*;
        let intent = self.intent();
        let is_named = match (self.peek(), self.peek_ahead(1)) {
            (Name, Comma | CloseParen) => !RESERVED_NAMES.contains(&self.spelling()),
            (Name | Underscore, Colon | Assign | Ellipsis) => true,
            (OpenParen, _) => self.peek_past_brackets(0) == Some(Colon),
            _ => false,
        };
        if is_named {
            return self.named_formal(intent);
        }
        self.eat(Colon);
        let ty = self.formal_type()?;
        let pattern = Pattern::Ignored(Span { end: ty.span.start, ..ty.span });
        Ok(Formal { intent, pattern, ty: Some(ty), default: None, variadic: None })
    }
}

/// In a procedure's type, a formal that is one bare name gives a type and not a name.
fn into_type(mut procedure: Box<ProcDecl>) -> ExprKind {
    for formal in procedure.formals.iter_mut().flatten() {
        if let (&Pattern::Name(Ident { name, span }), None) = (&formal.pattern, &formal.ty) {
            formal.ty = Some(Expr { kind: ExprKind::Name(name), span });
            formal.pattern = Pattern::Ignored(Span { end: span.start, ..span });
        }
    }
    ExprKind::Proc(procedure)
}
