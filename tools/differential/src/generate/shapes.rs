//! The indices of arrays and loops, and the domains that spell them.

use super::Generator;
use super::spans::{Shape, Span, ranges, widened};
use super::themes::Theme;
use crate::program::*;

const DISTRIBUTIONS: [Distribution; 5] = {
    use Distribution::*;
    [Block, Block, Cyclic, Stencil, Stencil]
};

impl Generator {
    pub(super) fn choose_axes(&mut self) {
        for (at, origin) in ORIGINS.into_iter().enumerate() {
            self.axes[at].first = self.pick(&[0.into(), 1.into(), origin.into()]);
            self.axes[at].stride = if self.deviates(8) && self.has_strides() { 3 } else { 1 };
        }
        self.distribution = self.pick(&DISTRIBUTIONS);
        let rank = self.pick(self.theme.ranks());
        // Only a square array can be read in transposed order by one loop, and not by the next.
        if rank > 1 && !self.theme.has_long_sums() && self.chance(30) {
            self.axes[rank - 1].count = self.axes[rank - 2].count.clone();
        }
        self.shape = self.axes[..rank].to_vec();
    }

    pub(super) fn has_strides(&self) -> bool {
        !self.dialect.is_distributed && self.theme != Theme::Resizing
    }

    pub(super) fn array_shape(&mut self) -> Shape {
        let mut shape = self.shape.clone();
        let dimension = self.rng.usize(..shape.len());
        if self.theme == Theme::Transposes && self.chance(70) {
            let other = (dimension + 1) % shape.len();
            shape.swap(dimension, other);
        }
        match self.rng.u8(..15) {
            0..=3 => return widened(&shape, 1),
            _ if !self.deviates(70) => {}
            4 | 5 => shape[dimension] = shape[dimension].widened(1),
            6 => shape[dimension].count = shape[dimension].count.clone() * 2,
            7 => shape[dimension].first = self.pick(&ORIGINS).into(),
            8 if self.has_strides() => shape[dimension].stride = self.pick(&[2, 3, -1, -2]),
            9 if shape.len() == 1 => shape.insert(self.rng.usize(..2), small_span(3)),
            9 => _ = shape.remove(dimension),
            _ => self.rng.shuffle(&mut shape),
        }
        shape
    }

    pub(super) fn loop_shape(&mut self) -> Shape {
        let mut shape = self.shape.clone();
        let dimension = self.rng.usize(..shape.len());
        match self.rng.u8(..6) {
            _ if !self.deviates(30) => {}
            0 => return widened(&shape, -1),
            1 => shape[dimension] = shape[dimension].reversed(),
            2 => shape[dimension].first = self.pick(&ORIGINS).into(),
            _ => return self.array(|_| true).map_or(shape, |it| it.shape),
        }
        shape
    }

    /// One to declare an array over, and the domain variable that the array then follows.
    pub(super) fn array_domain(&mut self, shape: &Shape) -> (Domain, Option<Name>) {
        let mut choices = vec![(self.new_domain(shape), None)];
        let arrays = self.scope.arrays.iter().filter(|it| it.shape == *shape && it.home.is_some());
        choices.extend(arrays.map(|it| (Domain::Of(it.name), it.follows)).take(2));
        for domain in self.scope.domains.iter().filter(|it| it.shape == *shape) {
            let follows = (domain.access == Access::Mutable).then_some(domain.name);
            choices.push((Domain::Named(domain.name), follows));
        }
        self.recent(&choices).expect("a new one always does")
    }

    pub(super) fn new_domain(&mut self, shape: &Shape) -> Domain {
        if self.dialect.is_distributed && shape.iter().all(|it| it.stride == 1) && self.chance(90) {
            let distribution =
                if self.chance(75) { self.distribution } else { self.pick(&DISTRIBUTIONS) };
            return Domain::Distributed(distribution, ranges(shape));
        }
        Domain::Literal(ranges(shape))
    }

    pub(super) fn loop_domain(&mut self, shape: &Shape) -> Domain {
        let arrays = self.scope.arrays.iter().filter(|it| it.shape == *shape);
        let mut choices = Vec::from_iter(arrays.map(|it| Domain::Of(it.name)).take(2));
        for domain in &self.scope.domains {
            if domain.shape == *shape {
                choices.push(Domain::Named(domain.name));
            } else if domain.shape == widened(shape, 1) && shape.iter().all(|it| it.stride == 1) {
                choices.push(Domain::Part(domain.name, ranges(shape)));
            }
        }
        let is_literal = self.chance(if self.dialect.is_distributed { 5 } else { 30 });
        self.recent(&choices).filter(|_| !is_literal).unwrap_or(Domain::Literal(ranges(shape)))
    }
}

pub(super) fn small_span(count: i64) -> Span {
    Span::new(count % 3 - 1, count)
}
