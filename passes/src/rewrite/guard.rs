//! A test on the host, before a launch, of something that will hold in every iteration.
//!
//! The host repeats the loop's invariant arithmetic, and follows the rest with a low and a high
//! bound for each value. Whatever could make those bounds wrong, such as an overflow, is one more
//! condition of the test. The test itself never faults, whatever the values are.

use belfry_abi::HOST;
use belfry_dialects::ops::{
    ArrayView, BinaryOp, CastOp, CheckBounds, DimField, IntPredicate, View,
};
use belfry_dialects::{Builder, Operation, Type, Value};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scope;
use crate::analysis::arrays::given_dim;
use crate::analysis::checks::{Condition, Proof};
use crate::analysis::indices::{Indices, Term, inputs_of};
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::linear::Linear;

pub struct Guard {
    pub b: Builder,
    conditions: IndexSet<Value>,
    repeated: FxHashMap<Value, Value>,
    intervals: FxHashMap<Value, Interval>,
    /// The array, dimension and index of each test for bounds so far.
    tested: FxHashSet<(Value, usize, Value)>,
}

/// A guard, as one of the loops that it stands before sees it.
pub struct LoopGuard<'a> {
    guard: &'a mut Guard,
    site: &'a LaunchSite,
    indices: &'a Indices,
}

/// Inclusive bounds, as signed `i64`s, which themselves lie in `-2^bits..2^bits`.
#[derive(Clone, Copy)]
struct Interval {
    low: Value,
    high: Value,
    bits: u32,
}

/// More than any array needs, and leaves room for sums and small factors.
const USUAL_BITS: u32 = 48;

impl Guard {
    pub fn before(operation: Operation) -> Self {
        let (conditions, repeated, intervals, tested) = Default::default();
        Self { b: Builder::before(operation), conditions, repeated, intervals, tested }
    }

