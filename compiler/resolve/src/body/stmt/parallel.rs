//! How a parallel loop sees the variables around it: `with (...)`, and the default of a constant copy.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Ident, Intent, Pattern, TaskIntentKind, VarKind};
use belfry_typed::{Constant, Expr, LabelId, Node, Reduction, Stmt, VariableId};

use super::jump::{Construct, Enclosing};
use crate::body::BodyResolver;
use crate::declarations::Binding;
use crate::error::{Result, error, unsupported};

pub struct Sharing {
    pub construct: Construct,
    /// Tells this loop from a serial one directly inside it.
    pub exit: LabelId,
    span: Span,
    /// Locals from this one on are declared inside the loop.
    first_inside: VariableId,
    pub shared: Vec<VariableId>,
    /// Those that it sees as they are at each moment, but may not change.
    watched: Vec<VariableId>,
    /// The accumulator and the operator of each reduce intent. A reducer's share is both.
    reduced: Vec<(VariableId, Expr)>,
}

impl Sharing {
    /// The outer variables that it has no copy of.
    pub(super) fn by_reference(&self) -> Vec<VariableId> {
        [&self.shared[..], &self.watched].concat()
    }

    /// The accumulators of its `+ reduce` intents.
    pub(super) fn sums(&self) -> Vec<VariableId> {
        let plus = Some(Constant::String(ast::BinaryOp::Add.symbol().into()));
        self.reduced.iter().filter(|(_, op)| op.as_constant() == plus).map(|&(it, _)| it).collect()
    }
}

impl<'a> BodyResolver<'_, 'a> {
    /// Binds, in the current scope, the variables that a loop's intents make. `prologue` gets the
    /// declarations of those that are private to each task.
    pub(super) fn intents(
        &mut self,
        intents: &'a [ast::TaskIntent],
        construct: Construct,
        exit: LabelId,
        span: Span,
        prologue: &mut Vec<Stmt>,
    ) -> Result<(Sharing, Vec<Reduction>)> {
        let (first_inside, mut watched) = (self.program.variables.next_idx(), Vec::new());
        let (mut shared, mut reduced, mut reductions) = (Vec::new(), Vec::new(), Vec::new());
        for &ast::TaskIntent { name, ref kind } in intents {
            match kind {
                TaskIntentKind::Private { kind, ty, init } => {
                    self.private_variable(*kind, name, ty.as_ref(), init.as_ref(), prologue)?
                }
                TaskIntentKind::Outer(Intent::ConstRef) => {
                    let outer = self.named_value(name)?;
                    let may_change = |&id: &VariableId| {
                        self.program.is_reference(id) || !self.program.is_constant(id)
                    };
                    watched.extend(Node::Expr(&outer).mentions().filter(may_change));
                }
                TaskIntentKind::Outer(intent) => {
                    shared.extend(self.outer_intent(*intent, name, prologue)?)
                }
                TaskIntentKind::Reduce(op) => {
                    let target = self.named_value(name)?;
                    self.require_mutable(&target)?;
                    if self.needs_reducer(op, &target)
                        && let Some(share) = self.share_of_reducer(name, prologue)?
                    {
                        reduced.push((share, self.variable(share, name.span)));
                        continue;
                    }
                    let op = self.reduce_op(op, name.span)?;
                    let reduction = self.intent_reduction(op.clone(), target)?;
                    self.program.variables[reduction.accumulator].name = name.name;
                    self.loader().declare(name, Binding::Variable(reduction.accumulator))?;
                    reduced.push((reduction.accumulator, op));
                    reductions.push(reduction);
                }
            }
        }
        Ok((Sharing { construct, exit, span, first_inside, shared, watched, reduced }, reductions))
    }

    /// `with (var name: ty = init)`
    fn private_variable(
        &mut self,
        kind: VarKind,
        name: Ident,
        ty: Option<&'a ast::Expr>,
        init: Option<&'a ast::Expr>,
        prologue: &mut Vec<Stmt>,
    ) -> Result<()> {
        let pattern = Pattern::Name(name);
        match (kind, init.map(|init| self.value(init)).transpose()?) {
            (VarKind::Ref | VarKind::ConstRef, Some(target)) => {
                self.bind_aliases(&pattern, target, prologue)
            }
            (VarKind::Ref | VarKind::ConstRef, None) => {
                unsupported(name.span, "a 'ref' without a value")
            }
            (_, value) => {
                let value = self.initial_value(name, ty, value)?;
                self.bind_copies(kind, &pattern, value, prologue)
            }
        }
    }

    /// `with (intent name)`. Returns the variables that it lets the tasks store to.
    fn outer_intent(
        &mut self,
        intent: Intent,
        name: Ident,
        prologue: &mut Vec<Stmt>,
    ) -> Result<Vec<VariableId>> {
        let (outer, pattern) = (self.named_value(name)?, Pattern::Name(name));
        match intent {
            Intent::Ref => {
                self.require_mutable(&outer)?;
                return Ok(Node::Expr(&outer).mentions().collect());
            }
            Intent::In => self.bind_copies(VarKind::Var, &pattern, outer, prologue)?,
            Intent::ConstIn => self.bind_copies(VarKind::Const, &pattern, outer, prologue)?,
            Intent::Const | Intent::Default => {}
            _ => return error(name.span, "this intent is not allowed on a loop"),
        }
        Ok(Vec::new())
    }

    fn parallel_loops(&self) -> impl Iterator<Item = &Sharing> {
        self.enclosing.iter().rev().filter_map(|enclosing| match enclosing {
            Enclosing::Parallel(sharing) => Some(sharing),
            _ => None,
        })
    }

    /// The innermost parallel loop or task, if it sees only a constant copy of `variable`.
    pub fn loop_that_copies(&self, variable: VariableId) -> Option<(Span, &'static str)> {
        let sharing = self.parallel_loops().next()?;
        let is_outer =
            variable < sharing.first_inside || self.program.variables[variable].owner.is_none();
        let what = match sharing.construct {
            Construct::Begin | Construct::Cobegin => "task",
            _ => "parallel loop",
        };
        (is_outer && !sharing.shared.contains(&variable)).then_some((sharing.span, what))
    }

    /// `target reduce= value`
    pub(super) fn reduce_assign(&mut self, target: Expr, value: Expr, span: Span) -> Result<Expr> {
        let is_target = |(accumulator, op): &&(_, Expr)| match op.as_constant() {
            Some(_) => target.as_variable() == Some(*accumulator),
            None => Node::Expr(&target).mentions().eq([*accumulator]),
        };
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
