//! `begin`, `cobegin`, `coforall`, `sync` and `serial`.
//!
//! Each but `begin` declares one of the library's guards, whose `deinit` does the waiting. So it
//! happens however control leaves the statement.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, TaskIntentKind};
use belfry_typed::{
    Block, Expr, Holds, Iterand, Loop, LoopKind, Node, Stmt, StmtKind, Task, TypeId, Variable,
    VariableId,
};

use super::errors::WaitsFor;
use super::jump::{Construct, Enclosing, Labels};
use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::lang_items::Lang;
use crate::operand::Operand;

/// What a statement says about the tasks that it starts.
struct Tasks<'a> {
    construct: Construct,
    intents: &'a [ast::TaskIntent],
    group: Expr,
    labels: Labels,
    /// Those of a `coforall`, which a task may store to if they stand for elements.
    indices: Vec<VariableId>,
    span: Span,
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn begin(
        &mut self,
        intents: &'a [ast::TaskIntent],
        body: &'a ast::Block,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        if let Some(intent) = intents.iter().find(|it| matches!(it.kind, TaskIntentKind::Reduce(_)))
        {
            return error(intent.name.span, "a 'begin' cannot have a reduce intent");
        }
        let group = self.call_library(Lang::EnclosingSync, [], span)?;
        let task = self.tasks(Construct::Begin, intents, group, span);
        let task = started(self.task(&task, |this| this.block(body))?, span);
        // It may still be using outer variables after what looks like their last mention.
        for outer in Node::Stmt(&task).outer_mentions() {
            self.program.variables[outer].captured = true;
        }
        self.instances.begins_tasks = true;
        Ok(vec![task])
    }

    pub(super) fn cobegin(
        &mut self,
        intents: &'a [ast::TaskIntent],
        body: &'a ast::Block,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        let group = self.task_group(span, &mut statements)?;
        let tasks = self.tasks(Construct::Cobegin, intents, group, span);
        for stmt in &body.statements {
            let task = self.task(&tasks, |this| {
                this.in_new_scope(|this| {
                    this.loader().declare_block(std::slice::from_ref(stmt))?;
                    this.statements(std::slice::from_ref(stmt)).map(Block::new)
                })
            })?;
            statements.push(started(task, span));
        }
        self.joined(statements, WaitsFor::Children, span)
    }

    pub(super) fn coforall(
        &mut self,
        header: &'a ast::LoopHeader,
        labels: Labels,
        body: &'a ast::Block,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        if let Some((before, parts)) = self.unrolled_iterations(header)? {
            return self.coforall_over_parts(header, labels, body, before, parts);
        }
        // What the loop runs over must outlive its tasks.
        let mut statements = Vec::new();
        let mut iterands: Vec<Iterand> = Vec::new();
        for value in self.zipped_values(&header.iterand, false)? {
            let value = match self.types().is_lazy(value.ty) {
                true => value,
                false => self.evaluated_once(value, &mut statements),
            };
            iterands.push(self.iterand(value)?);
        }
        let group = self.task_group(span, &mut statements)?;
        let indices = iterands.iter().map(|iterand| iterand.index).collect();
        let tasks = Tasks {
            labels,
            indices,
            ..self.tasks(Construct::Coforall, &header.intents, group, span)
        };
        let mut task = self.task(&tasks, |this| {
            this.in_new_scope(|this| {
                let mut prologue = Vec::new();
                this.bind_indices(header, &iterands, &mut prologue)?;
                this.loop_body(labels, prologue, body)
            })
        })?;
        for iterand in &mut iterands {
            task.given.extend(self.hand_over(iterand));
        }
        let each = vec![started(task, span)];
        let a_loop = Loop::new(LoopKind::Serial, iterands, Block::new(each));
        statements.push(Stmt::of_loop(a_loop, span));
        self.joined(statements, WaitsFor::Children, span)
    }

    /// A task for each of the `parts` of a tuple, which differ in type. `statements` evaluate them.
    fn coforall_over_parts(
        &mut self,
        header: &'a ast::LoopHeader,
        labels: Labels,
        body: &'a ast::Block,
        mut statements: Vec<Stmt>,
        parts: Vec<Operand>,
    ) -> Result<Vec<Stmt>> {
        let span = header.iterand.span;
        let part = |part| {
            self.expect_value(part, span).map(|part| self.evaluated_once(part, &mut statements))
        };
        let parts = parts.into_iter().map(part).collect::<Result<Vec<_>>>()?;
        let group = self.task_group(span, &mut statements)?;
        let mut tasks =
            Tasks { labels, ..self.tasks(Construct::Coforall, &header.intents, group, span) };
        for part in parts {
            tasks.indices = Vec::from_iter(part.root_variable());
            let task = self.task(&tasks, |this| {
                this.in_new_scope(|this| {
                    let mut prologue = Vec::new();
                    if let Some(index) = &header.index {
                        this.bind_aliases(index, part, &mut prologue)?;
                    }
                    this.loop_body(labels, prologue, body)
                })
            })?;
            statements.push(started(task, span));
        }
        self.joined(statements, WaitsFor::Children, span)
    }

    /// A value that would end with its iteration becomes the task's.
    fn hand_over(&mut self, iterand: &mut Iterand) -> Option<Stmt> {
        let Variable { stored: ty, span, holds, .. } = self.program.variables[iterand.index];
        if holds != Holds::Value || self.types().is_plain(ty) {
            return None;
        }
        let yielded = self.new_variable("", ty, Holds::MaybeInitialized, span);
        let kept = std::mem::replace(&mut iterand.index, yielded);
        Some(Stmt::declare(kept, self.program.moved(yielded, span)))
    }

    pub(super) fn sync_block(&mut self, body: &'a ast::Block, span: Span) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        self.guard(Lang::EnterSync, [], span, &mut statements)?;
        statements.extend(in_block(self.block(body)?.statements, span));
        self.joined(statements, WaitsFor::Descendants, span)
    }

    pub(super) fn guarded_block(
        &mut self,
        enter: Lang,
        condition: Option<&'a ast::Expr>,
        body: &'a ast::Block,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        let condition = match condition {
            Some(condition) => self.condition_of(condition)?,
            None => Expr::bool(true, span),
        };
        let mut statements = Vec::new();
        self.guard(enter, [condition.into()], span, &mut statements)?;
        statements.extend(in_block(self.block(body)?.statements, span));
        Ok(in_block(statements, span))
    }

    /// What must come between `main` and the end of the modules' variables.
    pub fn wait_for_begun_tasks(&mut self, span: Span) -> Result<Option<Stmt>> {
        let wait = |this: &mut Self| this.call_library(Lang::WaitForTasks, [], span);
        self.instances.begins_tasks.then(|| wait(self).map(Stmt::from)).transpose()
    }

    fn tasks(
        &mut self,
        construct: Construct,
        intents: &'a [ast::TaskIntent],
        group: Expr,
        span: Span,
    ) -> Tasks<'a> {
        Tasks {
            construct,
            intents,
            group,
            labels: self.new_labels(None),
            indices: Vec::new(),
            span,
        }
    }

    /// One of `tasks`, whose `body` is resolved with the intents in scope.
    fn task(
        &mut self,
        tasks: &Tasks<'a>,
        body: impl FnOnce(&mut Self) -> Result<Block>,
    ) -> Result<Task> {
        let &Tasks { construct, intents, labels, span, .. } = tasks;
        let is_private = |it: &&ast::TaskIntent| matches!(it.kind, TaskIntentKind::Private { .. });
        if let Some(private) = intents.iter().find(is_private) {
            return error(private.name.span, format!("a '{construct}' cannot declare variables"));
        }
        self.in_new_scope(|this| {
            let (mut given, mut statements) = (Vec::new(), Vec::new());
            let (mut sharing, reductions) =
                this.intents(intents, construct, labels.exit, span, &mut given)?;
            sharing.shared.extend(&tasks.indices);
            let mut shared = sharing.by_reference();
            for reduction in reductions {
                shared.extend(Node::Expr(&reduction.target).mentions());
                statements.extend(this.share_of(reduction)?);
            }
            let body = this.enclosed(Enclosing::Parallel(sharing), body)?;
            statements.push(Stmt::new(StmtKind::Block(body), span));
            shared.retain(|id| this.program.variables[*id].mutated || !tasks.indices.contains(id));
            let start = [TypeId::ADDRESS, TypeId::ADDRESS, TypeId::ADDRESS, TypeId::INT];
            let start = this.library_function(Lang::StartTask, &start, span)?;
            let (group, body) = (tasks.group.clone(), Block::new(statements));
            Ok(Task { start, group, given, shared, body })
        })
    }

    /// A new group, whose tasks are waited for at the end of the block that gets `statements`.
    fn task_group(&mut self, span: Span, statements: &mut Vec<Stmt>) -> Result<Expr> {
        let guard = self.guard(Lang::NewTaskGroup, [], span, statements)?;
        Ok(self.field(guard, 0))
    }

    pub(super) fn guard<const N: usize>(
        &mut self,
        maker: Lang,
        operands: [Operand; N],
        span: Span,
        statements: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let guard = self.call_library(maker, operands, span)?;
        Ok(self.hold(guard, Holds::Value, span, statements))
    }
}

fn started(task: Task, span: Span) -> Stmt {
    Stmt::new(StmtKind::Task(task.into()), span)
}

fn in_block(statements: Vec<Stmt>, span: Span) -> Vec<Stmt> {
    vec![Stmt::block(statements, span)]
}
