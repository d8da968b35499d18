//! Shapes, and the ways to reach an array: by a slice of a given shape, or by indices.

use super::spans::{Linear, Shape, Span, have_same_counts, ranges};
use super::{Array, Generator, Theme};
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
    pub(super) fn main_span(&mut self, dimension: usize) -> Span {
        let first = self.pick(&[0.into(), 1.into(), ORIGINS[dimension].into()]);
        Span { first, count: SIZES[dimension].into(), stride: if self.deviates(8) { 3 } else { 1 } }
    }

    pub(super) fn array_shape(&mut self) -> Shape {
        let mut shape = self.shape.clone();
        let dimension = self.rng.usize(..shape.len());
        if self.theme == Theme::Transposes && self.chance(70) {
            let other = (dimension + 1) % shape.len();
            shape.swap(dimension, other);
        }
        match self.rng.u8(..13) {
            0 | 1 => shape.iter_mut().for_each(|it| resize(it, 1)),
            _ if !self.deviates(70) => {}
            2 | 3 => resize(&mut shape[dimension], 1),
            4 => shape[dimension].count = shape[dimension].count.clone() * 2,
            5 => shape[dimension].first = self.pick(&ORIGINS).into(),
            6 => shape[dimension].stride = self.pick(&[2, 3, -1, -2]),
            7 if shape.len() == 1 => shape.insert(self.rng.usize(..2), small_span(3)),
            7 => _ = shape.remove(dimension),
            _ => self.rng.shuffle(&mut shape),
        }
        shape
    }

    pub(super) fn loop_shape(&mut self) -> Shape {
        let (mut shape, arrays) = (self.shape.clone(), self.scope.arrays.clone());
        let dimension = self.rng.usize(..shape.len());
        match self.rng.u8(..6) {
            _ if !self.deviates(30) => {}
            0 => shape.iter_mut().for_each(|it| resize(it, -1)),
            1 => shape[dimension] = shape[dimension].reversed(),
            2 => shape[dimension].first = self.pick(&ORIGINS).into(),
            _ => shape = self.recent(&arrays).shape,
        }
        shape
    }

    pub(super) fn domain(&mut self, shape: &Shape) -> Domain {
        let named =
            self.scope.domains.iter().filter(|it| it.1 == *shape).map(|it| Domain::Named(it.0));
        let arrays = self.scope.arrays.iter().filter(|it| it.shape == *shape);
        let mut choices = vec![Domain::Literal(ranges(shape))];
        choices.extend(arrays.map(|it| Domain::Of(it.name)).take(2).chain(named));
        self.recent(&choices)
    }

    pub(super) fn array(&mut self, suits: impl Fn(&Array) -> bool) -> Option<Array> {
        let choices: Vec<_> = self.scope.arrays.iter().filter(|it| suits(it)).cloned().collect();
        (!choices.is_empty()).then(|| self.recent(&choices))
    }

    /// Makes the next statements likely to read it.
    pub(super) fn note_written(&mut self, name: Name) {
        self.scope.arrays.sort_by_key(|it| it.name == name);
    }

    /// Makes the next choice likely to be another.
    pub(super) fn set_aside(&mut self, name: Name) {
        self.scope.arrays.sort_by_key(|it| it.name != name);
    }

    /// An array or a slice with the counts of `shape`, and its own indices.
    pub(super) fn view(
        &mut self,
        shape: &Shape,
        suits: impl Fn(Element) -> bool,
    ) -> Option<(View, Array)> {
        (0..4).find_map(|_| {
            let array =
                self.array(|it| suits(it.element) && !matches!(it.element, Element::Atomic(_)))?;
            self.slice(array, shape)
        })
    }

    pub(super) fn slice(&mut self, array: Array, wanted: &Shape) -> Option<(View, Array)> {
        if have_same_counts(&array.shape, wanted) && !self.deviates(10) {
            return Some((View(array.name, Vec::new()), array));
        }
        let (mut subscripts, mut shape) = (Vec::new(), Shape::new());
        for span in &array.shape {
            let count = wanted.get(shape.len()).map(|it| it.count.clone());
            match count.and_then(|count| self.part_of(span, count)) {
                Some(part) => {
                    subscripts.push(Subscript::Range(part.range()));
                    shape.push(part);
                }
                None => subscripts.push(Subscript::Index(self.fixed_index(span))),
            }
        }
        (shape.len() == wanted.len())
            .then_some((View(array.name, subscripts), Array { shape, ..array }))
    }

    /// `count` of the span's indices.
    fn part_of(&mut self, span: &Span, count: Linear) -> Option<Span> {
        let (pace, left) = span.room_for(&count)?;
        let shift = match left + pace - 1 {
            1.. if self.chance(40) => SHIFT.into(),
            most => self.rng.i64(0..=most).into(),
        };
        let part = Span { first: span.at(shift), count, stride: span.stride * pace };
        Some(if self.deviates(8) { part.reversed() } else { part })
    }

    fn fixed_index(&mut self, span: &Span) -> Expr {
        self.pick(&[span.first.clone(), span.last(), span.at(SHIFT.into())]).expr()
    }

    pub(super) fn element_of(&mut self, array: &Array, aim: Aim) -> Place {
        let mut unused = self.scope.indices.clone();
        if self.deviates(15) {
            unused.reverse();
        }
        let indices = array.shape.iter().map(|span| {
            let followed = unused.iter().position(|it| span.room_for(&it.1.count).is_some());
            let followed = followed.filter(|_| aim == Aim::Own || !self.deviates(15));
            let index = followed.map(|it| unused.remove(it)).and_then(|it| self.follow(&it, span));
            index.unwrap_or_else(|| self.any_index(span))
        });
        Place { name: array.name, indices: indices.collect(), element: array.element, part: None }
    }

    /// An index into `span` that moves in step with a loop's.
    fn follow(&mut self, (index, own): &(Name, Span), span: &Span) -> Option<Expr> {
        let part = self.part_of(span, own.count.clone())?;
        if part.stride % own.stride != 0 {
            return Some(part.index_at(own.position_of(*index)));
        }
        let distance = (Linear::from(*index) - own.first.clone()) * (part.stride / own.stride);
        Some(match self.rng.u8(..25) {
            0 => distance.expr().to(Scalar::Int(32)).to(INT).with(Add, part.first.expr()),
            _ => (part.first + distance).expr(),
        })
    }

    fn any_index(&mut self, span: &Span) -> Expr {
        let Some((index, own)) = self.rng.choice(&self.scope.indices).cloned() else {
            return self.fixed_index(span);
        };
        let (position, count) = (own.position_of(index), span.count.expr());
        let (last, shift) = ((span.count.clone() - 1).expr(), Expr::variable(SHIFT, INT));
        let small = Expr::int(self.rng.i64(1..8));
        span.index_at(match self.rng.u8(..9) {
            0 => return self.fixed_index(span),
            1 => position.with(Add, shift).with(Remainder, count),
            2 => position.with(Multiply, small).with(Remainder, count),
            3 => position.with(Subtract, shift).with(Max, Expr::int(0)).with(Min, last),
            4 => position.with(Divide, small).with(Add, shift).with(Min, last),
            5 => position.with(And, last),
            6 => position.to(Scalar::Uint(8)).to(INT).with(Remainder, count),
            _ => self.leaf().to(INT).with(And, Expr::int(0xfff)).with(Remainder, count),
        })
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
        let indices = indices.iter().map(Linear::expr).collect();
        let place =
            self.part(Place { name: array.name, indices, element: array.element, part: None });
        let arms = [Expr::Read(place).to(ty), self.literal(ty)];
        Some(Expr::Choice(Box::new(Condition(bounds)), Box::new(arms)))
    }
}

pub(super) fn small_span(count: i64) -> Span {
    Span { first: (count % 3 - 1).into(), count: count.into(), stride: 1 }
}

/// Adds `margin` indices at each end.
fn resize(span: &mut Span, margin: i64) {
    (span.first, span.count) = (span.at((-margin).into()), span.count.clone() + 2 * margin);
}
