//! Atomic accesses and fences.

use belfry_dialects::ops::{Atomic, AtomicUpdate, CastOp, MemoryOrder};
use belfry_dialects::{Builder, Reach, Type, Value};

use super::{Lowering, Processor};
use crate::Runtime;
use crate::analysis::layout::ArrayForm;

impl Lowering {
    pub(super) fn atomic(&mut self, b: &Builder, atomic: Atomic) -> Value {
        let (order, reads_only) = (atomic.order(), atomic.update() == AtomicUpdate::Read);
        if self.processor == Processor::Host {
            if !reads_only {
                self.hand_over(b, order);
            }
            return access(b, atomic, order, Reach::System);
        }
        // LLVM gives NVIDIA's `atom` no order, and cards before Volta have only fences.
        if order == MemoryOrder::Sequential || order.releases() && !reads_only {
            self.fence(b, order);
        }
        let old = access(b, atomic, MemoryOrder::Relaxed, Reach::Device);
        if order.acquires() {
            self.fence(b, MemoryOrder::AcquireRelease);
        }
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

    /// What a task releases to another includes the work of its kernels. An eligible loop has none.
    fn hand_over(&mut self, b: &Builder, order: MemoryOrder) {
        if order.releases() && self.form == ArrayForm::Pointer {
            self.call(b, Runtime::Wait, &[]);
        }
    }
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
