//! `separate-arrays`: tells LLVM that a loop's arrays do not overlap, and which are only read.
//!
//! ```mlir
//! par.store %x, %a                    %y = par.load %b {partition = 0}
//! %y = par.load %b            =>      par.store %x, %a {partition = 1}
//! ```
//!
//! Each array that the loop writes is a partition, and all the others are partition 0. Stores then
//! sink below the loads of other partitions, so that a thread waits for memory once.
//!
//! Arrays that were made apart need no test. For others, such as two formals, the host compares
//! their storage and otherwise launches the loop as it was. That second version is made only where
//! a load may follow a store.

use belfry_dialects::{Module, Value};
use indexmap::IndexSet;

use crate::analysis::accesses::{Access, all_accesses};
use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::{Reason, Recorder};
use crate::rewrite::guard::Guard;
use crate::rewrite::stores::sink_stores;
use crate::rewrite::versions::assume;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut symbols = module.symbols();
    for site in LaunchSite::all(module, &symbols) {
        let plan = match Plan::of(&site) {
            Ok(plan) if plan.arrays.len() < 2 && !plan.written.is_empty() => continue,
            Ok(plan) if plan.arrays.is_empty() => continue,
            Ok(plan) => plan,
            Err(reason) => {
                remarks.declined(site.source.op, reason);
                continue;
            }
        };
        let mut guard = Guard::before(*site.launch);
        plan.doubts.iter().for_each(|&(one, other)| guard.require_apart(one, other));
        let how = match guard.finish() {
            Some(condition) => {
                assume(&site, condition, "aliased", &mut symbols).source.op.set_rare(true);
                "a test before the launch shows that no array that it writes overlaps another"
            }
            None => "no array that it writes overlaps another",
        };
        plan.apply();
        remarks.applied(site.source.op, how);
    }
}

struct Plan {
    accesses: Vec<Access>,
    arrays: IndexSet<Value>,
    written: IndexSet<Value>,
    /// Pairs of the host's arrays that must not overlap.
    doubts: Vec<(Value, Value)>,
}

impl Plan {
    fn of(site: &LaunchSite) -> Result<Self, Reason> {
        let accesses = all_accesses(&site.source)?;
        let arrays: IndexSet<_> = accesses.iter().map(Access::array).collect();
        // An array that the loop makes is written by being zeroed, and overlaps no other.
        let is_own = |array: Value| site.operand(array).is_none();
        let written = accesses.iter().filter(|it| it.writes() || is_own(it.array()));
        let (written, mut doubts) = (IndexSet::from_iter(written.map(Access::array)), Vec::new());
        for &one in written.iter().filter(|&&it| !is_own(it)) {
            for &other in arrays.iter().filter(|&&other| other != one && !is_own(other)) {
                let [first, second] = [one, other].map(|it| site.on_host(it));
                match sharing(first, second) {
                    Sharing::Same => {
                        return Err(format!("it uses two slices of {}", site.name_of(one)).into());
                    }
                    Sharing::Apart => {}
                    Sharing::Unknown => doubts.push((first, second)),
                }
            }
        }
        if !doubts.is_empty() && !may_load_after_store(&accesses) {
            return Err("its arrays may overlap, but it loads before it stores anyway".into());
        }
        Ok(Self { accesses, arrays, written, doubts })
    }

    fn apply(&self) {
        for access in &self.accesses {
            let partition = self.written.get_index_of(&access.array()).map_or(0, |place| place + 1);
            access.operation.set_partition(partition);
        }
        sink_stores(&self.accesses);
    }
}

fn may_load_after_store(accesses: &[Access]) -> bool {
    accesses.iter().enumerate().filter(|(_, store)| store.writes()).any(|(place, store)| {
        let repeated = store.operation.ancestors().filter(|it| it.is_serial_loop()).last();
        accesses.iter().enumerate().any(|(other, load)| {
            let follows = other > place || repeated.is_some_and(|it| it.contains(load.operation));
            follows && !load.writes() && load.array() != store.array()
        })
    })
}