    pub fn of_loop<'a>(&'a mut self, site: &'a LaunchSite, indices: &'a Indices) -> LoopGuard<'a> {
        LoopGuard { guard: self, site, indices }
    }

    /// Forgets what it knows of a loop's values, since the same loop may come with other operands.
    pub fn forget_loop(&mut self) {
        (self.repeated, self.intervals, self.tested) = Default::default();
    }

    pub fn require(&mut self, condition: Value) {
        self.conditions.insert(condition);
    }

    pub fn require_that(&mut self, left: Value, predicate: IntPredicate, right: Value) {
        self.require(self.b.compare(predicate, left, right));
    }

    /// Requires that two arrays have no element in common.
    pub fn require_apart(&mut self, one: Value, other: Value) {
        self.require_that(self.b.storage(one), IntPredicate::NotEqual, self.b.storage(other));
    }

    /// Requires that the task is on a GPU, which holds all the `arrays`.
    pub fn require_on_gpu(&mut self, arrays: &[Value], scope: &mut Scope) {
        let here = scope.current_sublocale(&self.b);
        self.require_that(here, IntPredicate::NotEqual, self.b.i64(HOST));
        for &array in arrays {
            self.require_that(self.b.sublocale(array), IntPredicate::Equal, here);
        }
    }

    /// It does not use the array if it can tell from where that is made.
    pub fn dim(&self, array: Value, dimension: usize, field: DimField) -> Value {
        given_dim(array, dimension, field).unwrap_or_else(|| self.b.dim(array, dimension, field))
    }

    /// Whether all the conditions hold. `None` if there are none.
    pub fn finish(self) -> Option<Value> {
        self.conditions.into_iter().reduce(|all, next| self.b.and(all, next))
    }

    fn require_at_least(&mut self, value: Value, least: i64) {
        let least = self.b.int(value.ty(), least);
        self.require_that(value, IntPredicate::GreaterOrEqualSigned, least);
    }

    /// `divisor`, which must be positive, or else something that is safe to divide by.
    fn divisor(&mut self, divisor: Value) -> Value {
        self.require_at_least(divisor, 1);
        self.b.binary(BinaryOp::MaxSigned, divisor, self.b.int(divisor.ty(), 1))
    }

    fn narrow(&mut self, interval: Interval, bits: u32) -> Interval {
        if interval.bits <= bits {
            return interval;
        }
        self.require_at_least(interval.low, -1 << bits);
        self.require_that(interval.high, IntPredicate::LessSigned, self.b.i64(1 << bits));
        Interval { bits, ..interval }
    }

    fn combine(&mut self, op: BinaryOp, left: Interval, right: Interval) -> Interval {
        use BinaryOp::*;
        let b = self.b;
        let each = |low, high| [b.binary(op, left.low, low), b.binary(op, left.high, high)];
        let wider = left.bits.max(right.bits);
        let ([low, high], bits) = match op {
            Add => (each(right.low, right.high), wider + 1),
            Subtract => (each(right.high, right.low), wider + 1),
            MinSigned | MaxSigned | ShiftRightSigned => (each(right.low, right.high), wider),
            Multiply => return self.multiply(left, right),
            DivideSigned | DivideUnsigned => {
                self.require_at_least(left.low, 0);
                let divisor = self.divisor(right.low);
                (each(divisor, divisor), left.bits)
            }
            // It has the sign of the dividend, and is no further from zero.
            RemainderSigned => {
                self.require_at_least(right.low, 1);
                let (zero, most) = (b.i64(0), b.sub(right.high, b.i64(1)));
                let low =
                    b.binary(MaxSigned, b.binary(MinSigned, left.low, zero), b.sub(zero, most));
                let high = b.binary(MinSigned, b.binary(MaxSigned, left.high, zero), most);
                ([low, high], left.bits.min(right.bits))
            }
            RemainderUnsigned | And => {
                let gap = i64::from(op != And);
                self.require_at_least(left.low, 0);
                self.require_at_least(right.low, gap);
                let most = b.sub(right.high, b.i64(gap));
                ([b.i64(0), b.binary(MinSigned, left.high, most)], left.bits.min(right.bits))
            }
            _ => unreachable!("no term has this operator"),
        };
        Interval { low, high, bits }
    }

    fn multiply(&mut self, mut left: Interval, mut right: Interval) -> Interval {
        if left.bits + right.bits >= 63 {
            (left, right) = (self.narrow(left, 31), self.narrow(right, 31));
        }
        let b = self.b;
        let corners = [left.low, left.high].map(|it| [b.mul(it, right.low), b.mul(it, right.high)]);
        let extreme = |op| {
            let [first, second] = corners.map(|[one, other]| b.binary(op, one, other));
            b.binary(op, first, second)
        };
        let bits = left.bits + right.bits + 1;
        Interval { low: extreme(BinaryOp::MinSigned), high: extreme(BinaryOp::MaxSigned), bits }
    }
}

