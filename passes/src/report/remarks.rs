//! What the optimisations did to each loop, or why they did not.

use std::fmt::Display;

use belfry_dialects::ops::Loop;
use belfry_dialects::{Location, Optimization, Position};

#[derive(Default)]
pub struct Remarks(pub Vec<Remark>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub at: Position,
    pub optimization: Optimization,
    pub applied: bool,
    pub message: String,
}

/// Why an optimisation does not apply, as the end of a sentence about the loop.
pub(crate) type Reason = std::borrow::Cow<'static, str>;

/// How a remark refers to other code.
pub(crate) fn line_of(location: Location) -> u32 {
    location.site().map_or(0, |at| at.line)
}

/// Takes the remarks of one optimisation.
pub(crate) struct Recorder<'a> {
    remarks: &'a mut Remarks,
    optimization: Optimization,
}

impl Remarks {
    pub(crate) fn about(&mut self, optimization: Optimization) -> Recorder<'_> {
        Recorder { remarks: self, optimization }
    }
}

impl Recorder<'_> {
    pub fn applied(&mut self, subject: impl Into<Subject>, what: impl Display) {
        self.record(subject.into(), true, &what);
    }

    pub fn declined(&mut self, subject: impl Into<Subject>, why: impl Display) {
        self.record(subject.into(), false, &why);
    }

    fn record(&mut self, Subject { at, is_fused }: Subject, applied: bool, text: &dyn Display) {
        let optimization = self.optimization;
        let message = format!("{}{text}", if is_fused { "once fused, " } else { "" });
        self.remarks.0.extend(at.site().map(|at| Remark { at, optimization, applied, message }));
    }
}

/// What a remark is about. A fused loop shares its line with the last of its members.
pub(crate) struct Subject {
    at: Location,
    is_fused: bool,
}

impl From<Location> for Subject {
    fn from(at: Location) -> Self {
        Self { at, is_fused: false }
    }
}

impl From<Loop> for Subject {
    fn from(op: Loop) -> Self {
        Self { at: op.location(), is_fused: op.is_fused() }
    }
}
