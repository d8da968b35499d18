//! What the optimisations did to each loop, or why they did not.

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
    pub fn applied(&mut self, at: Location, what: impl Into<String>) {
        self.record(at, true, what.into());
    }

    pub fn declined(&mut self, at: Location, why: impl Into<String>) {
        self.record(at, false, why.into());
    }

    fn record(&mut self, at: Location, applied: bool, message: String) {
        let optimization = self.optimization;
        self.remarks.0.extend(at.site().map(|at| Remark { at, optimization, applied, message }));
    }
}
