//! How a `forall` loop is divided among tasks, where that is not left to the back end: by an
//! iterator's standalone overload, or by a leader that deals out the work and followers that each
//! walk a share of it.

use std::mem;

use belfry_diagnostics::Span;
use belfry_typed::{Block, Expr, Iterand, Loop, LoopKind, Stmt};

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
    /// Whether an iterator's parallel overloads yield them.
    pub is_by_overload: bool,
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
        Division { before: Vec::new(), leader: None, values, is_by_overload: false }
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn forall(&mut self, written: &ForLoop<'a>, values: Vec<Expr>) -> Result<Vec<Stmt>> {
        let division = self.divide(values, written.span)?;
        self.divided_loop(written, division)
    }

    /// By the parallel overloads of the iterators among `values`, if they have the ones that it takes.
    pub fn divide(&mut self, values: Vec<Expr>, span: Span) -> Result<Division> {
        let divided =
            values.iter().any(Expr::is_stream).then(|| self.try_to_divide(values.clone(), span));
        Ok(divided.transpose()?.flatten().unwrap_or(Division::whole(values)))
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
            return Ok(Some(Division {
                before,
                leader: None,
                values: vec![alone],
                is_by_overload: true,
            }));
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
        Ok(values.map(|values| Division {
            before,
            leader: Some(leader),
            values,
            is_by_overload: true,
        }))
    }

    /// The parallel loop `each`, by way of a loop over the shares of `leader`, if it has one.
    pub fn led(&mut self, leader: Option<Iterand>, mut each: Loop, span: Span) -> Result<Stmt> {
        if let Some(leader) = leader {
            let followers = mem::replace(&mut each.iterands, vec![leader]);
            let in_share = Loop::new(LoopKind::Serial, followers, mem::take(&mut each.body));
            each.body = Block::new(vec![Stmt::of_loop(in_share, span)]);
        }
        if !each.reductions.is_empty() && each.iterands.iter().any(Iterand::is_stream) {
            self.program.exclude_others =
                Some(self.library_function(Lang::ExcludeOtherTasks, &[], span)?);
        }
        Ok(Stmt::of_loop(each, span))
    }
}
