//! The typed program to the `par` dialect.
//!
//! Lowering is naive: every parallel loop, promotion and reduction reaches the IR whole, and what to
//! fuse, inline or send to a GPU is left to the passes. Its own work is to place the destructors on
//! every path, and to choose `scf` or `cf` for each piece of control flow.

mod body;
mod call;
mod cleanup;
mod control;
mod expression;
mod loops;
mod needs;
mod place;
mod primitive;
mod scalar;
mod space;
mod unit;

use belfry_diagnostics::SourceMap;
use belfry_dialects::Module;
use belfry_typed::Program;

/// Everything that the entry point can reach. `checks` adds the run-time checks.
pub fn lower(program: &Program, sources: &SourceMap, checks: bool) -> Module {
    let mut unit = unit::Unit::new(program, sources, checks);
    unit.function(Program::ENTRY);
    while let Some(function) = unit.next_to_define() {
        body::define(&mut unit, function);
    }
    unit.module
}
