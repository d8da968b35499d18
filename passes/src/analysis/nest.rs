//! An outlined loop as a tree of *levels*: its positions, and the counters of its inner loops.
//!
//! Each value is described by the levels that it varies with, which is a proof, and each access by
//! its pace along each level, which only guides choices.

use std::cell::RefCell;

use belfry_dialects::ops::{BinaryOp, CastOp, For, Function, Load, Variable, View};
use belfry_dialects::{Operation, SymbolTable, Value};
use rustc_hash::FxHashMap;

use super::accesses::{Access, reference_of, whole_of};
use super::arguments::OutlinedLoop;
use super::arrays::LocalArray;
use super::effects::Effects;
use super::layout::bytes_of;
use super::slices::inputs;
use crate::report::remarks::Reason;

pub struct Nest {
    pub body: Function,
    pub positions: Vec<Value>,
    /// The loads, stores and atomic updates of what is not the iteration's own, in order.
    pub touches: Vec<Operation>,
    /// Those of them that are of elements.
    pub accesses: Vec<Access>,
    levels: RefCell<FxHashMap<Value, Levels>>,
}

/// A bit for each position, and above those, one for each depth of inner loop.
type Levels = u64;
const POSITIONS: Levels = (1 << belfry_abi::MAX_RANK) - 1;
/// Of what an iteration or a trip has left in a variable or in memory.
const EVERY_LEVEL: Levels = !0;

/// How far something moves when one level takes a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Still,
    /// So many elements.
    Near(i64),
    Far,
    /// It depends on data.
    Scattered,
}

/// The least that a GPU reads from memory at a time, in bytes.
const SECTOR: usize = 32;

impl Pace {
    pub fn is_near(self) -> bool {
        matches!(self, Self::Near(_))
    }

    pub fn is_apart(self) -> bool {
        matches!(self, Self::Far | Self::Scattered)
    }
}

impl Nest {
    pub fn of(source: &OutlinedLoop) -> Result<Self, Reason> {
        match source.body.descendants().into_iter().any(|it| LocalArray::of(it).is_some()) {
            true => Err("it makes arrays".into()),
            false => Self::with_local_arrays(source),
        }
    }

    /// Their elements count as touches, though they are the iteration's own.
    pub fn with_local_arrays(source: &OutlinedLoop) -> Result<Self, Reason> {
        if source.has_tasks() {
            return Err("its iterations share a task's variables".into());
        }
        let mut touches = Vec::new();
        for operation in source.body.descendants() {
            match reference_of(operation) {
                Some(reference) if is_private(reference) => {}
                Some(_) if is_observing(operation) => {
                    return Err("its iterations may communicate".into());
                }
                Some(_) => touches.push(operation),
                None if LocalArray::of(operation).is_some() => {}
                None if Effects::of(operation).are_only(Effects::INDEXING | Effects::HEAP) => {}
                None => {
                    return Err("it prints, scans, or works with pointers or threads".into());
                }
            }
        }
        let positions = source.positions();
        let known = positions.iter().zip(0..).map(|(&it, bit)| (it, 1 << bit));
        let known = known.chain(source.captures().into_iter().map(|it| (it, 0)));
        let (levels, accesses) = (RefCell::new(known.collect()), touches.iter().copied());
        let accesses = accesses.filter_map(Access::of).collect();
        Ok(Self { body: source.body, positions, touches, accesses, levels })
    }

    /// The position in which the lanes of a warp differ.
    pub fn lanes(&self) -> Value {
        *self.positions.last().expect("a loop has a dimension")
    }

    /// The operations of the body, if it is one block.
    pub fn operations(&self) -> Option<Vec<Operation>> {
        let body = self.body.body();
        (body.blocks().count() == 1).then(|| body.entry().contents())
    }

    pub fn may_fail(&self) -> bool {
        Effects::inside(*self.body).may(Effects::FAIL)
    }

    /// Whether a block keeps bins, and so has little shared memory to spare.
    pub fn has_bins(&self) -> bool {
        self.touches.iter().any(|it| matches!(it.view(), View::Atomic(it) if it.bins().is_some()))
    }

