//! Which of the host's functions do so much that a call costs nothing beside it.
//!
//! LLVM cannot tell, since to it a call of the runtime is one cheap instruction. It would copy such a
//! function into each caller and optimise every copy, for no gain.

use belfry_abi::Effect;
use belfry_dialects::ops::{For, Function, Launch, View};
use belfry_dialects::{Module, Operation};
use rustc_hash::FxHashSet;

use super::call_graph::CallGraph;

/// Those that launch a parallel loop, and those that use the heap in every call or in a loop. One
/// that only sometimes does, such as a list's `pushBack`, is still worth inlining.
pub fn heavy_functions(module: &Module) -> FxHashSet<Function> {
    let graph = CallGraph::of(module);
    let (mut heavy, mut always_use_heap) = (FxHashSet::default(), FxHashSet::default());
    for function in graph.callees_first() {
        if function.is_extern() {
            let effects = function.runtime_entry().map_or(&[][..], |entry| entry.effects());
            always_use_heap.extend(effects.contains(&Effect::Heap).then_some(function));
            continue;
        }
        // Its arrays are on the stack.
        if function.holds_headers() {
            continue;
        }
        let uses_heap = |operation: &Operation| match operation.view() {
            View::Alloc(_) | View::Free(_) => true,
            View::Call(call) => always_use_heap.contains(&graph.callee(call)),
            _ => false,
        };
        let always = function.body().entry().operations().iter().any(uses_heap);
        let counts =
            |it: &Operation| it.is::<Launch>() || uses_heap(it) && it.enclosing::<For>().is_some();
        if always || function.descendants().iter().any(counts) {
            heavy.insert(function);
        }
        always_use_heap.extend(always.then_some(function));
    }
    // A mere wrapper takes no more room than a call of it.
    heavy.retain(|function| function.descendants().len() > LARGEST_WRAPPER);
    heavy
}

/// In operations.
const LARGEST_WRAPPER: usize = 8;
