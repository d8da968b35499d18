//! Arrays: their headers, and the addresses of their elements.

use std::mem::offset_of;

use belfry_abi::{Array, HOST};
use belfry_dialects::ops::{
    Alloc, ArrayCopy, ArrayView, BinaryOp, CastOp, DimField, Element, IntPredicate,
};
use belfry_dialects::{Builder, MemoryClass, Operation, Type, Value};

use super::Lowering;
use super::memory::ALLOCATION_ALIGNMENT;
use crate::Runtime;
use crate::analysis::arrays::known_dim;
use crate::analysis::layout::{ArrayForm, WORD, dim_offset, header_size};

pub(super) const DATA: usize = offset_of!(Array, data);
const SUBLOCALE: usize = offset_of!(Array, sublocale);

impl Lowering {
    /// The word of the header at `offset`.
    fn header(&self, b: &Builder, array: Value, offset: usize, ty: Type) -> Value {
        match self.form {
            ArrayForm::Header => b.extract_value(array, offset / WORD, ty),
            ArrayForm::Pointer => {
                b.llvm_load(b.offset_bytes(array, offset), ty, MemoryClass::Header).result()
            }
        }
    }

    pub(super) fn dim(
        &self,
        b: &Builder,
        array: Value,
        dimension: usize,
        field: DimField,
    ) -> Value {
        match known_dim(array, dimension, field) {
            Some(value) => b.i64(value),
            None => self.header(b, array, dim_offset(dimension, field), Type::i64()),
        }
    }

    pub(super) fn sublocale(&self, b: &Builder, array: Value) -> Value {
        let offset = match self.form {
            ArrayForm::Header => header_size(array.ty().as_array().rank),
            ArrayForm::Pointer => SUBLOCALE,
        };
        self.header(b, array, offset, Type::i64())
    }

    pub(super) fn storage(&self, b: &Builder, array: Value) -> Value {
        self.header(b, array, offset_of!(Array, storage), Type::i64())
    }

    pub(super) fn domain(&self, b: &Builder, array: Value) -> Value {
        self.header(b, array, offset_of!(Array, domain), Type::i64())
    }

    /// Stores `array` at `address` in the form [`ArrayForm::Header`].
    pub(super) fn store_header(&self, b: &Builder, array: Value, address: Value) {
        let size = header_size(array.ty().as_array().rank);
        b.copy_bytes(address, array, size);
        b.llvm_store(self.sublocale(b, array), b.offset_bytes(address, size));
    }

    pub(super) fn alloc(&mut self, b: &Builder, alloc: Alloc) -> Value {
        if self.form == ArrayForm::Header {
            return self.local_array(b, alloc);
        }
        let array = alloc.result().ty().as_array();
        // The runtime fills in the pitches.
        let bounds = alloc.bounds();
        let with_pitch = |bounds: &[Value]| [bounds, &[b.i64(0)]].concat();
        let dims: Vec<_> = bounds.chunks(DimField::ALL.len() - 1).flat_map(with_pitch).collect();
        let arguments = [
            self.site(b),
            self.string(b, alloc.chapel_name()),
            b.i64(self.form.size_of(array.element) as i64),
            b.i64(array.rank as i64),
            self.spill(b, &dims),
            b.i64(alloc.is_zeroed().into()),
        ];
        self.call(b, Runtime::ArrayNew, &arguments)[0]
    }

    pub(super) fn view(&mut self, b: &Builder, view: ArrayView) -> Value {
        let (base, ty) = (view.array(), view.result().ty());
        let rank = b.i64(ty.as_array().rank as i64);
        if self.form == ArrayForm::Pointer {
            let dims = self.spill(b, &view.bounds());
            return self.call(b, Runtime::ArrayView, &[base, view.offset(), rank, dims])[0];
        }
        let data = self.raw_element(b, base, view.offset());
        self.own_header(b, ty, data, &view.bounds(), self.sublocale(b, base))
    }

    /// An array that an eligible loop makes, which lies on the stack in row-major order.
    fn local_array(&self, b: &Builder, alloc: Alloc) -> Value {
        let (ty, capacity) = (alloc.result().ty(), alloc.capacity().expect("its loop is eligible"));
        let data = self.stack_slot(b, Type::llvm_array(self.llvm_type(ty.element()), capacity));
        data.definition().expect("it is a result").set_access_alignment(ALLOCATION_ALIGNMENT);
        if alloc.is_zeroed() {
            b.zero_bytes(data, capacity * self.form.size_of(ty.element()));
        }
        let (mut dims, mut pitch) = (Vec::new(), b.i64(1));
        for bounds in alloc.bounds().rchunks(DimField::ALL.len() - 1) {
            dims = [bounds, &[pitch], &dims].concat();
            pitch = b.mul(pitch, bounds[DimField::Count as usize]);
        }
        self.own_header(b, ty, data, &dims, b.i64(HOST))
    }

