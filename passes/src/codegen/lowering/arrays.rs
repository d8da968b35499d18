//! Arrays: their headers, and the addresses of their elements.

use std::mem::offset_of;

use belfry_abi::Touch;
use belfry_abi::{Array, HOST};
use belfry_dialects::ops::{
    Alloc, ArrayCopy, ArrayOver, ArrayView, BinaryOp, CastOp, DimField, Element, Function,
    IntPredicate, Kernel, View,
};
use belfry_dialects::{Builder, MemoryClass, Operation, Type, Value};
use rustc_hash::FxHashMap;

use super::memory::ALLOCATION_ALIGNMENT;
use super::{Lowering, Processor};
use crate::Runtime;
use crate::analysis::arrays::{OWN_SUBLOCALE, base_of, known_dim};
use crate::analysis::layout::{ArrayForm, WORD, bytes_of, dim_offset, header_size, holds_pointers};

pub(super) const DATA: usize = offset_of!(Array, data);
const SUBLOCALE: usize = offset_of!(Array, sublocale);
const RANK: usize = offset_of!(Array, rank);
const ELEMENT_SIZE: usize = offset_of!(Array, element_size);
const DOMAIN: usize = offset_of!(Array, domain);

/// What an access must allow for, in an eligible loop, unless its array is a capture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detour {
    /// On a GPU, other threads' elements may lie between a scratch array's.
    Spacing,
    /// On the host, an array that was loaded from memory may be a GPU's.
    Mirror,
}

