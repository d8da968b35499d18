//! `add-debug-info`: with `-g`, makes DWARF of the locations and of each `par.debug_variable`.
//!
//! ```mlir
//! par.debug_variable %x {name = "x", ...} : f64
//! =>
//! llvm.store %x, %slot
//! llvm.intr.dbg.declare #llvm.di_local_variable<name = "x", ...> = %slot
//! ```
//!
//! It describes the kernels while there is a `gpu.module`, and the host's code afterwards. Only the
//! user's files are named: inlined library code counts as the line that called it, and a debugger
//! steps over a library function. With `--fast` there are only lines.

mod scopes;
mod types;

use belfry_dialects::dwarf::{Emission, Unit};
use belfry_dialects::ops::{
    Alloca, DebugVariable, GpuModule, LlvmCall, LlvmFunction, LlvmGlobal, Op,
};
use belfry_dialects::{Builder, Location, Module, Operation, Position, SourceInfo};
use indexmap::IndexMap;
use scopes::Scopes;

use crate::analysis::layout::ArrayForm;

pub fn run(module: &Module) {
    let target = module.target();
    if !target.debug {
        return;
    }
    let kernels = module.top_level::<GpuModule>().pop();
    let code = kernels.map_or(module.body(), |kernels| kernels.body().entry());
    let functions = code.operations().into_iter().filter_map(LlvmFunction::of);
    let functions: Vec<_> = functions.filter_map(|it| Some((it, first_position(it)?))).collect();
    let Some((_, first)) = functions.first() else { return };

    let emission = match (target.fast, kernels) {
        (false, _) => Emission::Full,
        (true, None) => Emission::LineTables,
        // Any section would mark the PTX `debug`, and `ptxas` refuses to optimise that.
        (true, Some(_)) => Emission::Directives,
    };
    let unknown = || SourceInfo { folder: "", procedures: Vec::new(), globals: Vec::new() };
    let source = module.source_info().unwrap_or_else(unknown);
    let unit = Unit::new(first.file, source.folder, emission);
    for &(function, position) in &functions {
        describe_function(function, Scopes::new(unit, &source, function, position));
    }
    if kernels.is_none() {
        // gdb tells the end of a prologue by this, when it steps into a function.
        functions.iter().filter(|_| !target.fast).for_each(|it| it.0.keep_frame_pointer());
        describe_globals(module, unit, &source);
        module.set_source_info(None);
    }
}

/// Where a function is in the user's code. `None` if no part of it is, or if it is described.
fn first_position(function: LlvmFunction) -> Option<Position> {
    // C's `main` only starts the runtime.
    if function.body().is_empty() || function.location().has_scope() || function.symbol() == "main"
    {
        return None;
    }
    let mut operations = [*function].into_iter().chain(function.descendants());
    operations.find_map(|operation| user_frames(operation).first().copied())
}

/// The user's calls that `operation` was inlined through, outermost first, and then its position.
fn user_frames(operation: Operation) -> Vec<Position> {
    operation.location().frames().into_iter().rev().filter(|it| !it.is_in_library()).collect()
}

fn describe_function(function: LlvmFunction, mut scopes: Scopes) {
    // Unrolling and inlining make copies of a declaration, which a debugger must see as one.
    let mut variables = IndexMap::<_, Vec<_>>::new();
    for shown in function.find_all::<DebugVariable>() {
        variables.entry((user_frames(*shown), shown.chapel_name())).or_default().push(shown);
    }
    for ((frames, _), copies) in &variables {
        scopes.add_block(frames, copies[0].visible());
    }
    locate_operations(function, &mut scopes);
    for ((frames, _), copies) in &variables {
        declare(function, frames, copies, &mut scopes);
    }
    variables.values().flatten().for_each(|shown| shown.erase());
    function.set_location(scopes.start());
}

fn locate_operations(function: LlvmFunction, scopes: &mut Scopes) {
    let header = user_frames(*function);
    // What comes before the first statement has no line, so that a breakpoint on the function
    // stops once the formals are in their places.
    let mut current = Location::unknown();
    let mut has_begun = false;
    for operation in function.descendants() {
        if is_placed_freely(operation) {
            operation.set_location(Location::unknown());
            continue;
        }
        let mut frames = user_frames(operation);
        // For the same reason, it is the caller that sets the formals of an inlined procedure.
        if operation.to::<DebugVariable>().is_some_and(|shown| shown.formal().is_some()) {
            frames.pop();
        }
        let is_statement = !frames.is_empty() && frames != header;
        has_begun |= is_statement || operation.is::<LlvmCall>() || operation.next().is_none();
        if has_begun && (!frames.is_empty() || current == Location::unknown()) {
            current = scopes.locate(&frames);
        }
        operation.set_location(current);
    }
}

/// Whether passes put `operation` where it suits them, far from the line that asked for it.
fn is_placed_freely(operation: Operation) -> bool {
    operation.is::<Alloca>() || operation.is_llvm_constant()
}

fn declare(
    function: LlvmFunction,
    frames: &[Position],
    copies: &[DebugVariable],
    scopes: &mut Scopes,
) {
    let (shown, chapel_type) = (copies[0], copies[0].chapel_type());
    // A `param` loop can give one declaration several types, and no one entry fits those.
    let is_alike = |copy: &DebugVariable| {
        copy.by_address() == shown.by_address() && copy.chapel_type() == chapel_type
    };
    if frames.is_empty() || !copies.iter().all(is_alike) {
        return;
    }
    let form = if shown.holds_headers() && !shown.by_address() {
        ArrayForm::Header
    } else {
        ArrayForm::Pointer
    };
    let mut ty = types::describe(&chapel_type, form);
    let mut home = shown.value();
    if !(shown.by_address() && copies.len() == 1 && home.defined_by::<Alloca>().is_some()) {
        home =
            Builder::at_start(function.body().entry(), Location::unknown()).debug_slot(home.ty());
        for copy in copies {
            Builder::before(**copy).llvm_store(copy.value(), home);
        }
        ty = if shown.by_address() { ty.reference() } else { ty };
    }
    let (variable, location) = scopes.variable(frames, shown, ty);
    Builder::before(*shown).located(location).debug_declare(home, variable);
}

fn describe_globals(module: &Module, unit: Unit, source: &SourceInfo) {
    let symbols = module.symbols();
    for global in &source.globals {
        if let Some(lowered) = symbols.find::<LlvmGlobal>(global.symbol)
            && let Some(position) = lowered.location().site()
        {
            let ty = types::describe(&global.chapel_type, ArrayForm::Pointer);
            let ty = if global.by_address { ty.reference() } else { ty };
            unit.add_global(lowered, global.name, position, ty);
        }
    }
}
