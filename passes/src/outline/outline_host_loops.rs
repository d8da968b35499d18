//! `outline-host-loops`: moves each remaining parallel loop into a function, and leaves a launch.
//!
//! ```mlir
//! par.forall (%n) attributes {obstacles = [...]} { ... }
//! =>
//! par.loop @l rank 1 body @l.body {reason = "it calls 'f', which is recursive"}
//! par.launch @l(%n) captures(...)
//! ```
//!
//! These loops have no kernel, so they capture whatever they use as it is. The `reason` is for the
//! warning when one runs on a GPU locale; a loop that the program keeps off GPUs has none, and nor
//! has one of the library's own. In a program that may have several nodes, each `par.on` becomes a function too.

use belfry_dialects::ops::Forall;
use belfry_dialects::{Module, intern};

use crate::analysis::captures::free_values;
use crate::report::explain::{deserves_warning, reason};
use crate::rewrite::outline::{outline, sink_constants};
use crate::rewrite::tasks::merge_task;

pub fn run(module: &Module) {
    if module.names_nodes() {
        super::moves::outline_moves(module);
    }
    let mut symbols = module.symbols();
    for forall in module.operation().find_all::<Forall>() {
        let obstacles = forall.obstacles().unwrap_or_default();
        let first = obstacles.first().filter(|obstacle| deserves_warning(forall, obstacle));
        merge_task(forall);
        sink_constants(*forall);
        outline(forall, "chpl_host_loop", &free_values(forall.regions()), &mut symbols)
            .set_reason(first.map(|obstacle| intern(&reason(obstacle))));
    }
}
