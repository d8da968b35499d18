//! The typed program to the `par` dialect.
//!
//! Lowering is naive: every parallel loop, promotion and reduction reaches the IR whole, and what to
//! fuse, inline or send to a GPU is left to the passes. Its own work is to place the destructors on
//! every path, and to choose `scf` or `cf` for each piece of control flow.

mod access;
mod arrays;
mod atomic;
mod body;
mod buffer;
mod call;
mod cleanup;
mod control;
mod debug;
mod errors;
mod expression;
mod fiber;
mod foreign;
mod gpu;
mod implicit;
mod iterator;
mod loops;
mod passing;
mod place;
mod primitive;
mod privates;
mod runtime;
mod scalar;
mod scope;
mod slot;
mod space;
mod spread;
mod statement;
mod stream;
mod task;
mod unit;

use belfry_diagnostics::SourceMap;
use belfry_dialects::Module;
use belfry_typed::Program;

pub struct Options {
    /// Whether to add the run-time checks.
    pub checks: bool,
    pub debug: Option<DebugOptions>,
}

/// What to record for a debugger, besides the procedures.
pub struct DebugOptions {
    pub variables: bool,
    /// What the relative names of source files start from.
    pub folder: String,
}

/// Everything that the entry point can reach.
pub fn lower(program: &Program, sources: &SourceMap, options: &Options) -> Module {
    let mut unit = unit::Unit::new(program, sources, options);
    unit.function(Program::ENTRY);
    unit.declare_exports();
    while let Some(function) = unit.next_to_define() {
        statement::define(&mut unit, function);
    }
    let source = options.debug.as_ref().map(|debug| unit.source_info(&debug.folder));
    unit.module.set_names_nodes(unit.names_nodes);
    unit.module.set_source_info(source);
    unit.module
}
