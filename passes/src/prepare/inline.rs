//! `inline`: replaces each call of an `inline proc` by its body, and deletes the procedure.
//!
//! ```mlir
//! %y = func.call @twice(%x) : (i64) -> i64     =>     %y = arith.addi %x, %x : i64
//! ```
//!
//! A body of several blocks goes into an `scf.execute_region`. Inlined operations get call-site
//! locations. Other calls stay, because the notes of `mark-gpu-eligibility` must name them.
//! So do those of a procedure marked `no gpu codegen`, whose mark would otherwise be lost.

use belfry_dialects::ops::{Call, Function};
use belfry_dialects::{Diagnostic, Module};
use rustc_hash::FxHashMap;

use crate::Outcome;
use crate::analysis::call_graph::CallGraph;
use crate::rewrite::splice::inline_calls;

/// Procedures that each call the one before twice would otherwise use up the memory.
const MAX_OPERATIONS: usize = 1_000_000;

pub fn run(module: &Module) -> Outcome {
    let marked = module.top_level::<Function>().into_iter().filter(|it| it.is_no_gpu());
    marked.for_each(|function| _ = function.set_inline(false));
    let calls = CallGraph::of(module);
    let (inline, others): (Vec<_>, Vec<_>) =
        module.top_level::<Function>().into_iter().partition(|&function| is_inline(function));

    let recursive = calls.recursive_among(is_inline);
    if let Some(function) = inline.iter().find(|function| recursive.contains(function)) {
        let message = format!("inline procedure '{}' is recursive", function.display_name());
        return Err(Diagnostic::at(function.location(), message));
    }

    let mut sizes = FxHashMap::default();
    for &function in &inline {
        expanded_size(function, &calls, &mut sizes)?;
    }

    for function in others {
        inline_calls(*function, &calls, is_inline);
    }
    inline.iter().for_each(|function| function.erase());
    Ok(())
}

fn is_inline(function: Function) -> bool {
    function.is_inline() && !function.is_extern()
}

/// How many operations a call of `function` turns into, if that is within the limit.
fn expanded_size(
    function: Function,
    calls: &CallGraph,
    known: &mut FxHashMap<Function, usize>,
) -> Result<usize, Diagnostic> {
    if let Some(&size) = known.get(&function) {
        return Ok(size);
    }
    let operations = function.descendants();
    let callees = operations.iter().filter_map(|it| it.to::<Call>()).map(|call| calls.callee(call));
    let mut size = operations.len();
    for callee in callees.filter(|&callee| is_inline(callee)) {
        size += expanded_size(callee, calls, known)?;
    }
    if size > MAX_OPERATIONS {
        let name = function.display_name();
        let message = format!("inline procedure '{name}' grows past {MAX_OPERATIONS} operations");
        return Err(Diagnostic::at(function.location(), message));
    }
    known.insert(function, size);
    Ok(size)
}
