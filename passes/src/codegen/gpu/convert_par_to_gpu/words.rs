//! Any value as pieces of 32 bits, which is how it travels between threads.

use belfry_dialects::ops::BinaryOp;
use belfry_dialects::ops::CastOp::{Bitcast, ExtendUnsigned, IntToPointer, PointerToInt, Truncate};
use belfry_dialects::{Builder, Type, TypeKind, Value};

/// The `value` of the lane numbered `own ^ bits`. The whole warp takes part.
pub fn shuffle(b: &Builder, value: Value, bits: Value) -> Value {
    shuffle_among(b, value, bits, b.i32(-1))
}

/// The same, where only these `lanes` take part.
pub fn shuffle_among(b: &Builder, value: Value, bits: Value, lanes: Value) -> Value {
    each_word(b, value, |word| b.shuffle(word, bits, lanes).set_by_xor(true).result())
}

/// The `value` of the `source`, which is one of these `lanes`.
pub fn fetch(b: &Builder, value: Value, source: Value, lanes: Value) -> Value {
    each_word(b, value, |word| b.shuffle(word, source, lanes).result())
}

fn each_word(b: &Builder, value: Value, change: impl Fn(Value) -> Value) -> Value {
    join(b, value.ty(), &mut split(b, value).into_iter().map(change))
}

/// How many words a value of this type has.
pub fn count(ty: Type) -> usize {
    match ty.kind() {
        TypeKind::Tuple(parts) => parts.into_iter().map(count).sum(),
        TypeKind::Integer(..=32) | TypeKind::Float(..=32) => 1,
        _ => 2,
    }
}

pub fn split(b: &Builder, value: Value) -> Vec<Value> {
    match value.ty().kind() {
        TypeKind::Tuple(_) => b.unpack(value).into_iter().flat_map(|it| split(b, it)).collect(),
        TypeKind::Integer(..=32) => vec![b.cast(ExtendUnsigned, value, Type::i32())],
        TypeKind::Integer(_) => [value, b.binary(BinaryOp::ShiftRightUnsigned, value, b.i64(32))]
            .map(|half| b.cast(Truncate, half, Type::i32()))
            .to_vec(),
        TypeKind::Float(bits) => split(b, b.cast(Bitcast, value, Type::integer(bits))),
        _ => split(b, b.cast(PointerToInt, value, Type::i64())),
    }
}

/// The value that was [`split`] into the next of `words`.
pub fn join(b: &Builder, ty: Type, words: &mut dyn Iterator<Item = Value>) -> Value {
    match ty.kind() {
        TypeKind::Tuple(parts) => {
            b.tuple(&parts.into_iter().map(|part| join(b, part, words)).collect::<Vec<_>>())
        }
        TypeKind::Integer(..=32) => b.cast(Truncate, words.next().expect("it has a word"), ty),
        TypeKind::Integer(_) => {
            let [low, high] =
                [(); 2].map(|()| b.cast(ExtendUnsigned, join(b, Type::i32(), words), ty));
            b.or(low, b.binary(BinaryOp::ShiftLeft, high, b.i64(32)))
        }
        TypeKind::Float(bits) => b.cast(Bitcast, join(b, Type::integer(bits), words), ty),
        _ => b.cast(IntToPointer, join(b, Type::i64(), words), ty),
    }
}
