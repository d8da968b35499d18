//! Atomic accesses and fences, in `par` and in `llvm`.

use super::Builder;
use crate::ir::Recipe;
use crate::ops::{Atomic, AtomicUpdate, Fence, MemoryOrder, Share};
use crate::{Attribute, Type, Value};

/// The threads among which an operation of the `llvm` dialect is atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    System,
    Device,
}

impl Builder {
    /// Returns the old value.
    pub fn atomic(
        &self,
        update: AtomicUpdate,
        order: MemoryOrder,
        reference: Value,
        values: &[Value],
    ) -> Value {
        let operands = [&[reference], values].concat();
        let atomic = self.make::<Atomic>(&operands, &[reference.ty().element()]);
        atomic.set_update(update).set_order(order).result()
    }

    pub fn share(&self, update: AtomicUpdate, total: Value, start: Value) {
        self.make::<Share>(&[total, start], &[]).set_update(update);
    }

    pub fn fence(&self, order: MemoryOrder) {
        self.make::<Fence>(&[], &[]).set_order(order);
    }
}

/// These take scalars of whole bytes.
impl Builder {
    pub fn llvm_atomic_load(
        &self,
        pointer: Value,
        ty: Type,
        order: MemoryOrder,
        reach: Reach,
    ) -> Value {
        let attributes = [ordering("ordering", of_load(order)), reach.attribute()];
        let loaded = self.value("llvm.load", &[pointer], ty, &attributes);
        loaded.definition().expect("it is a result").set_access_alignment(width(ty));
        loaded
    }

    pub fn llvm_atomic_store(
        &self,
        value: Value,
        pointer: Value,
        order: MemoryOrder,
        reach: Reach,
    ) {
        let order = match order {
            MemoryOrder::Acquire => MemoryOrder::Relaxed,
            MemoryOrder::AcquireRelease => MemoryOrder::Release,
            other => other,
        };
        let (operands, attributes) =
            (&[value, pointer], &[ordering("ordering", order), reach.attribute()]);
        self.emit(Recipe { name: "llvm.store", operands, attributes, ..Recipe::default() })
            .set_access_alignment(width(value.ty()));
    }

    /// Any update that takes one value. Returns the old value.
    pub fn llvm_atomic_update(
        &self,
        update: AtomicUpdate,
        [pointer, value]: [Value; 2],
        order: MemoryOrder,
        reach: Reach,
    ) -> Value {
        use AtomicUpdate::*;
        // The numbers of MLIR's `AtomicBinOp`.
        let operation = match (update, value.ty().is_float()) {
            (Exchange, _) => 0,
            (Add, false) => 1,
            (And, _) => 3,
            (Or, _) => 5,
            (Xor, _) => 6,
            (Max, false) => 7,
            (Min, false) => 8,
            (MaxUnsigned, _) => 9,
            (MinUnsigned, _) => 10,
            (Add, true) => 11,
            (Max, true) => 13,
            (Min, true) => 14,
            (Increment, _) => 15,
            (Decrement, _) => 16,
            (Read | CompareExchange, _) => unreachable!("these have operations of their own"),
        };
        let operation = ("bin_op", Attribute::integer(Type::i64(), operation));
        let attributes = [operation, ordering("ordering", order), reach.attribute()];
        self.value("llvm.atomicrmw", &[pointer, value], value.ty(), &attributes)
    }

    /// Takes a pointer, the expected integer and the new one. Returns the old one.
    pub fn llvm_compare_exchange(
        &self,
        operands: [Value; 3],
        order: MemoryOrder,
        reach: Reach,
    ) -> Value {
        let attributes = [
            ordering("success_ordering", order),
            ordering("failure_ordering", of_load(order)),
            reach.attribute(),
        ];
        let ty = operands[1].ty();
        let outcome = Type::llvm_struct(&[ty, Type::i1()]);
        self.extract_value(self.value("llvm.cmpxchg", &operands, outcome, &attributes), 0, ty)
    }

    /// `order` must not be relaxed.
    pub fn llvm_fence(&self, order: MemoryOrder, reach: Reach) {
        let attributes = &[ordering("ordering", order), reach.attribute()];
        self.emit(Recipe { name: "llvm.fence", attributes, ..Recipe::default() });
    }

    /// Adds to an integer in memory and returns its old value, with a fence on each side.
    pub fn fetch_add(&self, pointer: Value, amount: Value) -> Value {
        let (relaxed, device) = (MemoryOrder::Relaxed, Reach::Device);
        self.llvm_fence(MemoryOrder::Sequential, device);
        let old = self.llvm_atomic_update(AtomicUpdate::Add, [pointer, amount], relaxed, device);
        self.llvm_fence(MemoryOrder::Sequential, device);
        old
    }
}

impl Reach {
    fn attribute(self) -> (&'static str, Attribute) {
        ("syncscope", Attribute::string(if self == Self::Device { "device" } else { "" }))
    }
}

/// With the number of MLIR's `AtomicOrdering`.
fn ordering(name: &'static str, order: MemoryOrder) -> (&'static str, Attribute) {
    let number = match order {
        MemoryOrder::Relaxed => 2,
        MemoryOrder::Acquire => 4,
        MemoryOrder::Release => 5,
        MemoryOrder::AcquireRelease => 6,
        MemoryOrder::Sequential => 7,
    };
    (name, Attribute::integer(Type::i64(), number))
}

/// The part of `order` that applies to a load.
fn of_load(order: MemoryOrder) -> MemoryOrder {
    match order {
        MemoryOrder::Release => MemoryOrder::Relaxed,
        MemoryOrder::AcquireRelease => MemoryOrder::Acquire,
        other => other,
    }
}

fn width(ty: Type) -> usize {
    ty.scalar_bits() as usize / 8
}
