//! `break`, `continue`, and the constructs that control may not jump out of.

use std::fmt;

use belfry_diagnostics::Span;
use belfry_syntax::ast::Ident;
use belfry_typed::{Block, LabelId, Name, Node, Stmt};

use super::parallel::Sharing;
use crate::body::BodyResolver;
use crate::error::{Result, error};

/// A construct around the statement being resolved.
pub enum Enclosing {
    Loop(Labels),
    /// Directly outside the `Loop` of a parallel loop.
    Parallel(Sharing),
    /// One that control leaves only at its end.
    Sealed(Construct),
}

/// A statement whose body runs apart from the code around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Construct {
    Foreach,
    Forall,
    Coforall,
    Begin,
    Cobegin,
    On,
    Defer,
}

impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Construct::Foreach => "foreach",
            Construct::Forall => "forall",
            Construct::Coforall => "coforall",
            Construct::Begin => "begin",
            Construct::Cobegin => "cobegin",
            Construct::On => "on",
            Construct::Defer => "defer",
        })
    }
}

#[derive(Clone, Copy)]
pub struct Labels {
    name: Option<Name>,
    /// Of a block around the loop.
    pub exit: LabelId,
    /// Of the loop's body.
    pub next: LabelId,
}

impl Enclosing {
    pub fn is_on(&self) -> bool {
        matches!(self, Enclosing::Sealed(Construct::On))
    }

    fn barrier(&self) -> Option<Construct> {
        match self {
            Enclosing::Loop(_) => None,
            Enclosing::Parallel(sharing) => Some(sharing.construct),
            Enclosing::Sealed(construct) => Some(*construct),
        }
    }
}

impl BodyResolver<'_, '_> {
    pub fn new_labels(&mut self, name: Option<Name>) -> Labels {
        Labels { name, exit: self.new_label(), next: self.new_label() }
    }

    pub(super) fn enclosed<T>(
        &mut self,
        enclosing: Enclosing,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.enclosing.push(enclosing);
        let result = work(self);
        self.enclosing.pop();
        result
    }

    pub(super) fn break_target(&self, label: Option<Ident>, span: Span) -> Result<LabelId> {
        let (position, labels) = self.jump_target("break", label, span)?;
        match self.enclosing[..position].last() {
            Some(Enclosing::Parallel(sharing)) if sharing.exit == labels.exit => {
                error(span, format!("'break' is not allowed in a '{}' loop", sharing.construct))
            }
            _ => Ok(labels.exit),
        }
    }

    pub(super) fn continue_target(&self, label: Option<Ident>, span: Span) -> Result<LabelId> {
        Ok(self.jump_target("continue", label, span)?.1.next)
    }

    fn jump_target(&self, jump: &str, label: Option<Ident>, span: Span) -> Result<(usize, Labels)> {
        for (position, enclosing) in self.enclosing.iter().enumerate().rev() {
            match (enclosing, enclosing.barrier()) {
                (Enclosing::Loop(labels), _)
                    if label.is_none_or(|label| labels.name == Some(label.name)) =>
                {
                    return Ok((position, *labels));
                }
                (_, Some(construct)) => {
                    return error(
                        span,
                        format!("'{jump}' cannot leave the '{construct}' statement around it"),
                    );
                }
                _ => {}
            }
        }
        match label {
            Some(label) => error(
                label.span,
                format!("no loop around this '{jump}' is labelled '{}'", label.name),
            ),
            None => error(span, format!("'{jump}' is outside a loop")),
        }
    }

    pub fn check_can_yield(&self, span: Span) -> Result<()> {
        let mut barriers = self.enclosing.iter().filter_map(Enclosing::barrier);
        match barriers.find(|it| matches!(it, Construct::Defer | Construct::Begin)) {
            Some(construct) => {
                error(span, format!("'yield' is not allowed in a '{construct}' statement"))
            }
            None => Ok(()),
        }
    }

    pub fn check_can_return(&self, span: Span) -> Result<()> {
        match self.enclosing.iter().rev().find_map(Enclosing::barrier) {
            Some(construct) => {
                error(span, format!("'return' cannot leave the '{construct}' statement around it"))
            }
            None => Ok(()),
        }
    }
}

/// A block of `statements`, with `label` if any of them goes there.
pub(super) fn labelled(statements: Vec<Stmt>, label: LabelId) -> Block {
    let is_target = statements.iter().any(|stmt| Node::Stmt(stmt).exits_to(label));
    Block { statements, label: is_target.then_some(label) }
}
