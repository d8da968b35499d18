//! The values of expressions, and the places and arrays that they name.

use std::rc::Rc;

use super::arrays::{Array, Axis, Cut, Indices};
use super::memory::{Address, Use};
use super::{Binding, Machine, Result, Stop};
use crate::number::{Number, Operator};
use crate::program::*;

const MAX_RANK: usize = 4;

impl Machine {
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<Number> {
        match expr {
            Expr::Literal(_, value) => Ok(*value),
            Expr::Read(place) => self.read(place, 0),
            Expr::Cast(ty, operand) => ty.cast(self.evaluate(operand)?, operand.ty()),
            Expr::Binary(operator, both) => self.apply(*operator, both),
            Expr::Virtual(object, both) => {
                let class = usize::try_from(self.read(object, 0)?).ok();
                let operator = class.and_then(|it| VIRTUAL_OPERATORS.get(it));
                self.apply(*operator.ok_or(Stop::Unspecified)?, both)
            }
            Expr::Choice(condition, arms) => {
                let arm = usize::from(!self.holds(condition)?);
                self.evaluate(&arms[arm])
            }
            Expr::Compound(_, parts) => self.evaluate(&parts[0]),
        }
    }

    fn evaluate_part(&mut self, expr: &Expr, part: usize) -> Result<Number> {
        match expr {
            Expr::Read(place) => self.read(place, part as i64),
            Expr::Compound(_, parts) => self.evaluate(&parts[part]),
            _ => self.evaluate(expr),
        }
    }

    fn apply(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Result<Number> {
        right.ty().apply(operator, self.evaluate(left)?, self.evaluate(right)?)
    }

    pub(super) fn holds(&mut self, Condition([less, more]): &Condition) -> Result<bool> {
        Ok(self.evaluate(less)? < self.evaluate(more)?)
    }

    pub(super) fn read(&mut self, place: &Place, part: i64) -> Result<Number> {
        match *self.look_up(place.name)? {
            Binding::Number(value) => Ok(value),
            Binding::Scalar { address, depth, .. } => {
                self.memory.read_captured(address + place.part.unwrap_or(0) as i64 + part, depth)
            }
            Binding::Array(ref array) => {
                let has_fluff = array.indices.has_fluff;
                let address = self.address(place)? + part;
                if has_fluff && !self.memory.is_published(address) {
                    return Err(Stop::Unspecified);
                }
                self.memory.read(address)
            }
            Binding::Domain(_) => Err(Stop::Undeclared),
        }
    }

    pub(super) fn store(
        &mut self,
        address: Address,
        element: Element,
        operator: Option<Operator>,
        value: &Expr,
    ) -> Result<()> {
        if element.part_count() == 1 {
            let value = self.evaluate(value)?;
            return self.store_number(address, element, operator, value);
        }
        let mut values = [0; MAX_PARTS];
        let values = &mut values[..element.part_count()];
        for (part, slot) in values.iter_mut().enumerate() {
            *slot = self.evaluate_part(value, part)?;
        }
        (address..).zip(values).try_for_each(|(address, value)| self.memory.write(address, *value))
    }

    pub(super) fn store_number(
        &mut self,
        address: Address,
        element: Element,
        operator: Option<Operator>,
        value: Number,
    ) -> Result<()> {
        let Some(operator) = operator else { return self.memory.write(address, value) };
        self.memory.update(address, Use::Write, |old| element.part(0).apply(operator, old, value))
    }

    pub(super) fn address(&mut self, place: &Place) -> Result<Address> {
        let mut index = [0; MAX_RANK];
        for (slot, expr) in index.iter_mut().zip(&place.indices) {
            *slot = self.index(expr)?;
        }
        let whole = match self.look_up(place.name)? {
            Binding::Scalar { address, .. } => *address,
            // The fluff reaches beyond the domain.
            Binding::Array(array) if array.indices.has_fluff => {
                array.address_of(index).or(Err(Stop::Unspecified))?
            }
            Binding::Array(array) => array.address_of(index)?,
            _ => return Err(Stop::Undeclared),
        };
        Ok(whole + place.part.unwrap_or(0) as i64)
    }

    /// What a reference to the place stands for.
    pub(super) fn reference(&mut self, place: &Place) -> Result<Binding> {
        let follows = match self.look_up(place.name)? {
            Binding::Array(array) if array.indices.has_fluff => return Err(Stop::Unspecified),
            Binding::Array(array) => array.indices.variable,
            Binding::Scalar { follows, .. } => *follows,
            _ => None,
        };
        Ok(Binding::Scalar { address: self.address(place)?, depth: self.memory.depth(), follows })
    }

    pub(super) fn view(&mut self, View(name, subscripts): &View) -> Result<Rc<Array>> {
        let mut array = self.array(*name)?;
        for (dimension, subscript) in subscripts.iter().enumerate().rev() {
            let cut = match subscript {
                Subscript::Range(range) => Cut::Range(self.axis(range)?),
                Subscript::Index(index) => Cut::Index(self.index(index)?),
            };
            array = array.cut(dimension, cut)?;
        }
        Ok(array)
    }

    pub(super) fn domain(&mut self, domain: &Domain) -> Result<Indices> {
        match domain {
            Domain::Literal(ranges) => {
                Ok(Indices { axes: self.axes(ranges)?, ..Indices::default() })
            }
            Domain::Distributed(distribution, ranges) => {
                let has_fluff = *distribution == Distribution::Stencil;
                let indices = Indices { axes: self.axes(ranges)?, has_fluff, ..Indices::default() };
                // A distribution needs a box to divide.
                Some(indices).filter(|it| it.size() > 0).ok_or(Stop::Shape)
            }
            Domain::Part(name, ranges) => {
                let (whole, axes) = (self.domain(&Domain::Named(*name))?, self.axes(ranges)?);
                for (all, part) in whole.axes.iter().zip(&axes).filter(|it| it.1.count > 0) {
                    let ends =
                        all.position(part.first).and(all.position(part.index(part.count - 1)));
                    ends.or(Err(Stop::Shape))?;
                }
                Ok(Indices { axes, is_derived: true, ..whole })
            }
            Domain::Named(name) | Domain::Of(name) => match self.look_up(*name)? {
                Binding::Domain(indices) => Ok(indices.clone()),
                _ => Ok(self.array(*name)?.indices.clone()),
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
        // Most are a loop's own, and the largest inputs spend their time here.
        if let Expr::Read(place) = expr
            && let Ok(Binding::Number(value)) = self.look_up(place.name)
        {
            return Ok(*value as i64);
        }
        Ok(self.evaluate(expr)? as i64)
    }

    pub(super) fn array(&self, name: Name) -> Result<Rc<Array>> {
        let Binding::Array(array) = self.look_up(name)? else { return Err(Stop::Undeclared) };
        Ok(array.clone())
    }
}
