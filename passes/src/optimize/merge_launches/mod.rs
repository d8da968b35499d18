//! `merge-launches`: runs a whole time loop of small kernels as one kernel.
//!
//! ```mlir
//! scf.for ... {                                 scf.if ...on a GPU, and all is small... {
//!   %rho = par.launch @dot(%n) ...        =>      par.launch @merged(%threads)
//!   par.launch @update(%n) captures(%rho)       } else { ...as before... }
//! }
//! ```
//!
//! A solver waits for a total in each step, and a sweep passes other arguments in each, so neither
//! can be replayed as a graph. In the merged kernel every thread runs the time loop itself, with its
//! own copy of the host's scalars, and takes its share of each parallel loop. The threads meet where
//! a total is needed, and where one may use what another has stored.
//!
//! It skips a time loop that prints, makes arrays or calls the runtime. Whatever can only be known
//! at run time is tested first, and that includes GpuDiagnostics not counting launches.

mod draft;
mod hoist;
mod owners;
mod phases;
mod survey;
mod time_loop;

use belfry_dialects::ops::{Forall, Function, Launch, View};
use belfry_dialects::{Module, Operation, SymbolTable};
use belfry_toolkit::Architecture;

use self::draft::Draft;
use self::time_loop::TimeLoop;
use crate::Runtime;
use crate::analysis::accesses::accesses_of;
use crate::analysis::call_graph::{CallGraph, callee_of, reachable_from};
use crate::analysis::effects::Effects;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::threads::lowest_architecture;
use crate::report::remarks::{Reason, Recorder, line_of};
use crate::rewrite::scope::Scope;

/// Of all its parallel loops together. A longer kernel would take long to compile.
const MAX_OPERATIONS: usize = 3000;

pub fn run(module: &Module, remarks: &mut Recorder) {
    // On an older card, a thread that waits may keep the rest of its warp from running.
    if lowest_architecture(&module.target()).is_none_or(|it| it < Architecture::SM_70) {
        return;
    }
    let (calls, mut scope) = (CallGraph::of(module), Scope::of(module.body()));
    let recursive = calls.recursive();
    let launches = |it: &Function| {
        reachable_from(**it, &scope.symbols)
            .iter()
            .any(|code| !code.find_all::<Launch>().is_empty())
    };
    let on_host =
        calls.callees_first().into_iter().rev().filter(|it| !it.holds_headers() && !it.is_extern());
    let has_loop = |it: &Function| !TimeLoop::outermost_in(it.body()).is_empty();
    for function in Vec::from_iter(on_host.filter(has_loop).filter(launches)) {
        let mut pending = TimeLoop::outermost_in(function.body());
        while let Some(time_loop) = pending.pop() {
            let code = code_of(&time_loop, &scope.symbols);
            let launches = Vec::from_iter(code.iter().filter_map(|it| it.to::<Launch>()));
            let recurses = |it: &Operation| {
                it.enclosing().is_some_and(|it| it != function && recursive.contains(&it))
            };
            let outcome = match code.iter().any(recurses) || recursive.contains(&function) {
                _ if launches.is_empty() => continue,
                true => Err("is part of a recursion".into()),
                false => screen(&code, &scope.symbols)
                    .and_then(|()| Draft::merge(&time_loop, &calls, &mut scope)),
            };
            let subject = format!("the loop of line {}", line_of(time_loop.location()));
            for launch in launches {
                match &outcome {
                    Ok(()) => remarks.applied(
                        launch.location(),
                        format!("{subject} is one kernel if it is small"),
                    ),
                    Err(why) if !launch.results().is_empty() => {
                        remarks.declined(launch.location(), format!("{subject} {why}"))
                    }
                    Err(_) => {}
                }
            }
            if outcome.is_err() {
                pending.extend(time_loop.inner_loops());
            }
        }
    }
}

/// Its operations, and those of all that it calls.
fn code_of(time_loop: &TimeLoop, symbols: &SymbolTable) -> Vec<Operation> {
    let own = Vec::from_iter(
        time_loop.operations().into_iter().flat_map(Operation::descendants_and_self),
    );
    let callees = own
        .iter()
        .filter_map(|it| it.to())
        .map(|call| callee_of(call, symbols))
        .filter(|it| !it.is_extern());
    let callees: indexmap::IndexSet<_> =
        callees.flat_map(|it| reachable_from(*it, symbols)).collect();
    own.into_iter().chain(callees.into_iter().flat_map(Operation::descendants)).collect()
}

/// Rules out, before anything is copied, what no kernel could do.
fn screen(code: &[Operation], symbols: &SymbolTable) -> Result<(), Reason> {
    let mut size = 0;
    for &operation in code {
        let plain = Effects::INDEXING | Effects::READ | Effects::WRITE;
        let is_allowed = match operation.view() {
            View::Launch(launch) => LaunchSite::of(launch, symbols).is_some_and(|site| {
                size += site.source.body.descendants().len();
                !site.source.has_tasks() && accesses_of(&site.source).is_ok()
            }),
            View::Call(call) if let Some(entry) = Runtime::of(call.callee()) => {
                matches!(
                    entry,
                    Runtime::ArraySwap
                        | Runtime::Sublocale
                        | Runtime::Node
                        | Runtime::BatchBegin
                        | Runtime::BatchEnd
                )
            }
            View::Call(call) => {
                !callee_of(call, symbols).is_extern() || Effects::of(operation).is_empty()
            }
            View::ArrayCopy(_)
            | View::ArrayView(_)
            | View::ArrayHeader(_)
            | View::Free(_)
            | View::CountLaunch(_) => true,
            View::AssertOnGpu(_) => false,
            _ => !operation.is::<Forall>() && Effects::of(operation).are_only(plain),
        };
        if !is_allowed {
            let line = line_of(operation.location());
            let is_users = operation.location().site().is_some_and(|it| !it.is_in_library());
            return Err(if is_users {
                format!("needs the host on line {line}").into()
            } else {
                "needs the host in each trip".into()
            });
        }
    }
    if size > MAX_OPERATIONS { Err("is too long for one kernel".into()) } else { Ok(()) }
}
