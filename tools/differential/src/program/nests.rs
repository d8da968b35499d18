//! The statements that have a body.

use super::{Access, Condition, Iterand, Name, Place, Range, Site, View};
use crate::number::Operator;

#[derive(Clone)]
pub enum Header {
    Block,
    If(Condition),
    For(Name, Range),
    /// It also ends once the variable `trips` has counted all the steps.
    While {
        trips: Name,
        condition: Condition,
        is_tested_first: bool,
    },
    Loop(Loop),
    /// Each statement of the body is a task.
    Tasks(Spawn, Option<Intent>),
    On(Site),
    /// The variable gets the code of an error, or [`TASK_ERRORS`].
    Try(Name),
    Defer,
    /// The body is that of a procedure, which also takes the constants that it uses.
    Call(Name, Vec<Argument>),
}

/// The code of whatever is thrown out of a parallel loop.
pub const TASK_ERRORS: i16 = -1;

/// One whose iterations may run in any order.
#[derive(Clone)]
pub struct Loop {
    pub iterands: Vec<Iterand>,
    pub reduces: Option<(Operator, Name)>,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// With an intent, it lists all that it uses, and takes the scalars so.
    Forall(Option<Intent>),
    Foreach,
    /// A task for each third of the first dimension, with a `forall` inside.
    Coforall,
    /// The rest go through the iterators of `prelude.chpl`.
    Standalone,
    LeaderFollower,
    Serial,
    Recursive,
}

#[derive(Clone, Copy)]
pub enum Spawn {
    Cobegin,
    Begin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Ref,
    ConstRef,
    Const,
    ConstIn,
    In,
    InOut,
    Out,
}

#[derive(Clone)]
pub struct Argument {
    pub formal: Name,
    pub intent: Intent,
    pub actual: Actual,
}

#[derive(Clone)]
pub enum Actual {
    Array(View),
    Scalar(Place),
}

impl Intent {
    pub fn changes_actual(self) -> bool {
        matches!(self, Self::Ref | Self::InOut | Self::Out)
    }

    pub fn access(self) -> Access {
        match self {
            Self::ConstRef | Self::Const | Self::ConstIn => Access::Constant,
            _ => Access::Mutable,
        }
    }
}
