//! `schedule-loops`: chooses which threads run each loop's iterations and its inner loops.
//!
//! ```mlir
//! par.launch @k(%n)            // The body has %sum = scf.for %j = 0 to %m ... {par.combine = @c}.
//! =>
//! scf.if ...on a GPU, and %m is large... {
//!   par.launch @kteams(%n)     // par.loop @kteams ... {schedule = {mapping = "teams", ...}}
//! } else {
//!   par.launch @k(%n)          // par.loop @k ... {schedule = {mapping = "points", ...}}
//! }
//! ```
//!
//! It reads a loop as a [`Nest`], and first changes its shape for every locale: it keeps elements in
//! registers from trip to trip, makes inner loops dimensions where it can, and puts the dimension
//! that walks along memory last. Then it tries each mapping, best first. One that pays only for some
//! sizes gets a version of the loop, which the host picks for each launch. Whatever is left takes a
//! thread for each iteration, or for a few. `convert-par-to-gpu` obeys the schedules.

mod batches;
mod bins;
mod carry;
mod collapse;
mod interchange;
mod points;
mod products;
mod runs;
mod sizes;
mod split;
mod staging;
mod teams;
mod trips;
mod windows;

use belfry_dialects::ops::{Atomic, For, Loop, Schedule};
use belfry_dialects::{Module, Optimization, Target, Value};

use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;
use crate::report::remarks::{Recorder, Remarks};
use crate::rewrite::guard::Guard;
use crate::rewrite::scope::Scope;
use crate::rewrite::versions::prefer;

pub fn run(module: &Module, remarks: &mut Remarks) {
    Scheduler::new(module, module.target(), remarks).schedule_all(module);
    complete(module, remarks);
}

/// Makes no other choice than this one.
pub fn run_only(choice: Optimization, module: &Module, remarks: &mut Remarks) {
    let mut target = module.target();
    target.disabled.extend(Optimization::ALL.iter().filter(|&&it| it != choice));
    Scheduler::new(module, target, remarks).schedule_all(module);
}

/// Gives each loop that still has no schedule the one that needs no other version of it.
pub fn complete(module: &Module, remarks: &mut Remarks) {
    let mut scheduler = Scheduler::new(module, module.target(), remarks);
    for op in module.top_level::<Loop>() {
        if op.is_eligible() && !op.is_fallback() && scheduler.is_open(op) {
            scheduler.choose_points(&OutlinedLoop::of(op, &scheduler.scope.symbols));
        }
    }
}

struct Scheduler<'a> {
    scope: Scope,
    target: Target,
    remarks: &'a mut Remarks,
}

/// One choice for one loop. It is given a [`Nest`] of its own, since it may change the loop.
type Choice<'a> = fn(&mut Scheduler<'a>, &LaunchSite, &Nest);

impl<'a> Scheduler<'a> {
    fn new(module: &Module, target: Target, remarks: &'a mut Remarks) -> Self {
        Self { scope: Scope::of(module.body()), target, remarks }
    }

    fn is_open(&self, op: Loop) -> bool {
        op.schedule().is_none() && !self.target.is_for_debugging()
    }

    fn schedule_all(&mut self, module: &Module) {
        for site in LaunchSite::all(module, &self.scope.symbols) {
            if self.is_open(site.source.op) {
                self.schedule(&site);
            }
        }
    }

    fn schedule(&mut self, site: &LaunchSite) {
        use Optimization::*;
        self.consider(CarryElements, Self::carry_elements, site);
        self.consider(CollapseLoops, Self::collapse, site);
        self.consider(InterchangeLoops, Self::interchange, site);
        if site.source.op.is_rare() {
            return;
        }
        self.free_trips(site);
        self.consider(BinAtomics, Self::bin_atomics, site);
        self.map(site);
    }

    fn map(&mut self, site: &LaunchSite) {
        use Optimization::*;
        self.consider(MergeAtomics, Self::merge_atomics, site);
        self.consider(SplitLoops, Self::split, site);
        self.consider(TileProducts, Self::tile_product, site);
        self.consider(SpecializeWindows, Self::specialize_windows, site);
        self.consider(SpreadReductions, Self::form_teams, site);
        self.consider(StageLoops, Self::stage, site);
        self.consider(BatchLoads, Self::batch_loads, site);
    }

    fn consider(&mut self, optimization: Optimization, choice: Choice<'a>, site: &LaunchSite) {
        if self.target.allows(optimization) {
            // These two leave each iteration to one thread, and so its arrays too.
            let nest = match optimization {
                Optimization::CarryElements | Optimization::BatchLoads => {
                    Nest::with_local_arrays(&site.source)
                }
                _ => Nest::of(&site.source),
            };
            match nest {
                Ok(nest) => choice(self, site, &nest),
                Err(reason) if Self::is_wanted(optimization, site) => {
                    self.about(optimization).declined(site.source.op, reason)
                }
                Err(_) => {}
            }
        }
    }

    /// Whether the user would ask why it did not apply to a loop that is no nest.
    fn is_wanted(optimization: Optimization, site: &LaunchSite) -> bool {
        let loops = site.source.body.find_all::<For>();
        match optimization {
            Optimization::CollapseLoops => !loops.is_empty(),
            Optimization::SpreadReductions => loops.iter().any(|it| it.combine().is_some()),
            Optimization::BinAtomics => !site.source.body.find_all::<Atomic>().is_empty(),
            _ => false,
        }
    }

    fn about(&mut self, optimization: Optimization) -> Recorder<'_> {
        self.remarks.about(optimization)
    }

    /// Runs `work` on a loop that the scheduler itself has made, of which the user hears no more.
    fn quietly(&mut self, work: impl FnOnce(&mut Self)) {
        let said = self.remarks.0.len();
        work(self);
        self.remarks.0.truncate(said);
    }

    /// A version of the loop with this `schedule`, which runs on a GPU if the `guard` holds.
    fn version(
        &mut self,
        site: &LaunchSite,
        guard: Guard,
        suffix: &str,
        schedule: Option<Schedule>,
    ) -> LaunchSite {
        let condition = self.on_gpu_and(site, guard);
        let version = prefer(site, condition, suffix, &mut self.scope.symbols);
        version.source.op.set_schedule(schedule).set_gpu_only(is_sure_of_its_kernel(site));
        version
    }

    fn on_gpu_and(&mut self, site: &LaunchSite, mut guard: Guard) -> Value {
        guard.require_on_gpu(&site.arrays(), &mut self.scope);
        guard.finish().expect("it has a condition")
    }
}

/// Whether the runtime launches the loop's kernel whenever all its arrays are on the current GPU.
fn is_sure_of_its_kernel(site: &LaunchSite) -> bool {
    site.source.op.contended().is_none() && !site.source.op.follows_pointers()
}
