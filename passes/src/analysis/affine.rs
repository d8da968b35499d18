//! An integer as a constant plus multiples of other values. It is exact, since both wrap alike.

use belfry_dialects::ops::BinaryOp;
use belfry_dialects::{Type, Value};
use indexmap::IndexMap;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Affine {
    /// No factor is 0.
    pub terms: IndexMap<Value, i64>,
    pub constant: i64,
}

/// Keeps the work in proportion, where sums share their parts.
const MAX_DEPTH: usize = 10;

impl Affine {
    pub fn of(value: Value) -> Self {
        let mut sum = Self::default();
        sum.add(value, 1, MAX_DEPTH);
        sum.terms.retain(|_, factor| *factor != 0);
        sum
    }

    pub fn renamed(&self, from: Value, to: Value) -> Self {
        let rename = |(&term, &factor)| (if term == from { to } else { term }, factor);
        Self { terms: self.terms.iter().map(rename).collect(), ..*self }
    }

    pub fn factor(&self, value: Value) -> i64 {
        self.terms.get(&value).copied().unwrap_or(0)
    }

    /// What it is where `value` is greater by `steps`.
    pub fn moved(&self, value: Value, steps: i64) -> Self {
        let constant = self.constant.wrapping_add(self.factor(value).wrapping_mul(steps));
        Self { constant, ..self.clone() }
    }

    fn add(&mut self, value: Value, factor: i64, depth: usize) {
        if let Some(known) = value.as_constant() {
            self.constant = self.constant.wrapping_add(known.wrapping_mul(factor));
            return;
        }
        let definition = value.definition().filter(|_| depth > 0 && value.ty() == Type::i64());
        let parts =
            definition.and_then(|it| Some((BinaryOp::from_name(it.name())?, it.operands())));
        match parts {
            Some((op @ (BinaryOp::Add | BinaryOp::Subtract), sides)) => {
                self.add(sides[0], factor, depth - 1);
                let factor = if op == BinaryOp::Add { factor } else { factor.wrapping_neg() };
                self.add(sides[1], factor, depth - 1);
            }
            // In canonical form a constant is on the right.
            Some((BinaryOp::Multiply, sides)) if let Some(known) = sides[1].as_constant() => {
                self.add(sides[0], factor.wrapping_mul(known), depth - 1);
            }
            _ => {
                let sum = self.terms.entry(value).or_default();
                *sum = sum.wrapping_add(factor);
            }
        }
    }
}
