//! Values: of one iteration, and of whole arrays.

use super::Generator;
use super::accesses::Aim;
use super::scope::{Array, Objects, Role};
use super::spans::Shape;
use crate::number::Operator::{self, *};
use crate::number::{INT, Number, Scalar};
use crate::program::*;

impl Generator {
    /// What to store into an element.
    pub(super) fn value(&mut self, element: Element) -> Expr {
        if element.part_count() == 1 {
            return self.stored(element.part(0));
        }
        let copies = self.chance(40);
        match copies.then(|| self.array_to(Role::Read, |it| it.element == element)).flatten() {
            Some(array) => Expr::Read(self.element_of(&array, Aim::Any)),
            None if element.part_count() > 2 => {
                Expr::Compound(element, element.parts().map(|it| self.expr(it, 0)).collect())
            }
            None => Expr::Compound(element, element.parts().map(|it| self.stored(it)).collect()),
        }
    }

    pub(super) fn stored(&mut self, ty: Scalar) -> Expr {
        let depth = self.rng.u8(..3);
        let value = self.expr(ty, depth);
        self.tame(value)
    }

    /// In a time loop, keeps a value from growing with each step.
    pub(super) fn tame(&mut self, value: Expr) -> Expr {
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
            _ if let Some(object) = self.object(ty) => {
                Expr::Virtual(object, Box::new([self.expr(ty, depth - 1), self.expr(ty, 0)]))
            }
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

    /// One whose virtual method to call, now and then.
    fn object(&mut self, ty: Scalar) -> Option<Place> {
        let Objects { name, is_array, .. } =
            *self.rng.choice(&self.scope.objects).filter(|it| it.ty == ty && self.rng.bool())?;
        let class = is_array.then(|| self.number_below(Expr::int(VIRTUAL_OPERATORS.len() as i64)));
        Some(Place { indices: Vec::from_iter(class), ..Place::variable(name, INT) })
    }

    /// Applies an operator, to a literal or to what `right` makes.
    pub(super) fn combine(
        &mut self,
        left: Expr,
        right: impl FnOnce(&mut Self) -> Option<Expr>,
    ) -> Expr {
        let ty = left.ty();
        let operator = match ty.is_real() || self.chance(60) {
            true => self
                .pick(&[Add, Add, Add, Subtract, Subtract, Multiply, Multiply, Divide, Min, Max]),
            false => self.pick(&[Remainder, And, Or, Xor, Xor, ShiftLeft, ShiftRight]),
        };
        let right = match operator {
            Divide if ty.is_real() => Some(Expr::Literal(ty, 2 * ty.one())),
            ShiftLeft | ShiftRight => Some(Expr::Literal(ty, self.rng.i128(1..4))),
            // A check of the divisor stops several passes.
            Divide | Remainder if !self.deviates(60) => None,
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

    /// An element, a scalar or a position, of any type.
    pub(super) fn leaf(&mut self) -> Expr {
        let (is_free, has_indices) = (self.scope.owed.is_none(), !self.scope.indices.is_empty());
        let (place, elements) = (self.rng.u8(..10), self.scope.elements.clone());
        let place = match place {
            0..=2 if is_free && let Some(scalar) = self.scalar() => return scalar,
            3 if is_free && has_indices => {
                let (index, span) = self.pick(&self.scope.indices.clone());
                return span.position_of(index);
            }
            _ if !elements.is_empty() && (!has_indices || is_free && self.rng.bool()) => {
                Some(self.pick(&elements).place)
            }
            _ => self.array_to(Role::Read, |_| true).map(|it| self.element_of(&it, Aim::Any)),
        };
        let element = place.map(|it| Expr::Read(self.part(it)));
        element.or_else(|| self.scalar()).unwrap_or(Expr::variable(SHIFT, INT))
    }

    /// A constant, or a number in a variable.
    pub(super) fn scalar(&mut self) -> Option<Expr> {
        let constants = self.scope.constants.iter().map(|&(name, ty)| Place::variable(name, ty));
        let variables = self.scope.variables.iter().map(|it| it.place.clone());
        let place = self.recent(&Vec::from_iter(variables.chain(constants)))?;
        Some(Expr::Read(self.part(place)))
    }

    /// A number in the place.
    pub(super) fn part(&mut self, place: Place) -> Place {
        let part = place.is_compound().then(|| self.rng.usize(..place.element.part_count()));
        Place { part: part.or(place.part), ..place }
    }

    /// A number in one of the array's elements.
    pub(super) fn read_of(&mut self, array: &Array, ty: Scalar) -> Expr {
        let place = self.element_of(array, Aim::Own);
        Expr::Read(self.part(place)).to(ty)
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
        self.scoped(|it| {
            let (iterands, shape) = it.iterands(shape, Role::Read)?;
            Some((Elemental::looped(iterands, it.value(element)), shape))
        })
    }

    pub(super) fn promotion(
        &mut self,
        shape: &Shape,
        element: Element,
    ) -> Option<(Elemental, Shape)> {
        let is_compound = element.part_count() > 1;
        let suits = |it: &Array| match is_compound {
            true => it.element == element,
            // Chapel promotes a field, but not a tuple's component.
            false => matches!(it.element, Element::Plain(_) | Element::Record(_)),
        };
        let mut operands = Vec::new();
        let mut operand = |it: &mut Self| {
            let ((view, array), name) = (it.view(Role::Read, shape, suits)?, it.name('e'));
            it.scope.set_aside(array.name);
            operands.push((Iterand::Elements(name, view), array.shape));
            let place = Place::whole(name, array.element);
            Some(Expr::Read(if is_compound { place } else { it.part(place) }).to(element.part(0)))
        };
        let mut value = operand(self)?;
        if !is_compound {
            for _ in 0..self.pick(&[0, 1, 1, 2, 2, 3]) {
                let scalar = self.scalar().filter(|_| self.chance(30)).map(|it| it.to(value.ty()));
                value = self.combine(value, |it| scalar.or_else(|| operand(it)));
            }
            value = self.tame(value);
        }
        let (iterands, mut shapes): (_, Vec<_>) = operands.into_iter().unzip();
        Some((Elemental::promoted(iterands, value), shapes.remove(0)))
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
