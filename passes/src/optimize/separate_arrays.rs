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

use belfry_dialects::ops::{Store, View};
use belfry_dialects::{Builder, Module, Value};
use indexmap::IndexSet;

use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::effects::Effects;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::{Reason, Recorder};
use crate::rewrite::guard::Guard;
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
                assume(&site, condition, "aliased", &mut symbols);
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
    /// Captures.
    arrays: IndexSet<Value>,
    written: IndexSet<Value>,
    /// Pairs of the host's arrays that must not overlap.
    doubts: Vec<(Value, Value)>,
}

impl Plan {
    fn of(site: &LaunchSite) -> Result<Self, Reason> {
        let accesses = accesses_of(&site.source)?;
        let arrays: IndexSet<_> = accesses.iter().map(Access::array).collect();
        let written: IndexSet<_> =
            accesses.iter().filter(|it| it.writes()).map(Access::array).collect();
        let mut doubts = Vec::new();
        for &one in &written {
            for &other in arrays.iter().filter(|&&other| other != one) {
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
        let stores = self.accesses.iter().filter(|it| it.is_certain());
        let stores: Vec<Store> = stores.filter_map(|it| it.operation.to()).collect();
        // The last first, so that each stops at the next.
        stores.into_iter().rev().for_each(sink);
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

/// Moves a store down to the first operation that could tell. A load of the same place on the way
/// takes the value itself.
fn sink(store: Store) {
    let mut passed = *store;
    while let Some(next) = passed.next() {
        match next.view() {
            View::Load(load) if is_same_element(load.reference(), store.reference()) => {
                load.replace_with(&[store.value()]);
                continue;
            }
            View::Load(_) if next.partition() != store.partition() => {}
            _ if next.next().is_none() || next.regions().next().is_some() => break,
            _ if Effects::of(next).are_only(Effects::INDEXING) => {}
            _ => break,
        }
        passed = next;
    }
    Builder::after(passed).insert(*store);
}

fn is_same_element(one: Value, other: Value) -> bool {
    let key = |reference: Value| {
        let element = reference.definition()?;
        let is_element = matches!(element.view(), View::Element(_) | View::ElementAt(_));
        is_element.then(|| (element.name(), element.operands()))
    };
    one == other || key(one).is_some_and(|it| Some(it) == key(other))
}
