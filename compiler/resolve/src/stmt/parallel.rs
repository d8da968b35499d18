//! How a parallel loop sees the variables around it: `with (...)`, and the default of a constant copy.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Intent, Pattern, TaskIntentKind, VarKind};
use belfry_typed::{Expr, LabelId, Node, Reduction, Stmt, VariableId};

use super::jump::Enclosing;
use crate::error::{Result, error};
use crate::names::Binding;
use crate::resolver::Resolver;

pub struct Sharing {
    pub keyword: &'static str,
    /// Tells this loop from a serial one directly inside it.
    pub exit: LabelId,
    span: Span,
    /// Locals from this one on are declared inside the loop.
    first_inside: VariableId,
    pub shared: Vec<VariableId>,
    /// The accumulator and the operator of each reduce intent.
    reduced: Vec<(VariableId, Expr)>,
}

impl<'a> Resolver<'a> {
    /// Binds, in the current scope, the variables that a loop's intents make. Each iteration is a
    /// task of its own, whose private variables `prologue` declares.
    pub(super) fn intents(
        &mut self,
        intents: &'a [ast::TaskIntent],
        keyword: &'static str,
        exit: LabelId,
        span: Span,
        prologue: &mut Vec<Stmt>,
    ) -> Result<(Sharing, Vec<Reduction>)> {
        let first_inside = self.program.variables.next_idx();
        let mut sharing =
            Sharing { keyword, exit, span, first_inside, shared: Vec::new(), reduced: Vec::new() };
        let mut reductions = Vec::new();
        for ast::TaskIntent { name, kind } in intents {
            let pattern = Pattern::Name(*name);
            if let TaskIntentKind::Private { kind, ty, init } = kind {
                let value = init.as_ref().map(|init| self.value(init)).transpose()?;
                match (kind, value) {
                    (VarKind::Ref | VarKind::ConstRef, Some(target)) => {
                        self.bind_aliases(&pattern, target, prologue)?
                    }
                    (_, value) => self
                        .initial_value(*name, ty.as_ref(), value)
                        .and_then(|value| self.bind_copies(*kind, &pattern, value, prologue))?,
                }
                continue;
            }
            let outer = self.name(*name).and_then(|outer| self.expect_value(outer, name.span))?;
            match kind {
                TaskIntentKind::Outer(Intent::In) => {
                    self.bind_copies(VarKind::Var, &pattern, outer, prologue)?
                }
                TaskIntentKind::Outer(Intent::ConstIn) => {
                    self.bind_copies(VarKind::Const, &pattern, outer, prologue)?
                }
                TaskIntentKind::Outer(Intent::Ref) => {
                    self.require_mutable(&outer)?;
                    sharing.shared.extend(Node::Expr(&outer).mentions());
                }
                TaskIntentKind::Reduce(op) => {
                    self.require_mutable(&outer)?;
                    let op = self.reduce_op(op, name.span)?;
                    let reduction = self.intent_reduction(op.clone(), outer)?;
                    self.program.variables[reduction.accumulator].name = name.name;
                    self.declare(*name, Binding::Variable(reduction.accumulator), false)?;
                    sharing.reduced.push((reduction.accumulator, op));
                    reductions.push(reduction);
                }
                TaskIntentKind::Outer(Intent::Const | Intent::ConstRef | Intent::Default)
                | TaskIntentKind::Private { .. } => {}
                TaskIntentKind::Outer(_) => {
                    return error(name.span, "this intent is not allowed on a loop");
                }
            }
        }
        Ok((sharing, reductions))
    }

    pub(super) fn is_in_parallel_loop(&self) -> bool {
        self.parallel_loops().any(|sharing| sharing.keyword.starts_with("for"))
    }

    fn parallel_loops(&self) -> impl Iterator<Item = &Sharing> {
        self.frame().enclosing.iter().rev().filter_map(|enclosing| match enclosing {
            Enclosing::Parallel(sharing) => Some(sharing),
            _ => None,
        })
    }

    /// The innermost parallel loop or task, if it sees only a constant copy of `variable`.
    pub fn loop_that_copies(&self, variable: VariableId) -> Option<(Span, &'static str)> {
        let sharing = self.parallel_loops().next()?;
        let is_outer =
            variable < sharing.first_inside || self.program.variables[variable].owner.is_none();
        let what = if sharing.keyword.ends_with("begin") { "task" } else { "parallel loop" };
        (is_outer && !sharing.shared.contains(&variable)).then_some((sharing.span, what))
    }

    /// `target reduce= value`
    pub(super) fn reduce_assign(&mut self, target: Expr, value: Expr, span: Span) -> Result<Expr> {
        let is_target = |(accumulator, _): &&_| target.as_variable() == Some(*accumulator);
        let intent = self.parallel_loops().flat_map(|sharing| &sharing.reduced).find(is_target);
        match intent.map(|(_, op)| op.clone()) {
            Some(op) => self.accumulate(op, target, value),
            None => error(
                span,
                "the left side of 'reduce=' must have a reduce intent on an enclosing loop",
            ),
        }
    }
}
