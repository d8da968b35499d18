//! `clone-for-emulation`: copies each kernel into a host function that runs one of its threads.
//!
//! ```mlir
//! gpu.func @k(%arguments: tuple<...>) kernel { %x = gpu.thread_id x ... gpu.barrier ... }
//! =>
//! func.func private @k.emulated(%arguments: !llvm.ptr, %thread: !llvm.ptr) {
//!   %x = par.load ...the thread's record... func.call @belfry_emulated_barrier(%thread) ...
//! ```
//!
//! The emulated GPU so runs the very mapping and reduction that a real one does. The functions
//! that kernels call are copied as they are. The pass does nothing
//! if the target lacks that back end.

use std::mem::offset_of;

use belfry_abi::Thread;
use belfry_dialects::ops::{
    Axis, BinaryOp, CastOp, Function, GpuModule, Kernel, Loop, ThreadQuery, View,
};
use belfry_dialects::{Builder, Module, Operation, Type, Value};

use super::strips;
use crate::Runtime;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::threads::SharedMemory;
use crate::rewrite::scope::Scope;
use crate::rewrite::splice::splice_copy;

pub fn run(module: &Module) {
    if !module.target().emulated {
        return;
    }
    let mut scope = Scope::of(module.body());
    let kernels = module.top_level::<GpuModule>();
    for function in kernels.iter().flat_map(|it| it.find_all::<Function>()) {
        if scope.symbols.get(function.symbol()).is_none() {
            scope.symbols.insert(*scope.top().clone_op(function).set_emulated(true));
        }
    }
    for kernel in module.operation().find_all::<Kernel>() {
        let op = scope.symbols.find::<Loop>(kernel.symbol());
        if let Some(op) = op.filter(|op| op.emulated().is_none()) {
            clone_kernel(kernel, &OutlinedLoop::of(op, &scope.symbols), &mut scope);
        }
    }
}

fn clone_kernel(kernel: Kernel, source: &OutlinedLoop, scope: &mut Scope) {
    let top = Builder::before(*source.op);
    let name = format!("{}.emulated", kernel.symbol());
    let function =
        top.function(&name, &[Type::pointer(); 2], &[]).set_holds_headers(true).set_emulated(true);
    source.op.set_emulated(&name);

    let b = top.in_block(function.add_entry());
    let (buffer, thread) = (b.block().argument(0), b.block().argument(1));
    let by_address = source.is_passed_by_address();
    let parameter = if by_address { buffer } else { b.tuple(&source.load_parts(&b, buffer)) };
    splice_copy(&b, *kernel, &[parameter], &[]);
    b.ret(&[]);
    for (piece, offset) in SharedMemory::of(*function).pieces {
        let (b, ty) = (Builder::before(piece), piece.result().ty());
        let memory = load_field(&b, thread, offset_of!(Thread, shared), Type::pointer());
        let start = b.offset_bytes(memory, offset);
        let start = if ty.is_reference() { b.as_reference(start, ty.element()) } else { start };
        piece.replace_with(&[start]);
    }
    for operation in function.descendants() {
        emulate(operation, thread, scope);
    }
}

fn emulate(operation: Operation, thread: Value, scope: &mut Scope) {
    let b = Builder::before(operation);
    if let Some((query, axis)) = ThreadQuery::of(operation) {
        let answer = ask(&b, thread, query, axis);
        return operation.replace_with(&[b.cast(CastOp::Index, answer, operation.result().ty())]);
    }
    let mut call = |entry, arguments: &[Value]| {
        Vec::from_iter(b.call(scope.runtime(entry), &[&[thread], arguments].concat()))
    };
    let results = match operation.view() {
        View::Barrier(_) => call(Runtime::EmulatedBarrier, &[]),
        View::Pause(_) => call(Runtime::EmulatedPause, &[]),
        View::Shuffle(shuffle) => {
            let source = match shuffle.is_by_xor() {
                true => b.binary(BinaryOp::Xor, lane(&b, thread), shuffle.source()),
                false => shuffle.source(),
            };
            call(Runtime::EmulatedShuffle, &[shuffle.word(), source, shuffle.mask()])
        }
        // Lanes meet at a shuffle, whatever they pass.
        View::SyncWarp(sync) => {
            call(Runtime::EmulatedShuffle, &[b.i32(0), b.i32(0), sync.mask()]);
            Vec::new()
        }
        View::Ballot(it) => {
            call(Runtime::EmulatedBallot, &[b.cast(CastOp::ExtendUnsigned, it.vote(), Type::i32())])
        }
        View::MultiplyStrips(product) => {
            return strips::multiply_alone(
                product,
                ask(&b, thread, ThreadQuery::ThreadIndex, Axis::X),
            );
        }
        View::StartCopy(copy) => {
            let [to, from] = [copy.target(), copy.source()]
                .map(|it| b.as_reference(it, Type::tuple(&[Type::i64(); 2])));
            b.store(b.load(from), to);
            Vec::new()
        }
        View::AwaitCopies(_) => Vec::new(),
        View::MultiplyTiles(_) => {
            let operands = b.tuple(&operation.operands());
            let variable = b.variable(operands.ty(), None);
            b.store(operands, variable);
            call(Runtime::EmulatedMultiply, &[b.address(variable)]);
            b.unpack(b.load(variable)).split_off(3)
        }
        _ => return,
    };
    operation.replace_with(&results);
}

fn ask(b: &Builder, thread: Value, query: ThreadQuery, axis: Axis) -> Value {
    let triple = match query {
        ThreadQuery::ThreadIndex => offset_of!(Thread, thread_index),
        ThreadQuery::BlockIndex => offset_of!(Thread, block_index),
        ThreadQuery::BlockSize => offset_of!(Thread, block_size),
        ThreadQuery::GridSize => offset_of!(Thread, grid_size),
    };
    load_field(b, thread, triple + axis as usize * size_of::<u32>(), Type::i32())
}

/// The thread's place in its warp.
fn lane(b: &Builder, thread: Value) -> Value {
    let number = Axis::ALL.iter().rev().fold(b.i32(0), |outer, &axis| {
        let size = ask(b, thread, ThreadQuery::BlockSize, axis);
        b.add(b.mul(outer, size), ask(b, thread, ThreadQuery::ThreadIndex, axis))
    });
    b.and(number, b.int(Type::i32(), Builder::WARP_SIZE - 1))
}

fn load_field(b: &Builder, thread: Value, offset: usize, ty: Type) -> Value {
    b.load(b.as_reference(b.offset_bytes(thread, offset), ty))
}
