//! `unroll-loops`: writes out the short inner loops of a parallel loop, such as those over a stencil.
//!
//! ```mlir
//! scf.for %k = 0 to 3 { ...%k... }    =>    ...0...  ...1...  ...2...
//! ```
//!
//! LLVM would do the same, but too late for the passes that want to see each access. A loop that
//! picks the parts of a tuple is written out even if that is long, since the tuple can then stay in
//! registers, or fold away if it is a constant. It is always legal.

use belfry_dialects::Module;
use belfry_dialects::ops::{Component, For};

use crate::analysis::affine::Affine;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Recorder;
use crate::rewrite::normalize::normalize;
use crate::rewrite::unroll::{constant_trips, unroll, unrolled_size};

/// Of one loop, once it is written out.
const MAX_OPERATIONS: usize = 160;
const MAX_OPERATIONS_FOR_TUPLES: usize = 2000;
/// A body stops growing at this.
const MAX_BODY_OPERATIONS: usize = 6000;

pub fn run(module: &Module, remarks: &mut Recorder) {
    for site in LaunchSite::all(module, &module.symbols()) {
        let (body, mut has_changed) = (site.source.body, false);
        // A loop's count may show only once the loop around it is written out.
        while body.descendants().len() < MAX_BODY_OPERATIONS {
            let mut chosen = body.find_all::<For>();
            chosen.retain(|&it| is_worth_it(it));
            let all = chosen.clone();
            chosen.retain(|&it| !all.iter().any(|outer| *outer != it && outer.contains(*it)));
            if chosen.is_empty() {
                break;
            }
            chosen
                .into_iter()
                .for_each(|it| unroll(it, constant_trips(it).expect("it has a size")));
            normalize(body);
            has_changed = true;
        }
        if has_changed {
            remarks.applied(site.source.op, "its short inner loops are written out");
        }
    }
}

fn is_worth_it(serial: For) -> bool {
    let Some(trips) = constant_trips(serial) else { return false };
    let follows_counter = |part: &Component| Affine::of(part.index()).factor(serial.counter()) != 0;
    if serial.find_all().iter().any(follows_counter) {
        return trips.saturating_mul(serial.descendants().len()) <= MAX_OPERATIONS_FOR_TUPLES;
    }
    unrolled_size(*serial, &constant_trips).is_some_and(|size| size <= MAX_OPERATIONS)
}
