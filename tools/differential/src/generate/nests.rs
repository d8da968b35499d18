//! Matrix products, windows and stencils.

use super::Generator;
use super::accesses::Aim;
use super::rows::Line;
use super::scope::{Array, Role};
use super::spans::{Linear, Span, widened};
use crate::number::Operator::*;
use crate::number::Scalar;
use crate::program::*;

impl Generator {
    /// An array with room for these indices in this order, which is declared if need be.
    pub(super) fn operand(&mut self, role: Role, shape: &[Span]) -> Option<Array> {
        let fits = |it: &Array| !it.element.is_atomic() && it.has_room_for(shape);
        let array = match self.array_to(role, fits) {
            Some(array) if self.chance(85) => array,
            _ => {
                let margin = self.chance(20).into();
                self.filled_array(widened(shape, margin), Element::Plain(self.types[0]))?
            }
        };
        self.scope.set_aside(array.name);
        Some(array)
    }

    pub(super) fn product(&mut self) -> Option<()> {
        let ([rows, columns, trips], ty) = (self.axes.clone(), self.types[0]);
        let mut factor = |mut shape: [Span; 2]| {
            if self.chance(20) {
                shape.reverse();
            }
            self.operand(Role::Read, &shape)
        };
        let factors =
            [factor([rows.clone(), trips.clone()])?, factor([trips.clone(), columns.clone()])?];
        let plane = vec![rows, columns];
        let result = self.operand(Role::Write, &plane)?;
        // Only a plain sum of products can go to tensor cores.
        let is_textbook = self.chance(if ty == Scalar::Real(64) { 75 } else { 15 });
        self.offer(|it| {
            it.scoped(|it| {
                let indices = it.indices_over(&plane);
                let body = match is_textbook {
                    true => it.sum_of_products(&factors, &result, ty),
                    false => it.product_body(&factors, &result, ty),
                };
                Some(it.styled_loop(vec![indices], None, body))
            })
        });
        self.want([32..=70, 32..=70, 16..=50]);
        self.want([31..=33, 31..=34, 15..=17]);
        // The larger tiles need 36 whole ones, and only many trips are split.
        match self.rng.u8(..2) {
            _ if is_textbook && self.can_afford(55) => self.want([768..=770, 768..=770, 16..=17]),
            0 if self.can_afford(60) => self.want([384..=390, 384..=390, 16..=18]),
            1 if self.can_afford(30) => self.want([32..=33, 32..=34, 2048..=2100]),
            _ => {}
        }
        Some(())
    }

    fn sum_of_products(
        &mut self,
        [left, right]: &[Array; 2],
        result: &Array,
        ty: Scalar,
    ) -> Vec<Statement> {
        let (name, line) = (self.name('s'), Line::from(self.axes[2].clone()));
        let (index, term) =
            self.along(&line, |it| it.read_of(left, ty).with(Multiply, it.read_of(right, ty)));
        let terms = Elemental::looped(vec![Iterand::over(index, line.range)], term);
        vec![Statement::Reduce(name, Add, terms), self.store_in(result, Expr::variable(name, ty))]
    }

    fn product_body(
        &mut self,
        [left, right]: &[Array; 2],
        result: &Array,
        ty: Scalar,
    ) -> Vec<Statement> {
        let mut line = Line::from(self.axes[2].clone());
        if line.span.stride == 1 && self.chance(12) {
            let (index, span) = self.pick(&self.scope.indices.clone());
            let diagonal = line.span.index_at(span.position_of(index));
            line.range.high = line.range.high.with(Min, diagonal);
        }
        let term = |it: &mut Self| {
            let operator = it.pick(&[Multiply, Multiply, Multiply, Multiply, Add, Min]);
            let term = it.read_of(left, ty).with(operator, it.read_of(right, ty));
            if it.chance(15) { it.combine(term, |it| Some(it.expr(ty, 0))) } else { term }
        };
        if self.chance(25) {
            let place = self.element_of(result, Aim::Own);
            let (place, (index, term)) = (self.part(place), self.along(&line, term));
            let update = Statement::Assign(place.clone(), Some(Add), term.to(place.ty()));
            self.scope.note_written(result);
            return vec![Statement::Nest(Header::For(index, line.range), vec![update])];
        }
        let (mut body, mut total) = self.fold(&line, ty, term);
        if self.chance(25) {
            total = total.with(Add, self.expr(ty, 0));
        }
        body.push(self.store_in(result, total));
        body
    }

