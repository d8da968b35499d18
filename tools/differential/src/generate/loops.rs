//! Parallel loops, and the statements of their bodies.

use super::arrays::{Aim, small_span};
use super::spans::{Shape, ranges};
use super::{Generator, Theme};
use crate::number::{Operator, Scalar};
use crate::program::*;

impl Generator {
    /// With `last` at the end of its body.
    pub(super) fn parallel_loop(&mut self, last: impl Fn(&mut Self) -> Option<Statement>) {
        self.offer(|it| {
            let shape = it.loop_shape();
            let (iterands, body) = it.loop_over(&shape, &last)?;
            Some(it.loop_statement(&shape, iterands, None, body))
        });
    }

    pub(super) fn loop_with_reduce_intent(&mut self) {
        let (name, ty) = (self.name('r'), self.total_type());
        let (operator, value) = (self.reduction(ty), self.literal(ty));
        self.append(Statement::Scalar { name, is_constant: false, value });
        self.offer(|it| {
            let shape = it.loop_shape();
            let accumulate =
                |it: &mut Self| Some(Statement::Accumulate(name, operator, it.stored(ty)));
            let (iterands, body) = it.loop_over(&shape, accumulate)?;
            Some(it.loop_statement(&shape, iterands, Some((operator, name)), body))
        });
        self.append(Statement::Print(Expr::variable(name, ty)));
    }

    /// Sometimes one dimension gets an inner loop of its own, which may be serial.
    fn loop_statement(
        &mut self,
        shape: &Shape,
        mut iterands: Vec<Iterand>,
        intent: Option<(Operator, Name)>,
        mut body: Vec<Statement>,
    ) -> Statement {
        if let [Iterand::Indices(names, domain)] = &mut iterands[..]
            && names.len() > 1
            && self.chance(35)
        {
            let (mut outer, at) = (ranges(shape), self.rng.usize(..names.len()));
            let (index, range) = (names.remove(at), outer.remove(at));
            *domain = Domain::Literal(outer);
            let header = match self.chance(60) {
                true => Header::For(index, range),
                false => self.header(vec![iterand_over(index, range)], intent),
            };
            body = vec![Statement::Nest(header, body)];
        }
        Statement::Nest(self.header(iterands, intent), body)
    }

    fn header(&mut self, iterands: Vec<Iterand>, intent: Option<(Operator, Name)>) -> Header {
        match intent.is_none() && self.chance(12) {
            true => Header::Foreach(iterands),
            false => Header::Forall(iterands, intent),
        }
    }

    /// One in which a sum is likely to fit.
    pub(super) fn total_type(&mut self) -> Scalar {
        match self.scalar_type() {
            Scalar::Int(bits) => Scalar::Int(bits.max(32)),
            ty => ty,
        }
    }

