//! Reduce intents whose operator is an object: the user's own, and a built-in one on a value that is not
//! plain. The library's *reducer* lasts for the whole statement, and each task has a share of it.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AssignOp, Ident, ReduceOp, TaskIntentKind};
use belfry_typed::{Block, Expr, Holds, Stmt, StmtKind, VariableId};

use crate::body::BodyResolver;
use crate::body::expr::is_built_in;
use crate::declarations::{Binding, Found};
use crate::error::Result;
use crate::lang_items::Lang;

/// No program can write this name.
fn reducer_of(target: Ident) -> Ident {
    Ident { name: format!("reducer of {}", target.name).as_str().into(), ..target }
}

impl<'a> BodyResolver<'_, 'a> {
    /// The `statement` that has these `intents`, within the lives of their reducers.
    pub(super) fn with_reducers(
        &mut self,
        intents: &'a [ast::TaskIntent],
        span: Span,
        statement: impl FnOnce(&mut Self) -> Result<Vec<Stmt>>,
    ) -> Result<Vec<Stmt>> {
        let (mut statements, mut reducers) = (Vec::new(), Vec::new());
        for &ast::TaskIntent { name, ref kind } in intents {
            let TaskIntentKind::Reduce(op) = kind else { continue };
            let target = self.named_value(name)?;
            if !self.needs_reducer(op, &target) {
                continue;
            }
            self.require_mutable(&target)?;
            let op = match op {
                ReduceOp::Named(op) if !is_built_in(op) => self.operand(op)?,
                _ => self.reduce_op(op, name.span)?.into(),
            };
            let reducer =
                self.guard(Lang::Reducer, [op, target.clone().into()], name.span, &mut statements)?;
            let total =
                self.call_library(Lang::ReducerTotal, [reducer.clone().into()], name.span)?;
            let store = self.assign(AssignOp::Plain, target, total, name.span)?;
            statements.push(Stmt::defer(vec![store.into()], span));
            reducers.push((reducer_of(name), reducer));
        }
        if reducers.is_empty() {
            return statement(self);
        }
        self.in_new_scope(|this| {
            for (name, reducer) in reducers {
                this.bind(name, Binding::Variable(reducer.as_variable().expect("a guard is one")));
            }
            statements.extend(statement(this)?);
            Ok(vec![Stmt::new(StmtKind::Block(Block::new(statements)), span)])
        })
    }

    pub(super) fn needs_reducer(&self, op: &ReduceOp, target: &Expr) -> bool {
        matches!(op, ReduceOp::Named(op) if !is_built_in(op))
            || !self.types().is_plain(target.ty) && !self.is_collection(target.ty)
    }

    /// Declares a task's share of the reducer of `target`, and makes that name mean the share's state.
    /// `None` if the loop is an expression, which has no reducers.
    pub(super) fn share_of_reducer(
        &mut self,
        target: Ident,
        prologue: &mut Vec<Stmt>,
    ) -> Result<Option<VariableId>> {
        let span = target.span;
        if matches!(self.decls.lookup(reducer_of(target), self.scope)?, Found::Nothing) {
            return Ok(None);
        }
        let reducer = self.named_value(reducer_of(target))?;
        let share = self.call_library(Lang::ReducerShare, [reducer.into()], span)?;
        let share = self.hold(share, Holds::Value, span, prologue);
        let state = self.call_library(Lang::ReducerState, [share.clone().into()], span)?;
        self.loader().declare(target, Binding::Known(state.into()))?;
        Ok(share.as_variable())
    }
}
