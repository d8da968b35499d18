//! Operators and the forms that extend as far right as they can, by precedence climbing.

use belfry_diagnostics::Span;

use super::operator::{self, Infix, Precedence};
use crate::ast::{
    BinaryOp, Expr, ExprKind, Linkage, ReduceOp, TypeDecorator, UnaryOp, VarDecl, VarKind,
};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parse<Expr> {
        self.expression_above(Precedence::Lowest)
    }

    /// An argument, or what is assigned or returned: an expression, `try` before one, or an
    /// anonymous procedure.
    pub(super) fn value(&mut self) -> Parse<Expr> {
        let start = self.span();
        let kind = match self.peek() {
            keyword @ (Token::Try | Token::TryBang) => {
                self.advance();
                let operand = Box::new(self.expression()?);
                ExprKind::Try { operand, halts: keyword == Token::TryBang }
            }
            Token::Proc => self.nested(Self::anonymous_procedure)?,
            _ => return self.expression(),
        };
        Ok(self.node(start, kind))
    }

    /// What follows the `=` of a declaration or an assignment: a value, or `noinit`.
    pub(super) fn initializer(&mut self) -> Parse<Expr> {
        if !self.at(Token::Noinit) {
            return self.value();
        }
        Ok(Expr { kind: ExprKind::Name(self.spelling().into()), span: self.advance() })
    }

    /// An expression whose infix operators all bind tighter than `floor`.
    pub(super) fn expression_above(&mut self, floor: Precedence) -> Parse<Expr> {
        self.nested(|it| {
            let start = it.span();
            let mut left = it.prefixed()?;
            let mut previous = Precedence::Lowest;
            while let Some((infix, precedence)) = operator::infix(it.peek())
                && precedence > floor
            {
                if (previous, precedence) == (Precedence::Order, Precedence::Order) {
                    it.forbid(it.span(), "comparison operators are not associative");
                }
                previous = precedence;
                let kind = it.infix(Box::new(left), infix, precedence)?;
                left = it.node(start, kind);
            }
            Ok(left)
        })
    }

    /// The expression that began at `start` and has just ended.
    pub(super) fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// Takes an operator and the operand on its right.
    fn right_operand(&mut self, floor: Precedence) -> Parse<Box<Expr>> {
        self.advance();
        self.expression_above(floor).map(Box::new)
    }

    fn infix(&mut self, left: Box<Expr>, infix: Infix, precedence: Precedence) -> Parse<ExprKind> {
        match infix {
            Infix::Binary(op) => {
                // `**` alone groups to the right.
                let floor = if op == BinaryOp::Power { Precedence::Reduce } else { precedence };
                Ok(ExprKind::Binary { op, left, right: self.right_operand(floor)? })
            }
            Infix::Cast => Ok(ExprKind::Cast { value: left, ty: self.right_operand(precedence)? }),
            Infix::Range => self.range(Some(left)),
            Infix::Reduction => self.reduction(ReduceOp::Named(left)),
        }
    }

    fn prefixed(&mut self) -> Parse<Expr> {
        let start = self.span();
        let kind = if let Some(op) = self.reducing_operator() {
            self.advance();
            self.reduction(ReduceOp::Operator(op))?
        } else if let Some((op, precedence)) = operator::prefix(self.peek()) {
            ExprKind::Unary { op, operand: self.right_operand(precedence)? }
        } else if let Some((decorator, precedence)) = self.decorator() {
            ExprKind::Decorated { decorator, ty: self.right_operand(precedence)? }
        } else {
            match self.peek() {
                Token::DotDot | Token::DotDotLess => self.range(None)?,
                Token::PlusPlus | Token::MinusMinus => self.doubled_sign()?,
                Token::If => return self.conditional(Self::else_branch),
                Token::For | Token::Forall | Token::Foreach => self.loop_expression()?,
                Token::Let => self.let_expression()?,
                Token::Proc => self.procedure_type()?,
                _ => return self.operand(),
            }
        };
        Ok(self.node(start, kind))
    }

    /// `--x` is two signs: Chapel has no decrement.
    fn doubled_sign(&mut self) -> Parse<ExprKind> {
        let op = if self.at(Token::PlusPlus) { UnaryOp::Plus } else { UnaryOp::Negate };
        let second = Span { start: self.span().start + 1, ..self.span() };
        let operand = self.right_operand(Precedence::Sign)?;
        Ok(ExprKind::Unary {
            op,
            operand: Box::new(self.node(second, ExprKind::Unary { op, operand })),
        })
    }

    /// `..`, `..high` or `..<high`
    fn range(&mut self, low: Option<Box<Expr>>) -> Parse<ExprKind> {
        let open = self.at(Token::DotDotLess);
        let high = if open || self.starts_expression(1) {
            Some(self.right_operand(Precedence::Range)?)
        } else {
            self.advance();
            None
        };
        Ok(ExprKind::Range { low, high, open })
    }

    /// The `+` of `+ reduce` or `+ scan`, if that is next.
    pub(super) fn reducing_operator(&self) -> Option<BinaryOp> {
        operator::reducing(self.peek())
            .filter(|_| matches!(self.peek_ahead(1), Token::Reduce | Token::Scan))
    }

    /// `reduce operand` or `scan operand`
    fn reduction(&mut self, op: ReduceOp) -> Parse<ExprKind> {
        let is_scan = self.at(Token::Scan);
        self.advance();
        let operand = Box::new(self.iterand_above(Precedence::Reduce)?);
        Ok(if is_scan { ExprKind::Scan { op, operand } } else { ExprKind::Reduce { op, operand } })
    }

    /// The next word, if it applies to a type after it. Some of them are also types alone.
    fn decorator(&self) -> Option<(TypeDecorator, Precedence)> {
        let next = self.peek_ahead(1);
        let applies = || self.starts_element(1) && next != Token::Question;
        let starts_type = matches!(next, Token::Name | Token::Query) || management(next).is_some();
        match self.peek() {
            Token::Atomic => Some((TypeDecorator::Atomic, Precedence::Lowest)),
            Token::Sparse => Some((TypeDecorator::Sparse, Precedence::Cast)),
            Token::Sync if applies() => Some((TypeDecorator::Sync, Precedence::Lowest)),
            Token::Name if self.at_word("single") && starts_type => {
                Some((TypeDecorator::Single, Precedence::Lowest))
            }
            token => Some((management(token).filter(|_| applies())?, Precedence::Cast)),
        }
    }

    /// Whether an optional expression starts `ahead` tokens on. A `{` there opens a body, as in
    /// `for i in 1.. {`.
    pub(super) fn starts_expression(&self, ahead: usize) -> bool {
        self.starts_element(ahead) || matches!(self.peek_ahead(ahead), Token::Plus | Token::Minus)
    }

    /// Likewise after something that can be a left operand, so that `[1, 2] - x` subtracts.
    pub(super) fn starts_element(&self, ahead: usize) -> bool {
        use Token::*;
        match self.peek_ahead(ahead) {
            Name | Query | Number | Quoted | True | False | Question | OpenParen | OpenBracket
            | Bang | Tilde | If | For | Forall | Foreach | Let | New | Proc | Primitive
            | Atomic | Sparse | Sync | Owned | Shared | Borrowed | Unmanaged | Class | Record
            | Enum => true,
            token => {
                operator::reducing(token).is_some()
                    && matches!(self.peek_ahead(ahead + 1), Reduce | Scan)
            }
        }
    }

    /// `if a then b else if c then d`, and then the end of the chain, which `last` parses.
    pub(super) fn conditional(
        &mut self,
        last: fn(&mut Self) -> Parse<Option<Expr>>,
    ) -> Parse<Expr> {
        let mut outer_arms = Vec::new();
        let mut arm = self.conditional_arm()?;
        while self.at(Token::Else) && self.peek_ahead(1) == Token::If {
            self.advance();
            outer_arms.push(std::mem::replace(&mut arm, self.conditional_arm()?));
        }
        let otherwise = if outer_arms.is_empty() { last(self)? } else { self.else_branch()? };
        let join = |otherwise: Option<Expr>, (start, condition, then)| {
            self.node(start, ExprKind::If { condition, then, otherwise: otherwise.map(Box::new) })
        };
        Ok(outer_arms.into_iter().rfold(join(otherwise, arm), |inner, arm| join(Some(inner), arm)))
    }

    fn conditional_arm(&mut self) -> Parse<(Span, Box<Expr>, Box<Expr>)> {
        let start = self.span();
        let condition = self.right_operand(Precedence::Lowest)?;
        self.expect(Token::Then)?;
        Ok((start, condition, Box::new(self.expression()?)))
    }

    fn else_branch(&mut self) -> Parse<Option<Expr>> {
        self.expect(Token::Else)?;
        self.expression().map(Some)
    }

    /// `let a = 1, b = 2 in body`
    fn let_expression(&mut self) -> Parse<ExprKind> {
        self.advance();
        let declarators = self.list(Self::declarator)?;
        let declaration =
            VarDecl { kind: VarKind::Var, config: false, linkage: Linkage::Chapel, declarators };
        self.expect(Token::In)?;
        Ok(ExprKind::Let { declaration: Box::new(declaration), body: Box::new(self.expression()?) })
    }
}

/// The memory management that a token names.
pub(super) fn management(token: Token) -> Option<TypeDecorator> {
    match token {
        Token::Owned => Some(TypeDecorator::Owned),
        Token::Shared => Some(TypeDecorator::Shared),
        Token::Borrowed => Some(TypeDecorator::Borrowed),
        Token::Unmanaged => Some(TypeDecorator::Unmanaged),
        _ => None,
    }
}
