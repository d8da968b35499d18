//! A call that the host makes for a kernel, by way of a `belfry_abi::Mailbox`.
//!
//! The thread takes a slot, leaves the arguments in it, and waits if it needs an answer. A thread of
//! the host passes the slot to a *service*, which makes the call and leaves the result there. The
//! host cannot reach a kernel's variables, so one that is passed by reference travels both ways.

use std::mem::offset_of;

use belfry_abi::{KernelHeader, Mailbox, Phase, Returns, Slot};
use belfry_dialects::ops::{AtomicUpdate, Call, Function, IntPredicate, MemoryOrder};
use belfry_dialects::{Builder, Reach, Type, Value};

use crate::analysis::delegation::{is_on_heap, payload};
use crate::analysis::effects::Effects;
use crate::analysis::layout::WORD;
use crate::rewrite::scope::Scope;

/// Replaces `call`, which is in a kernel that has this `header`.
pub fn send(call: Call, callee: Function, header: Value, host: &mut Scope, kernels: &mut Scope) {
    let (b, arguments) = (&Builder::before(*call), call.arguments());
    let is_copied = |it: &Value| it.ty().is_reference() && !is_on_heap(*it);
    let copied = Vec::from_iter(arguments.iter().map(is_copied));
    let is_changed = |&place: &usize| {
        copied[place]
            && Effects::through(arguments[place], *call, &host.symbols).may(Effects::WRITE)
    };
    let changed = Vec::from_iter((0..arguments.len()).filter(is_changed));
    let service = b.i32(service_for(callee, &copied, host) as i32);

    let mailbox = b.extract(header, offset_of!(KernelHeader, mailbox) / WORD);
    let slot = device_call(b, kernels, "take", &[mailbox], &[Type::pointer()], take_slot)[0];
    let contents =
        field(b, slot, offset_of!(Slot, payload), payload(callee, |place| copied[place]));
    for (place, &argument) in arguments.iter().enumerate() {
        let value = match argument.ty().is_reference() {
            true if copied[place] => b.load(argument),
            true => b.address(argument),
            false => argument,
        };
        b.store(value, b.field(contents, place));
    }

    let entry = callee.runtime_entry();
    if entry.is_some() && changed.is_empty() && call.results().is_empty() {
        device_call(b, kernels, "post", &[slot, service], &[], post);
        // This ends the thread. The host reads the mailbox first, so it never shows these words.
        if entry.is_some_and(|entry| entry.returns() == Returns::Never) {
            b.check(b.bool(false), "halt reached", &[]);
        }
        return call.erase();
    }
    device_call(b, kernels, "ask", &[slot, service], &[], ask);
    changed
        .into_iter()
        .for_each(|place| b.store(b.load(b.field(contents, place)), arguments[place]));
    let results =
        Vec::from_iter(call.results().iter().map(|_| b.load(b.field(contents, arguments.len()))));
    device_call(b, kernels, "release", &[mailbox, slot], &[], release);
    call.replace_with(&results);
}

/// The number of the host's function that calls `callee` with a slot's payload.
fn service_for(callee: Function, copied: &[bool], host: &mut Scope) -> usize {
    let letters = String::from_iter(copied.iter().map(|&it| if it { 'c' } else { '_' }));
    let service =
        host.function(&format!("{}.service.{letters}", callee.symbol()), &[Type::pointer()], &[]);
    if let Some(number) = service.service() {
        return number;
    }
    let b = Builder::at_end(service.add_entry(), callee.location());
    let contents = b.as_reference(b.block().argument(0), payload(callee, |place| copied[place]));
    let argument = |(place, ty): (usize, Type)| match b.field(contents, place) {
        part if copied[place] => part,
        part if ty.is_reference() => b.as_reference(b.load(part), ty.element()),
        part => b.load(part),
    };
    let arguments = Vec::from_iter(callee.inputs().into_iter().enumerate().map(argument));
    if let Some(result) = b.call(callee, &arguments) {
        b.store(result, b.field(contents, arguments.len()));
    }
    b.ret(&[]);
    let others =
        host.block.operations().into_iter().filter_map(|it| it.to().and_then(Function::service));
    let number = others.count();
    service.set_service(Some(number));
    number
}

