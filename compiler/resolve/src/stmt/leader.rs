//! A `forall` loop over iterators that have parallel overloads: a standalone one, or else a leader
//! that deals out the work, and followers that each walk their share of it.

use belfry_diagnostics::Span;
use belfry_typed::{Block, Expr, Iterand, Loop, LoopKind, Node, Stmt, StmtKind};

use crate::call::Call;
use crate::error::Result;
use crate::resolver::Resolver;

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

impl Resolver<'_> {
    pub(super) fn divide(&mut self, values: Vec<Expr>, span: Span) -> Result<Division> {
        let divided = match values.iter().any(Expr::is_stream) {
            true => self.try_to_divide(values.clone(), span)?,
            false => None,
        };
        Ok(divided.unwrap_or(Division { before: Vec::new(), leader: None, values }))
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
            && let Some(alone) = self.parallel_overload(call.clone(), "standalone", None)?
        {
            return Ok(Some(Division { before, leader: None, values: vec![alone] }));
        }
        let shares = match members[0].clone() {
            Member::Iterator(call) => self.parallel_overload(call, "leader", None)?,
            Member::Indexed(value) => Some(self.call_library("chpl_lead", [value.into()], span)?),
        };
        let Some(leader) = shares.map(|shares| self.iterand(shares)).transpose()? else {
            return Ok(None);
        };
        let share = self.variable(leader.index, span);
        let followers = members.into_iter().map(|member| match member {
            Member::Iterator(call) => self.parallel_overload(call, "follower", Some(share.clone())),
            Member::Indexed(value) => self
                .call_library("chpl_follow", [value.into(), share.clone().into()], span)
                .map(Some),
        });
        let values = followers.collect::<Result<Option<Vec<_>>>>()?;
        Ok(values.map(|values| Division { before, leader: Some(leader), values }))
    }

    /// A parallel loop over the shares of `leader`, in each of which `followers` runs in order.
    pub(super) fn led(&mut self, leader: Iterand, followers: Loop, span: Span) -> Result<Loop> {
        let Loop { kind, iterands, body, mut shared, reductions, .. } = followers;
        let mut statements = Vec::new();
        for reduction in reductions {
            shared.extend(
                Node::Expr(&reduction.target).descendants().filter_map(Node::mentioned_variable),
            );
            statements.extend(self.share_of(reduction)?);
        }
        let each = Loop::new(LoopKind::Serial, iterands, body);
        statements.push(Stmt::new(StmtKind::Loop(each.into()), span));
        Ok(Loop { shared, ..Loop::new(kind, vec![leader], Block::new(statements)) })
    }
}
