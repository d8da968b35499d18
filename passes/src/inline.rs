//! `inline`: replaces each call of an `inline proc` by its body, and deletes the procedure.
//!
//! ```mlir
//! %y = func.call @twice(%x) : (i64) -> i64     =>     %y = arith.addi %x, %x : i64
//! ```
//!
//! A body of several blocks goes into an `scf.execute_region`. Inlined operations get call-site
//! locations. Other calls stay, because the notes of `mark-gpu-eligibility` must name them.

use belfry_dialects::ops::Function;
use belfry_dialects::{Diagnostic, Module};

use crate::Outcome;
use crate::analysis::call_graph::CallGraph;
use crate::rewrite::splice::inline_calls;

pub fn run(module: &Module) -> Outcome {
    let calls = CallGraph::of(module);
    let is_inline = |function: Function| function.is_inline() && !function.is_extern();
    let (inline, others): (Vec<_>, Vec<_>) =
        module.top_level::<Function>().into_iter().partition(|&function| is_inline(function));

    let recursive = calls.recursive(is_inline);
    if let Some(function) = inline.iter().find(|function| recursive.contains(function)) {
        let message = format!("inline procedure '{}' is recursive", function.display_name());
        return Err(Diagnostic::at(function.location(), message));
    }

    for function in others {
        inline_calls(*function, &calls, is_inline);
    }
    inline.iter().for_each(|function| function.erase());
    Ok(())
}
