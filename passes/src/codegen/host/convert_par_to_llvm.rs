//! `convert-par-to-llvm`: lowers the host's `par` and `func` operations, and adds C's `main`.
//!
//! ```mlir
//! par.loop @l ...       =>   llvm.mlir.global internal @l() ...a belfry_abi::Loop...
//! par.launch @l(%n)     =>   ...fill in the argument buffer... llvm.call @belfry_launch(...)
//! ```
//!
//! What is left is `llvm`, `arith`, `math`, `scf` and `cf`, for MLIR's passes to finish.

use std::mem::offset_of;

use belfry_abi::{self as abi, CaptureKind};
use belfry_dialects::ops::{
    Atomic, Element, Function, Global, Grid, GridKind, LaunchValue, Loop, LoopKind, ScratchArray,
    View,
};
use belfry_dialects::{Builder, Diagnostic, Linkage, Module, Operation, Type, TypeKind};

use crate::analysis::accesses::accesses_around_prefix;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::indirection::{arrays_in_reach, needs_unified_heap};
use crate::analysis::layout::{WORD, bytes_of, holds_handles, holds_pointers};
use crate::analysis::placement::fallbacks;
use crate::analysis::weight::heavy_functions;
use crate::codegen::gpu::embed_fatbin::{FATBIN, FATBIN_SIZE};
use crate::codegen::lowering::{GLOBALS_SHIFT, LaunchTarget, Literals, Lowering, Processor};
use crate::rewrite::errands::is_fixed;
use crate::rewrite::scope::{Scope, Word, record};
use crate::{Outcome, Runtime};

pub fn run(module: &Module) -> Outcome {
    let mut lowering = Lowering::new(module, module.body(), Processor::Host);
    let is_unified = needs_unified_heap(module);
    if is_unified {
        (lowering.unified, lowering.literals) =
            (arrays_in_reach(module), Some(Literals::default()));
    }
    if module.target().fast {
        lowering.kept_small = fallbacks(module);
    }
    for op in module.top_level::<Loop>() {
        let source = OutlinedLoop::of(op, &lowering.scope.symbols);
        describe_loop(&mut lowering.scope, &source)?;
        let is_parallel = op.kind() != Some(LoopKind::Foreach);
        let target = LaunchTarget { buffer: source.buffer, form: source.form, is_parallel };
        lowering.loops.insert(op.symbol(), target);
        [Some(source.body), source.combine].iter().flatten().for_each(|it| it.erase());
        op.erase();
    }
    drop_inner_combiners(module);
    if module.names_nodes() {
        let fixed = module.top_level::<Global>().into_iter().filter(|&it| is_fixed(it));
        lowering.nodes.get_or_insert_default().replicated =
            fixed.map(|it| (it.symbol(), it.value_type())).collect();
        lowering.scope.define_words(GLOBALS_SHIFT, &[Word::Number(0)]);
    }
    for global in module.top_level::<Global>() {
        let top = Builder::before(*global);
        let ty = lowering.llvm_type(global.value_type());
        let lowered = top.llvm_global(global.symbol(), ty, Linkage::Internal, 0);
        let b = top.in_block(lowered.initializer().add_block(&[]));
        b.llvm_return(&[b.llvm_zero(ty)]);
        global.erase();
    }
    if let Some(entry) = lowering.scope.symbols.get(Function::ENTRY_POINT) {
        define_main(module, &mut lowering.scope, entry, is_unified);
    }
    module.set_kernel_checks(Vec::new());
    // Without `--fast`, LLVM inlines nothing.
    if module.target().fast {
        lowering.never_inlined = heavy_functions(module);
    }
    lowering.lower_functions()?;
    lowering.literals.into_iter().for_each(|literals| literals.define(&lowering.scope));
    Ok(())
}

/// Only a kernel had a use for the function that merges an inner loop's totals.
fn drop_inner_combiners(module: &Module) {
    let functions = module.top_level::<Function>().into_iter();
    functions.filter(|it| it.is_combiner()).for_each(|it| it.erase());
}

/// Defines the loop's `belfry_abi::Loop`, under the loop's own name.
fn describe_loop(scope: &mut Scope, source: &OutlinedLoop) -> Outcome {
    let op = source.op;
    if op.host().is_none() && !op.is_gpu_only() {
        return Err(Diagnostic::at(op.location(), "'generate-host-loops' must run first"));
    }
    let captures = describe_captures(scope, source);
    let capture_count = captures.len() * WORD / size_of::<abi::Capture>();

    let grid = op.grid().map(|grid| describe_grid(scope, &grid));
    let grid = grid.and_then(|words| scope.constant("grid", &words));
    let words = record!(abi::Loop {
        line: scope.site(op.location()),
        kernel: op.is_eligible().then(|| scope.string(op.symbol())),
        reason: op.reason().map(|reason| scope.string(reason)),
        contended: op.contended().map(|name| scope.string(name)),
        host: op.host(),
        wide_host: op.wide_host(),
        plain: accesses_around_prefix(source).is_ok()
            && source.body.find_all::<Atomic>().is_empty(),
        combine: op.host_combine(),
        add_prefix: op.host_prefix(),
        emulated: op.emulated(),
        rank: op.rank(),
        arguments_size: source.buffer_size(),
        captures: scope.constant("captures", &captures),
        capture_count: capture_count,
        result_size: source.form.size_of(source.accumulator()),
        shared_size: op.shared_size().unwrap_or(0),
        cooperative: op.shared_size().is_some(),
        trivial: op.kind() == Some(LoopKind::Initializer),
        scans: op.kind() == Some(LoopKind::Scan),
        grid: grid,
        overlaps: op.overlaps(),
        asserts: op.asserts(),
        calls_host: op.calls_host(),
        atomic: !source.body.find_all::<Atomic>().is_empty(),
        follows_pointers: op.follows_pointers(),
        recursive: op.is_recursive(),
    });
    scope.define_words(op.symbol(), &words);
    Ok(())
}

