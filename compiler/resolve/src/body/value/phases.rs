//! The first phase of an initializer, through blocks and conditionals.
//!
//! A field that gets its value in a nested statement must outlive that, so its variable is declared
//! ahead of the outermost one. The arms of a conditional share those variables, and the arm that
//! gets less far gives the fields between their defaults.

use std::mem;

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Block, Expr, Holds, Name, Stmt, StmtKind, VariableId};
use rustc_hash::FxHashMap;

use super::construct::{Construction, Progress};
use crate::body::BodyResolver;
use crate::declarations::Binding;
use crate::error::{Result, error};

/// Where in the initializer's body resolution is.
#[derive(Default)]
pub(super) struct Nesting {
    depth: usize,
    /// Inside a `try`, which may be left at any point.
    is_tentative: bool,
    declarations: Vec<Stmt>,
    variables: FxHashMap<Part, VariableId>,
}

/// What an initializer keeps in a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Parent,
    Field(usize),
    Whole,
}

impl<'a> BodyResolver<'_, 'a> {
    /// Whether each statement here runs at most once in an initializer, and so may initialise.
    pub fn is_initializing(&self) -> bool {
        let record = self.construction.as_ref();
        record.is_some_and(|record| !record.nesting.is_tentative) && self.enclosing.is_empty()
    }

    /// `stmt`, after the fields that it needs.
    pub fn initializer_statement(&mut self, stmt: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let outer = self.with_construction(|_, record| {
            record.nesting.depth += 1;
            record.nesting.is_tentative = matches!(stmt.kind, ast::StmtKind::Try { .. });
            Ok(mem::take(&mut record.statements))
        })?;
        let resolved = match self.first_phase_statement(stmt)? {
            true => Vec::new(),
            false => self.statement_or_nothing(stmt)?,
        };
        self.with_construction(|_, record| {
            let nesting = &mut record.nesting;
            (nesting.depth, nesting.is_tentative) = (nesting.depth - 1, false);
            let ahead =
                if nesting.depth == 0 { mem::take(&mut nesting.declarations) } else { Vec::new() };
            Ok([ahead, mem::replace(&mut record.statements, outer), resolved].concat())
        })
    }

    /// The variable that holds `value` from here on.
    pub(super) fn keep(
        &mut self,
        record: &mut Construction,
        part: Part,
        name: Name,
        value: Expr,
    ) -> Result<VariableId> {
        let (ty, span, nesting) = (value.ty, value.span, &mut record.nesting);
        if nesting.depth <= 1 && !nesting.variables.contains_key(&part) {
            let variable = self.new_variable(name, ty, Holds::Borrowed, span);
            record.statements.push(Stmt::declare(variable, value));
            return Ok(variable);
        }
        let variable = *nesting.variables.entry(part).or_insert_with(|| {
            let variable = self.new_variable(name, ty, Holds::Borrowed, span);
            self.program.variables[variable].mutated = true;
            nesting.declarations.push(Stmt::new(StmtKind::Declare { variable, value: None }, span));
            variable
        });
        if self.program.type_of(variable) != ty {
            return error(
                span,
                format!("'{name}' gets another type here than in the other branch"),
            );
        }
        record.statements.push(Stmt::new(StmtKind::Initialize { variable, value }, span));
        Ok(variable)
    }

    /// How far the initializer has got, if this is one.
    pub fn progress(&self) -> Option<Progress> {
        Some(self.construction.as_ref().filter(|_| self.is_initializing())?.progress.clone())
    }

    pub fn set_progress(&mut self, progress: Option<Progress>) {
        let (Some(progress), Some(record)) = (progress, &mut self.construction) else {
            return;
        };
        let this = progress.whole.map_or(Binding::UnderConstruction, Binding::Variable);
        record.progress = progress;
        self.rebind_this(this);
    }

    /// Brings both `arms` of a conditional, each with its progress, to the same point.
    pub fn join_progress(&mut self, arms: [(&mut Block, Option<Progress>); 2]) -> Result<()> {
        let mut open: Vec<_> =
            arms.into_iter().filter(|(arm, _)| arm.reaches_end(self.program)).collect();
        open.sort_by_key(|(_, progress)| progress.as_ref().map(Progress::extent));
        let Some((_, Some(goal))) = open.pop() else { return Ok(()) };
        if let Some((arm, behind)) = open.pop() {
            self.set_progress(behind);
            let span = self.function().span;
            let outer =
                self.with_construction(|_, record| Ok(mem::take(&mut record.statements)))?;
            self.catch_up(&goal, span)?;
            let missing =
                self.with_construction(|_, it| Ok(mem::replace(&mut it.statements, outer)))?;
            *arm = Block::new(
                [vec![Stmt::new(StmtKind::Block(mem::take(arm)), span)], missing].concat(),
            );
        }
        self.set_progress(Some(goal));
        Ok(())
    }

    fn catch_up(&mut self, goal: &Progress, span: Span) -> Result<()> {
        let is_unfinished = self.with_construction(|this, record| {
            if goal.parent.is_some() && record.progress.whole.is_none() {
                this.initialize_parent(record, Vec::new(), span)?;
            }
            while goal.whole.is_none() && record.progress.next < goal.next {
                this.initialize_next_field(record, None, span)?;
            }
            if goal.whole.is_none() && record.progress.arguments != goal.arguments {
                return error(
                    span,
                    "a generic field must be the same in both branches of a conditional",
                );
            }
            Ok(record.progress.whole.is_none())
        })?;
        match is_unfinished && goal.whole.is_some() {
            true if !self.in_library(span) => error(
                span,
                "if one arm of a conditional says 'init this' or calls 'init', so must the other",
            ),
            true => self.complete_record(None, span),
            false => Ok(()),
        }
    }
}
