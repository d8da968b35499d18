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
//! What the host cannot read for it, the kernel reaches by following pointers.
//! A loop's `init` and `deinit` go into the same function, around a `par.iteration`. Each `par.spread`
//! becomes functions too, which the runtime calls on every locale.

mod changing_parts;
mod delegated;
mod own_keys;
mod recursion;
mod serialize;
mod spreads;

use belfry_dialects::ops::{
    Assertion, BinaryOp, Call, Capture, FastMath, Forall, Function, Global, Load, Sublocale, Tuple,
    View,
};
use belfry_dialects::{Builder, FloatMode, Module, Operation, SymbolTable, TypeKind, Value};
use rustc_hash::FxHashSet;

use self::changing_parts::capture_changing_parts;
use self::delegated::{leave_to_host, passes_objects};
use self::recursion::call_versions;
use self::serialize::serialize_contents;
use crate::Runtime;
use crate::analysis::accesses::reference_of;
use crate::analysis::aliases::may_overlap;
use crate::analysis::arrays::{LocalArray, OWN_SUBLOCALE};
use crate::analysis::call_graph::{CallGraph, reachable_from};
use crate::analysis::captures::{HostValue, chapel_name, free_values, may_store_into};
use crate::analysis::delegation::is_on_heap;
use crate::analysis::effects::Effects;
use crate::analysis::eligibility::{Eligibility, becomes_kernel, is_asked_once};
use crate::analysis::indirection::follows_pointer;
use crate::analysis::layout::holds_handles;
use crate::rewrite::objects::hoist_objects;
use crate::rewrite::outline::{hoist, is_constant, outline, sink_constants};
use crate::rewrite::scope::Scope;
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::inline_for_kernel;
use crate::rewrite::tasks::merge_task;

pub fn run(module: &Module) {
    spreads::outline_spreads(module);
    let mut loops = module.operation().find_all::<Forall>();
    loops.retain(|&forall| becomes_kernel(forall));

    // All inlining comes first, since a callee's own loops are about to become launches.
    let facts = Eligibility::of(module);
    let flatten = |code: Operation, symbols: &mut SymbolTable| {
        inline_for_kernel(code, &facts);
        serialize_contents(code, symbols);
    };
    let mut scope = Scope::of(module.body());
    loops.iter().for_each(|forall| flatten(**forall, &mut scope.symbols));
    loops.extend(Vec::from_iter(
        loops.iter().filter_map(|&it| own_keys::add_version(it, &scope.symbols)),
    ));
    call_versions(&loops, &mut scope.symbols, |version, symbols| {
        flatten(version, symbols);
        simplify(version);
    });

    let recursive = CallGraph::of(module).recursive();
    let may_fuse = module.target().float_mode == FloatMode::Default;
    for forall in loops {
        merge_task(forall);
        hoist_here(forall, &mut scope);
        hoist(forall, |value| matches!(value, HostValue::Global(_)));
        if !passes_objects(forall) {
            hoist_objects(forall, &mut scope);
        }
        leave_to_host(forall);
        capture_changing_parts(forall, &scope.symbols);
        split_captures(forall, &scope.symbols);
        simplify(*forall);
        sink_constants(*forall);
        hoist(forall, |value| matches!(value, HostValue::Literal(_)));
        if may_fuse {
            allow_reordering(forall);
        }
        outline_eligible(forall, &recursive, &mut scope.symbols);
    }
}

/// Every iteration is on the locale of the task that starts the loop, and so is each array that it makes.
fn hoist_here(forall: Forall, scope: &mut Scope) {
    let makes_arrays = forall.descendants().into_iter().any(|it| LocalArray::of(it).is_some());
    for question in forall.find_all::<Sublocale>().into_iter().filter(|_| makes_arrays) {
        let b = Builder::before(*question);
        let home = b.sublocale(question.array());
        let here = scope.current_sublocale(&b);
        question.replace_with(&[b.select(b.equals(home, OWN_SUBLOCALE), here, home)]);
    }
    let asks = forall.find_all::<Call>().into_iter();
    asks.filter(|it| Runtime::of(it.callee()).is_some_and(is_asked_once))
        .for_each(|call| _ = Builder::before(*forall).insert(*call));
}

fn outline_eligible(forall: Forall, recursive: &FxHashSet<Function>, symbols: &mut SymbolTable) {
    let captures = free_values(forall.regions());
    let code = Vec::from_iter(reachable_from(*forall, symbols));
    let described = captures.iter().map(|&it| describe(it, &code, symbols)).collect();
    let operations = Vec::from_iter(code.iter().flat_map(|part| part.descendants()));
    let calls_host = operations.iter().any(|it| it.to().is_some_and(Call::is_delegated));
    let holds_arrays = |it: &Value| it.ty().is_reference() && holds_handles(it.ty().element());
    let follows_pointers =
        operations.into_iter().any(follows_pointer) || captures.iter().any(holds_arrays);
    let recurses = code.iter().filter_map(|it| it.to()).any(|it| recursive.contains(&it));
    let asserts = matches!(forall.assertion(), Some(Assertion::OnGpu | Assertion::Call));

    let outlined = outline(forall, "chpl_gpu_kernel", &captures, symbols);
    for name in [Some(outlined.body()), outlined.combine()].into_iter().flatten() {
        symbols.find::<Function>(name).map(|it| it.set_holds_headers(true));
    }
    outlined.set_eligible(true).set_captures(Some(described));
    outlined.set_asserts(asserts).set_recursive(recurses);
    outlined.set_calls_host(calls_host).set_follows_pointers(follows_pointers);
}

fn split_captures(forall: Forall, symbols: &SymbolTable) {
    let stores = forall.descendants().into_iter().filter(|it| !it.is::<Load>());
    let heap_stores = Vec::from_iter(stores.filter_map(reference_of).filter(|&it| is_on_heap(it)));
    // What the loop may store to must stay where it is.
    let stays = |it: Value| {
        it.ty().is_reference()
            && !is_in_constant(it, symbols)
            && (Effects::through(it, *forall, symbols).may(Effects::WRITE)
                || heap_stores.iter().any(|&stored| may_overlap(stored, it)))
    };
    for region in forall.regions().filter(|region| !region.is_empty()) {
        let outside = Builder::before(*forall);
        let inside = Builder::at_start(region.entry(), forall.location());
        for value in free_values([region]).into_iter().filter(|&it| !stays(it)) {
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
