//! Reading and writing single values on other nodes.
//!
//! A thread holds back what needs no answer, and sends it in batches. It sends all of that before it
//! synchronises in any way, and what it has for a node before it reads from there. So no program can tell.

use std::cell::RefCell;
use std::mem;

use serde::{Deserialize, Serialize};

use super::traffic::{self, Kind};
use super::{Atomic, Manner, Message, Node, Pending, ask, request};
use crate::compiled::{Shape, SourceLine};
use crate::memory::Address;

/// A batch goes when it has this many bytes.
const BATCH_SIZE: usize = 64 << 10;
/// How many may be on their way from one thread.
const MAX_IN_FLIGHT: usize = 32;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Action {
    Put(Shape),
    Update(Atomic),
}

/// For each of its actions it has an address, and then any value.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    /// Each with the number of times that it comes in a row.
    actions: Vec<(Action, usize)>,
    /// That of the first action.
    line: Option<SourceLine>,
}

struct Sent {
    node: Node,
    pending: Pending,
    /// Whether it matters that it comes before the next.
    is_ordered: bool,
}

#[derive(Default)]
struct Outbox {
    /// By node.
    batches: Vec<Batch>,
    /// The nodes whose batches may hold something.
    started: Vec<Node>,
    sent: Vec<Sent>,
}

thread_local! {
    static OUTBOX: RefCell<Outbox> = RefCell::default();
}

pub fn get(line: SourceLine, to: Address, from: Address, shape: Shape) {
    let answer = |mut message: Message| {
        let (from, shape): (Address, Shape) = message.pop();
        Message(shape.packed(from))
    };
    let pending = request(
        before_reading(line, from, shape.size()),
        Manner::Quick,
        answer,
        Message::of(&(from, shape)),
    );
    shape.unpack(&mut pending.wait().0, to);
}

pub fn put(line: SourceLine, to: Address, from: Address, shape: Shape) {
    hold_back(line, to, Action::Put(shape), |batch| shape.pack(from, &mut batch.bytes));
}

pub fn update(line: SourceLine, place: Address, atomic: Atomic, operands: [u64; 2]) -> u64 {
    crate::task::wait();
    traffic::count(line, Kind::Atomic, atomic.size.into());
    let apply = |(place, atomic, operands)| Atomic::apply(atomic, place, operands);
    ask(place.node(), Manner::Quick, apply, (place, atomic, operands))
}

/// For an update whose order among the others that this thread makes does not matter.
#[inline]
pub fn update_later(line: SourceLine, place: Address, atomic: Atomic, operand: u64) {
    hold_back(line, place, Action::Update(atomic), |batch| {
        batch.bytes.extend(operand.to_ne_bytes())
    });
}

pub fn fetch_bytes(from: Address, size: usize) -> Vec<u8> {
    let answer = |mut message: Message| {
        let (from, size): (Address, usize) = message.pop();
        Message(from.read(size).to_vec())
    };
    request(
        before_reading(SourceLine::NONE, from, size),
        Manner::Quick,
        answer,
        Message::of(&(from, size)),
    )
    .wait()
    .0
}

pub fn store_bytes(to: Address, bytes: Vec<u8>) {
    let store = |mut message: Message| {
        message.pop::<Address>().write(&message.0);
        Message::default()
    };
    flush();
    traffic::count(SourceLine::NONE, Kind::Put, bytes.len());
    request(to.node(), Manner::Quick, store, Message(bytes).with(&to)).wait();
}

/// Returns once all that this thread has held back has happened.
pub fn flush() {
    // A thread that waits here may serve a request, which must leave the outbox alone.
    OUTBOX.with(|outbox| outbox.try_borrow_mut().iter_mut().for_each(|outbox| outbox.flush()));
}

fn before_reading(line: SourceLine, from: Address, size: usize) -> Node {
    let node = from.node();
    OUTBOX.with_borrow_mut(|outbox| {
        outbox.send(node);
        outbox.wait_for(|it| it.node == node);
    });
    traffic::count(line, Kind::Get, size);
    node
}

#[inline]
fn hold_back(line: SourceLine, place: Address, action: Action, add: impl FnOnce(&mut Batch)) {
    let node = place.node();
    OUTBOX.with_borrow_mut(|outbox| {
        if outbox.batches.len() <= node {
            outbox.batches.resize_with(node + 1, Batch::default);
        }
        let batch = &mut outbox.batches[node];
        match batch.actions.last_mut() {
            Some((last, count)) if *last == action => *count += 1,
            _ => batch.actions.push((action, 1)),
        }
        if batch.line.is_none() {
            batch.line = Some(line);
            outbox.started.push(node);
        }
        batch.bytes.extend(place.0.to_ne_bytes());
        add(batch);
        if batch.bytes.len() >= BATCH_SIZE {
            outbox.send(node);
        }
    });
}

impl Outbox {
    #[inline(never)]
    fn send(&mut self, node: Node) {
        let Some(Batch { bytes, actions, line: Some(line) }) =
            self.batches.get_mut(node).map(mem::take)
        else {
            return;
        };
        self.started.retain(|&it| it != node);
        let kind = match actions[0].0 {
            Action::Put(_) => Kind::Put,
            Action::Update(_) => Kind::Atomic,
        };
        // Two threads there may each take one batch.
        let is_ordered = actions.iter().any(|it| matches!(it.0, Action::Put(_)));
        let is_crowded = self.sent.len() >= MAX_IN_FLIGHT;
        self.wait_for(|it| is_crowded || it.node == node && (is_ordered || it.is_ordered));
        traffic::count(line, kind, bytes.len());
        let pending = request(node, Manner::Quick, carry_out, Message(bytes).with(&actions));
        self.sent.push(Sent { node, pending, is_ordered });
    }

    fn wait_for(&mut self, wanted: impl Fn(&Sent) -> bool) {
        self.sent.extract_if(.., |it| wanted(it)).for_each(|it| drop(it.pending.wait()));
    }

    fn flush(&mut self) {
        mem::take(&mut self.started).into_iter().for_each(|node| self.send(node));
        self.wait_for(|_| true);
    }
}

fn carry_out(mut message: Message) -> Message {
    let actions: Vec<(Action, usize)> = message.pop();
    let mut rest = &mut message.0[..];
    let word = |bytes: &[u8]| u64::from_ne_bytes(*bytes.first_chunk().expect("it has a word"));
    for (action, count) in actions {
        let size = size_of::<Address>()
            + match action {
                Action::Put(shape) => shape.size(),
                Action::Update(_) => size_of::<u64>(),
            };
        for entry in
            rest.split_off_mut(..count * size).expect("they were counted").chunks_exact_mut(size)
        {
            let (place, value) = entry.split_at_mut(size_of::<Address>());
            let place = Address(word(place) as usize).on(super::here());
            match action {
                Action::Put(shape) => shape.unpack(value, place),
                Action::Update(atomic) => _ = atomic.apply(place, [word(value), 0]),
            }
        }
    }
    Message::default()
}
