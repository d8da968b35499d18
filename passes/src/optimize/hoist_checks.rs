//! `hoist-checks`: makes a loop's checks once, on the host, instead of in each iteration.
//!
//! ```mlir
//! par.launch @k(%n) captures(%A)         // The body has par.check_bounds %A[%p + 1].
//! =>
//! scf.if ...1 and %n are indices of %A... {
//!   par.launch @k(%n) captures(%A)       // The body has no such check.
//! } else {
//!   par.launch @kchecked(%n) captures(%A)
//! }
//! ```
//!
//! The host never reports a failure itself. If it cannot rule one out, the loop runs as it was
//! written, so the message, the line and whatever was printed first are the same.
//!
//! It skips an index that comes from memory, a strided array, and an access under a test of the
//! loop's indices. Those checks stay in both versions.

use belfry_dialects::{Module, Operation};

use crate::analysis::checks::checks_of;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::{Recorder, line_of};
use crate::rewrite::guard::Guard;
use crate::rewrite::simplify::simplify;
use crate::rewrite::versions::assume;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut symbols = module.symbols();
    for site in LaunchSite::all(module, &symbols) {
        let indices = Indices::of(&site.source);
        let checks = checks_of(&site.source, &indices);
        let (mut guard, mut hoisted) = (Guard::before(*site.launch), Vec::new());
        for (check, proof) in &checks {
            match proof {
                Ok(proof) => {
                    guard.of_loop(&site, &indices).require(*proof);
                    hoisted.push(*check);
                }
                Err(reason) => {
                    let line = line_of(check.location());
                    remarks.declined(
                        site.source.op,
                        format!("a check on line {line} stays, since {reason}"),
                    );
                }
            }
        }
        let Some(condition) = guard.finish() else { continue };
        assume(&site, condition, "checked", &mut symbols).source.op.set_fallback(true);
        let share = format!("{} of its {} checks", hoisted.len(), checks.len());
        remarks.applied(site.source.op, format!("one test before the launch stands for {share}"));
        hoisted.into_iter().for_each(Operation::erase);
        simplify(*site.source.body);
    }
}
