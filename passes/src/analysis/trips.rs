//! What the trips of an inner loop have to do with each other.

use belfry_dialects::ops::{Atomic, AtomicUpdate, BinaryOp, CastOp, For, Load, Store, View};
use belfry_dialects::{Operation, Type, Value};
use rustc_hash::FxHashSet;

use super::accesses::{Access, whole_of};
use super::effects::{Effects, is_speculable};
use super::nest::{Nest, is_private};
use super::slices::{inputs, is_inside};

/// What must hold at run time for some accesses never to meet in different trips.
#[derive(Default)]
pub struct Provisos {
    /// Pairs of arrays that must not overlap.
    pub apart: Vec<(Value, Value)>,
    /// Whether the trips must be too few to wrap a 32-bit index.
    pub needs_short_count: bool,
}

impl Provisos {
    /// For the writes of `inner` and the `others` among its nest's touches. The error is a write
    /// whose element two trips may share.
    pub fn of(
        nest: &Nest,
        inner: For,
        is_other: impl Fn(Operation) -> bool,
    ) -> Result<Self, Operation> {
        let mut provisos = Self::default();
        for write in nest.writes_in(*inner) {
            let rivals = nest.rivals(write, *nest.body).chain([write]).filter(|&it| is_other(it));
            for rival in rivals.filter(|&it| !commute(write, it)) {
                let (one, other) = Access::of(write).zip(Access::of(rival)).ok_or(write)?;
                if one.array() != other.array() {
                    provisos.apart.push((one.array(), other.array()));
                } else {
                    let width = separation(inner, &one, &other).ok_or(write)?;
                    provisos.needs_short_count |= width == Width::Narrow;
                }
            }
        }
        Ok(provisos)
    }
}

/// Whether both are atomic updates whose order is open.
fn commute(one: Operation, other: Operation) -> bool {
    use AtomicUpdate::*;
    let [one, other] = [one, other].map(|it| it.to().map(Atomic::update));
    one == other
        && !matches!(one, None | Some(Read | Exchange | CompareExchange | Increment | Decrement))
}

/// The narrowest type that a coordinate passes through.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Full,
    Narrow,
}

/// Whether the two are of one element in any one trip, and of another in each other trip.
pub fn share_own_element(inner: For, one: &Access, other: &Access) -> bool {
    one.is_comparable_with(other)
        && one.place() == other.place()
        && one.coordinates().into_iter().any(|it| follows(inner, it) == Some(Width::Full))
}

/// Finds a coordinate that two accesses to an array share, and that no two trips do.
fn separation(inner: For, one: &Access, other: &Access) -> Option<Width> {
    let pairs = one.coordinates().into_iter().zip(other.coordinates());
    let mut shared =
        pairs.filter(|(first, second)| first == second && one.is_comparable_with(other));
    shared.find_map(|(coordinate, _)| follows(inner, coordinate))
}

