//! How a `forall` loop is divided among tasks, where that is not left to the back end: by an
//! iterator's standalone overload, or by a leader that deals out the work and followers that each
//! walk a share of it.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Intent, TaskIntentKind};
use belfry_typed::{Block, Expr, ExprKind, Iterand, Loop, LoopKind, Node, Stmt};

use super::loops::ForLoop;
use crate::body::BodyResolver;
use crate::body::call::{Call, Role};
use crate::error::Result;
use crate::lang_items::Lang;

/// How a parallel loop runs over what it was given.
pub struct Division {
    pub before: Vec<Stmt>,
    /// Yields the shares, each of which `values` then run over in order.
    pub leader: Option<Iterand>,
    pub values: Vec<Expr>,
}

/// One of the things that are zipped.
#[derive(Clone)]
enum Member {
    Iterator(Call),
    /// A range, a domain or an array, which the library leads and follows.
    Indexed(Expr),
}

impl Division {
    pub fn whole(values: Vec<Expr>) -> Self {
        Division { before: Vec::new(), leader: None, values }
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn forall(&mut self, written: &ForLoop<'a>, values: Vec<Expr>) -> Result<Vec<Stmt>> {
        let span = written.span;
        if values.iter().any(Expr::is_stream) {
            let division = self.try_to_divide(values.clone(), span)?;
            return Ok(self.divided_loop(written, division.unwrap_or(Division::whole(values)))?.0);
        }
        let mut has_private = false;
        for intent in &written.header.intents {
            has_private |= match intent.kind {
                TaskIntentKind::Private { .. } | TaskIntentKind::Outer(Intent::In) => true,
                TaskIntentKind::Reduce(_) => {
                    self.name(intent.name).map(|it| self.is_collection(it.ty()))?
                }
                TaskIntentKind::Outer(_) => false,
            };
        }
        let is_lazy = values.iter().any(|value| self.types().is_lazy(value.ty));
        if !has_private || is_lazy || written.has_attributes || self.is_in_parallel_loop() {
            return Ok(self.divided_loop(written, Division::whole(values))?.0);
        }
        self.forall_with_private_variables(written, values)
    }

    /// On a GPU each iteration is a task. On the host, variables that are costly to make are made
    /// once for each share of the loop.
    fn forall_with_private_variables(
        &mut self,
        written: &ForLoop<'a>,
        values: Vec<Expr>,
    ) -> Result<Vec<Stmt>> {
        let (mut statements, span) = (Vec::new(), written.span);
        let values: Vec<_> =
            values.into_iter().map(|it| self.evaluated_once(it, &mut statements)).collect();
        let (each, is_costly) = self.divided_loop(written, Division::whole(values.clone()))?;
        match is_costly.then(|| self.try_to_divide(values, span)).transpose()?.flatten() {
            None => statements.extend(each),
            Some(shares) => {
                let condition = self.call_library(Lang::IsOnGpu, [], span)?;
                let (then, otherwise) =
                    (Block::new(each), Block::new(self.divided_loop(written, shares)?.0));
                statements.push(Stmt::branch(condition, then, otherwise, span));
            }
        }
        Ok(statements)
    }

    /// Whether the `declaration` of a task's own variable allocates, calls or synchronises.
    pub(super) fn is_costly(&self, declaration: &Stmt) -> bool {
        Node::Stmt(declaration).descendants().any(|node| match node {
            Node::Expr(Expr { kind: ExprKind::Call { function, .. }, .. })
                if !self.program.functions[*function].inline =>
            {
                true
            }
            Node::Expr(expr) => {
                !self.types().is_plain(expr.ty) || self.types().holds_synchronizer(expr.ty)
            }
            _ => false,
        })
    }

    fn try_to_divide(&mut self, values: Vec<Expr>, span: Span) -> Result<Option<Division>> {
        let mut before = Vec::new();
        let members = values.into_iter().map(|value| match self.types().is_lazy(value.ty) {
            true => self.repeatable_call(value, &mut before).map(Member::Iterator),
            false => self
                .element_type(value.ty)
                .map(|_| Member::Indexed(self.evaluated_once(value, &mut before))),
        });
        let Some(members) = members.collect::<Option<Vec<_>>>() else { return Ok(None) };
        if let [Member::Iterator(call)] = &members[..]
            && let Some(alone) = self.parallel_overload(call.clone(), Role::Standalone)?
        {
            return Ok(Some(Division { before, leader: None, values: vec![alone] }));
        }
        let shares = match members[0].clone() {
            Member::Iterator(call) => self.parallel_overload(call, Role::Leader)?,
            Member::Indexed(value) => Some(self.call_library(Lang::Lead, [value.into()], span)?),
        };
        let Some(leader) = shares.map(|shares| self.iterand(shares)).transpose()? else {
            return Ok(None);
        };
        let share = self.variable(leader.index, span);
        let followers = members.into_iter().map(|member| match member {
            Member::Iterator(call) => self.parallel_overload(call, Role::Follower(share.clone())),
            Member::Indexed(value) => self
                .call_library(Lang::Follow, [value.into(), share.clone().into()], span)
                .map(Some),
        });
        let values = followers.collect::<Result<Option<Vec<_>>>>()?;
        Ok(values.map(|values| Division { before, leader: Some(leader), values }))
    }

    /// A parallel loop over the shares of `leader`, in each of which `followers` runs in order.
    /// Its first `private` statements run once for each share.
    pub(super) fn led(
        &mut self,
        leader: Iterand,
        followers: Loop,
        private: usize,
        span: Span,
    ) -> Result<Loop> {
        let Loop { kind, iterands, mut body, mut shared, reductions, .. } = followers;
        let mut statements: Vec<_> = body.statements.drain(..private).collect();
        for reduction in reductions {
            shared.extend(Node::Expr(&reduction.target).mentions());
            statements.extend(self.share_of(reduction)?);
        }
        let each = Loop::new(LoopKind::Serial, iterands, body);
        statements.push(Stmt::of_loop(each, span));
        Ok(Loop { shared, ..Loop::new(kind, vec![leader], Block::new(statements)) })
    }
}