    pub(super) fn loop_over(
        &mut self,
        shape: &Shape,
        last: impl Fn(&mut Self) -> Option<Statement>,
    ) -> Option<(Vec<Iterand>, Vec<Statement>)> {
        let outer = self.scope.clone();
        let (iterands, _) = self.iterands(shape)?;
        let mut body = Vec::new();
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2]) {
            match self.rng.u8(..7) {
                2 => body.extend(self.inner_reduction()),
                0 if self.deviates(100) => body.extend(self.inner_loop()),
                1 => body.push(self.constant()),
                _ => body.push(self.maybe_conditional(Self::store)?),
            }
        }
        body.push(self.maybe_conditional(last)?);
        self.scope.arrays = std::mem::replace(&mut self.scope, outer).arrays;
        Some((iterands, body))
    }

    /// Brings their variables into scope, and also returns the indices of the first.
    pub(super) fn iterands(&mut self, shape: &Shape) -> Option<(Vec<Iterand>, Shape)> {
        let (mut iterands, mut leader) = (Vec::new(), None);
        let zips = self.theme != Theme::Transposes && self.chance(30);
        let zipped = if zips { self.rng.u8(1..=3) } else { 0 };
        if zipped == 0 || self.rng.bool() {
            let names: Vec<_> = shape.iter().map(|_| self.name('i')).collect();
            self.scope.indices = names.iter().copied().zip(shape.clone()).collect();
            iterands.push(Iterand::Indices(names, self.domain(shape)));
            leader = Some(shape.clone());
        }
        for _ in 0..zipped {
            let ((view, array), name) = (self.view(shape, |_| true)?, self.name('e'));
            self.scope.elements.push(Place::whole(name, array.element));
            self.set_aside(array.name);
            iterands.push(Iterand::Elements(name, view));
            leader.get_or_insert(array.shape);
        }
        Some((iterands, leader?))
    }

    fn maybe_conditional(
        &mut self,
        propose: impl Fn(&mut Self) -> Option<Statement>,
    ) -> Option<Statement> {
        if !self.deviates(20) {
            return propose(self);
        }
        Some(Statement::Nest(Header::If(self.condition()), vec![propose(self)?]))
    }

    pub(super) fn constant(&mut self) -> Statement {
        let (name, ty) = (self.name('c'), self.scalar_type());
        let value = self.stored(ty);
        self.scope.constants.push((name, ty));
        Statement::Scalar { name, is_constant: true, value }
    }

    /// A serial loop that sums into a variable, or stores.
    fn inner_loop(&mut self) -> [Statement; 2] {
        let (name, index, ty) = (self.name('s'), self.name('j'), self.total_type());
        let mut span = small_span(self.rng.i64(2..12));
        if self.rng.bool() {
            span.count = span.count + SHIFT;
        }
        self.scope.indices.push((index, span.clone()));
        let add =
            Statement::Assign(Place::variable(name, ty), Some(Operator::Add), self.stored(ty));
        let body =
            self.chance(25).then(|| self.store()).flatten().into_iter().chain([add]).collect();
        self.scope.indices.pop();
        self.scope.constants.push((name, ty));
        let start = Statement::Scalar { name, is_constant: false, value: self.literal(ty) };
        [start, Statement::Nest(Header::For(index, span.range()), body)]
    }

    /// A parallel loop that is long enough for a warp to share, and reduces into a variable.
    fn inner_reduction(&mut self) -> [Statement; 2] {
        let (name, index, ty) = (self.name('s'), self.name('j'), self.total_type());
        let (operator, mut span) = (self.reduction(ty), small_span(self.pick(&[63, 64, 70, 97])));
        span.count = span.count + SHIFT;
        self.scope.indices.push((index, span.clone()));
        let body = vec![Statement::Accumulate(name, operator, self.stored(ty))];
        self.scope.indices.pop();
        self.scope.constants.push((name, ty));
        let start = Statement::Scalar { name, is_constant: false, value: self.literal(ty) };
        let header =
            Header::Forall(vec![iterand_over(index, span.range())], Some((operator, name)));
        [start, Statement::Nest(header, body)]
    }

    pub(super) fn store(&mut self) -> Option<Statement> {
        let place = match self.rng.choice(&self.scope.elements).cloned() {
            Some(element) => element,
            None => {
                let array = self.array(|it| !matches!(it.element, Element::Atomic(_)))?;
                self.element_of(&array, Aim::Own)
            }
        };
        Some(self.store_to(place))
    }

    pub(super) fn store_to(&mut self, place: Place) -> Statement {
        if self.chance(70) {
            self.set_aside(place.name);
        }
        let place = if self.chance(40) { self.part(place) } else { place };
        let element = if place.is_pair() { place.element } else { Element::Plain(place.ty()) };
        let (operator, value) = (self.update(element), self.value(element));
        self.note_written(place.name);
        Statement::Assign(place, operator, value)
    }
}

fn iterand_over(index: Name, range: Range) -> Iterand {
    Iterand::Indices(vec![index], Domain::Literal(vec![range]))
}
