//! Atomic operations that need less in a kernel than they ask for.

use belfry_dialects::ops::{
    Atomic, AtomicUpdate, BinaryOp, CastOp, IntPredicate, MemoryOrder, View,
};
use belfry_dialects::{Builder, Operation, Type, Value};

/// A GPU has no atomic instructions for a thread's own memory, and needs none.
pub fn make_private_ones_plain(code: Operation) {
    for atomic in code.find_all::<Atomic>().into_iter().filter(|it| is_private(it.reference())) {
        let b = &Builder::before(*atomic);
        let old = b.load(atomic.reference());
        b.store(updated(b, atomic.update(), old, &atomic.values()), atomic.reference());
        atomic.replace_with(&[old]);
    }
}

/// An order matters only to a thread that reads what another has published. If `kernel` uses the
/// result of no atomic operation, none can, and its end orders them all for the host. That saves
/// two fences for each, which cost more than the update itself.
pub fn relax_unobserved(kernel: Operation) {
    let atomics = kernel.find_all::<Atomic>();
    if !atomics.iter().any(|atomic| atomic.result().is_used()) {
        atomics.into_iter().for_each(|atomic| _ = atomic.set_order(MemoryOrder::Relaxed));
    }
}

/// Whether `place` is a variable or an array that the thread itself declared, or a part of one.
fn is_private(place: Value) -> bool {
    let Some(definition) = place.definition() else { return false };
    match definition.view() {
        View::Variable(_) | View::Alloc(_) => true,
        View::Field(_)
        | View::Component(_)
        | View::Element(_)
        | View::ElementAt(_)
        | View::ArrayView(_) => is_private(definition.operands()[0]),
        _ => false,
    }
}

pub fn updated(b: &Builder, update: AtomicUpdate, old: Value, values: &[Value]) -> Value {
    let ty = old.ty();
    let apply =
        |integer, float| b.binary(if ty.is_float() { float } else { integer }, old, values[0]);
    let bits = |value| b.cast(CastOp::Bitcast, value, Type::integer(ty.scalar_bits()));
    let is = |predicate, other| b.compare(predicate, bits(old), bits(other));
    match update {
        AtomicUpdate::Read => old,
        AtomicUpdate::Exchange => values[0],
        AtomicUpdate::CompareExchange => {
            b.select(is(IntPredicate::Equal, values[0]), values[1], old)
        }
        AtomicUpdate::Add => apply(BinaryOp::Add, BinaryOp::AddFloat),
        AtomicUpdate::Min => apply(BinaryOp::MinSigned, BinaryOp::MinNumber),
        AtomicUpdate::Max => apply(BinaryOp::MaxSigned, BinaryOp::MaxNumber),
        AtomicUpdate::And => b.and(old, values[0]),
        AtomicUpdate::Or => b.or(old, values[0]),
        AtomicUpdate::Xor => b.binary(BinaryOp::Xor, old, values[0]),
        AtomicUpdate::MinUnsigned => b.binary(BinaryOp::MinUnsigned, old, values[0]),
        AtomicUpdate::MaxUnsigned => b.binary(BinaryOp::MaxUnsigned, old, values[0]),
        AtomicUpdate::Increment => {
            let wraps = is(IntPredicate::GreaterOrEqualUnsigned, values[0]);
            b.select(wraps, b.int(ty, 0), b.add(old, b.int(ty, 1)))
        }
        // From 0, the subtraction wraps to the largest number.
        AtomicUpdate::Decrement => {
            b.binary(BinaryOp::MinUnsigned, b.sub(old, b.int(ty, 1)), values[0])
        }
    }
}
