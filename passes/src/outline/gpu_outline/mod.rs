//! `gpu-outline`: moves each outermost eligible loop into a function, and leaves a launch.
//!
//! ```mlir
//! par.forall (%n) attributes {eligible} { ^bb(%p: i64): ... %A ... }
//! =>
//! func.func private @k.body(%p: i64, %A: !par.array<1 x f64>) { ... }
//! par.loop @k rank 1 body @k.body {eligible, captures = [{name = "A", written}]}
//! par.launch @k(%n) captures(%A : !par.array<1 x f64>)
//! ```
//!
//! The body is first made self-contained. Its callees are inlined, its parallel loops become
//! serial, and whatever holds an array is taken apart on the host and rebuilt inside. So each
//! array is a capture of its own, which the runtime can point at the right memory. So is each
//! string literal. A recursive callee cannot be inlined, and gets the same treatment by itself.
//! A loop's `init` and `deinit` go into the same function, around a `par.iteration`.

mod changing_parts;
mod host_twin;
mod recursion;
mod serialize;

use belfry_dialects::ops::{
    Assertion, BinaryOp, Call, Capture, FastMath, Forall, Function, Global, Tuple, View,
};
use belfry_dialects::{Builder, FloatMode, Module, Operation, SymbolTable, TypeKind, Value};

use self::changing_parts::capture_changing_parts;
use self::host_twin::add_host_twins;
use self::recursion::call_versions;
use self::serialize::serialize_contents;
use crate::Runtime;
use crate::analysis::call_graph::{CallGraph, reachable_from};
use crate::analysis::captures::{HostValue, chapel_name, free_values, may_store_into};
use crate::analysis::effects::Effects;
use crate::analysis::eligibility::becomes_kernel;
use crate::analysis::layout::holds_handles;
use crate::rewrite::objects::hoist_objects;
use crate::rewrite::outline::{hoist, is_constant, outline, sink_constants};
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::inline_calls;
use crate::rewrite::tasks::merge_task;
use crate::runtime::TextCall;

pub fn run(module: &Module) {
    add_host_twins(module);
    let mut loops = module.operation().find_all::<Forall>();
    loops.retain(|&forall| becomes_kernel(forall));

    // All inlining comes first, since a callee's own loops are about to become launches.
    let calls = CallGraph::of(module);
    let recursive = calls.recursive();
    let flatten = |code: Operation, symbols: &mut SymbolTable| {
        inline_calls(code, &calls, |callee| !recursive.contains(&callee));
        serialize_contents(code, symbols);
    };
    let mut symbols = module.symbols();
    loops.iter().for_each(|forall| flatten(**forall, &mut symbols));
    call_versions(&loops, &mut symbols, |version, symbols| {
        flatten(version, symbols);
        simplify(version);
    });

    let may_fuse = module.target().float_mode == FloatMode::Default;
    for forall in loops {
        merge_task(forall);
        hoist_here(forall);
        hoist(forall, |value| matches!(value, HostValue::Global(_)));
        assert!(hoist_objects(forall, &symbols).is_empty(), "eligibility has tried the same");
        capture_changing_parts(forall, &symbols);
        split_captures(forall, &symbols);
        simplify(*forall);
        sink_constants(forall);
        hoist(forall, |value| matches!(value, HostValue::Literal(_)));
        if may_fuse {
            allow_reordering(forall);
        }
        outline_eligible(forall, &mut symbols);
    }
}

/// Every iteration is on the locale of the task that starts the loop.
fn hoist_here(forall: Forall) {
    let asks = forall.find_all::<Call>().into_iter();
    asks.filter(|it| it.callee() == Runtime::Sublocale.symbol())
        .for_each(|call| _ = Builder::before(*forall).insert(*call));
}

fn outline_eligible(forall: Forall, symbols: &mut SymbolTable) {
    let captures = free_values(forall.regions());
    let code = Vec::from_iter(reachable_from(*forall, symbols));
    let described = captures.iter().map(|&it| describe(it, &code, symbols)).collect();
    let mut calls = code.iter().flat_map(|part| part.find_all::<Call>());
    let prints = calls.any(|call| TextCall::of(call.callee()).is_some());
    let asserts = matches!(forall.assertion(), Some(Assertion::OnGpu | Assertion::Call));

    let outlined = outline(forall, "chpl_gpu_kernel", &captures, symbols);
    for name in [Some(outlined.body()), outlined.combine()].into_iter().flatten() {
        symbols.find::<Function>(name).map(|it| it.set_holds_headers(true));
    }
    outlined.set_eligible(true).set_captures(Some(described));
    outlined.set_asserts(asserts).set_prints(prints).set_recursive(code.len() > 1);
}

fn split_captures(forall: Forall, symbols: &SymbolTable) {
    for region in forall.regions().filter(|region| !region.is_empty()) {
        let outside = Builder::before(*forall);
        let inside = Builder::at_start(region.entry(), forall.location());
        for value in free_values([region]) {
            value.replace_uses_within(region, rebuild(value, &outside, &inside, symbols));
        }
    }
}

/// The equal of `value` inside the loop, made of captures that each hold at most one handle.
fn rebuild(value: Value, outside: &Builder, inside: &Builder, symbols: &SymbolTable) -> Value {
    if let Some(constant) = value.definition().filter(|&it| is_constant(it)) {
        return inside.clone_operation(constant).result();
    }
    let rebuild = |part| rebuild(part, outside, inside, symbols);
    match value.ty().kind() {
        TypeKind::Tuple(_)
            if holds_handles(value.ty()) || value.defined_by::<Tuple>().is_some() =>
        {
            inside.tuple(&outside.unpack(value).into_iter().map(rebuild).collect::<Vec<_>>())
        }
        // The loop does not store to either kind, so a snapshot will do.
        TypeKind::Ref(pointee) if holds_handles(pointee) || is_in_constant(value, symbols) => {
            let snapshot = inside.variable(pointee, None);
            inside.store(rebuild(outside.load(value)), snapshot);
            snapshot
        }
        _ => value,
    }
}

fn is_in_constant(reference: Value, symbols: &SymbolTable) -> bool {
    match reference.definition().map(Operation::view) {
        Some(View::Field(field)) => is_in_constant(field.reference(), symbols),
        Some(View::GlobalRef(global)) => {
            let global = symbols.find::<Global>(global.global());
            global.is_some_and(Global::is_constant)
        }
        _ => false,
    }
}

/// Lets the host vectorise a floating-point sum or product, whose order Chapel leaves open.
fn allow_reordering(forall: Forall) {
    let accumulators = forall.body().entry().arguments().split_off(forall.extents().len());
    for accumulator in accumulators {
        if let [update] = accumulator.users()[..]
            && let Some(BinaryOp::AddFloat | BinaryOp::MultiplyFloat) =
                BinaryOp::from_name(update.name())
        {
            update.set_fast_math(FastMath::Reorder);
        }
    }
}

/// `code` is the loop, and then the functions that it calls.
fn describe(capture: Value, code: &[Operation], symbols: &SymbolTable) -> Capture {
    let written = match capture.ty().kind() {
        TypeKind::Array(_) => code.iter().any(|&part| may_store_into(capture, part)),
        TypeKind::Ref(_) => Effects::through(capture, code[0], symbols).may(Effects::WRITE),
        _ => return Capture { name: None, written: false },
    };
    Capture { name: chapel_name(capture, symbols), written }
}