    pub fn accesses_in(&self, scope: Operation) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(move |it| scope.contains(it.operation))
    }

    pub fn writes_in(&self, scope: Operation) -> impl Iterator<Item = Operation> {
        self.touches.iter().copied().filter(move |&it| !it.is::<Load>() && scope.contains(it))
    }

    /// The other touches in `scope` that may be of the same memory, if either writes.
    pub fn rivals(&self, touch: Operation, scope: Operation) -> impl Iterator<Item = Operation> {
        let is_rival = move |&other: &Operation| {
            other != touch
                && !(touch.is::<Load>() && other.is::<Load>())
                && touch.partition().zip(other.partition()).is_none_or(|(a, b)| a == b)
                && scope.contains(other)
        };
        self.touches.iter().copied().filter(is_rival)
    }

    pub fn varies_with(&self, value: Value, level: Value) -> bool {
        self.levels_of(value) & self.levels_of(level) != 0
    }

    /// Whether all iterations have the same `value` at the same place.
    pub fn is_uniform(&self, value: Value) -> bool {
        self.levels_of(value) & POSITIONS == 0
    }

    pub fn pace(&self, access: &Access, level: Value) -> Pace {
        let mut outer = access.element.operands();
        let last = outer.pop().expect("an array has a dimension");
        let size = bytes_of(access.array().ty().element());
        let moved = outer.into_iter().map(|it| self.step(it, level)).find(|&it| it != Pace::Still);
        match (moved, self.step(last, level)) {
            (Some(Pace::Scattered), _) | (_, Pace::Scattered) => Pace::Scattered,
            (Some(_), _) => Pace::Far,
            (_, Pace::Near(step)) if step.unsigned_abs() > (SECTOR / size.max(1)).max(1) as u64 => {
                Pace::Far
            }
            (_, pace) => pace,
        }
    }

    /// Whether it is contiguous from one row of iterations to the next, and not along a row.
    pub fn is_crosswise(&self, access: &Access, [row, column]: [Value; 2]) -> bool {
        self.pace(access, row).is_near() && self.pace(access, column) == Pace::Far
    }

    /// Whether a thread alone would go along memory here, and the lanes of a warp would not.
    pub fn walks_along(&self, access: &Access, inner: For) -> bool {
        self.pace(access, inner.counter()).is_near() && self.pace(access, self.lanes()).is_apart()
    }

    fn step(&self, value: Value, level: Value) -> Pace {
        use BinaryOp::*;
        use Pace::*;
        if value == level {
            return Near(1);
        } else if !self.varies_with(value, level) {
            return Still;
        }
        let Some(definition) = value.definition() else { return Scattered };
        let operands = definition.operands();
        let op = match (BinaryOp::from_name(definition.name()), definition.view()) {
            (Some(op), _) => op,
            (_, View::ArrayView(_)) => return Far,
            // As at the edge of a periodic or a clamped grid.
            (_, View::Select(_)) => {
                let moving = operands[1..].iter().find(|&&it| self.varies_with(it, level));
                return moving.map_or(Scattered, |&it| self.step(it, level));
            }
            _ if CastOp::from_name(definition.name()).is_some() => {
                return self.step(operands[0], level);
            }
            _ => return Scattered,
        };
        match (op, self.step(operands[0], level), self.step(operands[1], level)) {
            (_, Scattered, _) | (_, _, Scattered) => Scattered,
            (Add, Near(left), Near(right)) => Near(left.saturating_add(right)),
            (Subtract, Still, Near(step)) => Near(step.saturating_neg()),
            (Multiply, Near(step), Still) if let Some(factor) = operands[1].as_constant() => {
                Near(step.saturating_mul(factor))
            }
            (Add | MinSigned | MaxSigned, Still, pace) => pace,
            (Multiply | ShiftLeft, ..) => Far,
            (_, pace, Still) => pace,
            _ => Far,
        }
    }

    fn levels_of(&self, value: Value) -> Levels {
        if let Some(&known) = self.levels.borrow().get(&value) {
            return known;
        }
        let found = match (value.definition(), value.block().parent().to::<For>()) {
            (Some(it), _) if it.descendants_and_self().any(|it| self.may_see_a_store(it)) => {
                EVERY_LEVEL
            }
            (Some(it), _) => inputs(it).into_iter().fold(0, |all, it| all | self.levels_of(it)),
            (None, Some(inner)) if value == inner.counter() && inner.counts() => {
                let depth = inner.ancestors().filter(|it| it.is::<For>()).count() as u32;
                (1 as Levels).rotate_right(depth)
            }
            (None, _) => EVERY_LEVEL,
        };
        self.levels.borrow_mut().insert(value, found);
        found
    }

    /// Whether `operation` may read what its own iteration has written.
    pub fn may_see_a_store(&self, operation: Operation) -> bool {
        let Some(reference) = reference_of(operation) else { return false };
        let place = |touch| self.touches.iter().position(|&it| it == touch);
        let repeated =
            operation.ancestors().take_while(|&it| it != *self.body).filter(|&it| repeats(it));
        let repeated = repeated.last().or(Some(*self.body).filter(|&it| repeats(it)));
        let may_precede = |store| {
            place(store) < place(operation) || repeated.is_some_and(|it| it.contains(store))
        };
        is_private(reference) || self.rivals(operation, *self.body).any(may_precede)
    }
}

fn is_observing(operation: Operation) -> bool {
    matches!(operation.view(), View::Atomic(it) if it.result().is_used())
}

/// Whether it is to one of the iteration's own variables.
pub fn is_private(reference: Value) -> bool {
    whole_of(reference).defined_by::<Variable>().is_some()
}

/// Whether it is a loop, or has blocks that may form one.
pub fn repeats(operation: Operation) -> bool {
    operation.is_serial_loop() || operation.regions().any(|region| region.blocks().count() > 1)
}

pub fn holds_loop(operation: Operation) -> bool {
    operation.descendants_and_self().any(repeats)
}

/// What merges two sets of the totals of `inner`, if it is a reduction and still has them all.
pub fn combiner_of(inner: For, symbols: &SymbolTable) -> Option<Function> {
    let combiner: Function = symbols.find(inner.combine()?)?;
    (combiner.outputs() == Value::types(&inner.results())).then_some(combiner)
}
