//! A loop with the shape of a matrix product, whatever its operators.
//!
//! Its last two positions are a row and a column. It has one inner loop, in which all that comes
//! from memory ignores the one or the other. So a square of iterations needs only two strips of
//! *operands*, and each operand serves a whole row or column of that square.

use belfry_dialects::ops::{BinaryOp, CastOp, For, Load};
use belfry_dialects::{Operation, Type, Value};

use super::effects::is_speculable;
use super::layout::bytes_of;
use super::nest::{Nest, holds_loop};
use super::slices::{is_inside, needs, slice};
use crate::report::remarks::Reason;

/// A block's threads form a square too.
pub const THREADS_ALONG_SIDE: usize = 16;
/// For one trip. The strips of more would not fit in shared memory.
const MAX_OPERAND_BYTES: usize = 48;

pub struct Product {
    pub before: Vec<Operation>,
    pub inner: For,
    pub after: Vec<Operation>,
    /// The operations of a trip that depend on both the row and the column.
    pub mixing: Vec<Operation>,
    pub operands: Vec<Operand>,
    /// The other values that those need, which are the same throughout a square.
    pub fixed: Vec<Value>,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    /// 1 if it varies with the column, and otherwise 0.
    pub side: usize,
    /// Whether its memory is contiguous from trip to trip.
    pub lies_along_trips: bool,
}

impl Product {
    /// `None` unless some inner loop shares loads along both sides.
    pub fn of(nest: &Nest) -> Option<Result<Self, Reason>> {
        let [.., row, column] = nest.positions[..] else { return None };
        let mut before = nest.operations()?;
        let mut after = before.split_off(before.iter().position(|&it| holds_loop(it))?);
        let inner = after.remove(0).to::<For>().filter(|it| it.counts())?;
        let follows_only = |one, other| {
            nest.accesses_in(*inner).any(|access| {
                let varies = |level| nest.varies_with(access.element.result(), level);
                varies(inner.counter()) && varies(one) && !varies(other)
            })
        };
        if !follows_only(row, column) || !follows_only(column, row) {
            return None;
        }
        let is_mixed = |&it: &Value| nest.varies_with(it, row) && nest.varies_with(it, column);
        let mixing = inner.trip().into_iter().filter(|it| it.results().iter().any(is_mixed));
        let mut product = Self {
            before,
            inner,
            after,
            mixing: mixing.collect(),
            operands: Vec::new(),
            fixed: Vec::new(),
        };
        product.find_operands(nest, [row, column]);
        Some(product.check(nest, [row, column]).map(|()| product))
    }

    fn find_operands(&mut self, nest: &Nest, [row, column]: [Value; 2]) {
        let exit = self.inner.body().entry().terminator().expect("it yields");
        let (code, carried) =
            ([&self.before[..], &self.inner.trip()].concat(), self.inner.carried());
        for value in needs(&[&self.mixing[..], &[exit]].concat()) {
            if ![row, column, self.inner.counter()].iter().any(|&it| nest.varies_with(value, it)) {
                self.fixed.push(value);
            } else if !carried.contains(&value) {
                let source = slice(&code, |_| false, &[value]);
                let mut loads = nest.accesses.iter().filter(|it| source.contains(&it.operation));
                let lies_along_trips =
                    loads.any(|it| nest.pace(it, self.inner.counter()).is_near());
                let side = nest.varies_with(value, column).into();
                self.operands.push(Operand { value, side, lies_along_trips });
            }
        }
    }

    fn check(&self, nest: &Nest, sides: [Value; 2]) -> Result<(), Reason> {
        let is_mixed = |value| sides.iter().all(|&side| nest.varies_with(value, side));
        let is_number = |ty: Type| ty.is_float() || ty.integer_width().is_some();
        let is_plain = |it: &Operand| !is_mixed(it.value) && is_number(it.value.ty());
        let writes = |it: &Operation| {
            it.descendants_and_self()
                .any(|it| super::accesses::reference_of(it).is_some() && !it.is::<Load>())
        };
        if nest.may_fail() {
            Err("a check in it may fail".into())
        } else if self.before.iter().chain([&*self.inner]).any(writes) {
            Err("it stores before its inner loop has ended".into())
        } else if sides.iter().any(|&side| nest.varies_with(self.inner.end(), side)) {
            Err("its inner loop's bounds depend on the iteration".into())
        } else if !self.mixing.iter().all(|&it| is_speculable(it))
            || !self.operands.iter().all(is_plain)
        {
            Err("its inner loop reads something that no other iteration does".into())
        } else if self.operand_bytes() > MAX_OPERAND_BYTES || self.inner.results().is_empty() {
            Err("its inner loop reads too much".into())
        } else {
            Ok(())
        }
    }

    pub fn operand_bytes(&self) -> usize {
        self.operands.iter().map(|it| bytes_of(it.value.ty())).sum()
    }

    /// The rows' operand and the columns', if a trip only adds the product of two 16-bit reals. Any of
    /// the three may be widened on the way.
    pub fn half_operands(&self) -> Option<[Operand; 2]> {
        let narrowest = |value: Value| match value.definition() {
            Some(cast) if cast.name() == CastOp::ExtendFloat.name() => cast.operands()[0],
            _ => value,
        };
        let operands_of = |value: Value, op: BinaryOp| {
            value.definition().filter(|it| it.name() == op.name()).map(Operation::operands)
        };
        let ([sum], [total]) = (&self.inner.yielded()[..], &self.inner.carried()[..]) else {
            return None;
        };
        let terms = operands_of(*sum, BinaryOp::AddFloat).filter(|it| it.contains(total))?;
        let term = terms[usize::from(terms[0] == *total)];
        let factors = operands_of(narrowest(term), BinaryOp::MultiplyFloat)?;
        let on_side = |side| {
            let operand =
                self.operands.iter().find(|it| it.side == side && factors.contains(&it.value))?;
            Some(Operand { value: narrowest(operand.value), ..*operand })
                .filter(|it| it.value.ty() == Type::f16())
        };
        Some([on_side(0)?, on_side(1)?]).filter(|_| total.ty() != Type::f64())
    }

    /// Whether a trip only adds the product of two 64-bit reals, one from each side.
    pub fn suits_tensor_cores(&self) -> bool {
        let ([times, plus], [one, other]) = (&self.mixing[..], &self.operands[..]) else {
            return false;
        };
        let takes = |operation: &Operation, op: BinaryOp, [first, second]: [Value; 2]| {
            let operands = operation.operands();
            operation.name() == op.name()
                && (operands == [first, second] || operands == [second, first])
        };
        one.side != other.side
            && one.value.ty() == Type::f64()
            && is_inside(one.value, *self.inner)
            && self.inner.yielded() == [plus.result()]
            && takes(times, BinaryOp::MultiplyFloat, [one.value, other.value])
            && takes(plus, BinaryOp::AddFloat, [times.result(), self.inner.carried()[0]])
    }
}
