//! The ways to reach an array: by a slice of a given shape, or by indices.

use super::Generator;
use super::scope::{Array, Role};
use super::spans::{Linear, Shape, Span, have_same_counts};
use crate::number::{INT, Operator::*, Scalar};
use crate::program::*;

/// Which element of an array to name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// One that no other iteration is likely to get.
    Own,
    Any,
}

impl Generator {
    /// An array or a slice with the counts of `shape`, and its own indices.
    pub(super) fn view(
        &mut self,
        role: Role,
        shape: &Shape,
        suits: impl Fn(&Array) -> bool,
    ) -> Option<(View, Array)> {
        (0..4).find_map(|_| {
            let array = self.array_to(role, |it| suits(it) && !it.element.is_atomic())?;
            self.slice(array, shape)
        })
    }

    pub(super) fn slice(&mut self, array: Array, wanted: &Shape) -> Option<(View, Array)> {
        if have_same_counts(&array.shape, wanted) && !self.deviates_at(&array, 10) {
            return Some((View(array.name, Vec::new()), array));
        }
        let (mut subscripts, mut shape) = (Vec::new(), Shape::new());
        let mut unused = self.scope.indices.clone();
        for span in &array.shape {
            let count = wanted.get(shape.len()).map(|it| it.count.clone());
            match count.and_then(|count| self.part_of(&array, span, count)) {
                Some(part) => {
                    subscripts.push(Subscript::Range(part.range()));
                    shape.push(part);
                }
                None => {
                    let index = self.follow_one(&mut unused, &array, span);
                    subscripts
                        .push(Subscript::Index(index.unwrap_or_else(|| self.fixed_index(span))));
                }
            }
        }
        (shape.len() == wanted.len())
            .then_some((View(array.name, subscripts), Array { shape, ..array }))
    }

    /// Even a regular program is irregular where its loops meet.
    fn deviates_at(&mut self, array: &Array, percent: u8) -> bool {
        match self.scope.contested == Some(array.root) {
            true => self.chance(percent),
            false => self.deviates(percent),
        }
    }

    /// `count` of the span's indices.
    fn part_of(&mut self, array: &Array, span: &Span, count: Linear) -> Option<Span> {
        let (mut pace, left) = span.room_for(&count)?;
        let mut shift = match left + pace - 1 {
            most @ 1.. if self.chance(35) => Linear::from(SHIFT) + self.rng.i64(0..most),
            most if self.chance(30) => (most / 2).into(),
            most => self.rng.i64(0..=most).into(),
        };
        if pace == 2 && self.chance(40) {
            (pace, shift) = (1, self.pick(&[shift, count.clone()]));
        }
        let part = Span { first: span.at(shift), count, stride: span.stride * pace };
        Some(if self.deviates_at(array, 8) { part.reversed() } else { part })
    }

    fn fixed_index(&mut self, span: &Span) -> Expr {
        self.pick(&[span.first.clone(), span.last(), span.at(SHIFT.into())]).expr()
    }

    pub(super) fn element_of(&mut self, array: &Array, aim: Aim) -> Place {
        let mut unused = self.scope.indices.clone();
        if self.deviates_at(array, 20) {
            unused.reverse();
        }
        let index = |span| {
            let follows = aim == Aim::Own || !self.deviates_at(array, 12);
            let index = follows.then(|| self.follow_one(&mut unused, array, span)).flatten();
            index.unwrap_or_else(|| self.any_index(span))
        };
        array.at(array.shape.iter().map(index).collect())
    }

    /// An index into `span` that moves in step with one of the `unused` indices of loops.
    fn follow_one(
        &mut self,
        unused: &mut Vec<(Name, Span)>,
        array: &Array,
        span: &Span,
    ) -> Option<Expr> {
        let followed = unused.iter().position(|it| span.room_for(&it.1.count).is_some())?;
        let (index, own) = unused.remove(followed);
        let part = self.part_of(array, span, own.count.clone())?;
        if part.stride % own.stride != 0 {
            return Some(part.index_at(own.position_of(index)));
        }
        let distance = (Linear::from(index) - own.first) * (part.stride / own.stride);
        Some(match self.deviates(5) {
            true => distance.expr().to(Scalar::Int(32)).to(INT).with(Add, part.first.expr()),
            false => (part.first + distance).expr(),
        })
    }

    pub(super) fn any_index(&mut self, span: &Span) -> Expr {
        let Some((index, own)) = self.rng.choice(&self.scope.indices).cloned() else {
            return self.fixed_index(span);
        };
        let (position, count) = (own.position_of(index), span.count.expr());
        let (last, shift) = ((span.count.clone() - 1).expr(), Expr::variable(SHIFT, INT));
        let small = Expr::int(self.rng.i64(1..8));
        span.index_at(match self.rng.u8(..10) {
            0 | 1 => return self.fixed_index(span),
            2 => position.with(Add, shift).with(Remainder, count),
            3 => position.with(Multiply, small).with(Remainder, count),
            4 => position.with(Subtract, shift).with(Max, Expr::int(0)).with(Min, last),
            5 => position.with(Divide, small).with(Add, shift).with(Min, last),
            6 => position.with(And, last),
            7 => position.to(Scalar::Uint(8)).to(INT).with(Remainder, count),
            _ => self.number_below(count),
        })
    }

    /// One that comes from memory, as a rule.
    pub(super) fn number_below(&mut self, limit: Expr) -> Expr {
        self.leaf().to(INT).with(And, Expr::int(0xfff)).with(Remainder, limit)
    }

    /// A neighbour of the iteration's own element, under a test that there is one.
    pub(super) fn guarded_neighbour(&mut self, ty: Scalar) -> Option<Expr> {
        let (names, shape): (Vec<_>, Shape) = self.scope.indices.iter().cloned().unzip();
        let array = self.array(|it| it.shape == shape)?;
        let mut indices: Vec<_> = names.into_iter().map(Linear::from).collect();
        let at = self.rng.usize(..shape.len());
        let rising = if shape[at].stride > 0 { shape[at].clone() } else { shape[at].reversed() };
        let (step, bounds) = match self.rng.bool() {
            true => (rising.stride, [indices[at].expr(), rising.last().expr()]),
            false => (-rising.stride, [rising.first.expr(), indices[at].expr()]),
        };
        indices[at] = indices[at].clone() + step;
        let place = self.part(array.at(indices.iter().map(Linear::expr).collect()));
        let arms = [Expr::Read(place).to(ty), self.literal(ty)];
        Some(Expr::Choice(Box::new(Condition(bounds)), Box::new(arms)))
    }
}