fn describe_grid(scope: &mut Scope, grid: &Grid) -> Vec<Word> {
    let kind = match grid.kind {
        GridKind::Points => abi::GridKind::Points,
        GridKind::Fixed => abi::GridKind::Fixed,
        GridKind::Tiles => abi::GridKind::Tiles,
        GridKind::Teams => abi::GridKind::Teams,
        GridKind::Resident => abi::GridKind::Resident,
    };
    let arrays = grid.scratch.as_deref().unwrap_or_default();
    let scratch = Vec::from_iter(arrays.iter().flat_map(|it| describe_scratch(scope, it)));
    let mut words = record!(abi::Grid {
        kind: kind as usize,
        few_blocks: grid.has_few_blocks,
        status_size: grid.status_size,
        scratch: scope.constant("scratch", &scratch),
        scratch_count: arrays.len(),
    });
    for (offset, part) in [
        (offset_of!(abi::Grid, points), grid.points.iter().map(|&it| it.into()).collect()),
        (offset_of!(abi::Grid, threads), describe_value(&grid.threads)),
        (offset_of!(abi::Grid, share), describe_value(&grid.share)),
    ] {
        words[offset / WORD..][..part.len()].copy_from_slice(&part);
    }
    words
}

fn describe_value(value: &LaunchValue) -> Vec<Word> {
    record!(abi::LaunchValue { offset: value.offset, constant: value.constant as usize })
}

fn describe_scratch(scope: &mut Scope, array: &ScratchArray) -> Vec<Word> {
    let mut words = record!(abi::Scratch {
        name: scope.string(array.name),
        line: scope.site(array.at),
        element_size: array.element_size,
    });
    let room = describe_value(&array.room);
    words[offset_of!(abi::Scratch, room) / WORD..][..room.len()].copy_from_slice(&room);
    words
}

fn describe_captures(scope: &mut Scope, source: &OutlinedLoop) -> Vec<Word> {
    let places = source.buffer.parts().into_iter().zip(source.form.offsets(source.buffer));
    let places = source.divide(places.collect()).captures;
    let has_atomics = !source.body.find_all::<Atomic>().is_empty();
    let mut words = Vec::new();
    for ((capture, (ty, offset)), value) in
        source.op.captures().into_iter().flatten().zip(places).zip(source.captures())
    {
        let (kind, size) = match ty.kind() {
            // Where its elements are does not matter then.
            TypeKind::Array(_) if value.users().into_iter().all(reads_only_bounds) => continue,
            TypeKind::Array(_) => (CaptureKind::Array, 0),
            TypeKind::Ref(pointee) => (CaptureKind::Variable, bytes_of(pointee)),
            _ => continue,
        };
        words.extend(record!(abi::Capture {
            kind: kind as usize,
            offset: offset,
            size: size,
            written: capture.written,
            holds_pointers: holds_pointers(ty.element()) || holds_handles(ty.element()),
            indexed: value
                .users()
                .into_iter()
                .all(|it| it.is::<Element>() || reads_only_bounds(it)),
            atomic: has_atomics && (capture.written || kind != CaptureKind::Variable),
            name: scope.string(capture.name.filter(|it| !it.is_empty()).unwrap_or("(unnamed)")),
        }));
    }
    words
}

fn reads_only_bounds(user: Operation) -> bool {
    matches!(
        user.view(),
        View::Dim(_)
            | View::CheckBounds(_)
            | View::ArrayMap(_)
            | View::ArrayData(_)
            | View::Sublocale(_)
    )
}

/// Defines the `belfry_abi::Program`, and a `main` that hands it to the runtime.
fn define_main(module: &Module, scope: &mut Scope, entry: Operation, is_unified: bool) {
    let target = module.target();
    let fatbin = scope.symbols.get(FATBIN);
    let checks: Vec<_> = module.kernel_checks().iter().flat_map(|it| scope.check(it)).collect();
    let mut services = module.top_level::<Function>();
    services.retain(|function| function.service().is_some());
    services.sort_by_key(|function| function.service());
    let services = Vec::from_iter(services.iter().map(|it| Word::from(it.symbol())));
    let program = record!(abi::Program {
        entry: Function::ENTRY_POINT,
        fatbin: fatbin.map(|_| FATBIN),
        fatbin_size: fatbin.map(|_| FATBIN_SIZE),
        architectures: target.nvidia.then(|| scope.string(target.gpu_architectures.join(", "))),
        emulated: target.emulated,
        block_size: target.gpu_block_size,
        checks: scope.constant("checks", &checks),
        services: scope.constant("services", &services),
        globals_shift: module.names_nodes().then_some(GLOBALS_SHIFT),
        literals: is_unified.then_some(Literals::SYMBOL),
    });
    let program = scope.constant("program", &program).expect("it is not empty");
    if let Some((interface, thunks)) = module.library() {
        let thunks = Vec::from_iter(thunks.into_iter().map(Word::from));
        let library = record!(abi::library::Library {
            program: program,
            interface: scope.string(interface),
            interface_size: interface.len(),
            thunks: scope.constant("thunks", &thunks),
        });
        scope.define_words_as(Linkage::External, abi::library::Library::SYMBOL, &library);
        return;
    }

    let top = Builder::after(entry);
    let main = top.function("main", &[Type::i32(), Type::pointer()], &[Type::i32()]);
    let b = top.in_block(main.set_visibility(None).add_entry());
    let arguments = [b.block().arguments(), vec![b.address_of(program, 0)]].concat();
    b.ret(b.call(scope.runtime(Runtime::Main), &arguments).as_slice());
}
