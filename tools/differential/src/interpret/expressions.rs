//! The values of expressions, and the places and arrays that they name.

use std::rc::Rc;

use super::memory::{Array, Axis, Use};
use super::{Binding, Invalid, Machine, Result};
use crate::number::{Number, Operator, Scalar};
use crate::program::{Condition, Domain, Expr, Name, Place, Range, Subscript, View};

impl Machine {
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<Number> {
        self.evaluate_part(expr, 0)
    }

    fn evaluate_part(&mut self, expr: &Expr, part: usize) -> Result<Number> {
        match expr {
            Expr::Literal(_, value) => Ok(*value),
            Expr::Read(place) => self.number(place.name).or_else(|_| {
                let address = self.address(place)? + part as i64;
                self.memory.access(address, Use::Read).copied()
            }),
            Expr::Cast(ty, operand) => ty.cast(self.evaluate(operand)?, operand.ty()),
            Expr::Binary(operator, both) => {
                expr.ty().apply(*operator, self.evaluate(&both[0])?, self.evaluate(&both[1])?)
            }
            Expr::Choice(condition, arms) => {
                let arm = usize::from(!self.holds(condition)?);
                self.evaluate(&arms[arm])
            }
            Expr::Pair(_, parts) => self.evaluate(&parts[part]),
        }
    }

    pub(super) fn holds(&mut self, Condition([less, more]): &Condition) -> Result<bool> {
        Ok(self.evaluate(less)? < self.evaluate(more)?)
    }

    pub(super) fn assign(
        &mut self,
        place: &Place,
        operator: Option<Operator>,
        value: &Expr,
    ) -> Result<()> {
        if let Ok(old) = self.number(place.name) {
            let new = update(place.ty(), operator, old, self.evaluate(value)?)?;
            self.bind(place.name, Binding::Number(new));
            return Ok(());
        }
        let (address, only) = (self.address(place)?, [place.ty()]);
        let parts = if place.is_pair() { place.element.parts() } else { &only };
        self.store(address, parts, operator, value)
    }

    pub(super) fn store(
        &mut self,
        address: i64,
        parts: &[Scalar],
        operator: Option<Operator>,
        value: &Expr,
    ) -> Result<()> {
        let mut values = [0; 2];
        for (part, slot) in values.iter_mut().enumerate().take(parts.len()) {
            *slot = self.evaluate_part(value, part)?;
        }
        for ((address, &ty), value) in (address..).zip(parts).zip(values) {
            let cell = self.memory.access(address, Use::Write)?;
            *cell = update(ty, operator, *cell, value)?;
        }
        Ok(())
    }

    pub(super) fn address(&mut self, place: &Place) -> Result<i64> {
        let part = place.part.unwrap_or(0) as i64;
        if let Binding::Address(address) = self.look_up(place.name)? {
            return Ok(address + part);
        }
        let array = self.array(place.name)?;
        let mut address = array.start + part;
        for ((index, axis), step) in place.indices.iter().zip(&array.axes).zip(&array.steps) {
            address += axis.position(self.index(index)?)? * step;
        }
        Ok(address)
    }

    pub(super) fn view(&mut self, View(name, subscripts): &View) -> Result<Rc<Array>> {
        let mut array = self.array(*name)?;
        for (dimension, subscript) in subscripts.iter().enumerate().rev() {
            let slice = Rc::make_mut(&mut array);
            match subscript {
                Subscript::Range(range) => slice.narrow(dimension, self.axis(range)?)?,
                Subscript::Index(index) => slice.fix(dimension, self.index(index)?)?,
            }
        }
        Ok(array)
    }

    pub(super) fn domain(&mut self, domain: &Domain) -> Result<Vec<Axis>> {
        match domain {
            Domain::Literal(ranges) => self.axes(ranges),
            Domain::Named(name) | Domain::Of(name) => match self.look_up(*name)? {
                Binding::Domain(axes) => Ok(axes.clone()),
                _ => Ok(self.array(*name)?.axes.clone()),
            },
        }
    }

    pub(super) fn axes(&mut self, ranges: &[Range]) -> Result<Vec<Axis>> {
        ranges.iter().map(|range| self.axis(range)).collect()
    }

    pub(super) fn axis(&mut self, range: &Range) -> Result<Axis> {
        Ok(Axis::new(self.index(&range.low)?, self.index(&range.high)?, range.stride))
    }

    fn index(&mut self, expr: &Expr) -> Result<i64> {
        Ok(self.evaluate(expr)? as i64)
    }

    pub(super) fn number(&self, name: Name) -> Result<Number> {
        let Binding::Number(value) = self.look_up(name)? else { return Err(Invalid::Undeclared) };
        Ok(*value)
    }

    pub(super) fn array(&self, name: Name) -> Result<Rc<Array>> {
        let Binding::Array(array) = self.look_up(name)? else { return Err(Invalid::Undeclared) };
        Ok(array.clone())
    }

    fn look_up(&self, Name(_, number): Name) -> Result<&Binding> {
        self.bindings.get(number).and_then(Option::as_ref).ok_or(Invalid::Undeclared)
    }
}

fn update(ty: Scalar, operator: Option<Operator>, old: Number, value: Number) -> Result<Number> {
    operator.map_or(Ok(value), |operator| ty.apply(operator, old, value))
}
