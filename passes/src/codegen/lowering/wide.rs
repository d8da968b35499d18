//! Memory that may be another node's, which the top bits of its address show.

use belfry_abi::{self as abi, ELSEWHERE, Update};
use belfry_dialects::ops::{Atomic, AtomicUpdate, CastOp, GlobalRef, IntPredicate, Store, View};
use belfry_dialects::{Builder, MemoryClass, Operation, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::Runtime;
use crate::analysis::accesses::{reference_of, whole_of};
use crate::analysis::layout::{ArrayForm, bytes_of, offsets_of};
use crate::rewrite::scope::{Word, record};

/// The program's `globals_shift`.
pub const GLOBALS_SHIFT: &str = "belfry.globals_shift";

/// What is known of the nodes, in a program that may have several.
#[derive(Default)]
pub struct Nodes {
    /// The globals of which each node has a copy, with their types.
    pub replicated: FxHashMap<&'static str, Type>,
    flags: FxHashSet<&'static str>,
    /// Whether the function that is being lowered may meet other nodes' memory.
    pub(super) is_wide: bool,
    /// Whether its atomic updates may come in any order, and late.
    pub(super) defers_updates: bool,
    /// Its operations that need a test.
    tested: FxHashSet<Operation>,
}

impl Lowering {
    pub(super) fn is_wide(&self) -> bool {
        self.nodes.as_ref().is_some_and(|it| it.is_wide)
    }

    pub(super) fn needs_test(&self, operation: Operation) -> bool {
        self.nodes.as_ref().is_some_and(|it| it.tested.contains(&operation))
    }

    /// To be called before any of a function's `operations` is lowered.
    pub(super) fn find_tests(&mut self, operations: &[Operation]) {
        let (form, Some(nodes)) = (self.form, &mut self.nodes) else { return };
        let has_copy = |it: GlobalRef| {
            nodes.replicated.contains_key(it.global())
                && !it.result().users().iter().any(|it| it.is::<Store>())
        };
        let may_be_remote = |value: Value| match whole_of(value).definition().map(Operation::view) {
            Some(View::Variable(_) | View::Alloc(_) | View::ArrayView(_)) => false,
            Some(View::GlobalRef(it)) => !has_copy(it),
            _ => true,
        };
        let needs_test = |&it: &Operation| match it.view() {
            View::GlobalRef(it) => !has_copy(it),
            View::Load(_) | View::Store(_) | View::Atomic(_) => {
                reference_of(it).is_some_and(may_be_remote)
            }
            _ => form == ArrayForm::Pointer && reads_header(it) && may_be_remote(it.operands()[0]),
        };
        nodes.tested =
            operations.iter().copied().filter(|it| nodes.is_wide && needs_test(it)).collect();
    }

    /// Has `operation` read a header that is on this node.
    pub(super) fn bring_header(&mut self, b: &Builder, operation: Operation) {
        if self.needs_test(operation) && reads_header(operation) {
            let mut operands = operation.operands();
            operands[0] = self.header_in_reach(b, operands[0]);
            operation.set_operands(&operands);
        }
    }

    /// `header`, or a stand-in for it if it is another node's.
    pub(super) fn header_in_reach(&mut self, b: &Builder, header: Value) -> Value {
        if !self.is_wide() {
            return header;
        }
        let (site, address) = (self.site(b), b.offset_bytes(header, 0));
        let near = b.if_else(
            b.is_remote(address),
            &[Type::pointer()],
            |b| self.call(&b, Runtime::Header, &[site, address]),
            |_| vec![address],
        )[0];
        near.set_type(header.ty());
        near
    }

    /// The address of the value at `reference`, or of a copy if that is on another node.
    pub(super) fn readable(&mut self, b: &Builder, reference: Value, ty: Type) -> Value {
        let address = b.offset_bytes(reference, 0);
        let fetch = |b: Builder| {
            let arguments =
                [self.site(&b), self.room_for_copy(&b, ty), address, self.shape_of(&b, ty)];
            self.call(&b, Runtime::Get, &arguments);
            vec![arguments[1]]
        };
        b.if_else(b.is_remote(address), &[Type::pointer()], fetch, |_| vec![address])[0]
    }

    /// `store` takes an address on this node.
    pub(super) fn write_through(
        &mut self,
        b: &Builder,
        reference: Value,
        ty: Type,
        store: impl FnOnce(&mut Self, Value),
    ) {
        let (address, slot) = (b.offset_bytes(reference, 0), self.room_for_copy(b, ty));
        let is_remote = b.is_remote(address);
        store(self, b.select(is_remote, slot, address));
        b.if_then(is_remote, |b| {
            let arguments = [self.site(&b), address, slot, self.shape_of(&b, ty)];
            self.call(&b, Runtime::Put, &arguments);
        });
    }

    /// It is as well aligned as an element is.
    fn room_for_copy(&self, b: &Builder, ty: Type) -> Value {
        let slot = self.stack_slot(b, self.stored_type(ty));
        slot.definition()
            .expect("it is a result")
            .set_access_alignment(super::memory::ALLOCATION_ALIGNMENT);
        slot
    }

    /// Has the node that it is on do `atomic`.
    pub(super) fn remote_atomic(&mut self, b: &Builder, atomic: Atomic) -> Value {
        let ty = atomic.result().ty();
        let bits = if ty.is_float() { Type::integer(ty.scalar_bits()) } else { ty };
        let word = |&value: &Value| {
            b.cast(CastOp::ExtendUnsigned, b.cast(CastOp::Bitcast, value, bits), Type::i64())
        };
        let mut arguments = vec![
            self.site(b),
            b.offset_bytes(atomic.reference(), 0),
            b.i32(update_of(atomic) as i32),
            b.i32(bytes_of(ty) as i32),
        ];
        arguments.extend(atomic.values().iter().map(word));
        if self.nodes.as_ref().is_some_and(|it| it.defers_updates) {
            self.call(b, Runtime::UpdateLater, &arguments);
            return b.poison(ty);
        }
        arguments.resize(Runtime::Update.parameters().len(), b.i64(0));
        b.cast(
            CastOp::Bitcast,
            b.cast(CastOp::Truncate, self.call(b, Runtime::Update, &arguments)[0], bits),
            ty,
        )
    }

    /// Node 0 has the globals, and the others copies of those that never change.
    pub(super) fn global(&mut self, b: &Builder, reference: GlobalRef) -> Value {
        let (name, own) = (reference.global(), b.address_of(reference.global(), 0));
        let word_at =
            |name| b.llvm_load(b.address_of(name, 0), Type::i64(), MemoryClass::Header).result();
        if self.needs_test(*reference) {
            return b.cast(
                CastOp::IntToPointer,
                b.add(b.cast(CastOp::PointerToInt, own, Type::i64()), word_at(GLOBALS_SHIFT)),
                Type::pointer(),
            );
        }
        if let Some(nodes) = self.nodes.as_mut().filter(|it| it.is_wide) {
            let (ty, flag) =
                (nodes.replicated[name], belfry_dialects::intern(&format!("{name}.is_ready")));
            if nodes.flags.insert(flag) {
                self.scope.define_words(flag, &[Word::Number(0)]);
            }
            b.if_then(b.equals(word_at(flag), 0), |b| {
                let arguments = [own, self.shape_of(&b, ty), b.address_of(flag, 0)];
                self.call(&b, Runtime::Replicate, &arguments);
            });
        }
        own
    }

    /// Any two arrays that are elsewhere may share their elements.
    pub(super) fn storage_or_elsewhere(&self, b: &Builder, array: Value) -> Value {
        let is_elsewhere = || {
            b.compare(IntPredicate::LessOrEqualSigned, self.sublocale(b, array), b.i64(ELSEWHERE))
        };
        if self.is_wide() {
            b.select(is_elsewhere(), b.i64(1), self.storage(b, array))
        } else {
            self.storage(b, array)
        }
    }

    /// The address of a `belfry_abi::Shape`.
    pub(super) fn shape_of(&mut self, b: &Builder, ty: Type) -> Value {
        let mut arrays = Vec::new();
        if let TypeKind::Tuple(parts) = ty.kind() {
            arrays.extend(
                offsets_of(ty)
                    .into_iter()
                    .zip(parts)
                    .filter(|(_, part)| part.is_array())
                    .map(|it| it.0),
            );
        }
        let mut pointers = arrays.clone();
        add_pointers(ty, 0, &mut |offset| {
            pointers.extend(Some(offset).filter(|it| !arrays.contains(it)))
        });
        let words = record!(abi::Shape {
            size: bytes_of(ty),
            pointers: self
                .scope
                .constant("pointers", &Vec::from_iter(pointers.iter().copied().map(Word::from))),
            pointer_count: pointers.len(),
            array_count: arrays.len(),
        });
        b.address_of(self.scope.constant("shape", &words).expect("it is not empty"), 0)
    }
}

fn reads_header(operation: Operation) -> bool {
    use View::*;
    matches!(
        operation.view(),
        Dim(_)
            | Sublocale(_)
            | Storage(_)
            | ArrayDomain(_)
            | ArrayMap(_)
            | ArrayData(_)
            | Spare(_)
            | Element(_)
            | ElementAt(_)
            | CheckBounds(_)
            | Pin(_)
            | Unpin(_)
    )
}

fn add_pointers(ty: Type, start: usize, add: &mut impl FnMut(usize)) {
    match ty.kind() {
        TypeKind::Pointer | TypeKind::Ref(_) | TypeKind::Array(_) => add(start),
        TypeKind::Tuple(parts) => offsets_of(ty)
            .into_iter()
            .zip(parts)
            .for_each(|(offset, part)| add_pointers(part, start + offset, add)),
        _ => {}
    }
}

fn update_of(atomic: Atomic) -> Update {
    match (atomic.update(), atomic.result().ty().is_float()) {
        (AtomicUpdate::Read, _) => Update::Read,
        (AtomicUpdate::Exchange, _) => Update::Exchange,
        (AtomicUpdate::CompareExchange, _) => Update::CompareExchange,
        (AtomicUpdate::Add, true) => Update::AddReal,
        (AtomicUpdate::Min, true) => Update::MinReal,
        (AtomicUpdate::Max, true) => Update::MaxReal,
        (AtomicUpdate::Add, _) => Update::Add,
        (AtomicUpdate::Min, _) => Update::Min,
        (AtomicUpdate::Max, _) => Update::Max,
        (AtomicUpdate::And, _) => Update::And,
        (AtomicUpdate::Or, _) => Update::Or,
        (AtomicUpdate::Xor, _) => Update::Xor,
        (AtomicUpdate::MinUnsigned, _) => Update::MinUnsigned,
        (AtomicUpdate::MaxUnsigned, _) => Update::MaxUnsigned,
        (AtomicUpdate::Increment, _) => Update::Increment,
        (AtomicUpdate::Decrement, _) => Update::Decrement,
    }
}
