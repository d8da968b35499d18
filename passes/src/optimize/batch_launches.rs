//! `batch-launches`: lets the runtime replay the kernels of a time loop as a CUDA graph.
//!
//! ```mlir
//!                                         func.call @belfry_batch_begin()
//! scf.for ... { par.launch ... }    =>    scf.for ... { par.launch ... }
//!                                         func.call @belfry_batch_end()
//! ```
//!
//! In between, the runtime holds launches back and sends them in batches. A batch that equals an
//! earlier one, byte for byte, goes as one graph. Whatever else uses the GPU or waits for it sends
//! the batch first. So no program can tell, and steps may swap arrays or call procedures.
//!
//! The pass only finds where that pays: a serial loop that launches, and neither waits for a result
//! in every trip nor has work for the host that the kernels could have overlapped.

use belfry_dialects::ops::{Forall, Function, If, View};
use belfry_dialects::{Builder, Module, Operation, SymbolTable};
use rustc_hash::FxHashMap;

use crate::Runtime;
use crate::analysis::call_graph::callee_of;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::{Recorder, line_of};
use crate::rewrite::scope::Scope;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut scope = Scope::of(module.body());
    let mut survey = Survey { symbols: &scope.symbols, functions: FxHashMap::default() };
    let mut chosen: Vec<Operation> = Vec::new();
    let on_host = module.top_level::<Function>().into_iter().filter(|it| !it.holds_headers());
    let operations = on_host.flat_map(|function| function.descendants());
    for serial in operations.filter(|it| it.is_serial_loop()) {
        let is_covered = chosen.last().is_some_and(|outer| outer.contains(serial));
        if is_covered || serial.enclosing::<Forall>().is_some() {
            continue;
        }
        let Work { launches, hindrance } = survey.of(serial);
        let subject = format!("the loop of line {}", line_of(serial.location()));
        for at in launches.iter().map(|launch| launch.location()) {
            match hindrance {
                None => remarks.applied(at, format!("{subject} replays it as a graph")),
                Some(why) => remarks.declined(at, format!("{subject} {why}")),
            }
        }
        if hindrance.is_none() && !launches.is_empty() {
            let sites = launches.iter().filter_map(|it| LaunchSite::of(it.to()?, &scope.symbols));
            sites.for_each(|site| _ = site.source.op.set_batched(true));
            chosen.push(serial);
        }
    }
    for serial in chosen {
        Builder::before(serial).call(scope.runtime(Runtime::BatchBegin), &[]);
        Builder::after(serial).call(scope.runtime(Runtime::BatchEnd), &[]);
    }
}

/// What some code does, with all that it calls.
#[derive(Clone, Default)]
struct Work {
    launches: Vec<Operation>,
    /// Why batches would not pay in a loop around it.
    hindrance: Option<&'static str>,
}

impl Work {
    fn hindered(why: &'static str) -> Self {
        Self { launches: Vec::new(), hindrance: Some(why) }
    }
}

struct Survey<'a> {
    symbols: &'a SymbolTable,
    functions: FxHashMap<Function, Work>,
}

impl Survey<'_> {
    fn of(&mut self, operation: Operation) -> Work {
        let mut work = match operation.view() {
            View::Launch(launch) => {
                let op = LaunchSite::of(launch, self.symbols).map(|it| it.source.op);
                let waits = op.is_some_and(|it| it.calls_host() || it.follows_pointers())
                    || !launch.results().is_empty();
                Work {
                    launches: vec![operation],
                    hindrance: waits.then_some("waits for a kernel in each trip"),
                }
            }
            View::Call(call) => self.of_function(callee_of(call, self.symbols)),
            View::ArrayCopy(_) => Work::hindered("copies an array in each trip"),
            View::Forall(_) | View::Atomic(_) => Work::hindered(HOST_WORK),
            _ => self.of_contents(operation),
        };
        if operation.is_serial_loop() && work.launches.is_empty() {
            work.hindrance = Some(HOST_WORK);
        }
        // Such as a report now and then, which only cuts a batch short.
        if operation.is::<If>() {
            work.hindrance = None;
        }
        work
    }

    fn of_contents(&mut self, operation: Operation) -> Work {
        let mut all = Work::default();
        for block in operation.regions().flat_map(|region| region.blocks()) {
            for work in block.operations().into_iter().map(|it| self.of(it)) {
                let is_new = |it: &Operation| !all.launches.contains(it);
                let new: Vec<_> = work.launches.into_iter().filter(is_new).collect();
                all.launches.extend(new);
                all.hindrance = all.hindrance.or(work.hindrance);
            }
        }
        all
    }

    fn of_function(&mut self, function: Function) -> Work {
        if function.is_extern() {
            let is_quick =
                function.runtime_entry().is_some() || function.libdevice_twin().is_some();
            return if is_quick { Work::default() } else { Work::hindered("calls C code") };
        }
        if !self.functions.contains_key(&function) {
            // What a recursive call finds.
            self.functions.insert(function, Work::hindered(HOST_WORK));
            let work = self.of_contents(*function);
            self.functions.insert(function, work);
        }
        self.functions[&function].clone()
    }
}

const HOST_WORK: &str = "also has work for the host";
