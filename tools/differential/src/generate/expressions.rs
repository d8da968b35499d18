//! Values: of one iteration, and of whole arrays.

use super::Generator;
use super::arrays::Aim;
use super::spans::Shape;
use crate::number::Operator::{self, *};
use crate::number::{INT, Number, Scalar};
use crate::program::*;

impl Generator {
    /// What to store into an element.
    pub(super) fn value(&mut self, element: Element) -> Expr {
        let &[first, second] = element.parts() else { return self.stored(element.parts()[0]) };
        match self.array(|it| it.element == element).filter(|_| self.chance(30)) {
            Some(array) => Expr::Read(self.element_of(&array, Aim::Any)),
            None => Expr::Pair(element, Box::new([self.stored(first), self.stored(second)])),
        }
    }

    pub(super) fn stored(&mut self, ty: Scalar) -> Expr {
        let depth = self.rng.u8(..3);
        let value = self.expr(ty, depth);
        self.tame(value)
    }

    /// In a time loop, keeps a value from growing with each step.
    fn tame(&mut self, value: Expr) -> Expr {
        match value.ty() {
            _ if !self.scope.is_repeated => value,
            Scalar::Uint(_) => value,
            ty => value.to(INT).with(Remainder, Expr::int(self.pick(&[11, 61, 97]))).to(ty),
        }
    }

    pub(super) fn expr(&mut self, ty: Scalar, depth: u8) -> Expr {
        let neighbour = self.deviates(6).then(|| self.guarded_neighbour(ty)).flatten();
        match depth {
            0 => neighbour.unwrap_or_else(|| self.leaf().to(ty)),
            _ if self.deviates(10) => {
                let arms = [self.expr(ty, depth - 1), self.expr(ty, 0)];
                Expr::Choice(Box::new(self.condition()), Box::new(arms))
            }
            _ => {
                let left = self.expr(ty, depth - 1);
                self.combine(left, |it| Some(it.expr(ty, depth - 1)))
            }
        }
    }

    /// Applies an operator, to a literal or to what `right` makes.
    fn combine(&mut self, left: Expr, right: impl FnOnce(&mut Self) -> Option<Expr>) -> Expr {
        let ty = left.ty();
        let operator = match ty.is_real() || self.chance(60) {
            true => self
                .pick(&[Add, Add, Add, Subtract, Subtract, Multiply, Multiply, Divide, Min, Max]),
            false => self.pick(&[Remainder, And, Or, Xor, Xor, ShiftLeft, ShiftRight]),
        };
        let right = match operator {
            Divide if ty.is_real() => Some(Expr::Literal(ty, 2 * ty.one())),
            ShiftLeft | ShiftRight => Some(Expr::Literal(ty, self.rng.i128(1..4))),
            Divide | Remainder if self.chance(70) => None,
            _ if self.chance(20) => None,
            _ => right(self),
        };
        // `x - x` would hide a wrong `x`.
        let right = right.filter(|it| *it != left);
        left.with(operator, right.unwrap_or_else(|| self.literal(ty)))
    }

    pub(super) fn literal(&mut self, ty: Scalar) -> Expr {
        let value: Number = self.pick(&[1, 2, 3, 5, 7, 12, -1, -4]);
        Expr::Literal(
            ty,
            match ty {
                Scalar::Int(_) => value,
                Scalar::Uint(_) => value.abs(),
                Scalar::Real(_) => value * ty.one() / 2,
            },
        )
    }

    pub(super) fn condition(&mut self) -> Condition {
        let left = self.leaf();
        let right = Some(self.leaf().to(left.ty())).filter(|it| *it != left && self.rng.bool());
        let right = right.unwrap_or_else(|| self.literal(left.ty()));
        Condition([left, right])
    }

    /// An element, a constant or a position, of any type.
    pub(super) fn leaf(&mut self) -> Expr {
        let (elements, constants) = (self.scope.elements.clone(), self.scope.constants.clone());
        let place = match self.rng.u8(..10) {
            0 | 1 if !constants.is_empty() => {
                let (name, ty) = self.recent(&constants);
                Some(Place::variable(name, ty))
            }
            2 if !self.scope.indices.is_empty() => {
                let (index, span) = self.pick(&self.scope.indices.clone());
                return span.position_of(index);
            }
            _ if !elements.is_empty() && (self.scope.indices.is_empty() || self.rng.bool()) => {
                Some(self.pick(&elements))
            }
            _ => self.array(|_| true).map(|array| self.element_of(&array, Aim::Any)),
        };
        place.map_or(Expr::variable(SHIFT, INT), |place| Expr::Read(self.part(place)))
    }

    /// A number in the place.
    pub(super) fn part(&mut self, place: Place) -> Place {
        Place { part: place.is_pair().then(|| self.rng.usize(..2)), ..place }
    }

    /// A value for each index of `shape`, and the indices that an array of them would have.
    pub(super) fn elemental(
        &mut self,
        shape: &Shape,
        element: Element,
    ) -> Option<(Elemental, Shape)> {
        if self.chance(65) {
            return self.promotion(shape, element);
        }
        let scope = self.scope.clone();
        let (iterands, shape) = self.iterands(shape)?;
        let value = self.value(element);
        self.scope = scope;
        Some((Elemental { iterands, value, is_promoted: false }, shape))
    }

    fn promotion(&mut self, shape: &Shape, element: Element) -> Option<(Elemental, Shape)> {
        let is_pair = element.parts().len() > 1;
        let mut operands = Vec::new();
        let mut operand = |generator: &mut Self| {
            let suits = |it| if is_pair { it == element } else { !matches!(it, Element::Tuple(_)) };
            let ((view, array), name) = (generator.view(shape, suits)?, generator.name('e'));
            generator.set_aside(array.name);
            operands.push((Iterand::Elements(name, view), array.shape));
            let place = Place::whole(name, array.element);
            Some(
                Expr::Read(if is_pair { place } else { generator.part(place) })
                    .to(element.parts()[0]),
            )
        };
        let mut value = operand(self)?;
        if !is_pair {
            for _ in 0..self.pick(&[0, 1, 1, 2, 2, 3]) {
                let constant =
                    self.rng.choice(self.scope.constants.clone()).filter(|_| self.chance(25));
                let constant = constant.map(|(name, ty)| Expr::variable(name, ty).to(value.ty()));
                value = self.combine(value, |it| constant.or_else(|| operand(it)));
            }
            value = self.tame(value);
        }
        let (iterands, mut shapes): (_, Vec<_>) = operands.into_iter().unzip();
        Some((Elemental { iterands, value, is_promoted: true }, shapes.remove(0)))
    }

    /// For a compound assignment.
    pub(super) fn update(&mut self, element: Element) -> Option<Operator> {
        let Element::Plain(ty) = element else { return None };
        let operator = self.pick(&[Add, Add, Subtract, if ty.is_real() { Multiply } else { Xor }]);
        self.chance(30).then_some(operator)
    }

    pub(super) fn reduction(&mut self, ty: Scalar) -> Operator {
        self.pick(&[Add, Add, Add, Min, Max, Xor, Or, And][..if ty.is_real() { 5 } else { 8 }])
    }
}
