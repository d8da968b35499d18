//! Loops, as statements and as expressions.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, LoopKind as Written};
use belfry_typed::{
    Block, Elemental, Expr, Iterand, Loop, LoopKind, Name, Node, Source, Stmt, StmtKind,
};

use super::jump::{Construct, Enclosing, Labels, labelled};
use super::leader::Division;
use super::parallel::Sharing;
use crate::body::BodyResolver;
use crate::body::call::Returns;
use crate::error::{Result, error, unsupported};
use crate::operand::Operand;

pub(super) struct ForLoop<'a> {
    pub header: &'a ast::LoopHeader,
    pub labels: Labels,
    pub body: &'a ast::Block,

    pub span: Span,
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn loop_statement(
        &mut self,
        stmt: &'a ast::Stmt,
        label: Option<Name>,
    ) -> Result<Vec<Stmt>> {
        let intents = match &stmt.kind {
            ast::StmtKind::Loop { header, .. } => &header.intents[..],
            _ => &[],
        };
        self.with_reducers(intents, stmt.span, |this| this.bare_loop(stmt, label))
    }

    fn bare_loop(&mut self, stmt: &'a ast::Stmt, label: Option<Name>) -> Result<Vec<Stmt>> {
        let (span, labels) = (stmt.span, self.new_labels(label));
        let is_param =
            self.returns.as_ref().is_some_and(Returns::is_param) && !self.in_library(span);
        if is_param
            && matches!(stmt.kind, ast::StmtKind::While { .. } | ast::StmtKind::DoWhile { .. })
        {
            return error(span, "only a 'for param' loop runs in a 'param' procedure");
        }
        let mut statements = match &stmt.kind {
            ast::StmtKind::While { condition, body } => {
                vec![self.in_new_scope(|this| this.while_loop(labels, condition, body, span))?]
            }
            ast::StmtKind::DoWhile { body, condition } => {
                vec![self.do_while(labels, body, condition, span)?]
            }
            ast::StmtKind::Loop { header, body } if header.kind == Written::Coforall => {
                self.coforall(header, labels, body, span)?
            }
            ast::StmtKind::Loop { header, body } => match self.unrolled_iterations(header)? {
                Some((before, iterations)) => {
                    [before, self.unroll(header, iterations, labels, body)?].concat()
                }
                None if is_param => {
                    return error(span, "only a 'for param' loop runs in a 'param' procedure");
                }
                None => self.for_loop(&ForLoop { header, labels, body, span })?,
            },
            _ => return error(span, "only a loop can have a label"),
        };
        self.apply_attributes(stmt, &mut statements)?;
        Ok(vec![Stmt::new(StmtKind::Block(labelled(statements, labels.exit)), span)])
    }

    pub fn loop_body(
        &mut self,
        labels: Labels,
        mut prologue: Vec<Stmt>,
        body: &'a ast::Block,
    ) -> Result<Block> {
        prologue
            .extend(self.enclosed(Enclosing::Loop(labels), |this| this.block(body))?.statements);
        Ok(labelled(prologue, labels.next))
    }

    fn while_loop(
        &mut self,
        labels: Labels,
        condition: &'a ast::Condition,
        body: &'a ast::Block,
        span: Span,
    ) -> Result<Stmt> {
        let mut prologue = Vec::new();
        let mut condition = self.written_condition(condition, &mut prologue)?;
        // A variable that the condition declares belongs to the iteration.
        if !prologue.is_empty() {
            let condition = std::mem::replace(&mut condition, Expr::bool(true, span));
            prologue.push(leave_unless(condition, labels, span));
        }
        let body = self.loop_body(labels, prologue, body)?;
        Ok(Stmt::new(StmtKind::While { condition, body }, span))
    }

    /// `while true { body; if !condition then break; }`, since the condition sees the body's names.
    fn do_while(
        &mut self,
        labels: Labels,
        body: &'a ast::Block,
        condition: &'a ast::Expr,
        span: Span,
    ) -> Result<Stmt> {
        self.in_new_scope(|this| {
            this.loader().declare_block(&body.statements)?;
            let mut statements =
                this.enclosed(Enclosing::Loop(labels), |this| this.statements(&body.statements))?;
            let condition = this.condition_of(condition)?;
            if let Some(first) =
                statements.iter().position(|stmt| Node::Stmt(stmt).exits_to(labels.next))
            {
                let skipped = labelled(statements.split_off(first), labels.next);
                let mut mentioned = Node::Expr(&condition).mentions();
                if mentioned.any(|variable| {
                    skipped.statements.iter().any(|stmt| stmt.declared_variable() == Some(variable))
                }) {
                    return error(
                        condition.span,
                        "this condition uses a variable whose declaration 'continue' may skip",
                    );
                }
                statements.push(Stmt::new(StmtKind::Block(skipped), span));
            }
            statements.push(leave_unless(condition, labels, span));
            Ok(Stmt::new(
                StmtKind::While { condition: Expr::bool(true, span), body: Block::new(statements) },
                span,
            ))
        })
    }

    fn for_loop(&mut self, written: &ForLoop<'a>) -> Result<Vec<Stmt>> {
        let values =
            self.zipped_values(&written.header.iterand, written.header.kind != Written::For)?;
        let division = match written.header.kind {
            Written::Forall | Written::Bracket => return self.forall(written, values),
            _ => Division::whole(values),
        };
        self.divided_loop(written, division)
    }

    pub(super) fn divided_loop(
        &mut self,
        written: &ForLoop<'a>,
        division: Division,
    ) -> Result<Vec<Stmt>> {
        let (&ForLoop { header, labels, body, span }, Division { mut before, leader, values, .. }) =
            (written, division);
        let mut each = self.in_loop(header, values, labels, span, |this, prologue| {
            this.loop_body(labels, prologue, body)
        })?;
        let is_in_order = |iterand: &Iterand| iterand.is_serial() && !iterand.is_stream();
        if leader.is_none() && each.iterands.iter().any(is_in_order) && each.reductions.is_empty() {
            each.kind = LoopKind::Serial;
        }
        before.push(self.led(leader, each, span)?);
        Ok(before)
    }

    pub fn loop_expression(
        &mut self,
        header: &'a ast::LoopHeader,
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Operand>,
    ) -> Result<Expr> {
        let (values, labels) = (
            self.zipped_values(&header.iterand, header.kind != Written::For)?,
            self.new_labels(None),
        );
        let domain = self.domain_type_of(&values[0])?;
        let mut value = None;
        let a_loop = self.in_loop(header, values, labels, span, |this, prologue| {
            let element = body(this)?;
            let Some(element) = element.as_value() else {
                return unsupported(span, "array types whose elements differ in shape");
            };
            value = Some(this.owned(element.clone())?.after(prologue));
            Ok(Block::default())
        })?;
        if header.intents.iter().any(|it| matches!(it.kind, ast::TaskIntentKind::Reduce(_))) {
            return unsupported(span, "reduce intents on a loop expression");
        }
        let Loop { iterands, privates, shared, kind, .. } = a_loop;
        if matches!(iterands[0].source, Source::Indices { bounded: false, .. })
            && !iterands.iter().any(Iterand::is_stream)
        {
            return unsupported(span, "a loop expression that an unbounded range leads");
        }
        let value = value.expect("the body has been resolved");
        let serial = kind == LoopKind::Serial;
        self.elemental(
            Elemental { privates, shared, serial, ..Elemental::new(iterands, value) },
            domain,
            span,
        )
    }

    /// A loop over `values` whose `body` is resolved with its indices and intents in scope.
    fn in_loop(
        &mut self,
        header: &'a ast::LoopHeader,
        values: Vec<Expr>,
        labels: Labels,
        span: Span,
        body: impl FnOnce(&mut Self, Vec<Stmt>) -> Result<Block>,
    ) -> Result<Loop> {
        let (kind, construct) = match header.kind {
            Written::For | Written::ForParam => (LoopKind::Serial, None),
            Written::Foreach => (LoopKind::Foreach, Some(Construct::Foreach)),
            Written::Forall | Written::Bracket => (LoopKind::Forall, Some(Construct::Forall)),
            Written::Coforall => return error(span, "'coforall' cannot be an expression"),
        };
        self.in_new_scope(|this| {
            let (mut privates, mut prologue) = (Vec::new(), Vec::new());
            let intents = |it| this.intents(&header.intents, it, labels.exit, span, &mut privates);
            let (sharing, reductions) = construct.map(intents).transpose()?.unzip();
            let iterands = this.iterands(values)?;
            let shared = sharing.as_ref().map_or(Vec::new(), Sharing::by_reference);
            let sums = sharing.as_ref().map_or(Vec::new(), Sharing::sums);
            let body = this.in_new_scope(|this| {
                this.bind_indices(header, &iterands, &mut prologue)?;
                let Some(sharing) = sharing else { return body(this, prologue) };
                this.check_parallel_zip(&iterands, span)?;
                this.enclosed(Enclosing::Parallel(sharing), |this| body(this, prologue))
            })?;
            let (privates, reductions) = (Block::new(privates), reductions.unwrap_or_default());
            let mut each = Loop { privates, shared, reductions, ..Loop::new(kind, iterands, body) };
            this.share_collections(&mut each, &sums)?;
            Ok(each)
        })
    }
}

fn leave_unless(condition: Expr, labels: Labels, span: Span) -> Stmt {
    let otherwise = Block::new(vec![Stmt::new(StmtKind::Exit(labels.exit), span)]);
    Stmt::branch(condition, Block::default(), otherwise, span)
}
