//! Which functions do so much that a call costs nothing beside it.

use belfry_abi::Effect;
use belfry_dialects::ops::{For, Function, Launch, View};
use belfry_dialects::{Module, Operation, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::CallGraph;
use super::effects::Effects;

/// Those that launch a parallel loop, and those that use the heap in every call or in a loop. One
/// that only sometimes does, such as a list's `pushBack`, is still worth inlining.
///
/// LLVM cannot tell, since to it a call of the runtime is one cheap instruction. It would copy such a
/// function into each caller and optimise every copy, for no gain.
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

/// The long formulas that even a kernel calls: they take and return numbers, and touch nothing
/// else. Inlining them along every path could take room that is exponential in the program's size.
pub fn long_formulas(graph: &CallGraph) -> FxHashSet<Function> {
    let own_effects = Effects::READ | Effects::WRITE | Effects::FAIL;
    let (mut long, mut sizes) = (FxHashSet::default(), FxHashMap::<_, usize>::default());
    for function in graph.callees_first().into_iter().filter(|it| !it.is_extern()) {
        let size = |operation: Operation| match operation.view() {
            View::Call(call) if let Some(&size) = sizes.get(&graph.callee(call)) => Some(size),
            View::GlobalRef(_) | View::StringLiteral(_) => None,
            _ => Effects::of(operation).are_only(own_effects).then_some(1),
        };
        let signature = [function.inputs(), function.outputs()].concat();
        if signature.into_iter().all(is_made_of_numbers)
            && let Some(size) = function.descendants().into_iter().map(size).sum::<Option<usize>>()
        {
            long.extend((size > LONGEST_INLINED_FORMULA).then_some(function));
            sizes.insert(function, if size > LONGEST_INLINED_FORMULA { 1 } else { size });
        }
    }
    long
}

/// In operations, with those of the callees that are inlined.
const LONGEST_INLINED_FORMULA: usize = 2000;

fn is_made_of_numbers(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Tuple(_) => ty.parts().into_iter().all(is_made_of_numbers),
        _ => ty.is_float() || ty.integer_width().is_some(),
    }
}
