//! Promotion: a scalar operation applied to each element of some of its arguments.

use std::mem;

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{
    Block, Elemental, Expr, ExprKind, Iterand, Loop, LoopKind, Name, Node, Source, Stmt, StmtKind,
    TypeId, Variable, VariableId,
};

use crate::body::BodyResolver;
use crate::body::value::is_path;
use crate::error::{Result, error};
use crate::operand::{Actual, Operand};

impl BodyResolver<'_, '_> {
    /// `scalar` gets the actuals with an element in place of each `promoted` one. The result is a
    /// lazy value, or a loop if there is nothing to yield. Other actuals are evaluated just once.
    pub fn promote(
        &mut self,
        mut actuals: Vec<Actual>,
        promoted: &[bool],
        span: Span,
        scalar: impl FnOnce(&mut Self, Vec<Actual>) -> Result<Operand>,
    ) -> Result<Operand> {
        let (mut statements, mut iterands, mut fixed) = (Vec::new(), Vec::new(), Vec::new());
        let mut domain = None;
        let zipped =
            actuals.iter_mut().zip(promoted).filter_map(|(actual, is_promoted)| match &mut actual
                .operand
            {
                Operand::Value(value) if *is_promoted => Some(value),
                _ => None,
            });
        self.align_indices(zipped.collect(), true, &mut statements)?;
        for (actual, &is_promoted) in actuals.iter_mut().zip(promoted) {
            let Operand::Value(slot) = &mut actual.operand else { continue };
            let mut value = std::mem::replace(slot, Expr::void(span));
            if is_promoted {
                // What an inner promotion evaluates once comes before our later actuals.
                if let ExprKind::Sequence { statements: first, value: rest } = value.kind {
                    statements.extend(first);
                    value = *rest;
                }
                domain = domain.or(Some(self.domain_type_of(&value)?));
                if self.types().is_irregular(value.ty)
                    && self.types().is_array(value.ty)
                    && !is_path(&value)
                {
                    value = self.evaluated_once(value, &mut statements);
                }
                let iterand = self.iterand(value)?;
                *slot = self.variable(iterand.index, span);
                iterands.push(iterand);
            } else {
                *slot = self.evaluated_once(value, &mut statements);
                fixed.extend(Node::Expr(slot).mentioned_variable());
            }
        }
        self.check_parallel_zip(&iterands, span)?;

        // A scalar that the operation changes is one that all iterations share.
        let (result, shared) = self.watching(&fixed, |this| scalar(this, actuals));

        let value = self.expect_value(result?, span)?;
        let domain = domain.expect("a promotion has a promoted actual");
        let each = Elemental { shared, ..Elemental::new(iterands, value) };
        Ok(self.elemental(each, domain, span)?.after(statements).into())
    }

    /// Runs `work`, and tells which of `variables` the code that it resolves stores to.
    fn watching<T>(
        &mut self,
        variables: &[VariableId],
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<VariableId>) {
        let clear = |&id: &VariableId| std::mem::take(&mut self.program.variables[id].mutated);
        let earlier: Vec<_> = variables.iter().map(clear).collect();
        let result = work(self);
        let changed = variables.iter().copied().filter(|&id| self.program.variables[id].mutated);
        let changed = changed.collect();
        for (&id, was_mutated) in variables.iter().zip(earlier) {
            self.program.variables[id].mutated |= was_mutated;
        }
        (result, changed)
    }

    /// Fails if the elements of the promoted call `each` would all change one variable at once.
    pub(super) fn check_no_race(&self, each: &Expr) -> Result<()> {
        let shared = Node::Expr(each).descendants().filter_map(|node| match node {
            Node::Expr(Expr { kind: ExprKind::Elemental(it), span, .. })
                if *span == each.span && !it.serial =>
            {
                Some(&it.shared)
            }
            Node::Stmt(Stmt { kind: StmtKind::Loop(it), span })
                if *span == each.span && it.kind != LoopKind::Serial =>
            {
                Some(&it.shared)
            }
            _ => None,
        });
        let is_unguarded = |&&id: &&VariableId| self.types().is_pod(self.program.type_of(id));
        match shared.flatten().find(is_unguarded).map(|&id| &self.program.variables[id]) {
            Some(&Variable { name, span, .. }) => {
                let mistake = Diagnostic::error(
                    each.span,
                    "this call is promoted, so its tasks would race to change one argument; use a 'for' loop",
                );
                Err(mistake.with_note(span, format!("that is '{name}'")).into())
            }
            None => Ok(()),
        }
    }

