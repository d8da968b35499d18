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
use belfry_dialects::ops::{Atomic, Axis, BinaryOp, IntPredicate, Store, ThreadQuery};
use belfry_dialects::{Builder, Operation, Type, Value};

use super::grid::block_number;
use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::checks::checks_of;
use crate::analysis::indices::{Indices, Stride};
use crate::report::remarks::Reason;
use crate::rewrite::splice::copy_of_body;

/// More would keep fewer blocks on a multiprocessor than it needs to hide memory's latency.
const MAX_SHARED_BYTES: usize = 18 << 10;
/// For all the iterations of a thread, each of which is a copy of the body.
const MAX_OPERATIONS: usize = 640;

pub struct Tiling {
    pub side: usize,
    /// Every access, by its place in the body.
    accesses: Vec<Step>,
}

#[derive(Clone, Copy)]
struct Step {
    place: usize,
    writes: bool,
    /// The type of its tile, if it is crosswise.
    tiled: Option<Type>,
}

impl Tiling {
    pub fn of(source: &OutlinedLoop) -> Result<Self, Reason> {
        let [.., row, column] = source.positions()[..] else {
            return Err("it has one dimension".into());
        };
        let (accesses, indices) = (accesses_of(source)?, Indices::of(source));
        let is_crosswise = |access: &Access| {
            access.stride(row, &indices) == Stride::Unit
                && access.stride(column, &indices) == Stride::Other
                // Its address is computed again in another phase, where memory may differ.
                && access.components().iter().all(|&index| indices.term(index).is_some())
        };
        let crosswise: Vec<_> = accesses.iter().map(is_crosswise).collect();
        if !crosswise.contains(&true) {
            return Err("no access walks down a column".into());
        }
        check_order(source, &accesses, &crosswise, &indices)?;
        Self::choose_side(source, &accesses, &crosswise)
    }

    fn choose_side(
        source: &OutlinedLoop,
        accesses: &[Access],
        crosswise: &[bool],
    ) -> Result<Self, Reason> {
        let operations = source.body.body().entry().operations();
        let step = |(access, &is_crosswise): (&Access, _)| Step {
            place: operations.iter().position(|&it| it == access.operation).expect("it is certain"),
            writes: access.writes(),
            tiled: Some(access.moved_type()).filter(|_| is_crosswise),
        };
        let accesses: Vec<_> = accesses.iter().zip(crosswise).map(step).collect();
        let bytes: usize =
            accesses.iter().filter_map(|it| Some(source.form.size_of(it.tiled?))).sum();
        let length = source.body.descendants().len();
        let fits = |&side: &usize| {
            side * (side + 1) * bytes <= MAX_SHARED_BYTES
                && side * side / BLOCK_THREADS as usize * length <= MAX_OPERATIONS
        };
        let side = [64, 32, 16].into_iter().find(fits).ok_or("an iteration is too large")?;
        Ok(Self { side, accesses })
    }

    /// Runs the tile that the block's place in the grid numbers, if there is one.
    pub fn run(&self, b: &Builder, source: &OutlinedLoop, arguments: &Arguments) {
        source.op.set_points(Some(vec![1; Axis::ALL.len()])).set_tile(Some(self.side));
        let (extents, side) = (&arguments.extents, b.i64(self.side as i64));
        let rows = extents.len() - 2;
        let mut tiles = extents.clone();
        for extent in &mut tiles[rows..] {
            let below = b.binary(BinaryOp::DivideUnsigned, b.sub(*extent, b.i64(1)), side);
            *extent = b.add(below, b.i64(1));
        }
        let mut origin = b.delinearize(block_number(b), &tiles);
        let exists = b.compare(IntPredicate::LessUnsigned, origin[0], tiles[0]);
        origin[rows..].iter_mut().for_each(|place| *place = b.mul(*place, side));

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

/// The phases keep the order of an iteration's accesses only if it has this form.
fn check_order(
    source: &OutlinedLoop,
    accesses: &[Access],
    crosswise: &[bool],
    indices: &Indices,
) -> Result<(), Reason> {
    let is_overtaken = |(place, early): (usize, &Access)| {
        let mut later = accesses.iter().zip(crosswise).skip(place + 1);
        let may_meet = |it: &Access| {
            early.operation.partition().zip(it.operation.partition()).is_none_or(|(a, b)| a == b)
        };
        early.writes()
            && later.any(|(late, &is_crosswise)| {
                !late.writes() || crosswise[place] && !is_crosswise && may_meet(late)
            })
    };
    if source.combine.is_some() {
        Err("it reduces".into())
    } else if !checks_of(source, indices).is_empty() {
        Err("a check in it may fail".into())
    } else if !accesses.iter().all(|it| it.is_certain() && !it.operation.is::<Atomic>()) {
        Err("an access is atomic, conditional or in an inner loop".into())
    } else if accesses.iter().enumerate().any(is_overtaken) {
        Err("an access must follow one of its stores".into())
    } else {
        Ok(())
    }
}

fn thread(b: &Builder) -> Value {
    b.thread_query(ThreadQuery::ThreadIndex, Axis::X)
}
