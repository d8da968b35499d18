//! Loops, as statements and as expressions, and the `with` clause.

use super::operator::Precedence;
use crate::ast::{
    Expr, ExprKind, Intent, LoopHeader, LoopKind, ReduceOp, StmtKind, TaskIntent, TaskIntentKind,
    VarKind,
};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    pub(super) fn at_loop(&self) -> bool {
        use Token::*;
        matches!(self.peek(), For | Forall | Foreach | Coforall | While | Do | OpenBracket)
    }

    /// `forall i in D with (...) body`, and likewise `for`, `foreach` and `coforall`.
    pub(super) fn loop_statement(&mut self) -> Parse<StmtKind> {
        Ok(StmtKind::Loop { header: self.loop_header()?, body: self.body()? })
    }

    /// `[i in D] statement`
    pub(super) fn bracket_loop_statement(&mut self) -> Parse<StmtKind> {
        let header = self.enclosed(Token::OpenBracket, |it| {
            let first = it.iterand()?;
            it.loop_header_from(LoopKind::Bracket, first)
        })?;
        Ok(StmtKind::Loop { header, body: self.statement_as_block()? })
    }

    pub(super) fn while_statement(&mut self) -> Parse<StmtKind> {
        self.advance();
        Ok(StmtKind::While { condition: self.condition()?, body: self.body()? })
    }

    pub(super) fn do_while_statement(&mut self) -> Parse<StmtKind> {
        self.advance();
        let body = self.statement_as_block()?;
        self.expect(Token::While)?;
        let condition = self.expression()?;
        self.semicolon()?;
        Ok(StmtKind::DoWhile { body, condition })
    }

    /// `forall i in D do value`
    pub(super) fn loop_expression(&mut self) -> Parse<ExprKind> {
        let start = self.span();
        let header = self.loop_header()?;
        if header.kind == LoopKind::ForParam {
            self.error(start, "a 'for param' loop cannot be an expression");
        }
        self.expect(Token::Do)?;
        Ok(ExprKind::Loop { header, body: self.loop_value()? })
    }

    /// The body of a loop expression, which alone may be an `if` without an `else`.
    pub(super) fn loop_value(&mut self) -> Parse<Box<Expr>> {
        let value = if self.at(Token::If) {
            self.nested(|it| it.conditional(|it| it.after(Token::Else, Self::expression)))
        } else {
            self.expression()
        };
        value.map(Box::new)
    }

    fn loop_header(&mut self) -> Parse<Box<LoopHeader>> {
        let keyword = self.peek();
        self.advance();
        let kind = match keyword {
            Token::Forall => LoopKind::Forall,
            Token::Foreach => LoopKind::Foreach,
            Token::Coforall => LoopKind::Coforall,
            _ if self.eat(Token::Param) => LoopKind::ForParam,
            _ => LoopKind::For,
        };
        let first = self.iterand()?;
        self.loop_header_from(kind, first)
    }

    /// The rest of a header. `first` is the index if `in` follows it, and otherwise the iterand.
    pub(super) fn loop_header_from(
        &mut self,
        kind: LoopKind,
        first: Expr,
    ) -> Parse<Box<LoopHeader>> {
        let (index, iterand) = if self.eat(Token::In) {
            (Some(self.index_pattern(first)?), self.iterand()?)
        } else if kind == LoopKind::ForParam {
            return Err(self.expected("'in'"));
        } else {
            (None, first)
        };
        if self.at(Token::With) && matches!(kind, LoopKind::For | LoopKind::ForParam) {
            self.error(self.span(), "a 'for' loop cannot have a 'with' clause");
        }
        Ok(Box::new(LoopHeader { kind, index, iterand, intents: self.task_intents()? }))
    }

    pub(super) fn iterand(&mut self) -> Parse<Expr> {
        self.iterand_above(Precedence::Lowest)
    }

    /// An expression, or `zip(a, b)`.
    pub(super) fn iterand_above(&mut self, floor: Precedence) -> Parse<Expr> {
        let start = self.span();
        if !self.eat(Token::Zip) {
            return self.expression_above(floor);
        }
        let iterands = self.enclosed(Token::OpenParen, |it| it.list(Self::expression))?;
        Ok(self.node(start, ExprKind::Zip(iterands)))
    }

    /// `with (ref a, + reduce b)`, or nothing.
    pub(super) fn task_intents(&mut self) -> Parse<Vec<TaskIntent>> {
        let intents = self.after(Token::With, |it| {
            it.enclosed(Token::OpenParen, |it| it.list(|it| it.nested(Self::task_intent)))
        })?;
        Ok(intents.unwrap_or_default())
    }

    fn task_intent(&mut self) -> Parse<TaskIntent> {
        if !matches!(self.peek(), Token::Var | Token::Const | Token::Ref | Token::In) {
            return self.reduce_intent();
        }
        let intent = if self.eat(Token::Var) { Intent::Default } else { self.intent() };
        let name = self.name()?;
        let declares = matches!(self.peek(), Token::Colon | Token::Assign);
        let kind = match intent {
            Intent::Default if !declares => return Err(self.expected("':' or '='")),
            Intent::Default => VarKind::Var,
            Intent::Const if declares => VarKind::Const,
            Intent::Ref if declares => VarKind::Ref,
            Intent::ConstRef if declares => VarKind::ConstRef,
            _ => return Ok(TaskIntent { name, kind: TaskIntentKind::Outer(intent) }),
        };
        let ty = self.after(Token::Colon, Self::expression)?;
        let init = self.after(Token::Assign, Self::initializer)?;
        Ok(TaskIntent { name, kind: TaskIntentKind::Private { kind, ty, init } })
    }

    /// `+ reduce x` or `max reduce x`
    fn reduce_intent(&mut self) -> Parse<TaskIntent> {
        let op = if let Some(op) = self.reducing_operator() {
            self.advance();
            ReduceOp::Operator(op)
        } else if self.starts_element(0)
            && !matches!(self.peek_ahead(1), Token::Comma | Token::CloseParen)
        {
            ReduceOp::Named(Box::new(self.expression_above(Precedence::Reduce)?))
        } else {
            return Err(self.expected("a task intent such as 'ref x' or '+ reduce x'"));
        };
        self.expect(Token::Reduce)?;
        Ok(TaskIntent { name: self.name()?, kind: TaskIntentKind::Reduce(op) })
    }
}
