//! What the runtime's text functions mean in a kernel: each adds a piece to a `belfry_abi::Log`.
//!
//! A text's handle is the number of its first page. A thread takes whole pages, so texts never mix,
//! and when the log is full it is the later ones that are lost.

use std::mem::offset_of;

use belfry_abi::{Log, Page, Piece, PieceKind};
use belfry_dialects::ops::{BinaryOp, Call, CastOp, IntPredicate};
use belfry_dialects::{Builder, Type, TypeKind, Value};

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
        TextCall::Bytes => (arguments[2], arguments[1]),
        TextCall::Piece(kind) => (b.i64(kind as i64), arguments[1]),
    };
    emit("belfry.log.add", &[arguments[0], tag, as_word(b, value)], &[], add);
    if let TextCall::Piece(
        PieceKind::Print | PieceKind::Printf | PieceKind::Warn | PieceKind::Fail,
    ) = meaning
    {
        emit("belfry.log.end", &arguments[..1], &[], end);
    }
    // This ends the thread. The host reads the log first, so it seldom shows these words.
    if meaning == TextCall::Piece(PieceKind::Fail) {
        b.check(b.bool(false), "halt reached, with a message that the print buffer dropped", &[]);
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
type Body = fn(&Builder, DeviceLog, &[Value]) -> Vec<Value>;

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
        inside.ret(&body(&inside, DeviceLog(parameters[0]), &parameters[1..]));
    }
    Vec::from_iter(b.call(function, arguments))
}

fn begin(b: &Builder, log: DeviceLog, _: &[Value]) -> Vec<Value> {
    let first = log.take_page(b);
    log.with_page(b, first, |b, page| b.store(first, counter(&b, page, offset_of!(Page, last))));
    vec![b.cast(CastOp::IntToPointer, first, Type::pointer())]
}

/// Takes a text, and a piece's tag and value.
fn add(b: &Builder, log: DeviceLog, arguments: &[Value]) -> Vec<Value> {
    log.with_page(b, first_page(b, arguments[0]), |b, first| {
        let last = counter(&b, first, offset_of!(Page, last));
        let count = counter(&b, first, offset_of!(Page, count));
        let earlier = b.load(count);
        let slot = b.binary(BinaryOp::RemainderUnsigned, earlier, b.i32(Page::PIECES as i32));
        let is_full = b.and(
            b.compare(IntPredicate::Equal, slot, b.i32(0)),
            b.compare(IntPredicate::NotEqual, earlier, b.i32(0)),
        );
        b.if_then(is_full, |b| {
            log.with_page(&b, b.load(last), |b, full| {
                let next = log.take_page(&b);
                b.store(next, counter(&b, full, offset_of!(Page, next)));
                b.store(next, last);
            });
        });
        log.with_page(&b, b.load(last), |b, page| {
            let piece = item(&b, page, offset_of!(Page, pieces), slot, size_of::<Piece>());
            b.store(arguments[1], field(&b, piece, offset_of!(Piece, tag), Type::i64()));
            b.store(arguments[2], field(&b, piece, offset_of!(Piece, value), Type::i64()));
            b.store(b.add(earlier, b.i32(1)), count);
        });
    });
    Vec::new()
}

/// Marks a text as finished, or else counts it as dropped.
fn end(b: &Builder, log: DeviceLog, arguments: &[Value]) -> Vec<Value> {
    let number = first_page(b, arguments[0]);
    let dropped = b.offset_bytes(log.0, offset_of!(Log, dropped));
    let if_begun = |b: Builder| {
        let first = log.page(&b, number);
        let is_whole = log.has_page(&b, b.load(counter(&b, first, offset_of!(Page, last))));
        vec![b.select(is_whole, b.offset_bytes(first, offset_of!(Page, finished)), dropped)]
    };
    b.arrive(
        b.if_else(log.has_page(b, number), &[Type::pointer()], if_begun, |_| vec![dropped])[0],
    );
    Vec::new()
}

fn first_page(b: &Builder, text: Value) -> Value {
    b.cast(CastOp::PointerToInt, text, Type::i32())
}

/// The address of a `Log`.
#[derive(Clone, Copy)]
struct DeviceLog(Value);

impl DeviceLog {
    /// The number of a page, which may be past the end. Then the count stops, so it cannot wrap.
    fn take_page(self, b: &Builder) -> Value {
        const TAKEN: usize = offset_of!(Log, taken);
        let seen = b.load(counter(b, self.0, TAKEN));
        let take = |b: Builder| vec![b.arrive(b.offset_bytes(self.0, TAKEN))];
        b.if_else(self.has_page(b, seen), &[Type::i32()], take, |_| vec![seen])[0]
    }

    fn has_page(self, b: &Builder, number: Value) -> Value {
        let capacity = b.load(counter(b, self.0, offset_of!(Log, capacity)));
        b.compare(IntPredicate::LessUnsigned, number, capacity)
    }

    fn page(self, b: &Builder, number: Value) -> Value {
        item(b, self.0, offset_of!(Log, pages), number, size_of::<Page>())
    }

    /// Runs `then` with the address of that page, if the log has it.
    fn with_page(self, b: &Builder, number: Value, then: impl FnOnce(Builder, Value)) {
        b.if_then(self.has_page(b, number), |b| then(b, self.page(&b, number)));
    }
}

/// The address of an item in the array at `offset` in `whole`.
fn item(b: &Builder, whole: Value, offset: usize, index: Value, size: usize) -> Value {
    b.offset(b.offset_bytes(whole, offset), index, Type::llvm_array(Type::i8(), size))
}

fn counter(b: &Builder, whole: Value, offset: usize) -> Value {
    field(b, whole, offset, Type::i32())
}

fn field(b: &Builder, whole: Value, offset: usize, ty: Type) -> Value {
    b.as_reference(b.offset_bytes(whole, offset), ty)
}
