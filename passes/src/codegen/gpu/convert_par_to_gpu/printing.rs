//! What the runtime's text functions mean in a kernel: each adds a piece to a `belfry_abi::Log`.
//!
//! A text's handle is its number, by which the host puts its pieces together. A thread that finds
//! the ring full waits for the host, so nothing is lost.

use std::mem::offset_of;

use belfry_abi::{Log, Piece, PieceKind, Ring, Slot};
use belfry_dialects::ops::{AtomicUpdate, Call, CastOp, IntPredicate, MemoryOrder};
use belfry_dialects::{Builder, Reach, Type, TypeKind, Value};

use crate::rewrite::scope::Scope;
use crate::runtime::TextCall;

/// Replaces `call` by one that records its meaning in `log`.
pub fn record(call: Call, meaning: TextCall, log: Value, kernels: &mut Scope) {
    let (b, arguments) = (&Builder::before(*call), call.arguments());
    let mut emit = |name, arguments: &[Value], results: &[Type], body| {
        call_device_function(b, kernels, name, &[&[log], arguments].concat(), results, body)
    };
    let (tag, value) = match meaning {
        TextCall::New => {
            let text = emit("belfry.log.begin", &[], &[Type::pointer()], begin);
            return call.replace_with(&text);
        }
        TextCall::ComesFirst => return call.erase(),
        TextCall::Bytes => (arguments[2], arguments[1]),
        TextCall::Piece(kind) => (b.i64(kind as i64), arguments[1]),
    };
    emit("belfry.log.add", &[arguments[0], tag, as_word(b, value)], &[], add);
    // This ends the thread. The host reads the log first, so it shows the text and not these words.
    if meaning == TextCall::Piece(PieceKind::Fail) {
        b.check(b.bool(false), "halt reached", &[]);
    }
    call.erase();
}

fn as_word(b: &Builder, value: Value) -> Value {
    match value.ty().kind() {
        TypeKind::Pointer => b.cast(CastOp::PointerToInt, value, Type::i64()),
        _ => b.cast(CastOp::Bitcast, value, Type::i64()),
    }
}

/// It takes the log, and then the other arguments.
type Body = fn(&Builder, Value, &[Value]) -> Vec<Value>;

/// Defines the function, if this is the first call.
fn call_device_function(
    b: &Builder,
    kernels: &mut Scope,
    name: &str,
    arguments: &[Value],
    results: &[Type],
    body: Body,
) -> Vec<Value> {
    let function = kernels.function(name, &Value::types(arguments), results);
    if function.is_extern() {
        let inside = Builder::at_end(function.add_entry(), function.location());
        let parameters = inside.block().arguments();
        inside.ret(&body(&inside, parameters[0], &parameters[1..]));
    }
    Vec::from_iter(b.call(function, arguments))
}

fn begin(b: &Builder, log: Value, _: &[Value]) -> Vec<Value> {
    let number = take_number(b, log, offset_of!(Log, texts));
    vec![b.cast(CastOp::IntToPointer, number, Type::pointer())]
}

/// Takes a text, and a piece's tag and value.
fn add(b: &Builder, log: Value, arguments: &[Value]) -> Vec<Value> {
    let capacity = b.load(field(b, log, offset_of!(Log, capacity), Type::i32()));
    let ring = b.load(field(b, log, offset_of!(Log, ring), Type::pointer()));
    let number = take_number(b, log, offset_of!(Log, pieces));
    wait_for_slot(b, ring, number, capacity);

    let index = b.and(number, b.sub(capacity, b.i32(1)));
    let slots = b.offset_bytes(ring, offset_of!(Ring, slots));
    let slot = b.offset(slots, index, Type::llvm_array(Type::i8(), size_of::<Slot>()));
    let set = |offset, value: Value| b.store(value, field(b, slot, offset, value.ty()));
    set(offset_of!(Slot, text), b.cast(CastOp::PointerToInt, arguments[0], Type::i32()));
    set(offset_of!(Slot, piece) + offset_of!(Piece, tag), arguments[1]);
    set(offset_of!(Slot, piece) + offset_of!(Piece, value), arguments[2]);
    b.llvm_fence(MemoryOrder::AcquireRelease, Reach::System);
    let stamp = b.offset_bytes(slot, offset_of!(Slot, stamp));
    b.llvm_atomic_store(b.add(number, b.i32(1)), stamp, MemoryOrder::Relaxed, Reach::System);
    Vec::new()
}

/// Adds 1 to the count at `offset`, and returns what it was.
fn take_number(b: &Builder, log: Value, offset: usize) -> Value {
    let operands = [b.offset_bytes(log, offset), b.i32(1)];
    b.llvm_atomic_update(AtomicUpdate::Add, operands, MemoryOrder::Relaxed, Reach::Device)
}

fn wait_for_slot(b: &Builder, ring: Value, number: Value, capacity: Value) {
    let attempts = b.scf_while(&[]);
    let b = &b.in_block(attempts.before().entry());
    let shown = b.offset_bytes(ring, offset_of!(Ring, shown));
    let shown = b.llvm_atomic_load(shown, Type::i32(), MemoryOrder::Relaxed, Reach::System);
    let has_room = b.compare(IntPredicate::LessUnsigned, b.sub(number, shown), capacity);
    b.scf_condition(b.not(has_room), &[]);
    b.in_block(attempts.after().entry()).scf_yield(&[]);
}

fn field(b: &Builder, whole: Value, offset: usize, ty: Type) -> Value {
    b.as_reference(b.offset_bytes(whole, offset), ty)
}
