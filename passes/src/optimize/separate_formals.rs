//! `separate-formals`: finds the array formals of a function that no call lets overlap.
//!
//! ```mlir
//! func.func private @axpy(%y, %a, %x)                   ... attributes {par.separate = [[], [], [0]]}
//! func.call @axpy(%made_here, %a, %also_made_here)
//! ```
//!
//! The passes that need such arrays apart then make no test at run time, and keep no second version of
//! the loop for when it fails. Each version is a kernel and a host loop to compile.
//!
//! Nothing is found for a function that may have unseen callers, or from a recursive call's own formals.

use belfry_dialects::ops::{Call, Function, FunctionAddress};
use belfry_dialects::{Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::call_graph::CallGraph;
use crate::report::remarks::Recorder;

pub fn run(module: &Module, _: &mut Recorder) {
    let graph = CallGraph::of(module);
    let addresses = module.operation().find_all::<FunctionAddress>();
    let escaping: FxHashSet<_> = addresses.iter().map(|it| it.function()).collect();
    let mut actuals = FxHashMap::<Function, Vec<_>>::default();
    for call in module.top_level::<Function>().iter().flat_map(|it| it.find_all::<Call>()) {
        actuals.entry(graph.callee(call)).or_default().push(call.arguments());
    }
    // What is found for a caller's formals holds for the actuals that it passes on.
    for function in graph.callees_first().into_iter().rev() {
        let is_private = function.visibility().is_some() && !function.is_extern();
        let are_all_seen = is_private && !escaping.contains(function.symbol());
        if let Some(calls) = actuals.get(&function).filter(|_| are_all_seen) {
            let separate = separate_in_all(calls);
            function.set_separate_arguments(Some(separate).filter(|it| !it.concat().is_empty()));
        }
    }
}

/// For each place among the arguments, the earlier ones that are separate from it in all `calls`.
fn separate_in_all(calls: &[Vec<Value>]) -> Vec<Vec<usize>> {
    let is_array = |place: usize| calls[0][place].ty().is_array();
    let are_separate = |one: usize, other: usize| {
        is_array(one)
            && is_array(other)
            && calls.iter().all(|call| sharing(call[one], call[other]) == Sharing::Apart)
    };
    let earlier = |place| (0..place).filter(|&other| are_separate(place, other)).collect();
    (0..calls[0].len()).map(earlier).collect()
}