/// Calls one of the steps below, which is defined if this is the first call.
fn device_call(
    b: &Builder,
    kernels: &mut Scope,
    name: &str,
    arguments: &[Value],
    results: &[Type],
    body: fn(&Builder, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let function =
        kernels.function(&format!("belfry.mailbox.{name}"), &Value::types(arguments), results);
    if function.is_extern() {
        let inside = Builder::at_end(function.add_entry(), function.location());
        inside.ret(&body(&inside, &inside.block().arguments()));
    }
    Vec::from_iter(b.call(function, arguments))
}

fn take_slot(b: &Builder, arguments: &[Value]) -> Vec<Value> {
    let mailbox = arguments[0];
    let count = [b.offset_bytes(mailbox, offset_of!(Mailbox, tickets)), b.i32(1)];
    let ticket =
        b.llvm_atomic_update(AtomicUpdate::Add, count, MemoryOrder::Relaxed, Reach::Device);
    let slots = b.load(field(b, mailbox, offset_of!(Mailbox, slots), Type::pointer()));
    let index = b.and(ticket, b.sub(capacity(b, mailbox), b.i32(1)));
    let slot = b.offset(slots, index, Type::llvm_array(Type::i8(), size_of::<Slot>()));
    await_state(b, slot, b.mul(ticket, b.i32(Phase::COUNT as i32)));
    vec![slot]
}

fn post(b: &Builder, arguments: &[Value]) -> Vec<Value> {
    hand_over(b, arguments[0], arguments[1], Phase::Posted);
    Vec::new()
}

fn ask(b: &Builder, arguments: &[Value]) -> Vec<Value> {
    let taken = hand_over(b, arguments[0], arguments[1], Phase::Asked);
    await_state(b, arguments[0], b.add(taken, b.i32(Phase::Answered as i32)));
    Vec::new()
}

/// Frees the slot for the ticket that is one round later.
fn release(b: &Builder, arguments: &[Value]) -> Vec<Value> {
    let (mailbox, slot) = (arguments[0], arguments[1]);
    let taken = b.sub(state(b, slot), b.i32(Phase::Answered as i32));
    set_state(b, slot, b.add(taken, b.mul(capacity(b, mailbox), b.i32(Phase::COUNT as i32))));
    Vec::new()
}

/// Returns the state that the slot had.
fn hand_over(b: &Builder, slot: Value, service: Value, phase: Phase) -> Value {
    b.store(service, field(b, slot, offset_of!(Slot, service), Type::i32()));
    let taken = state(b, slot);
    set_state(b, slot, b.add(taken, b.i32(phase as i32)));
    taken
}

fn await_state(b: &Builder, slot: Value, wanted: Value) {
    let attempts = b.scf_while(&[]);
    let test = b.in_block(attempts.before().entry());
    test.scf_condition(test.compare(IntPredicate::NotEqual, state(&test, slot), wanted), &[]);
    let wait = b.in_block(attempts.after().entry());
    wait.pause();
    wait.scf_yield(&[]);
    b.llvm_fence(MemoryOrder::AcquireRelease, Reach::System);
}

fn state(b: &Builder, slot: Value) -> Value {
    let address = b.offset_bytes(slot, offset_of!(Slot, state));
    b.llvm_atomic_load(address, Type::i32(), MemoryOrder::Relaxed, Reach::System)
}

fn set_state(b: &Builder, slot: Value, state: Value) {
    b.llvm_fence(MemoryOrder::AcquireRelease, Reach::System);
    let address = b.offset_bytes(slot, offset_of!(Slot, state));
    b.llvm_atomic_store(state, address, MemoryOrder::Relaxed, Reach::System);
}

fn capacity(b: &Builder, mailbox: Value) -> Value {
    b.load(field(b, mailbox, offset_of!(Mailbox, capacity), Type::i32()))
}

fn field(b: &Builder, whole: Value, offset: usize, ty: Type) -> Value {
    b.as_reference(b.offset_bytes(whole, offset), ty)
}