impl LoopGuard<'_> {
    pub fn require(&mut self, proof: Proof) {
        match proof {
            Proof::InBounds(check) => self.require_in_bounds(check),
            Proof::Holds(condition) => {
                let enough = Condition::of(condition, self.indices).expect("it is a proof");
                let condition = self.holds(&enough);
                self.guard.require(condition);
            }
        }
    }

    fn holds(&mut self, condition: &Condition) -> Value {
        let b = self.guard.b;
        match condition {
            &Condition::Invariant(value) => self.repeat(value),
            &Condition::Ordered(predicate, less, more) => {
                b.compare(predicate, self.interval(less).high, self.interval(more).low)
            }
            Condition::Both(sides) => b.and(self.holds(&sides[0]), self.holds(&sides[1])),
            Condition::Either(sides) => b.or(self.holds(&sides[0]), self.holds(&sides[1])),
        }
    }

    /// The host's equal of a fact about an array, or about a slice that the loop makes.
    fn dim(&mut self, array: Value, dimension: usize, field: DimField) -> Value {
        match array.defined_by::<ArrayView>() {
            Some(slice) => self.repeat(slice.dim(dimension, field)),
            None => {
                let array = self.repeat(array);
                self.guard.dim(array, dimension, field)
            }
        }
    }

    fn require_in_bounds(&mut self, check: CheckBounds) {
        let array = check.array();
        for (dimension, index) in check.indices().into_iter().enumerate() {
            if self.guard.tested.insert((array, dimension, index)) {
                let (Interval { low, high, .. }, b) = (self.interval(index), self.guard.b);
                let [first, count] =
                    [DimField::First, DimField::Count].map(|it| self.dim(array, dimension, it));
                self.guard.require_that(low, IntPredicate::GreaterOrEqualSigned, first);
                self.guard.require_that(b.sub(high, first), IntPredicate::LessUnsigned, count);
            }
        }
    }

    /// Requires that a term lies in `-2^bits..2^bits`.
    pub fn require_bits(&mut self, value: Value, bits: u32) {
        let interval = self.interval(value);
        self.guard.narrow(interval, bits);
    }

    /// What `value`, which is `linear`, is at position 0. Requires that it does not wrap.
    pub fn offset(&mut self, value: Value, linear: &Linear) -> Value {
        if linear.may_wrap {
            self.interval(value);
        }
        let b = self.guard.b;
        linear.invariants.iter().fold(b.i64(linear.constant), |sum, &(invariant, factor)| {
            let wide = b.cast(CastOp::ExtendSigned, self.repeat(invariant), Type::i64());
            b.add(sum, b.mul(wide, b.i64(factor)))
        })
    }

    /// The host's equal of an invariant.
    pub fn repeat(&mut self, value: Value) -> Value {
        if let Some(&known) = self.guard.repeated.get(&value) {
            return known;
        }
        let repeated = match value.definition() {
            Some(definition) => self.repeat_operation(definition, value),
            None => self.site.operand(value).expect("an invariant argument is a capture"),
        };
        self.guard.repeated.insert(value, repeated);
        repeated
    }

    fn repeat_operation(&mut self, definition: Operation, value: Value) -> Value {
        use BinaryOp::*;
        let b = self.guard.b;
        let mut inputs: Vec<_> =
            inputs_of(definition, value).into_iter().map(|it| self.repeat(it)).collect();
        if let View::If(_) = definition.view() {
            return b.select(inputs[0], inputs[1], inputs[2]);
        }
        match BinaryOp::from_name(definition.name()) {
            Some(DivideSigned | DivideUnsigned | RemainderSigned | RemainderUnsigned) => {
                inputs[1] = self.guard.divisor(inputs[1]);
            }
            // A longer shift has no defined result, so any will do.
            Some(ShiftLeft | ShiftRightSigned | ShiftRightUnsigned) => {
                let bits = value.ty().integer_width().map_or(1, i64::from);
                inputs[1] = b.and(inputs[1], b.int(value.ty(), bits - 1));
            }
            _ => {}
        }
        let copy = b.clone_operation(definition);
        copy.set_operands(&inputs);
        copy.result()
    }

    fn interval(&mut self, value: Value) -> Interval {
        if let Some(&known) = self.guard.intervals.get(&value) {
            return known;
        }
        let mut interval = self.unchecked_interval(value);
        let width = value.ty().integer_width().expect("a term is an integer");
        if interval.bits >= width.min(63) {
            interval = self.guard.narrow(interval, USUAL_BITS.min(width - 1));
        }
        self.guard.intervals.insert(value, interval);
        interval
    }

    /// Bounds that are right if they fit the value's type.
    fn unchecked_interval(&mut self, value: Value) -> Interval {
        let b = self.guard.b;
        let below = |end: Value| b.sub(end, b.i64(1));
        match self.indices.term(value).expect("the value is a term") {
            Term::Invariant => {
                let exact = b.cast(CastOp::ExtendSigned, self.repeat(value), Type::i64());
                let bits = match value.as_constant() {
                    Some(known) => i64::BITS - known.max(!known).leading_zeros(),
                    None => value.ty().integer_width().map_or(63, |width| width - 1),
                };
                Interval { low: exact, high: exact, bits }
            }
            Term::Position => {
                let extent = self.site.operand(value).expect("a position has an extent");
                Interval { low: b.i64(0), high: below(extent), bits: 63 }
            }
            Term::Counter(serial) => {
                let (start, end) = (self.interval(serial.start()), self.interval(serial.end()));
                self.guard.require_at_least(start.low, 0);
                self.guard.require_at_least(end.low, 0);
                Interval { low: start.low, high: below(end.high), bits: start.bits.max(end.bits) }
            }
            Term::Cast(cast, operand) => {
                let interval = self.interval(operand);
                if cast == CastOp::ExtendUnsigned {
                    self.guard.require_at_least(interval.low, 0);
                }
                interval
            }
            Term::Binary(op, left, right) => {
                let (left, right) = (self.interval(left), self.interval(right));
                self.guard.combine(op, left, right)
            }
        }
    }
}