/// Whether `value` is the counter, or a small multiple of it, plus what no trip changes.
fn follows(inner: For, value: Value) -> Option<Width> {
    let Some(definition) = value.definition() else {
        return (value == inner.counter()).then_some(Width::Full);
    };
    let is_small =
        |it: Value| it.as_constant().is_some_and(|it| (1..1 << 16).contains(&it.unsigned_abs()));
    match (BinaryOp::from_name(definition.name()), &definition.operands()[..]) {
        (Some(BinaryOp::Add | BinaryOp::Subtract), &[moving, fixed] | &[fixed, moving])
            if !is_inside(fixed, *inner) =>
        {
            follows(inner, moving)
        }
        (Some(BinaryOp::Multiply), &[moving, factor]) if is_small(factor) => {
            (moving == inner.counter()).then_some(Width::Full)
        }
        (None, &[operand]) => match CastOp::from_name(definition.name())? {
            CastOp::ExtendSigned | CastOp::ExtendUnsigned => follows(inner, operand),
            CastOp::Truncate if value.ty() == Type::i32() => {
                follows(inner, operand).map(|_| Width::Narrow)
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether a trip may leave something for later in a variable of the iteration.
pub fn changes_outer_variable(inner: For) -> bool {
    let targets =
        inner.descendants().into_iter().filter(|it| it.is::<Store>() || it.is::<Atomic>());
    let mut targets = targets.filter_map(super::accesses::reference_of).map(whole_of);
    targets.any(|it| is_private(it) && !is_inside(it, *inner))
}

/// The one operator by which `end` comes from `start`, if nothing else looks at what lies between.
pub fn accumulation(start: Value, end: Value) -> Option<BinaryOp> {
    let mut chain = Chain::default();
    chain.leads(start, end).then_some(())?;
    let is_private = |value: &Value| value.users().iter().all(|it| chain.steps.contains(it));
    let between = chain.values.iter().filter(|&&it| it != end);
    let is_plain = between.chain([&start]).all(is_private) && end.users().len() == 1;
    chain.operator.filter(|_| is_plain)
}

#[derive(Default)]
struct Chain {
    operator: Option<BinaryOp>,
    values: FxHashSet<Value>,
    steps: FxHashSet<Operation>,
}

impl Chain {
    fn leads(&mut self, start: Value, end: Value) -> bool {
        use BinaryOp::*;
        if start == end || self.values.contains(&end) {
            return true;
        }
        let Some(step) = end.definition().filter(|&it| start.block().ancestor_of(it).is_some())
        else {
            return false;
        };
        let (operands, place) = (step.operands(), step.results().iter().position(|&it| it == end));
        let exits = Vec::from_iter(step.regions().filter_map(|it| it.entry().terminator()));
        let yielded = |exit: &Operation| exit.operands()[place.expect("it is a result")];
        let leads = match (BinaryOp::from_name(step.name()), step.view()) {
            (Some(op @ (Subtract | SubtractFloat)), _) => self.takes(
                if op == Subtract { Add } else { AddFloat },
                start,
                operands[0],
                operands[1],
            ),
            (Some(op @ (Add | And | Or | Xor | AddFloat)), _) => {
                self.takes(op, start, operands[0], operands[1])
                    || self.takes(op, start, operands[1], operands[0])
            }
            (_, View::Select(_)) => {
                self.leads(start, operands[1]) && self.leads(start, operands[2])
            }
            (_, View::If(_)) => exits.iter().all(|exit| self.leads(start, yielded(exit))),
            (_, View::For(inner)) => {
                let place = place.expect("it is a result");
                let op = accumulation(inner.carried()[place], inner.yielded()[place]);
                op.is_some_and(|op| *self.operator.get_or_insert(op) == op)
                    && self.leads(start, inner.initial()[place])
            }
            _ => false,
        };
        if leads {
            self.values.insert(end);
            self.steps.extend(exits.into_iter().chain([step]));
        }
        leads
    }

    fn takes(&mut self, op: BinaryOp, start: Value, total: Value, term: Value) -> bool {
        let is_chained = |chain: &Self| term == start || chain.values.contains(&term);
        self.leads(start, total)
            && !is_chained(self)
            && !Self::default().leads(start, term)
            && *self.operator.get_or_insert(op) == op
    }
}

/// The operations of a trip that may run ahead of the trips before it, even twice or in another
/// thread. `may_load` says whether those trips leave alone what a load reads.
pub fn early_operations(
    nest: &Nest,
    inner: For,
    may_load: impl Fn(Operation) -> bool,
) -> Vec<Operation> {
    let mut late: FxHashSet<_> = inner.carried().into_iter().collect();
    // What a repetition may find changed, so that it is no index to rely on.
    let mut unreliable = FxHashSet::default();
    let mut early = Vec::new();
    for operation in inner.trip() {
        let inputs = inputs(operation);
        let is_reliable = !inputs.iter().any(|it| unreliable.contains(it));
        let rivals = || nest.rivals(operation, *inner);
        let is_first = |write| {
            inner.body().entry().ancestor_of(write).is_some_and(|it| operation.precedes(it))
        };
        let is_early = !inputs.iter().any(|it| late.contains(it))
            && match operation.view() {
                View::Load(load) => {
                    is_reliable
                        && !is_private(load.reference())
                        && rivals().all(is_first)
                        && may_load(operation)
                }
                View::Element(_) | View::ElementAt(_) => true,
                View::Check(_) | View::CheckBounds(_) => is_reliable,
                _ => is_speculable(operation) || is_reliable && operation.is_arithmetic(),
            };
        if is_early {
            early.push(operation);
            if !is_reliable || operation.is::<Load>() && rivals().next().is_some() {
                unreliable.extend(operation.results());
            }
        } else if operation.descendants_and_self().any(|it| Effects::of(it).may(Effects::FAIL)) {
            break;
        } else {
            late.extend(operation.results());
        }
    }
    early
}
