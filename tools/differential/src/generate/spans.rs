//! Ranges whose bounds are linear in the program's parameters, so that indices can be aimed.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use crate::number::{INT, Operator};
use crate::program::{Expr, NEAR_SIZE, Name, Range, SIZES};

#[derive(Clone, Default, PartialEq)]
pub struct Linear {
    factors: BTreeMap<Name, i64>,
    constant: i64,
}

impl Linear {
    pub fn as_constant(&self) -> Option<i64> {
        self.factors.is_empty().then_some(self.constant)
    }

    /// The most that it can be, if the near size is as large as the first.
    fn ceiling(&self) -> Self {
        let factor = self.factors.get(&NEAR_SIZE).copied().unwrap_or(0);
        self.clone() + (Self::from(SIZES[0]) - NEAR_SIZE) * factor
    }

    pub fn expr(&self) -> Expr {
        let multiple = |name, factor| match factor {
            1 => Expr::variable(name, INT),
            _ => Expr::variable(name, INT).with(Operator::Multiply, Expr::int(factor)),
        };
        let sign = |factor: i64| if factor < 0 { Operator::Subtract } else { Operator::Add };
        // The newest names, which are loops' indices, come first.
        let mut terms = self.factors.iter().rev().map(|(&name, &factor)| (name, factor));
        let Some((name, factor)) = terms.next() else { return Expr::int(self.constant) };
        let sum = terms.fold(multiple(name, factor), |sum, (name, factor)| {
            sum.with(sign(factor), multiple(name, factor.abs()))
        });
        match self.constant {
            0 => sum,
            constant => sum.with(sign(constant), Expr::int(constant.abs())),
        }
    }
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<Name> for Linear {
    fn from(name: Name) -> Self {
        Self { factors: [(name, 1)].into(), constant: 0 }
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        other
            .factors
            .into_iter()
            .for_each(|(name, it)| *self.factors.entry(name).or_default() += it);
        self.factors.retain(|_, factor| *factor != 0);
        Self { constant: self.constant + other.constant, ..self }
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + other.into() * -1
    }
}

impl Mul<i64> for Linear {
    type Output = Self;

    fn mul(mut self, factor: i64) -> Self {
        self.factors.values_mut().for_each(|it| *it *= factor);
        Self { constant: self.constant * factor, ..self }
    }
}

#[derive(Clone, PartialEq)]
pub struct Span {
    pub first: Linear,
    pub count: Linear,
    pub stride: i64,
}

pub type Shape = Vec<Span>;

impl Span {
    pub fn new(first: impl Into<Linear>, count: impl Into<Linear>) -> Self {
        Self { first: first.into(), count: count.into(), stride: 1 }
    }

    /// With `margin` more indices at each end.
    pub fn widened(&self, margin: i64) -> Self {
        let count = self.count.clone() + 2 * margin;
        Self { first: self.at((-margin).into()), count, stride: self.stride }
    }

    pub fn at(&self, position: Linear) -> Linear {
        self.first.clone() + position * self.stride
    }

    pub fn last(&self) -> Linear {
        self.at(self.count.clone() - 1)
    }

    pub fn reversed(&self) -> Self {
        Self { first: self.last(), count: self.count.clone(), stride: -self.stride }
    }

    pub fn range(&self) -> Range {
        let rising = if self.stride > 0 { self } else { &self.reversed() };
        Range { low: rising.first.expr(), high: rising.last().expr(), stride: self.stride }
    }

    /// The pace at which `count` positions fit into it, and how many are then left over.
    pub fn room_for(&self, count: &Linear) -> Option<(i64, i64)> {
        [1, 2].into_iter().find_map(|pace| {
            let left = |count: Linear| (self.count.clone() - count * pace).as_constant();
            let left = left(count.clone()).or_else(|| left(count.ceiling()))?;
            (left >= 0).then_some((pace, left))
        })
    }

    /// The position of `index`, which is one of its own.
    pub fn position_of(&self, index: Name) -> Expr {
        let distance = (Linear::from(index) - self.first.clone()) * self.stride.signum();
        match self.stride.abs() {
            1 => distance.expr(),
            stride => distance.expr().with(Operator::Divide, Expr::int(stride)),
        }
    }

    /// Its index at a position that need not be linear.
    pub fn index_at(&self, position: Expr) -> Expr {
        let distance = match self.stride {
            1 => position,
            stride => position.with(Operator::Multiply, Expr::int(stride)),
        };
        distance.with(Operator::Add, self.first.expr())
    }
}

pub fn ranges(shape: &[Span]) -> Vec<Range> {
    shape.iter().map(Span::range).collect()
}

pub fn widened(shape: &[Span], margin: i64) -> Shape {
    shape.iter().map(|it| it.widened(margin)).collect()
}

pub fn have_same_counts(one: &[Span], other: &[Span]) -> bool {
    one.iter().map(|it| &it.count).eq(other.iter().map(|it| &it.count))
}