    /// The lazy value `each`, whose indices are those of a domain of type `domain`.
    pub fn elemental(
        &mut self,
        mut each: Elemental,
        mut domain: TypeId,
        span: Span,
    ) -> Result<Expr> {
        let is_stream = each.iterands.iter().any(Iterand::is_stream);
        each.is_divisible = is_stream && !each.serial && each.privates.statements.is_empty();
        each.serial |= is_stream || each.iterands.iter().any(Iterand::is_serial);
        if each.value.ty == TypeId::VOID {
            if each.is_divisible
                && let Some(statements) = self.divided_statement(each.clone(), span)?
            {
                return Ok(Expr::void(span).after(statements));
            }
            let Elemental { iterands, privates, value, shared, serial, .. } = each;
            let body = Block::new(vec![value.into()]);
            let kind = if serial { LoopKind::Serial } else { LoopKind::Expression };
            let each = Loop { privates, shared, ..Loop::new(kind, iterands, body) };
            return Ok(Expr::void(span).after(vec![Stmt::of_loop(each, span)]));
        }
        if is_stream {
            domain = self.stream_domain(span)?;
        }
        each.value = self.owned(each.value)?;
        if !each.serial {
            each.value = self.with_grouped_error(each.value)?;
        }
        let ty = self.iterator_type(domain, each.value.ty, None);
        // In order there is one task. Otherwise the tasks exist only while they fill an array.
        let is_one_task = each.serial || Node::Expr(&each.value).may_throw(self.program);
        let privates =
            if is_one_task { mem::take(&mut each.privates.statements) } else { Vec::new() };
        each.serial |= !privates.is_empty();
        let has_tasks = !each.privates.statements.is_empty();
        let lazy = Expr::new(ExprKind::Elemental(each.into()), ty, span).after(privates);
        if has_tasks { self.materialized_following(lazy, Name::default()) } else { Ok(lazy) }
    }

    /// Which of `actuals` have elements; `None` if none has.
    pub fn promotable(&mut self, actuals: &[Actual]) -> Option<Vec<bool>> {
        let has_elements = |actual: &Actual| {
            actual.operand.as_value().and_then(|value| self.element_type(value.ty)).is_some()
        };
        let promoted: Vec<_> = actuals.iter().map(has_elements).collect();
        promoted.contains(&true).then_some(promoted)
    }

    /// A parallel loop divides its leader's index set, so that needs an end, and the others its rank.
    pub fn check_parallel_zip(&self, iterands: &[Iterand], span: Span) -> Result<()> {
        if iterands.iter().any(Iterand::is_stream) {
            return Ok(());
        }
        if matches!(iterands[0].source, Source::Indices { bounded: false, .. }) {
            return error(span, "an unbounded range cannot lead a parallel loop");
        }
        // A range or a tuple may follow a leader of any rank.
        let mut ranks = iterands.iter().filter_map(|iterand| match &iterand.source {
            Source::Indices { axes, .. } => {
                Some(self.types().parts(axes.ty).len()).filter(|&rank| rank > 1)
            }
            Source::Elements(elements) => {
                self.types().array_like(elements.ty).map(|array| array.rank)
            }
        });
        match ranks.next().and_then(|first| Some((first, ranks.find(|&rank| rank != first)?))) {
            Some((first, other)) => error(
                span,
                format!(
                    "rank mismatch: rank {first} cannot be zipped with rank {other} in parallel"
                ),
            ),
            None => Ok(()),
        }
    }
}