impl Lowering {
    pub(super) fn detours_in(
        &self,
        function: Operation,
        operations: &[Operation],
    ) -> FxHashMap<Operation, Detour> {
        let is_spaced = |it: &Operation| it.to::<ArrayOver>().is_some_and(|it| it.spacing() > 1);
        let is_on_gpu = self.processor == Processor::Nvidia
            || function.to::<Function>().is_some_and(Function::is_emulated);
        let detour = match is_on_gpu {
            _ if self.form == ArrayForm::Pointer => None,
            true => operations.iter().any(is_spaced).then_some(Detour::Spacing),
            false => Some(Detour::Mirror),
        };
        let needs = |access: Operation| {
            let is_access =
                matches!(access.view(), View::Element(_) | View::ElementAt(_) | View::ArrayView(_));
            let base = is_access.then(|| base_of(access.operands()[0]))?;
            match base.definition().map(Operation::view) {
                Some(View::ArrayAt(_)) if !self.is_wide() => None,
                Some(View::Alloc(_)) => None,
                Some(View::Extract(it))
                    if it.tuple().block().parent().is::<Kernel>()
                        && it.tuple().definition().is_none() =>
                {
                    None
                }
                _ => Some((access, detour?)),
            }
        };
        operations.iter().filter_map(|&it| needs(it)).collect()
    }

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
        self.header(b, array, SUBLOCALE, Type::i64())
    }

    pub(super) fn spare(&self, b: &Builder, array: Value) -> Value {
        let bits = self.header(b, array, offset_of!(Array, spare), Type::i64());
        b.cast(CastOp::IntToPointer, bits, Type::pointer())
    }

    pub(super) fn storage(&self, b: &Builder, array: Value) -> Value {
        self.header(b, array, offset_of!(Array, storage), Type::i64())
    }

    pub(super) fn domain(&self, b: &Builder, array: Value) -> Value {
        self.header(b, array, DOMAIN, Type::i64())
    }

    pub(super) fn map(&self, b: &Builder, array: Value) -> Value {
        self.header(b, array, offset_of!(Array, map), Type::i64())
    }

    pub(super) fn data(&self, b: &Builder, array: Value) -> Value {
        b.cast(
            CastOp::AddressSpace,
            self.header(b, array, DATA, self.data_pointer()),
            Type::pointer(),
        )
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
            b.i64(bytes_of(array.element) as i64),
            b.i64(array.rank as i64),
            self.spill(b, &dims),
            b.i64(alloc.is_zeroed().into()),
            b.i64(self.unified.contains(&alloc).into()),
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
        let data = self.raw_element(b, *view, view.offset());
        let inherited = |offset| self.header(b, base, offset, Type::i64());
        self.own_header(b, ty, data, &view.bounds(), inherited)
    }

    /// An array of constant size that an eligible loop makes, which lies on the stack.
    fn local_array(&self, b: &Builder, alloc: Alloc) -> Value {
        let (ty, capacity) = (alloc.result().ty(), alloc.capacity().expect("its loop is eligible"));
        let data = self.stack_slot(b, Type::llvm_array(self.stored_type(ty.element()), capacity));
        data.definition().expect("it is a result").set_access_alignment(ALLOCATION_ALIGNMENT);
        if alloc.is_zeroed() {
            b.zero_bytes(data, capacity * bytes_of(ty.element()));
        }
        self.row_major(b, ty, data, 1, &alloc.bounds())
    }

    pub(super) fn array_over(&self, b: &Builder, over: ArrayOver) -> Value {
        self.row_major(b, over.result().ty(), over.start(), over.spacing(), &over.bounds())
    }

    fn row_major(
        &self,
        b: &Builder,
        ty: Type,
        data: Value,
        spacing: usize,
        bounds: &[Value],
    ) -> Value {
        let (mut dims, mut pitch) = (Vec::new(), b.i64(1));
        for bounds in bounds.rchunks(DimField::ALL.len() - 1) {
            dims = [bounds, &[pitch], &dims].concat();
            pitch = b.mul(pitch, bounds[DimField::Count as usize]);
        }
        self.own_header(b, ty, data, &dims, |offset| match offset {
            ELEMENT_SIZE => b.i64((spacing * bytes_of(ty.element())) as i64),
            SUBLOCALE => b.i64(OWN_SUBLOCALE),
            _ => b.i64(0),
        })
    }

    /// A header that an eligible loop makes. It gets its other words from `word_at`.
    fn own_header(
        &self,
        b: &Builder,
        ty: Type,
        data: Value,
        dims: &[Value],
        word_at: impl Fn(usize) -> Value,
    ) -> Value {
        let words = (0..header_size(0)).step_by(WORD).map(|offset| match offset {
            DATA => b.cast(CastOp::AddressSpace, data, self.data_pointer()),
            RANK => b.i64(ty.as_array().rank as i64),
            DOMAIN => b.i64(0),
            _ => word_at(offset),
        });
        b.aggregate(ty, &Vec::from_iter(words.chain(dims.iter().copied())))
    }

    pub(super) fn copy(&mut self, b: &Builder, copy: ArrayCopy) {
        let (site, element) = (self.site(b), copy.source().ty().element());
        let may_travel = self.is_wide() && holds_pointers(element);
        let pointers =
            if may_travel { self.shape_of(b, element) } else { b.llvm_zero(Type::pointer()) };
        self.call(b, Runtime::ArrayCopy, &[site, copy.destination(), copy.source(), pointers]);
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
        let is_plain = self.form == ArrayForm::Header && !self.detours.contains_key(&element);
        if !is_plain || array.ty().as_array().strided {
            let positions = positions_of(element.indices());
            return self.element_at(b, *element, &positions, element.writes());
        }
        // A stencil's accesses then share one address, and differ by the same in every iteration.
        let (centre, shifts): (Vec<_>, Vec<_>) =
            element.indices().into_iter().map(|it| peel_constant(b, it)).unzip();
        let centre = self.raw_element(b, *element, self.offset_of(b, array, &positions_of(centre)));
        let shifts: Vec<_> = shifts.into_iter().map(|shift| b.i64(shift)).collect();
        b.offset(centre, self.offset_of(b, array, &shifts), self.stored_type(array.ty().element()))
    }

    /// In elements, from the first.
    fn offset_of(&self, b: &Builder, array: Value, positions: &[Value]) -> Value {
        let term = |(dimension, &position)| match known_dim(array, dimension, DimField::Pitch) {
            // `localize-arrays` may have had to make do with any view of a distributed array.
            Some(1) if !self.is_wide() || self.form == ArrayForm::Pointer => position,
            _ => b.mul(
                position,
                self.header(b, array, dim_offset(dimension, DimField::Pitch), Type::i64()),
            ),
        };
        let terms = positions.iter().enumerate().map(term);
        terms.reduce(|sum, term| b.add(sum, term)).unwrap_or_else(|| b.i64(0))
    }

    pub(super) fn element_at(
        &mut self,
        b: &Builder,
        access: Operation,
        positions: &[Value],
        writes: bool,
    ) -> Value {
        let array = access.operands()[0];
        let offset = self.offset_of(b, array, positions);
        let direct = self.raw_element(b, access, offset);
        let is_mirrored = match self.form {
            ArrayForm::Pointer => self.is_on_device(b, array),
            // Neither a capture nor the loop's own array has a storage.
            _ if self.detours.get(&access) == Some(&Detour::Mirror) => {
                b.and(self.is_on_device(b, array), b.not(b.equals(self.storage(b, array), 0)))
            }
            _ => return direct,
        };
        let mirrored = |b: Builder| {
            let is_users = b.location.site().is_some_and(|site| !site.is_in_library());
            let site = if is_users { self.site(&b) } else { b.llvm_zero(Type::pointer()) };
            let bytes = b.mul(offset, b.i64(bytes_of(array.ty().element()) as i64));
            let touch = match access.view() {
                _ if writes => Touch::Write,
                View::Element(_) => Touch::ReadAnyCopy,
                _ => Touch::Read,
            };
            let arguments = [self.header_address(&b, array), bytes, b.i64(touch as i64), site];
            self.call(&b, Runtime::ArrayTouch, &arguments)
        };
        b.if_else(is_mirrored, &[Type::pointer()], mirrored, |_| vec![direct])[0]
    }

    fn header_address(&self, b: &Builder, array: Value) -> Value {
        if self.form == ArrayForm::Pointer {
            return array;
        }
        let slot = self.stack_slot(b, self.llvm_type(array.ty()));
        b.llvm_store(array, slot);
        slot
    }

    /// The address `offset` elements from the first of the array of `access`, in its own memory.
    fn raw_element(&self, b: &Builder, access: Operation, offset: Value) -> Value {
        let array = access.operands()[0];
        let data = self.data(b, array);
        if self.detours.get(&access) == Some(&Detour::Spacing) {
            let spacing = self.header(b, array, ELEMENT_SIZE, Type::i64());
            return b.offset(data, b.mul(offset, spacing), Type::i8());
        }
        b.offset(data, offset, self.stored_type(array.ty().element()))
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
