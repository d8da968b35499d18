//! `simplify-loops`: brings the body of each eligible loop to the form that the scheduler reads.
//!
//! ```mlir
//! %row = par.view %A[...]                          %sum = scf.for ... iter_args(%s = %zero) {
//! par.store %zero, %sum                     =>       ... par.element %A[%i, %j] ...
//! scf.for ... { ... %row[%j] ... %sum ... }        }
//! ```
//!
//! A variable becomes values that its loops and branches pass on. An access through a slice becomes
//! one to the whole array. A choice between two cheap values becomes a selection.
//!
//! It skips a loop that depends on its threads, which its author has scheduled.

use belfry_dialects::Module;

use crate::analysis::launch_site::LaunchSite;
use crate::analysis::threads::fixes_geometry;
use crate::report::remarks::Recorder;
use crate::rewrite::normalize::normalize;

pub fn run(module: &Module, _: &mut Recorder) {
    for site in LaunchSite::all(module, &module.symbols()) {
        if !site.source.body.descendants().into_iter().any(fixes_geometry) {
            normalize(site.source.body);
        }
    }
}
