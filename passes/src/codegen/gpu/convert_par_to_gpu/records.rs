//! Loads and stores of long [`Run`]s, which the lanes of a warp make for each other.
//!
//! The lanes take the words of all 32 runs in turn, and so touch neighbouring addresses. Each asks a
//! word's owner where its run starts. The words go to and from their owners through shared memory.
//! A warp that is not whole makes its accesses as they were written.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{Axis, ThreadQuery};
use belfry_dialects::{Builder, Operation, Type, Value};

use super::grid::thread_in_block;
use super::lanes::WARP;
use super::words;
use crate::analysis::accesses::{Access, reference_of};
use crate::analysis::layout::WORD;
use crate::analysis::nest::Nest;
use crate::analysis::records::{MAX_BYTES, Run};

/// Changes the body, which must be a copy for a kernel whose last dimension has this `extent`.
pub fn move_side_by_side(nest: &Nest, extent: Value) {
    let (runs, b) =
        (Run::all(nest), Builder::at_start(nest.body.body().entry(), nest.body.location()));
    let (thread, warp) = (thread_in_block(&b).0, b.i64(WARP));
    let (lane, words) = (b.rem(thread, warp), WARP as usize * (MAX_BYTES / WORD + 1));
    let is_in_one_row = b.equals(b.rem(b.thread_query(ThreadQuery::BlockSize, Axis::X), warp), 0);
    let is_whole =
        b.and(is_in_one_row, b.is_below(b.add(b.sub(nest.lanes(), lane), b.i64(WARP - 1)), extent));
    let all = b.block_memory(words * (BLOCK_THREADS / WARP as u64) as usize, Type::i64());
    let memory = b.offset(all, b.mul(b.div(thread, warp), b.i64(words as i64)), Type::i64());
    let mover = Mover { lane: b.narrow(lane), is_whole, memory };
    runs.iter().for_each(|run| if run.writes() { mover.store(run) } else { mover.load(run) });
}

struct Mover {
    lane: Value,
    is_whole: Value,
    memory: Value,
}

impl Mover {
    fn load(&self, run: &Run) {
        let (b, start) = start_of(run, |one, other| one.precedes(other));
        let types = Vec::from_iter(run.parts.iter().map(|(it, _)| it.moved_type()));
        let together = |b: Builder| {
            let mut own = Vec::new();
            for piece in pieces(run) {
                let places = self.places(&b, run, start, piece);
                let loaded =
                    Vec::from_iter(places.iter().map(|&(place, _)| like(run, b.load(place))));
                b.sync_warp(b.i32(-1));
                loaded.into_iter().zip(places).for_each(|(word, (_, slot))| b.store(word, slot));
                b.sync_warp(b.i32(-1));
                own.extend(
                    self.own_slots(&b, run, piece).flat_map(|slot| words::split(&b, b.load(slot))),
                );
            }
            let mut own = own.into_iter();
            types.iter().map(|&ty| words::join(&b, ty, &mut own)).collect()
        };
        let alone = |b: Builder| {
            let load = |(it, offset): &(Access, usize)| {
                like(run, b.load(b.as_reference(b.offset_bytes(start, *offset), it.moved_type())))
            };
            run.parts.iter().map(load).collect()
        };
        let values = b.if_else(self.is_whole, &types, together, alone);
        run.parts
            .iter()
            .zip(values)
            .for_each(|((it, _), value)| it.operation.replace_with(&[value]));
    }

    fn store(&self, run: &Run) {
        let (b, start) = start_of(run, |one, other| other.precedes(one));
        let stores = Vec::from_iter(run.parts.iter().map(|(it, _)| it.operation));
        let together = |b: Builder| {
            let mut own = stores
                .iter()
                .flat_map(|it| words::split(&b, it.operands()[0]))
                .collect::<Vec<_>>()
                .into_iter();
            for piece in pieces(run) {
                b.sync_warp(b.i32(-1));
                self.own_slots(&b, run, piece)
                    .for_each(|slot| b.store(words::join(&b, word_of(run), &mut own), slot));
                b.sync_warp(b.i32(-1));
                for (place, slot) in self.places(&b, run, start, piece) {
                    in_partition_of(run, *b.make_store(b.load(slot), place));
                }
            }
            b.sync_warp(b.i32(-1));
        };
        let choice = b.scf_if(self.is_whole, &[]);
        let [whole, alone] =
            [choice.then_region(), choice.else_region()].map(|it| b.in_block(it.entry()));
        together(whole);
        stores.into_iter().for_each(|store| _ = alone.insert(store));
        [whole, alone].iter().for_each(|b| b.scf_yield(&[]));
    }

    /// Where this lane finds each of its words of a `piece`, in memory and in shared memory.
    fn places(
        &self,
        b: &Builder,
        run: &Run,
        start: Value,
        (first, count): Piece,
    ) -> Vec<(Value, Value)> {
        let place = |turn: i32| {
            let number = b.add(self.lane, b.i32(turn * WARP as i32));
            let (owner, word) = (b.div(number, b.i32(count)), b.rem(number, b.i32(count)));
            let theirs = words::fetch(b, start, owner, b.i32(-1));
            (
                b.deref(theirs, b.widen(b.add(word, b.i32(first))), word_of(run)),
                self.slot(b, run, count, [owner, word]),
            )
        };
        (0..count).map(place).collect()
    }

    fn own_slots(&self, b: &Builder, run: &Run, (_, count): Piece) -> impl Iterator<Item = Value> {
        Vec::from_iter((0..count).map(|word| self.slot(b, run, count, [self.lane, b.i32(word)])))
            .into_iter()
    }

    /// An odd pitch puts the owners' words in different banks.
    fn slot(&self, b: &Builder, run: &Run, count: i32, [owner, word]: [Value; 2]) -> Value {
        b.deref(self.memory, b.widen(b.add(b.mul(owner, b.i32(count | 1)), word)), word_of(run))
    }
}

/// The number of its first word, and how many it has.
type Piece = (i32, i32);

fn pieces(run: &Run) -> impl Iterator<Item = Piece> {
    let words = run.bytes / run.word;
    let length = words.div_ceil(run.bytes.div_ceil(MAX_BYTES));
    (0..words).step_by(length).map(move |first| (first as i32, length.min(words - first) as i32))
}

/// A builder at the part that `wins` against the others, and the address of the run.
fn start_of(run: &Run, wins: impl Fn(Operation, Operation) -> bool) -> (Builder, Value) {
    let parts = run.parts.iter().map(|(it, offset)| (it.operation, *offset));
    let (part, offset) =
        parts.reduce(|best, it| if wins(it.0, best.0) { it } else { best }).expect("it has parts");
    let b = Builder::before(part);
    let address = b.address(reference_of(part).expect("it is an access"));
    (b, b.offset(address, b.i64(-(offset as i64)), Type::i8()))
}

fn word_of(run: &Run) -> Type {
    Type::integer(8 * run.word as u32)
}

fn in_partition_of(run: &Run, access: Operation) {
    run.parts[0].0.operation.partition().into_iter().for_each(|it| access.set_partition(it));
}

/// Puts the load of `value` in the run's partition.
fn like(run: &Run, value: Value) -> Value {
    in_partition_of(run, value.definition().expect("it is a result"));
    value
}
