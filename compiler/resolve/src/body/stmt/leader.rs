//! How a `forall` loop is divided among tasks, where that is not left to the back end: by an
//! iterator's standalone overload, or by a leader that deals out the work and followers that each
//! walk a share of it.

use std::mem;

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{
    Block, Constant, Elemental, Expr, ExprKind, Iterand, Loop, LoopKind, Source, Stmt, TypeId,
};

use super::loops::ForLoop;
use crate::body::BodyResolver;
use crate::body::call::{Call, Role};
use crate::error::{Result, error};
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
    /// A loop expression or a promoted call, with a member for each of its iterands.
    Expression(Expr, Vec<Member>),
}

impl Division {
    pub fn whole(values: Vec<Expr>) -> Self {
        Division { before: Vec::new(), leader: None, values, is_by_overload: false }
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn forall(&mut self, written: &ForLoop<'a>, values: Vec<Expr>) -> Result<Vec<Stmt>> {
        if !self.in_library(written.span) {
            self.check_may_divide(&values)?;
        }
        let division = self.divide(&written.header.iterand, values, written.span)?;
        self.divided_loop(written, division)
    }

    fn check_may_divide(&self, values: &[Expr]) -> Result<()> {
        if let Some(tagged) = values.iter().find(|it| self.is_parallel_overload(it)) {
            return error(
                tagged.span,
                "a 'forall' loop supplies the 'tag' of a parallel iterator itself",
            );
        }
        let is_flat = |it: &Expr| {
            !self.types().is_irregular(it.ty)
                && self.types().array(it.ty).is_none_or(|array| array.rank == 1)
        };
        match values.iter().find(|it| self.types().is_tuple(it.ty) && !values.iter().all(is_flat)) {
            Some(tuple) => error(
                tuple.span,
                "in parallel, a tuple can only be zipped with what has one dimension",
            ),
            None => Ok(()),
        }
    }

    /// By the parallel overloads of the iterators among `values`, if they have the ones that it takes.
    pub fn divide(
        &mut self,
        written: &ast::Expr,
        values: Vec<Expr>,
        span: Span,
    ) -> Result<Division> {
        let divided = values.iter().any(Expr::is_stream).then(|| {
            self.try_to_divide(values.clone(), matches!(written.kind, ast::ExprKind::Zip(_)), span)
        });
        Ok(divided.transpose()?.flatten().unwrap_or(Division::whole(values)))
    }

    /// The promoted statement `each` as a parallel loop, if its iterators have the overloads for that.
    pub fn divided_statement(
        &mut self,
        mut each: Elemental,
        span: Span,
    ) -> Result<Option<Vec<Stmt>>> {
        each.value =
            Expr::constant(Constant::None, TypeId::NOTHING, span).after(vec![each.value.into()]);
        let (shared, domain) = (each.shared.clone(), self.stream_domain(span)?);
        let lazy = Expr::new(
            ExprKind::Elemental(each.into()),
            self.iterator_type(domain, TypeId::NOTHING, None),
            span,
        );
        let Ok(Some(Division { mut before, leader, values, .. })) =
            self.attempt(|this| this.try_to_divide(vec![lazy], false, span))
        else {
            return Ok(None);
        };
        let a_loop = Loop::new(LoopKind::Expression, self.iterands(values)?, Block::default());
        before.push(self.led(leader, Loop { shared, ..a_loop }, span)?);
        Ok(Some(before))
    }

    fn try_to_divide(
        &mut self,
        values: Vec<Expr>,
        is_zip: bool,
        span: Span,
    ) -> Result<Option<Division>> {
        let mut before = Vec::new();
        let Some(members) = self.members(values, &mut before) else { return Ok(None) };
        if let ([only], false) = (&members[..], is_zip)
            && let Some(alone) = self.in_role(only.clone(), &Role::Standalone)?
        {
            return Ok(Some(Division {
                before,
                leader: None,
                values: vec![alone],
                is_by_overload: true,
            }));
        }
        let Some(shares) = self.in_role(members[0].clone(), &Role::Leader)? else {
            return Ok(None);
        };
        let leader = self.iterand(shares)?;
        let role = Role::Follower(self.variable(leader.index, span));
        let values = members
            .into_iter()
            .map(|member| self.in_role(member, &role))
            .collect::<Result<Option<_>>>()?;
        Ok(values.map(|values| Division {
            before,
            leader: Some(leader),
            values,
            is_by_overload: true,
        }))
    }

    fn members(&mut self, values: Vec<Expr>, before: &mut Vec<Stmt>) -> Option<Vec<Member>> {
        values.into_iter().map(|value| self.member_of_zip(value, before)).collect()
    }

    fn member_of_zip(&mut self, value: Expr, before: &mut Vec<Stmt>) -> Option<Member> {
        match value.kind {
            _ if !self.types().is_lazy(value.ty) => self
                .element_type(value.ty)
                .map(|_| Member::Indexed(self.evaluated_once(value, before))),
            ExprKind::Sequence { statements, value } => {
                before.extend(statements);
                self.member_of_zip(*value, before)
            }
            ExprKind::Elemental(ref each) if each.is_divisible || !each.serial => {
                let iterated = each.iterands.iter().map(|iterand| match &iterand.source {
                    Source::Elements(elements) => Some(elements.clone()),
                    Source::Indices {
                        axes: Expr { kind: ExprKind::Call { arguments, .. }, .. },
                        ..
                    } => arguments.first().cloned(),
                    Source::Indices { .. } => None,
                });
                let members = self.members(iterated.collect::<Option<_>>()?, before)?;
                Some(Member::Expression(value, members))
            }
            _ => self.repeatable_call(value, before).map(Member::Iterator),
        }
    }

    /// What `member` yields in `role`, if it can play that.
    fn in_role(&mut self, member: Member, role: &Role) -> Result<Option<Expr>> {
        match (member, role) {
            (Member::Iterator(call), _) => self.parallel_overload(call, role.clone()),
            (Member::Indexed(value), Role::Leader) => {
                let span = value.span;
                self.call_library(Lang::Lead, [value.into()], span).map(Some)
            }
            (Member::Indexed(value), Role::Follower(share)) => self
                .call_library(Lang::Follow, [value.into(), share.clone().into()], share.span)
                .map(Some),
            (Member::Expression(_, mut members), Role::Leader) => {
                self.in_role(members.remove(0), role)
            }
            (Member::Expression(lazy, members), _)
                if members.len() == 1 || matches!(role, Role::Follower(_)) =>
            {
                self.over_overloads(lazy, members, role)
            }
            _ => Ok(None),
        }
    }

    /// The expression `lazy` over its `members` in `role`, if those yield what its indices stand for.
    fn over_overloads(
        &mut self,
        mut lazy: Expr,
        members: Vec<Member>,
        role: &Role,
    ) -> Result<Option<Expr>> {
        let ExprKind::Elemental(each) = &mut lazy.kind else {
            unreachable!("the member is an expression")
        };
        for (Iterand { source, index }, member) in each.iterands.iter_mut().zip(members) {
            let Some(elements) = self.in_role(member, role)? else { return Ok(None) };
            let (element, is_reference) =
                (self.program.type_of(*index), self.program.is_reference(*index));
            let is_held_alike = is_reference == self.yields_references(&elements)
                || !is_reference && self.types().is_plain(element);
            if self.element_type(elements.ty) != Some(element) || !is_held_alike {
                return Ok(None);
            }
            *source = Source::Elements(elements);
        }
        each.serial = true;
        Ok(Some(lazy))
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