    /// The runtime never sees this header, so only what generated code reads is filled in.
    fn own_header(
        &self,
        b: &Builder,
        ty: Type,
        data: Value,
        dims: &[Value],
        sublocale: Value,
    ) -> Value {
        let mut words = vec![b.i64(0); header_size(0) / WORD];
        words[DATA / WORD] = b.cast(CastOp::AddressSpace, data, self.data_pointer());
        b.aggregate(ty, &[&words, dims, &[sublocale]].concat())
    }

    pub(super) fn copy(&mut self, b: &Builder, copy: ArrayCopy) {
        let site = self.site(b);
        self.call(b, Runtime::ArrayCopy, &[site, copy.destination(), copy.source()]);
    }

    pub(super) fn pin(&mut self, b: &Builder, entry: Runtime, operation: Operation) {
        let operands = operation.operands();
        b.if_then(self.is_on_device(b, operands[0]), |b| drop(self.call(&b, entry, &operands)));
    }

    fn is_on_device(&self, b: &Builder, array: Value) -> Value {
        b.compare(IntPredicate::NotEqual, self.sublocale(b, array), b.i64(HOST))
    }

    /// How far `index` is from the first index of its dimension, and how many whole steps that is.
    pub(super) fn locate(
        &self,
        b: &Builder,
        array: Value,
        dimension: usize,
        index: Value,
    ) -> [Value; 2] {
        let distance = b.sub(index, self.dim(b, array, dimension, DimField::First));
        if !array.ty().as_array().strided {
            return [distance; 2];
        }
        let step = self.dim(b, array, dimension, DimField::Step);
        [distance, b.binary(BinaryOp::DivideSigned, distance, step)]
    }

    pub(super) fn element(&mut self, b: &Builder, element: Element) -> Value {
        let array = element.array();
        let positions_of = |indices: Vec<Value>| -> Vec<_> {
            let position = |(dimension, index)| self.locate(b, array, dimension, index)[1];
            indices.into_iter().enumerate().map(position).collect()
        };
        if self.form == ArrayForm::Pointer || array.ty().as_array().strided {
            let positions = positions_of(element.indices());
            return self.element_at(b, array, &positions, element.writes());
        }
        // A stencil's accesses then share one address, and differ by the same in every iteration.
        let (centre, shifts): (Vec<_>, Vec<_>) =
            element.indices().into_iter().map(|it| peel_constant(b, it)).unzip();
        let centre = self.raw_element(b, array, self.offset_of(b, array, &positions_of(centre)));
        let shifts: Vec<_> = shifts.into_iter().map(|shift| b.i64(shift)).collect();
        b.offset(centre, self.offset_of(b, array, &shifts), self.llvm_type(array.ty().element()))
    }

    /// In elements, from the first.
    fn offset_of(&self, b: &Builder, array: Value, positions: &[Value]) -> Value {
        let term = |(dimension, &position)| match known_dim(array, dimension, DimField::Pitch) {
            Some(1) => position,
            _ => b.mul(position, self.dim(b, array, dimension, DimField::Pitch)),
        };
        let terms = positions.iter().enumerate().map(term);
        terms.reduce(|sum, term| b.add(sum, term)).unwrap_or_else(|| b.i64(0))
    }

    pub(super) fn element_at(
        &mut self,
        b: &Builder,
        array: Value,
        positions: &[Value],
        writes: bool,
    ) -> Value {
        let offset = self.offset_of(b, array, positions);
        let direct = self.raw_element(b, array, offset);
        if self.form == ArrayForm::Header {
            return direct;
        }
        let (is_on_device, size) =
            (self.is_on_device(b, array), self.form.size_of(array.ty().element()));
        let mirrored = |b: Builder| {
            let is_users = b.location.site().is_some_and(|site| !site.is_in_library());
            let site = if is_users { self.site(&b) } else { b.llvm_zero(Type::pointer()) };
            let arguments = [array, b.mul(offset, b.i64(size as i64)), b.i64(writes.into()), site];
            self.call(&b, Runtime::ArrayTouch, &arguments)
        };
        b.if_else(is_on_device, &[Type::pointer()], mirrored, |_| vec![direct])[0]
    }

    /// The address `offset` elements from the first, in the memory where the array lives.
    fn raw_element(&self, b: &Builder, array: Value, offset: Value) -> Value {
        let data = self.header(b, array, DATA, self.data_pointer());
        let data = b.cast(CastOp::AddressSpace, data, Type::pointer());
        b.offset(data, offset, self.llvm_type(array.ty().element()))
    }
}

/// `sum` without the constants that are added in it, and their total.
fn peel_constant(b: &Builder, sum: Value) -> (Value, i64) {
    let addition = sum.definition().filter(|it| it.name() == BinaryOp::Add.name());
    let Some(&[left, right]) = addition.map(Operation::operands).as_deref() else {
        return (sum, 0);
    };
    let (rest, inner) = peel_constant(b, left);
    if let Some(constant) = right.as_constant() {
        return (rest, inner.wrapping_add(constant));
    }
    match peel_constant(b, right) {
        (other, _) if (rest, other) == (left, right) => (sum, 0),
        (other, more) => (b.add(rest, other), inner.wrapping_add(more)),
    }
}
