//! The optimisations that a user can turn off.

use crate::Target;

named_enum! {
    /// Each has the name of its pass, unless `convert-par-to-gpu` does it.
    Optimization {
        HoistChecks = "hoist-checks",
        ScanInPlace = "scan-in-place",
        CoarsenThreads = "coarsen-threads",
    }
}

impl Target {
    /// Whether the code is for a debugger, and so stays as it was written.
    pub fn is_for_debugging(&self) -> bool {
        self.debug && !self.fast
    }

    pub fn allows(&self, optimization: Optimization) -> bool {
        !self.is_for_debugging() && !self.disabled.contains(&optimization)
    }
}
