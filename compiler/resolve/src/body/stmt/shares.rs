//! Reduce intents where each task keeps a share of its own: those of tasks, and those on collections.

use belfry_typed::{
    BinaryOp, Expr, ExprKind, Holds, Loop, Node, NodeMut, Primitive, Reduction, Stmt, TypeId,
    VariableId,
};

use crate::body::BodyResolver;
use crate::error::Result;
use crate::lang_items::Lang;

impl BodyResolver<'_, '_> {
    pub(super) fn is_collection(&self, ty: TypeId) -> bool {
        self.types().is_array(ty) || self.types().is_irregular(ty)
    }

    /// `with (op reduce target)`, where `target` may be an array or a set of indices too.
    pub(super) fn intent_reduction(&mut self, op: Expr, target: Expr) -> Result<Reduction> {
        let (ty, span) = (target.ty, target.span);
        if !self.is_collection(ty) {
            return self.reduction(op, target);
        }

        let identity =
            self.call_library(Lang::EmptyShare, [op.clone().into(), target.clone().into()], span)?;
        let sides = [op, self.stand_in(ty, span), self.stand_in(identity.ty, span)];
        let combine = self.call_library(Lang::MergeShare, sides.map(Into::into), span)?.callee();
        let accumulator = self.new_variable("", identity.ty, Holds::Value, span);

        Ok(Reduction { target, accumulator, identity, combine })
    }

    /// Declares a task's accumulator, which is merged into the target when the task ends.
    pub(super) fn share_of(&mut self, reduction: Reduction) -> Result<[Stmt; 2]> {
        let Reduction { target, accumulator, identity, combine } = reduction;
        let (ty, span) = (self.program.functions[combine].result, target.span);
        let mut merge = Vec::new();
        self.guard(Lang::ExcludeOtherTasks, [], span, &mut merge)?;
        let arguments = vec![target.clone(), self.variable(accumulator, span)];
        let total = Expr::call(combine, arguments, ty, span);
        // A collection is merged in place.
        merge.push(if ty == TypeId::VOID { total } else { Expr::store(target, total) }.into());
        let merge = Stmt::defer(merge, span);
        Ok([Stmt::declare(accumulator, identity), merge])
    }

    /// Gives each task of `a_loop` a share of the collections that it reduces into. `sums` are the
    /// accumulators that are reduced with `+`.
    pub(super) fn share_collections(
        &mut self,
        a_loop: &mut Loop,
        sums: &[VariableId],
    ) -> Result<()> {
        let all = std::mem::take(&mut a_loop.reductions).into_iter();
        let collections: Vec<_>;
        (collections, a_loop.reductions) = all.partition(|it| self.is_collection(it.target.ty));

        for reduction in collections {
            a_loop.shared.extend(Node::Expr(&reduction.target).mentions());
            let share = match sums.contains(&reduction.accumulator)
                && self.only_counts(a_loop, &reduction)
            {
                true => {
                    count_atomically(NodeMut::Block(&mut a_loop.body), reduction.accumulator);
                    let stored = self.program.types.reference_to(reduction.target.ty, false);
                    let accumulator = &mut self.program.variables[reduction.accumulator];
                    (accumulator.stored, accumulator.holds) = (stored, Holds::Borrowed);
                    vec![Stmt::alias(reduction.accumulator, reduction.target)]
                }
                false => self.share_of(reduction)?.into(),
            };
            a_loop.privates.statements.splice(..0, share);
        }
        Ok(())
    }

    /// Whether `a_loop` does nothing with a sum of integer arrays but add to its elements. Then it
    /// needs no share, which lets it be a kernel. Sums of reals would depend on the order.
    fn only_counts(&self, a_loop: &Loop, reduction: &Reduction) -> bool {
        let Reduction { target, accumulator, identity, .. } = reduction;
        let types = self.types();
        let nodes = || a_loop.task_code().into_iter().flat_map(Node::descendants);
        let mentions = nodes().filter(|it| it.mentioned_variable() == Some(*accumulator));
        let additions =
            nodes().filter(|it| matches!(it, Node::Expr(expr) if adds_to(expr, *accumulator)));
        types
            .array(target.ty)
            .is_some_and(|array| types.int(array.element).is_some_and(|int| int.bits >= 32))
            && target.ty == identity.ty
            && !self.program.variables[*accumulator].captured
            && mentions.count() == additions.count()
    }
}

fn count_atomically(mut node: NodeMut, share: VariableId) {
    if let NodeMut::Expr(expr) = &mut node
        && adds_to(expr, share)
        && let ExprKind::Update { target, value, .. } = expr.kind.clone()
    {
        let (span, ty) = (expr.span, target.ty);
        let add = Primitive::Atomic { update: "add".into(), order: "relaxed".into() };
        let add = Expr::primitive(add, vec![*target, *value], ty, span);
        **expr = Expr::void(span).after(vec![add.into()]);
    }
    node.children().into_iter().for_each(|child| count_atomically(child, share));
}

/// Whether `expr` is `array[...] += ...`.
fn adds_to(expr: &Expr, array: VariableId) -> bool {
    let ExprKind::Update { op: BinaryOp::Add, target, .. } = &expr.kind else { return false };
    matches!(&target.last_value().kind, ExprKind::Element { array: base, .. }
        if base.as_variable() == Some(array))
}
