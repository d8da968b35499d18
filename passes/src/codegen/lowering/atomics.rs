//! Atomic accesses and fences.

use belfry_dialects::ops::{Atomic, AtomicUpdate, BinaryOp, CastOp, IntPredicate, MemoryOrder};
use belfry_dialects::{Builder, FloatMode, Reach, Type, Value};

use super::{Lowering, Processor};
use crate::Runtime;
use crate::analysis::layout::ArrayForm;

impl Lowering {
    pub(super) fn atomic(&mut self, b: &Builder, atomic: Atomic) -> Value {
        if !self.needs_test(*atomic) {
            return self.local_atomic(b, atomic);
        }
        let choice =
            b.scf_if(b.is_remote(b.offset_bytes(atomic.reference(), 0)), &[atomic.result().ty()]);
        let [remote, local] =
            [choice.then_region(), choice.else_region()].map(|it| b.in_block(it.entry()));
        remote.scf_yield(&[self.remote_atomic(&remote, atomic)]);
        local.scf_yield(&[self.local_atomic(&local, atomic)]);
        choice.result()
    }

    fn local_atomic(&mut self, b: &Builder, atomic: Atomic) -> Value {
        let (order, reads_only) = (atomic.order(), atomic.update() == AtomicUpdate::Read);
        if self.processor == Processor::Host {
            if !reads_only {
                self.hand_over(b, order);
            }
            return self.access_from_host(b, atomic);
        }
        // LLVM gives NVIDIA's `atom` no order, and cards before Volta have only fences.
        if order == MemoryOrder::Sequential || order.releases() && !reads_only {
            self.fence(b, order);
        }
        let is_single_sum =
            atomic.update() == AtomicUpdate::Add && atomic.result().ty() == Type::f32();
        let old = match is_single_sum && self.float_mode != FloatMode::Fast {
            true => add_keeping_subnormals(b, atomic),
            false => access(b, atomic, MemoryOrder::Relaxed, Reach::Device),
        };
        if order.acquires() {
            self.fence(b, MemoryOrder::AcquireRelease);
        }
        old
    }

    /// If the place is in the mirror of a device array, the runtime keeps kernels off it meanwhile.
    /// It does so for the whole of an eligible loop.
    fn access_from_host(&mut self, b: &Builder, atomic: Atomic) -> Value {
        if !self.may_synchronize() {
            return access(b, atomic, atomic.order(), Reach::System);
        }
        let writes = b.i64((atomic.update() != AtomicUpdate::Read).into());
        let turn = self.call(b, Runtime::AtomicBegin, &[atomic.reference(), writes])[0];
        let old = access(b, atomic, atomic.order(), Reach::System);
        let address = b.cast(CastOp::PointerToInt, turn, Type::i64());
        let has_turn = b.compare(IntPredicate::NotEqual, address, b.i64(0));
        b.if_then(has_turn, |b| drop(self.call(&b, Runtime::AtomicEnd, &[turn])));
        old
    }

    pub(super) fn fence(&mut self, b: &Builder, order: MemoryOrder) {
        match self.processor {
            _ if order == MemoryOrder::Relaxed => {}
            Processor::Nvidia => b.llvm_fence(order, Reach::Device),
            Processor::Host => {
                self.hand_over(b, order);
                b.llvm_fence(order, Reach::System);
            }
        }
    }

    /// Whether other tasks may rely on what this function has done to memory that is not the host's own.
    fn may_synchronize(&self) -> bool {
        self.form == ArrayForm::Pointer
            || self.nodes.as_ref().is_some_and(|it| it.is_wide && !it.defers_updates)
    }

    /// What a task releases to another includes the work of its kernels. An eligible loop has none.
    fn hand_over(&mut self, b: &Builder, order: MemoryOrder) {
        if order.releases() && self.may_synchronize() {
            self.call(b, Runtime::Wait, &[]);
        }
    }
}

/// NVIDIA's `atom.add.f32` takes a subnormal for zero. That changes no sum with a term this large.
const LEAST_PLAIN_TERM: f32 = f32::MIN_POSITIVE * (1 << 26) as f32;

fn add_keeping_subnormals(b: &Builder, atomic: Atomic) -> Value {
    let (place, term) = (atomic.reference(), atomic.values()[0]);
    let size = b.and(b.cast(CastOp::Bitcast, term, Type::i32()), b.i32(i32::MAX));
    let is_tiny =
        b.compare(IntPredicate::LessUnsigned, size, b.i32(LEAST_PLAIN_TERM.to_bits() as i32));
    let plain = |b: Builder| vec![access(&b, atomic, MemoryOrder::Relaxed, Reach::Device)];
    b.if_else(is_tiny, &[Type::f32()], |b| vec![add_by_exchange(&b, place, term)], plain)[0]
}

/// A tiny term seldom changes the sum, and then nothing is stored.
fn add_by_exchange(b: &Builder, place: Value, term: Value) -> Value {
    let (order, reach, bits) = (MemoryOrder::Relaxed, Reach::Device, Type::i32());
    let attempts = b.scf_while(&[b.llvm_atomic_load(place, bits, order, reach)]);
    let inside = &b.in_block(attempts.before().entry());
    let old = inside.block().argument(0);
    let sum =
        inside.binary(BinaryOp::AddFloat, inside.cast(CastOp::Bitcast, old, Type::f32()), term);
    let new = inside.cast(CastOp::Bitcast, sum, bits);
    let exchange = |b: Builder| vec![b.llvm_compare_exchange([place, old, new], order, reach)];
    let changes = inside.compare(IntPredicate::NotEqual, new, old);
    let found = inside.if_else(changes, &[bits], exchange, |_| vec![old])[0];
    inside.scf_condition(inside.compare(IntPredicate::NotEqual, found, old), &[found]);
    let again = attempts.after().entry();
    b.in_block(again).scf_yield(&again.arguments());
    b.cast(CastOp::Bitcast, attempts.results()[0], Type::f32())
}

fn access(b: &Builder, atomic: Atomic, order: MemoryOrder, reach: Reach) -> Value {
    let (pointer, ty) = (atomic.reference(), atomic.result().ty());
    // A `bool` is a byte, and LLVM compares only integers.
    let (carrier, there, back) = match atomic.update() {
        _ if ty == Type::i1() => (Type::i8(), CastOp::ExtendUnsigned, CastOp::Truncate),
        AtomicUpdate::Add | AtomicUpdate::Min | AtomicUpdate::Max => {
            (ty, CastOp::Bitcast, CastOp::Bitcast)
        }
        _ => (Type::integer(ty.scalar_bits()), CastOp::Bitcast, CastOp::Bitcast),
    };
    let value = |index: usize| b.cast(there, atomic.values()[index], carrier);
    let old = match atomic.update() {
        AtomicUpdate::Read => b.llvm_atomic_load(pointer, carrier, order, reach),
        AtomicUpdate::Exchange if !atomic.result().is_used() => {
            b.llvm_atomic_store(value(0), pointer, order, reach);
            return b.poison(ty);
        }
        AtomicUpdate::CompareExchange => {
            b.llvm_compare_exchange([pointer, value(0), value(1)], order, reach)
        }
        update => b.llvm_atomic_update(update, [pointer, value(0)], order, reach),
    };
    b.cast(back, old, ty)
}
