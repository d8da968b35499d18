//! Coordinates that move in step with one of a loop's positions.

use belfry_dialects::Value;
use belfry_dialects::ops::BinaryOp;

use super::indices::{Indices, Term};

/// `factor * position + offset`, where the offset is a constant plus multiples of invariants.
#[derive(Clone, Default)]
pub struct Linear {
    positions: Vec<(Value, i64)>,
    pub invariants: Vec<(Value, i64)>,
    pub constant: i64,
    /// Whether it passes through a narrower type, and so is right only if that does not overflow.
    pub may_wrap: bool,
}

/// Beyond this, a multiple of a position might come round to an earlier one.
const MAX_FACTOR: u64 = 1 << 16;

impl Linear {
    pub fn of(value: Value, indices: &Indices) -> Option<Self> {
        let mut sum = Self::default();
        sum.add(value, 1, indices)?;
        Some(sum)
    }

    /// The one position in it, with its factor. Each value of that position gives another result.
    pub fn position(&self) -> Option<(Value, i64)> {
        let [only] = self.positions[..] else { return None };
        (1..=MAX_FACTOR).contains(&only.1.unsigned_abs()).then_some(only)
    }

    fn add(&mut self, value: Value, factor: i64, indices: &Indices) -> Option<()> {
        match indices.term(value)? {
            Term::Position => self.positions.push((value, factor)),
            Term::Invariant => match value.as_constant() {
                Some(known) => {
                    self.constant = self.constant.checked_add(known.checked_mul(factor)?)?
                }
                None => self.invariants.push((value, factor)),
            },
            Term::Cast(_, operand) => {
                self.may_wrap = true;
                self.add(operand, factor, indices)?;
            }
            Term::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
                self.add(left, factor, indices)?;
                let factor = if op == BinaryOp::Add { factor } else { factor.checked_neg()? };
                self.add(right, factor, indices)?;
            }
            // In canonical form a constant is on the right.
            Term::Binary(BinaryOp::Multiply, left, right) => {
                self.add(left, factor.checked_mul(right.as_constant()?)?, indices)?;
            }
            Term::Binary(..) | Term::Counter(_) => return None,
        }
        Some(())
    }
}
