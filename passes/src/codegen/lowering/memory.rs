//! Variables, loads and stores.

use belfry_abi::MAX_BLOCK_MEMORY;
use belfry_dialects::ops::{CastOp, Field, Load, Store, View, Zero};
use belfry_dialects::{Builder, Linkage, MemoryClass, Operation, Type, Value};

use super::{Lowering, Processor, SHARED_SPACE, entry_block};
use crate::analysis::layout::{WORD, alignment_of, bytes_of, offsets_of};
use crate::analysis::threads::BLOCK_MEMORY_ALIGNMENT;

/// What the address of an allocation is a multiple of.
pub(super) const ALLOCATION_ALIGNMENT: usize = 16;

const LARGEST_STORED_ZERO: usize = 512;

impl Lowering {
    /// Room for one value of an LLVM type, in the function's frame.
    pub(super) fn stack_slot(&self, b: &Builder, ty: Type) -> Value {
        Builder::at_start(entry_block(b), b.location).alloca(ty)
    }

    /// The address of a copy of `words`, for the runtime to read.
    pub(super) fn spill(&self, b: &Builder, words: &[Value]) -> Value {
        let slot = self.stack_slot(b, Type::llvm_array(Type::i64(), words.len()));
        for (index, &word) in words.iter().enumerate() {
            b.llvm_store(word, b.offset_bytes(slot, index * WORD));
        }
        slot
    }

    /// A `bool` is loaded and stored as a byte, which LLVM can vectorise.
    pub(super) fn load(&mut self, b: &Builder, load: Load) -> Value {
        let (ty, is_tested) = (load.result().ty(), self.needs_test(*load));
        let address =
            if is_tested { self.readable(b, load.reference(), ty) } else { load.reference() };
        if self.changes_form(ty) {
            return self.load_held(b, address, ty);
        }
        let stored = if ty == Type::i1() { Type::i8() } else { ty };
        let lowered = b.llvm_load(address, stored, MemoryClass::Data);
        lowered.set_access_alignment(self.alignments[&load]);
        load.partition()
            .filter(|_| !is_tested)
            .into_iter()
            .for_each(|partition| lowered.set_partition_class(partition));
        // Such a load goes through the read-only cache, and `ptxas` moves it past any store.
        lowered.set_invariant(load.partition() == Some(0) && self.processor == Processor::Nvidia);
        b.cast(CastOp::Truncate, lowered.result(), ty)
    }

    pub(super) fn store(&mut self, b: &Builder, store: Store) {
        match self.needs_test(*store) {
            true => {
                self.write_through(b, store.reference(), store.value().ty(), |this, address| {
                    this.store_at(b, store, address)
                })
            }
            false => self.store_at(b, store, store.reference()),
        }
    }

    fn store_at(&self, b: &Builder, store: Store, address: Value) {
        let mut value = store.value();
        if self.changes_form(value.ty()) {
            return self.store_held(b, value, address);
        }
        if let Some(&size) = self.large_zeros.get(&store) {
            return b.zero_bytes(address, size);
        }
        if value.ty() == Type::i1() {
            value = b.cast(CastOp::ExtendUnsigned, value, Type::i8());
        }
        let lowered = b.llvm_store(value, address);
        lowered.set_access_alignment(self.alignments[&store]);
        store
            .partition()
            .filter(|_| !self.needs_test(*store))
            .into_iter()
            .for_each(|partition| lowered.set_partition_class(partition));
    }

    pub(super) fn field(&self, b: &Builder, field: Field) -> Value {
        b.offset_bytes(field.reference(), self.field_offset(field))
    }

    fn field_offset(&self, field: Field) -> usize {
        offsets_of(field.reference().ty().element())[field.index()]
    }

    /// `pointer` plus `count` of what `reference` refers to.
    pub(super) fn advance(
        &self,
        b: &Builder,
        pointer: Value,
        count: Value,
        reference: Value,
    ) -> Value {
        b.offset(pointer, count, self.stored_type(reference.ty().element()))
    }

    /// Room in the block's shared memory. What is too large to declare comes from the launch.
    pub(super) fn shared(&mut self, b: &Builder, element: Type, count: usize) -> Value {
        let (count, linkage) = match count * bytes_of(element) > MAX_BLOCK_MEMORY {
            true => (0, Linkage::External),
            false => (count, Linkage::Internal),
        };
        let ty = Type::llvm_array(self.llvm_type(element), count);
        let name = self.scope.symbols.unused_name("belfry_shared");
        let global = self.scope.top().llvm_global(&name, ty, linkage, SHARED_SPACE);
        self.scope.symbols.insert(*global.set_alignment(Some(BLOCK_MEMORY_ALIGNMENT)));
        b.cast(CastOp::AddressSpace, b.address_of(&name, SHARED_SPACE), Type::pointer())
    }

    /// The size of what `operation` stores, if that is a zero which LLVM would store part by part.
    pub(super) fn large_zero(&self, operation: Operation) -> Option<usize> {
        let zero = operation.to::<Store>()?.value().defined_by::<Zero>()?;
        Some(bytes_of(zero.result().ty())).filter(|&size| size > LARGEST_STORED_ZERO)
    }

    /// What the address of a load or store is a multiple of.
    pub(super) fn alignment(&self, operation: Operation) -> Option<usize> {
        match operation.view() {
            View::Load(load) => Some(self.alignment_of_reference(load.reference())),
            View::Store(store) => Some(self.alignment_of_reference(store.reference())),
            _ => None,
        }
    }

    /// An array's element may be better aligned than its type, which lets a GPU move a record of
    /// 16 bytes at once.
    fn alignment_of_reference(&self, reference: Value) -> usize {
        let pointee = reference.ty().element();
        let after = |alignment: usize, bytes: usize| 1 << (alignment | bytes).trailing_zeros();
        match reference.definition().map(Operation::view) {
            Some(View::Element(_) | View::ElementAt(_)) => {
                after(ALLOCATION_ALIGNMENT, bytes_of(pointee))
            }
            Some(View::Field(field)) => {
                after(self.alignment_of_reference(field.reference()), self.field_offset(field))
            }
            Some(View::Component(part)) => {
                after(self.alignment_of_reference(part.reference()), bytes_of(pointee))
            }
            _ => alignment_of(pointee),
        }
    }
}
