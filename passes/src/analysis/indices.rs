//! How the integers in an outlined loop depend on which iteration is running.

use std::cell::RefCell;

use belfry_dialects::ops::{BinaryOp, CastOp, For, If, View};
use belfry_dialects::{Operation, Value};
use rustc_hash::FxHashMap;

use super::arguments::OutlinedLoop;

/// An integer for which the host can find bounds before the launch.
#[derive(Clone, Copy)]
pub enum Term {
    /// The same in every iteration, and computed from captures alone.
    Invariant,
    Position,
    /// The counter of a serial loop whose bounds are invariant.
    Counter(For),
    Cast(CastOp, Value),
    Binary(BinaryOp, Value, Value),
}

/// The positions and counters that a term is made of, a bit for each.
type Variables = u64;

pub struct Indices {
    known: RefCell<FxHashMap<Value, Option<(Term, Variables)>>>,
}

impl Indices {
    pub fn of(source: &OutlinedLoop) -> Self {
        let positions = source.positions().into_iter().zip(0..);
        let positions = positions.map(|(it, number)| (it, Some((Term::Position, 1 << number))));
        let captures = source.captures().into_iter().map(|it| (it, Some((Term::Invariant, 0))));
        Self { known: RefCell::new(positions.chain(captures).collect()) }
    }

    /// As if nothing were known of these `parameters`.
    pub fn without(self, parameters: impl IntoIterator<Item = Value>) -> Self {
        self.known.borrow_mut().extend(parameters.into_iter().map(|it| (it, None)));
        self
    }

    pub fn term(&self, value: Value) -> Option<Term> {
        self.look_up(value).map(|(term, _)| term)
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        matches!(self.term(value), Some(Term::Invariant))
    }

    /// Whether `value` is computed from a term that varies, other than by way of memory.
    pub fn follows_a_term(&self, value: Value) -> bool {
        let mut pending = indexmap::IndexSet::from([value]);
        let mut searched = 0;
        while let Some(&next) = pending.get_index(searched) {
            searched += 1;
            match (self.term(next), next.definition()) {
                (Some(Term::Invariant), _) => {}
                (Some(_), _) => return true,
                (None, Some(definition)) if !matches!(definition.view(), View::Load(_)) => {
                    pending.extend(inputs_of(definition, next));
                }
                (None, _) => {}
            }
        }
        false
    }

    fn look_up(&self, value: Value) -> Option<(Term, Variables)> {
        if let Some(&known) = self.known.borrow().get(&value) {
            return known;
        }
        let found = match value.definition() {
            Some(definition) => self.classify(definition, value),
            None => self.classify_counter(value),
        };
        self.known.borrow_mut().insert(value, found);
        found
    }

    fn classify_counter(&self, value: Value) -> Option<(Term, Variables)> {
        let serial = value.block().parent().to::<For>()?;
        let is_regular = value == value.block().argument(0)
            && serial.step().as_constant() == Some(1)
            && self.is_invariant(serial.start())
            && self.is_invariant(serial.end());
        let depth = serial.ancestors().filter(|it| it.is::<For>()).count() as u32;
        is_regular.then_some((Term::Counter(serial), (1 as Variables).rotate_right(depth)))
    }

    fn classify(&self, definition: Operation, value: Value) -> Option<(Term, Variables)> {
        use BinaryOp::*;
        let inputs = inputs_of(definition, value);
        if is_repeatable(definition, value) && inputs.iter().all(|&it| self.is_invariant(it)) {
            return Some((Term::Invariant, 0));
        }
        let width = i64::from(value.ty().integer_width().filter(|&bits| bits > 1)?);
        let variables =
            |input: Value| self.look_up(input).filter(|_| input.ty().integer_width() > Some(1));
        if let Some(cast) = integer_cast(definition) {
            return Some((Term::Cast(cast, inputs[0]), variables(inputs[0])?.1));
        }
        let op = BinaryOp::from_name(definition.name())?;
        let (left, right) = (variables(inputs[0])?.1, variables(inputs[1])?.1);
        let has_tight_bounds = match op {
            Add | Multiply | MinSigned | MaxSigned | And => true,
            // Bounds on `i - i / 8 * 8` would forget that both sides move together.
            Subtract => left & right == 0,
            DivideSigned | DivideUnsigned | RemainderSigned | RemainderUnsigned => right == 0,
            ShiftRightSigned => inputs[1].as_constant().is_some_and(|it| (0..width).contains(&it)),
            _ => false,
        };
        has_tight_bounds.then_some((Term::Binary(op, inputs[0], inputs[1]), left | right))
    }
}

/// What `value`, a result of `definition`, is computed from. For an `if`, that is the condition and
/// what each arm yields.
pub fn inputs_of(definition: Operation, value: Value) -> Vec<Value> {
    let mut inputs = definition.operands();
    if definition.is::<If>() {
        let place = definition.results().iter().position(|&it| it == value);
        let ends = definition.regions().filter_map(|arm| arm.entry().terminator());
        inputs.extend(ends.filter_map(|end| Some(end.operands()[place?])));
    }
    inputs
}

/// Whether the host would get the same `value` from the same inputs.
fn is_repeatable(definition: Operation, value: Value) -> bool {
    let is_integer = value.ty().integer_width().is_some();
    match definition.view() {
        View::Extract(_) | View::Dim(_) => true,
        View::Constant(_) | View::Compare(_) | View::Select(_) | View::If(_) => is_integer,
        _ => {
            integer_cast(definition).is_some()
                || is_integer && BinaryOp::from_name(definition.name()).is_some()
        }
    }
}

fn integer_cast(operation: Operation) -> Option<CastOp> {
    use CastOp::{ExtendSigned, ExtendUnsigned, Truncate};
    let cast = CastOp::from_name(operation.name());
    cast.filter(|it| matches!(it, ExtendSigned | ExtendUnsigned | Truncate))
}
