//! A block's own copy of an array whose atomic updates `bin-atomics` has marked.
//!
//! The bins start at the operator's identity. Once the block has run its iterations, each bin that
//! has changed is merged into the array with one update.

use belfry_dialects::ops::{
    Atomic, AtomicUpdate, BinaryOp, Bins, CastOp, DimField, Element, IntPredicate, MathOp,
    MemoryOrder,
};
use belfry_dialects::{Builder, Operation, Purpose, Type, TypeKind, Value};
use indexmap::IndexMap;

use super::atomics::updated;
use super::grid::thread_in_block;
use super::lanes::WARP;
use crate::analysis::accesses::whole_of;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::layout::bytes_of;

pub fn has_bins(source: &OutlinedLoop) -> bool {
    source.body.find_all::<Atomic>().iter().any(|atomic| atomic.bins().is_some())
}

/// Adds the bins that the loop needs, if any, around what `run_iterations` puts at `end`.
pub fn around(end: &Builder, source: &OutlinedLoop, run_iterations: impl FnOnce()) {
    if !has_bins(source) {
        return run_iterations();
    }
    let before = end.block().operations().len();
    run_iterations();
    let start = &Builder::before(end.block().operations()[before]);

    let mut by_array = IndexMap::<Value, Vec<Atomic>>::new();
    let kernel = end.block().parent();
    for atomic in kernel.find_all::<Atomic>().into_iter().filter(|it| it.bins().is_some()) {
        by_array.entry(element_of(atomic).operands()[0]).or_default().push(atomic);
    }
    let blocks: Vec<_> =
        by_array.iter().map(|(&array, updates)| BlockBins::new(start, array, updates[0])).collect();
    start.barrier();
    end.barrier();
    for (bins, updates) in blocks.iter().zip(by_array.into_values()) {
        bins.merge(end, updates[0]);
        updates.into_iter().for_each(|atomic| bins.redirect(atomic));
    }
}

struct BlockBins {
    array: Value,
    counts: Vec<Value>,
    /// How many of each bin there are, side by side. It is a power of two.
    copies: Value,
    memory: Value,
    identity: Value,
}

impl BlockBins {
    fn new(b: &Builder, array: Value, model: Atomic) -> Self {
        let Bins { count, is_narrow, has_copies } = model.bins().expect("it is marked");
        let ty = if is_narrow { Type::i32() } else { model.result().ty() };
        let counts = (0..array.ty().as_array().rank).map(|it| b.dim(array, it, DimField::Count));
        let (memory, identity) = (b.block_memory(count, ty), identity(b, model.update(), ty));
        let (counts, mut copies) = (Vec::from_iter(counts), b.i64(1));
        if has_copies {
            let room = b.div(b.i32(count as i32), b.narrow(b.product(&counts)));
            let unused_bits = b.math(MathOp::CountLeadingZeros, &[b.min(room, b.i32(WARP as i32))]);
            copies = b.widen(b.binary(BinaryOp::ShiftRightUnsigned, b.i32(i32::MIN), unused_bits));
        }
        let bins = Self { array, counts, copies, memory, identity };
        let slots = b.mul(b.product(&bins.counts), copies);
        share_out(b, slots, |b, slot| b.store(identity, b.deref(memory, slot, ty)));
        bins
    }

    fn bin(&self, b: &Builder, number: Value, copy: Value) -> Value {
        let copy = b.and(copy, b.sub(self.copies, b.i64(1)));
        b.deref(self.memory, b.add(b.mul(number, self.copies), copy), self.identity.ty())
    }

    fn redirect(&self, atomic: Atomic) {
        let (b, element) = (Builder::before(*atomic), element_of(atomic));
        let coordinates = element.operands().into_iter().skip(1).enumerate();
        let number = coordinates.fold(b.i64(0), |outer, (dimension, mut position)| {
            if element.is::<Element>() {
                position = b.sub(position, b.dim(self.array, dimension, DimField::First));
            }
            b.add(b.mul(outer, self.counts[dimension]), position)
        });
        let value = b.cast(CastOp::Truncate, atomic.values()[0], self.identity.ty());
        b.atomic(
            atomic.update(),
            MemoryOrder::Relaxed,
            self.bin(&b, number, thread_in_block(&b).0),
            &[value],
        );
        atomic.erase();
    }

    fn merge(&self, b: &Builder, model: Atomic) {
        let bits = |b: &Builder, value: Value| {
            b.cast(CastOp::Bitcast, value, Type::integer(value.ty().scalar_bits()))
        };
        share_out(b, b.product(&self.counts), |b, number| {
            // Neighbouring threads start at different copies, which lie in different banks.
            let add = |b: Builder, copy, total: &[Value]| {
                let own = b.load(self.bin(&b, number, b.add(copy, number)));
                vec![updated(&b, model.update(), total[0], &[own])]
            };
            let total = b.fold(b.times(self.copies), &[self.identity], add);
            total.keep_rolled();
            let total = total.result();
            let has_changed =
                b.compare(IntPredicate::NotEqual, bits(b, total), bits(b, self.identity));
            b.if_then(has_changed, |b| {
                let element =
                    b.element_at(self.array, &b.delinearize(number, &self.counts), Purpose::Write);
                let total = b.cast(CastOp::ExtendUnsigned, total, model.result().ty());
                b.atomic(model.update(), model.order(), number_in(&b, element), &[total]);
            });
        });
    }
}

/// Shares so many numbers out among the block's threads.
fn share_out(b: &Builder, count: Value, visit: impl FnOnce(&Builder, Value)) {
    let (thread, threads) = thread_in_block(b);
    b.for_each([thread, count, threads], |b, number| visit(&b, number)).keep_rolled();
}

fn element_of(atomic: Atomic) -> Operation {
    whole_of(atomic.reference()).definition().expect("only an element's update is marked")
}

/// The one number that `reference` holds, however deep in records.
fn number_in(b: &Builder, reference: Value) -> Value {
    let TypeKind::Tuple(parts) = reference.ty().element().kind() else { return reference };
    let is_filled = |&part: &Type| bytes_of(part) > 0;
    number_in(b, b.field(reference, parts.iter().position(is_filled).expect("it holds a number")))
}

fn identity(b: &Builder, update: AtomicUpdate, ty: Type) -> Value {
    let least = i64::MIN >> (64 - ty.scalar_bits());
    match update {
        AtomicUpdate::Min | AtomicUpdate::Max if ty.is_float() => b.float(ty, f64::NAN),
        _ if ty.is_float() => b.float(ty, -0.0),
        AtomicUpdate::And | AtomicUpdate::MinUnsigned => b.int(ty, -1),
        AtomicUpdate::Min => b.int(ty, !least),
        AtomicUpdate::Max => b.int(ty, least),
        _ => b.int(ty, 0),
    }
}
