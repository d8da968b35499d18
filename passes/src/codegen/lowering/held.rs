//! Memory that holds arrays, as an eligible loop sees it.
//!
//! There an array is a copy of a header, yet in memory it is a pointer to one, as it is for the host.
//! A load follows that pointer. The loop stores arrays only in variables of its own, so each of those
//! points to headers in the same frame, which a store overwrites. LLVM keeps both in registers.

use belfry_dialects::{Builder, MemoryClass, Type, TypeKind, Value};

use super::Lowering;
use crate::analysis::layout::{ArrayForm, arrays_in, offsets_of};

impl Lowering {
    /// Whether memory holds a value of this type in another form than registers do.
    pub(super) fn changes_form(&self, ty: Type) -> bool {
        self.form == ArrayForm::Header && !arrays_in(ty).is_empty()
    }

    pub(super) fn variable(&self, b: &Builder, ty: Type) -> Value {
        let slot = self.stack_slot(b, self.stored_type(ty));
        self.add_headers(b, slot, ty);
        slot
    }

    fn add_headers(&self, b: &Builder, address: Value, ty: Type) {
        match ty.kind() {
            _ if !self.changes_form(ty) => {}
            TypeKind::Array(_) => _ = b.llvm_store(self.stack_slot(b, self.llvm_type(ty)), address),
            _ => parts_at(b, address, ty).for_each(|(part, ty)| self.add_headers(b, part, ty)),
        }
    }

    pub(super) fn load_held(&mut self, b: &Builder, address: Value, ty: Type) -> Value {
        match ty.kind() {
            _ if !self.changes_form(ty) => b.llvm_load(address, ty, MemoryClass::Data).result(),
            TypeKind::Array(_) => self.header_at(b, pointer_at(b, address), ty),
            _ => {
                let parts = parts_at(b, address, ty).map(|(part, ty)| self.load_held(b, part, ty));
                b.aggregate(ty, &Vec::from_iter(parts))
            }
        }
    }

    pub(super) fn store_held(&self, b: &Builder, value: Value, address: Value) {
        match value.ty().kind() {
            _ if !self.changes_form(value.ty()) => _ = b.llvm_store(value, address),
            TypeKind::Array(_) => _ = b.llvm_store(value, pointer_at(b, address)),
            _ => {
                for (index, (part, ty)) in parts_at(b, address, value.ty()).enumerate() {
                    self.store_held(b, b.extract_value(value, index, ty), part);
                }
            }
        }
    }

    pub(super) fn header_at(&mut self, b: &Builder, header: Value, array: Type) -> Value {
        match self.form {
            ArrayForm::Header => {
                b.llvm_load(self.header_in_reach(b, header), array, MemoryClass::Data).result()
            }
            ArrayForm::Pointer => b.offset_bytes(header, 0),
        }
    }
}

fn pointer_at(b: &Builder, address: Value) -> Value {
    b.llvm_load(address, Type::pointer(), MemoryClass::Data).result()
}

fn parts_at(b: &Builder, address: Value, tuple: Type) -> impl Iterator<Item = (Value, Type)> {
    offsets_of(tuple).into_iter().map(move |it| b.offset_bytes(address, it)).zip(tuple.parts())
}
