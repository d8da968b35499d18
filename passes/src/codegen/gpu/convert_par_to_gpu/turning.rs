//! The mapping of a loop that walks one array along its rows and another along its columns.
//!
//! A block takes a square tile of the last two dimensions. The *crosswise* accesses, which are
//! contiguous in the dimension before the last, go through shared memory:
//!
//! 1. With its threads turned by a right angle, the block makes the crosswise loads.
//! 2. Each iteration runs, taking those values from the tile and leaving its crosswise stores there.
//! 3. Turned again, the block makes those stores.
//!
//! So every warp touches consecutive addresses. An iteration's loads all come before its stores,
//! and keep that order. A tile at the edge, which is not whole, runs its iterations as they are.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::ops::{Axis, BinaryOp, Grid, GridKind, IntPredicate, Store, ThreadQuery};
use belfry_dialects::{Builder, Operation, Value};

use super::grid::own_square;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::turning::{Step, Turning};
use crate::rewrite::splice::copy_of_body;

impl Turning {
    /// Runs the tile that the block's place in the grid numbers, if there is one.
    pub fn run(&self, b: &Builder, source: &OutlinedLoop, arguments: &Arguments) {
        let points = vec![self.side, self.side, 1];
        source
            .op
            .set_grid(Some(Grid { points, ..Grid::new(GridKind::Tiles, BLOCK_THREADS as usize) }));
        let (extents, side) = (&arguments.extents, b.i64(self.side as i64));
        let (rows, (origin, exists)) = (extents.len() - 2, own_square(b, extents, side));
        b.if_then(exists, |b| {
            let [height, width] = [rows, rows + 1]
                .map(|it| b.binary(BinaryOp::MinUnsigned, b.sub(extents[it], origin[it]), side));
            let size = b.mul(height, width);
            let tile = Tile { source, captures: &arguments.captures, origin: &origin };
            let is_whole = b.compare(IntPredicate::Equal, size, b.mul(side, side));
            let at_edge = |b: Builder| {
                let share = [thread(&b), size, b.i64(BLOCK_THREADS as i64)];
                let iterate = |b: Builder, number| {
                    _ = tile.iterate(&b, &b.delinearize(number, &[height, width]))
                };
                b.for_each(share, iterate).keep_rolled();
            };
            b.either(is_whole, |b| self.run_whole(&b, &tile), at_edge);
        });
    }

    fn run_whole(&self, b: &Builder, tile: &Tile) {
        let allocate =
            |step: &Step| step.tiled.map(|ty| b.block_memory(self.side * self.pitch(), ty));
        let memories: Vec<_> = self.accesses.iter().map(allocate).collect();
        let crosswise = || self.accesses.iter().filter(|it| it.tiled.is_some());
        if crosswise().any(|it| !it.writes) {
            self.sweep(b, tile, &memories, Phase::Fill);
            b.barrier();
        }
        self.sweep(b, tile, &memories, Phase::Run);
        if crosswise().any(|it| it.writes) {
            b.barrier();
            self.sweep(b, tile, &memories, Phase::Drain);
        }
    }

    /// A spare column puts the elements of a column in different banks.
    fn pitch(&self) -> usize {
        self.side + 1
    }

    /// Does one phase at each of the thread's points, with all the loads ahead of the stores.
    fn sweep(&self, b: &Builder, tile: &Tile, memories: &[Option<Value>], phase: Phase) {
        let side = b.i64(self.side as i64);
        let (start, mut stores) = (b.delinearize(thread(b), &[side, side]), Vec::new());
        for line in (0..self.side).step_by(BLOCK_THREADS as usize / self.side) {
            let mut point = [b.add(start[0], b.i64(line as i64)), start[1]];
            if phase != Phase::Run {
                point.reverse();
            }
            let slot = b.add(b.mul(point[0], b.i64(self.pitch() as i64)), point[1]);
            let copy = tile.iterate(b, &point);
            let mut kept = Vec::new();
            for (step, memory) in self.accesses.iter().zip(memories) {
                let at = Builder::after(copy[step.place]);
                let slot = memory.zip(step.tiled).map(|(start, ty)| at.deref(start, slot, ty));
                kept.extend(phase.redirect(&at, copy[step.place], slot));
            }
            // Around the body itself, only addresses are wanted.
            if phase != Phase::Run {
                erase_unused(copy.into_iter().filter(|it| !kept.contains(it)));
            }
            stores.append(&mut kept);
        }
        stores.into_iter().for_each(|store| _ = b.insert(store));
    }
}

/// Erases those of `operations` whose results nothing else needs, whatever their effects.
fn erase_unused(operations: impl DoubleEndedIterator<Item = Operation>) {
    let is_unused = |it: &Operation| !it.results().into_iter().any(Value::is_used);
    operations.rev().filter(is_unused).for_each(Operation::erase);
}

/// The three steps that the head of this file lists.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Fill,
    Run,
    Drain,
}

impl Phase {
    /// Makes a copy of an access use its `slot` in the tile. Returns the store to make, if any.
    fn redirect(self, b: &Builder, access: Operation, slot: Option<Value>) -> Option<Operation> {
        match (self, access.to::<Store>(), slot) {
            (Self::Fill, None, Some(slot)) => Some(*b.make_store(access.result(), slot)),
            (Self::Run, None, Some(slot)) => {
                access.replace_with(&[b.load(slot)]);
                None
            }
            (Self::Run, Some(store), Some(slot)) => {
                let into_tile = b.make_store(store.value(), slot);
                store.erase();
                Some(*into_tile)
            }
            (Self::Run, Some(_), None) => Some(access),
            (Self::Drain, Some(store), Some(slot)) => {
                store.set_operands(&[b.load(slot), store.reference()]);
                Some(access)
            }
            _ => None,
        }
    }
}

struct Tile<'a> {
    source: &'a OutlinedLoop,
    captures: &'a [Value],
    /// The positions of its first iteration.
    origin: &'a [Value],
}

impl Tile<'_> {
    /// Copies the body for one row and column of the tile, and returns the copy's operations.
    fn iterate(&self, b: &Builder, point: &[Value]) -> Vec<Operation> {
        let mut positions = self.origin.to_vec();
        let moved = positions.iter_mut().rev().zip(point.iter().rev());
        moved.for_each(|(position, &offset)| *position = b.add(*position, offset));
        copy_of_body(b, self.source.body, &[&positions, self.captures])
    }
}

fn thread(b: &Builder) -> Value {
    b.thread_query(ThreadQuery::ThreadIndex, Axis::X)
}