    /// A filter along the last dimension, or the last two, whose width only the run knows.
    pub(super) fn window(&mut self) -> Option<()> {
        let (shape, ty) = (self.shape.clone(), self.types[0]);
        let windows = if shape.len() > 1 && self.chance(35) { 2 } else { 1 };
        let least = self.pick(if windows == 2 { &[2, 3, 3] } else { &[3, 3, 7, 7, 4, 9] });
        let mut padded = shape.clone();
        let sliding = shape.len() - windows..shape.len();
        padded[sliding.clone()].iter_mut().for_each(|it| it.count = it.count.clone() + least + 1);
        let source = self.filled_array(padded, Element::Plain(ty))?;
        let result = self.operand(Role::Write, &shape)?;
        let line = Line::from(Span::new(0, Linear::from(SHIFT) * 2 + least));
        self.offer(|it| {
            it.scoped(|it| {
                let indices = it.indices_over(&shape);
                let tap = |it: &mut Self| {
                    let (own, offsets) = it.scope.indices
                        [it.scope.indices.len() - shape.len() - windows..]
                        .split_at(shape.len());
                    let mut at = Vec::from_iter(own.iter().map(|it| Linear::from(it.0)));
                    for (dimension, (offset, _)) in sliding.clone().zip(offsets) {
                        at[dimension] =
                            at[dimension].clone() + Linear::from(*offset) * shape[dimension].stride;
                    }
                    let weight = (Linear::from(offsets[0].0) + 1).expr().to(ty);
                    Expr::Read(source.at(at.iter().map(Linear::expr).collect()))
                        .with(Multiply, weight)
                };
                let (mut body, total) = match windows {
                    1 => it.fold(&line, ty, tap),
                    _ => it.square_sum(&line, ty, tap),
                };
                body.push(it.store_in(&result, total));
                Some(it.styled_loop(vec![indices], None, body))
            })
        });
        Some(())
    }

    fn square_sum(
        &mut self,
        line: &Line,
        ty: Scalar,
        term: impl FnOnce(&mut Self) -> Expr,
    ) -> (Vec<Statement>, Expr) {
        let total = Place::variable(self.name('s'), ty);
        let (outer, (inner, term)) = self.along(line, |it| it.along(line, term));
        let around =
            |body, index| Statement::Nest(Header::For(index, line.range.clone()), vec![body]);
        let loops = [inner, outer]
            .into_iter()
            .fold(Statement::Assign(total.clone(), Some(Add), term), around);
        (vec![Statement::variable(total.name, self.literal(ty)), loops], Expr::Read(total))
    }

    /// A weighted sum of neighbours.
    pub(super) fn stencil(&mut self) -> Option<()> {
        let (shape, reach) = (self.shape.clone(), self.pick(&[1, 1, 1, 2, 4]));
        let source = self.operand(Role::Read, &widened(&shape, reach))?;
        let result = self.operand(Role::Write, &shape)?;
        self.offer(|it| it.stencil_loop(&source, &result));
        Some(())
    }

    pub(super) fn stencil_loop(&mut self, source: &Array, result: &Array) -> Option<Statement> {
        let (shape, ty) = (self.shape.clone(), self.types[0]);
        self.scoped(|it| {
            let indices = it.indices_over(&shape);
            let own =
                Vec::from_iter(it.scope.indices.iter().rev().take(shape.len()).rev().cloned());
            let mut sum = it.read_of(source, ty);
            for _ in 0..it.pick(&[1, 2, 4, 4, 8, 14]) {
                let neighbour = it.neighbour(source, &own)?;
                sum =
                    sum.with(it.pick(&[Add, Add, Subtract]), Expr::Read(it.part(neighbour)).to(ty));
            }
            let store = it.store_in(result, sum);
            Some(it.styled_loop(vec![indices], None, vec![store]))
        })
    }

    /// At a constant offset, mostly along one dimension.
    fn neighbour(&mut self, array: &Array, own: &[(Name, Span)]) -> Option<Place> {
        let (moved, is_diagonal) = (self.rng.usize(..own.len()), self.chance(25));
        let mut indices = Vec::new();
        for (at, ((index, own), span)) in own.iter().zip(&array.shape).enumerate() {
            let (_, room) = span.room_for(&own.count).filter(|_| span.stride == own.stride)?;
            let shift = if at == moved || is_diagonal { self.rng.i64(0..=room) } else { room / 2 };
            indices.push((span.at(shift.into()) + *index - own.first.clone()).expr());
        }
        Some(array.at(indices))
    }
}
