//! The table of views: each operation's name, operands, regions and attributes.

use std::ops::Deref;

use super::{
    Assertion, AtomicUpdate, Bins, Capture, DimField, GeometrySetting, Grid, LoopKind, MemoryOrder,
    Obstacle, Op, Operands, Schedule, ThreadFact,
};
use crate::ir::{Key, Symbol};
use crate::{Operation, Region, Type, Value, intern};

/// A name that is always there, or one that may not be.
trait Presence {
    fn from_option(name: Option<Name>) -> Self;
}

impl Presence for Name {
    fn from_option(name: Option<Name>) -> Self {
        name.expect("the verifier requires the symbol")
    }
}

impl Presence for Option<Name> {
    fn from_option(name: Option<Name>) -> Self {
        name
    }
}

type Name = &'static str;
type Values = Vec<Value>;

views! {
    Variable = "par.variable" { chapel_name, set_chapel_name: Option<Name> = "name"; }
    Load = "par.load" (reference: Value = 0)
    Store = "par.store" (value: Value = 0, reference: Value = 1)
    Field = "par.field" (reference: Value = 0) {
        index, set_index: usize = "index";
        is_owner, set_owner: bool = "owner";
    }
    Component = "par.component" (reference: Value = 0, index: Value = 1)
    Tuple = "par.tuple" (parts: Values = 0..)
    Extract = "par.extract" (tuple: Value = 0) { index, set_index: usize = "index"; }
    Zero = "par.zero"
    SizeOf = "par.size_of" { measured, set_measured: Type = "measured"; }
    ShapeOf = "par.shape_of" { measured, set_measured: Type = "measured"; }
    StringLiteral = "par.string" { bytes, set_bytes: &'static [u8] = "bytes"; }
    Address = "par.address" (reference: Value = 0) { escapes, set_escapes: bool = "escapes"; }
    Dereference = "par.deref" (pointer: Value = 0, index: Value = 1) {
        is_reachable, set_reachable: bool = "reachable";
    }
    Object = "par.object" (pointer: Value = 0)
    Global = "par.global" {
        symbol, set_symbol: Name = super::SYMBOL_NAME;
        chapel_name, set_chapel_name: Name = "chapel_name";
        value_type, set_value_type: Type = "value_type";
        is_constant, set_constant: bool = "constant";
    }
    GlobalRef = "par.global_ref"
    FunctionAddress = "par.function_address"
    DebugVariable = "par.debug_variable" (value: Value = 0) {
        chapel_name, set_chapel_name: Name = "name";
        chapel_type, set_chapel_type: crate::SourceType = "type";
        by_address, set_by_address: bool = "by_address";
        /// Its place among the procedure's formals.
        formal, set_formal: Option<usize> = "formal";
        /// The text that can name it. The whole procedure if absent.
        visible, set_visible: Option<crate::SourceRange> = "visible";
        /// As for the function that it was in when it was lowered.
        holds_headers, set_holds_headers: bool = "holds_headers";
    }

    Alloc = "par.alloc" (bounds: Values = 0..) {
        chapel_name, set_chapel_name: Name = "name";
        is_zeroed, set_zeroed: bool = "zeroed";
        capacity, set_capacity: Option<usize> = "capacity";
    }
    Scratch = "par.scratch" (room: Value = 0, bounds: Values = 1..) {
        chapel_name, set_chapel_name: Name = "name";
        is_zeroed, set_zeroed: bool = "zeroed";
    }
    ArrayOver = "par.array_over" (start: Value = 0, bounds: Values = 1..) {
        spacing, set_spacing: usize = "spacing";
    }
    ArrayAt = "par.array_at" (header: Value = 0)
    Free = "par.free" (array: Value = 0)
    ArrayView = "par.view" (array: Value = 0, offset: Value = 1, bounds: Values = 2..)
    Dim = "par.dim" (array: Value = 0) {
        dimension, set_dimension: usize = "dimension";
        field, set_field: DimField = "field";
    }
    Sublocale = "par.sublocale" (array: Value = 0)
    ArrayDomain = "par.domain" (array: Value = 0)
    ArrayMap = "par.map" (array: Value = 0)
    ArrayData = "par.data" (array: Value = 0)
    Spare = "par.spare" (array: Value = 0)
    Listed = "par.listed" (key: Value = 0, array: Value = 1)
    ArrayHeader = "par.header" (array: Value = 0)
    Element = "par.element" (array: Value = 0, indices: Values = 1..) {
        writes, set_writes: bool = "write";
    }
    ElementAt = "par.element_at" (array: Value = 0, positions: Values = 1..) {
        writes, set_writes: bool = "write";
    }
    CheckBounds = "par.check_bounds" (array: Value = 0, indices: Values = 1..)
    Pin = "par.pin" (array: Value = 0, element: Value = 1)
    Unpin = "par.unpin" (array: Value = 0, element: Value = 1)
    ArrayCopy = "par.copy" (destination: Value = 0, source: Value = 1)

    Forall = "par.forall" [init = 0, body = 1, deinit = 2, combine = 3] {
        /// A plain `forall` if absent.
        kind, set_kind: Option<LoopKind> = "kind";
        assertion, set_assertion: Option<Assertion> = "assertion";
        is_eligible, set_eligible: bool = "eligible";
        /// Whether it is likely to use arrays that are distributed, or on another node.
        is_distant, set_distant: bool = "distant";
        obstacles, set_obstacles: Option<Vec<Obstacle>> = "obstacles";
    }
    Elemental = "par.elemental" (extents: Values = 0..) [body = 0]
    Apply = "par.apply" (expr: Value = 0, positions: Values = 1..)
    On = "par.on" (node: Value = 0, sublocale: Value = 1) [body = 0]
    Spread = "par.spread" (map: Value = 0) [body = 0, combine = 1]
    Yield = "par.yield" (values: Values = 0..)
    Check = "par.check" (ok: Value = 0, values: Values = 1..) {
        message, set_message: Name = "message";
    }
    AssertOnGpu = "par.assert_on_gpu"

    Atomic = "par.atomic" (reference: Value = 0, values: Values = 1..) {
        update, set_update: AtomicUpdate = "update";
        /// Whether neighbouring lanes may well update one place.
        has_runs, set_has_runs: bool = "runs";
        bins, set_bins: Option<Bins> = "bins";
        order, set_order: MemoryOrder = "order";
    }
    Fence = "par.fence" { order, set_order: MemoryOrder = "order"; }
    Share = "par.share" (total: Value = 0, start: Value = 1) { update, set_update: AtomicUpdate = "update"; }

    Prefix = "par.prefix" (total: Value = 0)
    Storage = "par.storage" (array: Value = 0)

    Geometry = "par.geometry" (value: Value = 0) {
        setting, set_setting: GeometrySetting = "setting";
    }
    Thread = "par.thread" {
        fact, set_fact: ThreadFact = "query";
        axis, set_axis: usize = "axis";
    }
    SyncBlock = "par.sync_block"
    SyncWarp = "par.sync_warp" (mask: Value = 0)
    Shuffle = "par.shuffle" (word: Value = 0, source: Value = 1, mask: Value = 2) {
        is_by_xor, set_by_xor: bool = "by_xor";
    }
    Ballot = "par.ballot" (vote: Value = 0)
    BlockMemory = "par.block_memory" {
        count, set_count: usize = "count";
        element, set_element: Type = "element";
    }
    Clock = "par.clock"

    CountLaunch = "par.count_launch" (extents: Values = 0..) {
        is_initializer, set_initializer: bool = "initializer";
    }
    Loop = "par.loop" {
        symbol, set_symbol: Name = super::SYMBOL_NAME;
        rank, set_rank: usize = "rank";
        kind, set_kind: Option<LoopKind> = "kind";
        is_eligible, set_eligible: bool = "eligible";
        captures, set_captures: Option<Vec<Capture>> = "captures";
        asserts, set_asserts: bool = "asserts";
        /// Whether it has a delegated call.
        calls_host, set_calls_host: bool = "calls_host";
        /// Whether it reaches memory that no capture names: objects, strings, arrays in arrays.
        follows_pointers, set_follows_pointers: bool = "follows_pointers";
        is_distant, set_distant: bool = "distant";
        is_recursive, set_recursive: bool = "recursive";
        /// Whether it runs only when a check is likely to fail, so that its speed does not matter.
        is_fallback, set_fallback: bool = "fallback";
        reason, set_reason: Option<Name> = "reason";
        /// A captured variable that it uses atomically, and that other tasks may use meanwhile.
        contended, set_contended: Option<Name> = "contended";
        /// Whether it runs only for arrays that overlap, so that it deserves no more versions.
        is_rare, set_rare: bool = "rare";
        /// Whether it is launched only where its kernel can run, so that the host needs no code.
        is_gpu_only, set_gpu_only: bool = "gpu_only";
        schedule, set_schedule: Option<Schedule> = "schedule";
        /// Whether a time loop launches it, and whether its kernel then may start early.
        is_batched, set_batched: bool = "batched";
        is_fused, set_fused: bool = "fused";
        overlaps, set_overlaps: bool = "overlaps";
        shared_size, set_shared_size: Option<usize> = "shared_size";
        grid, set_grid: Option<Grid> = "grid";
    }
    Iteration = "par.iteration" [body = 0]
    Launch = "par.launch"
    Shared = "par.shared"
    Arrive = "par.arrive" (counter: Value = 0)
    Meet = "par.meet" (own: Value = 0, identity: Value = 1) [combine = 0] {
        is_ordered, set_ordered: bool = "ordered";
    }
    Pause = "par.pause"
    MultiplyTiles = "par.multiply_tiles"
    MultiplyStrips = "par.multiply_strips" (rows: Value = 0, columns: Value = 1, sums: Values = 2..) {
        /// A bit for the rows' strip, and one for the columns'.
        along_trips, set_along_trips: usize = "along_trips";
    }
    StartCopy = "par.start_copy" (target: Value = 0, source: Value = 1)
    AwaitCopies = "par.await_copies" { pending, set_pending: usize = "pending"; }

    Function = "func.func" [body = 0] {
        symbol, set_symbol: Name = super::SYMBOL_NAME;
        visibility, set_visibility: Option<Name> = "sym_visibility";
        signature, set_signature: Type = "function_type";
        /// Absent from module initialisers and whatever else the user did not declare.
        chapel_name, set_chapel_name: Option<Name> = "par.name";
        /// The Chapel name of each argument, for the runtime's messages about arrays.
        argument_names, set_argument_names: Option<Vec<Name>> = "par.argument_names";
        /// For each argument, the earlier ones that are arrays with which it never shares elements.
        separate_arguments, set_separate_arguments: Option<Vec<Vec<usize>>> = "par.separate";
        is_inline, set_inline: bool = "par.inline";
        /// Whether it is there for an `scf.for` to name as its `par.combine`.
        is_combiner, set_combiner: bool = "par.combiner";
        /// `pragma "no gpu codegen"`
        is_no_gpu, set_no_gpu: bool = "par.no_gpu";
        /// The function of libdevice that a kernel calls instead of this extern.
        libdevice_twin, set_libdevice_twin: Option<Name> = "par.libdevice";
        /// Whether this extern has code for the device too, which a CUDA compiler makes.
        is_on_device, set_on_device: bool = "par.on_device";
        /// Whether an array in this function is a copy of a header, whose elements are in reach.
        holds_headers, set_holds_headers: bool = "par.holds_headers";
        /// The number by which kernels ask the host to call it.
        service, set_service: Option<usize> = "par.service";
        /// Whether it runs on the emulated GPU, where a device array needs no mirror.
        is_emulated, set_emulated: bool = "par.emulated";
        /// Whether all that it uses is on its own node.
        is_narrow, set_narrow: bool = "par.narrow";
        /// Whether it runs iterations of a loop that never looks at an atomic variable.
        defers_updates, set_defers_updates: bool = "par.defers_updates";
    }
    Call = "func.call" (arguments: Values = 0..) {
        /// Whether it is made only to print, or on the way to or from an error.
        is_rare, set_rare: bool = "par.rare";
        /// Whether a kernel has the host make it.
        is_delegated, set_delegated: bool = "par.delegated";
    }
    Return = "func.return" (values: Values = 0..)

    Constant = "arith.constant" { integer: Option<i64> = "value"; }
    Poison = "ub.poison"
    Compare = "arith.cmpi"
    Select = "arith.select"
    If = "scf.if" (condition: Value = 0) [then_region = 0, else_region = 1]
    For = "scf.for" (start: Value = 0, end: Value = 1, step: Value = 2, initial: Values = 3..) [body = 0] {
        /// Whether its trips are independent, apart from any totals.
        is_parallel, set_parallel: bool = "par.parallel";
        /// Whether the threads of a team take its trips in turn.
        is_spread, set_spread: bool = "par.spread";
    }
    While = "scf.while" [before = 0, after = 1]
    ExecuteRegion = "scf.execute_region" [body = 0]
    ScfYield = "scf.yield" (values: Values = 0..)
    Unreachable = "llvm.unreachable"

    GpuModule = "gpu.module" [body = 0] { symbol, set_symbol: Name = super::SYMBOL_NAME; }
    Kernel = "gpu.func" [body = 0] {
        symbol, set_symbol: Name = super::SYMBOL_NAME;
        signature, set_signature: Type = "function_type";
        is_entry_point, set_entry_point: bool = "gpu.kernel";
    }
    KernelReturn = "gpu.return"
    Barrier = "gpu.barrier"

    Alloca = "llvm.alloca"
    LlvmCall = "llvm.call"
    LlvmFunction = "llvm.func" [body = 0] {
        is_kernel: bool = "nvvm.kernel";
        symbol, set_symbol: Name = super::SYMBOL_NAME;
        signature, set_signature: Type = "function_type";
    }
    LlvmGlobal = "llvm.mlir.global" [initializer = 0] {
        symbol, set_symbol: Name = super::SYMBOL_NAME;
        is_constant, set_constant: bool = "constant";
        alignment, set_alignment: Option<usize> = "alignment";
        bytes, set_bytes: Option<&'static [u8]> = "value";
        value_type, set_value_type: Type = "global_type";
    }
}

references! {
    GlobalRef { global, set_global: Name = "global"; }
    FunctionAddress { function, set_function: Name = "function"; }
    Call { callee, set_callee: Name = "callee"; }
    For { combine, set_combine: Option<Name> = "par.combine"; }
    Launch { target, set_target: Name = "loop"; }
    Loop {
        body, set_body: Name = "body";
        combine, set_combine: Option<Name> = "combine";
        host, set_host: Option<Name> = "host";
        wide_host, set_wide_host: Option<Name> = "wide_host";
        host_combine, set_host_combine: Option<Name> = "host_combine";
        host_prefix, set_host_prefix: Option<Name> = "host_prefix";
        emulated, set_emulated: Option<Name> = "emulated";
    }
}
