//! Domains, arrays and their slices.

use std::rc::Rc;

use super::memory::{Address, Memory};
use super::{Result, Stop};
use crate::number::Scalar;
use crate::program::{Element, Name};

/// The indices of a range, in order.
#[derive(Clone, Copy)]
pub struct Axis {
    pub first: i64,
    pub stride: i64,
    pub count: i64,
}

impl Axis {
    pub fn new(low: i64, high: i64, stride: i64) -> Self {
        let count = if high < low { 0 } else { (high - low) / stride.abs() + 1 };
        Self { first: if stride > 0 { low } else { high }, stride, count }
    }

    pub fn index(self, position: i64) -> i64 {
        self.first + position * self.stride
    }

    pub fn position(self, index: i64) -> Result<i64> {
        let distance = index.wrapping_sub(self.first);
        let position = if self.stride == 1 { distance } else { distance / self.stride };
        let is_member = (0..self.count).contains(&position) && self.index(position) == index;
        is_member.then_some(position).ok_or(Stop::Index)
    }
}

/// The value of a domain.
#[derive(Clone, Default)]
pub struct Indices {
    pub axes: Vec<Axis>,
    /// The variable that it is, or that it derives from.
    pub variable: Option<Name>,
    pub has_fluff: bool,
    /// Whether it only derives from a declared domain, as that of a slice does.
    pub is_derived: bool,
}

impl Indices {
    pub fn size(&self) -> i64 {
        self.axes.iter().map(|axis| axis.count).product()
    }

    /// The positions of the index that comes `order`th in row-major order, the last first.
    pub fn positions(&self, mut order: i64) -> impl Iterator<Item = (usize, i64)> {
        self.axes.iter().enumerate().rev().map(move |(dimension, axis)| {
            let position = order;
            if dimension == 0 {
                return (0, position);
            }
            order /= axis.count;
            (dimension, position - order * axis.count)
        })
    }

    pub fn require_shape(&self, other: &[Axis]) -> Result<()> {
        let is_same = self.axes.iter().map(|it| it.count).eq(other.iter().map(|it| it.count));
        is_same.then_some(()).ok_or(Stop::Shape)
    }
}

#[derive(Clone)]
pub struct Array {
    pub element: Element,
    pub indices: Indices,
    /// The address of the first element.
    pub start: Address,
    /// How far apart neighbours are along each axis.
    pub steps: Vec<i64>,
    /// For a slice of an array that may be resized: that array, and how to cut it again.
    pub source: Option<(Rc<Array>, usize, Cut)>,
}

/// One subscript of a slice.
#[derive(Clone, Copy)]
pub enum Cut {
    Range(Axis),
    Index(i64),
}

impl Array {
    pub fn new(element: Element, indices: Indices, memory: &mut Memory) -> Self {
        let (mut steps, mut size) = (vec![0; indices.axes.len()], element.part_count() as i64);
        for (step, axis) in steps.iter_mut().zip(&indices.axes).rev() {
            (*step, size) = (size, size * axis.count);
        }
        Self { element, indices, start: memory.allocate(size), steps, source: None }
    }

    pub fn address(&self, order: i64) -> Address {
        self.start + self.indices.positions(order).map(|(at, it)| it * self.steps[at]).sum::<i64>()
    }

    pub fn address_of(&self, index: impl IntoIterator<Item = i64>) -> Result<Address> {
        let mut address = self.start;
        for ((index, axis), step) in index.into_iter().zip(&self.indices.axes).zip(&self.steps) {
            address += axis.position(index)? * step;
        }
        Ok(address)
    }

    /// The address and the type of each number in it.
    pub fn cells(&self) -> impl Iterator<Item = (Address, Scalar)> {
        (0..self.indices.size()).flat_map(|order| (self.address(order)..).zip(self.element.parts()))
    }

    pub fn cut(self: &Rc<Self>, dimension: usize, cut: Cut) -> Result<Rc<Self>> {
        let mut slice = Self::clone(self);
        match cut {
            Cut::Range(axis) => slice.narrow(dimension, axis),
            Cut::Index(index) => slice.fix(dimension, index),
        }
        .or(Err(Stop::Shape))?;
        slice.indices.is_derived = true;
        slice.source = self.indices.variable.map(|_| (self.clone(), dimension, cut));
        Ok(Rc::new(slice))
    }

    fn narrow(&mut self, dimension: usize, to: Axis) -> Result<()> {
        let old = std::mem::replace(&mut self.indices.axes[dimension], to);
        // Slicing a reversed range would reverse the slice.
        if old.stride < 0 || to.stride % old.stride != 0 {
            return Err(Stop::Shape);
        }
        if to.count > 0 {
            old.position(to.index(to.count - 1))?;
            self.start += old.position(to.first)? * self.steps[dimension];
        }
        self.steps[dimension] *= to.stride / old.stride;
        Ok(())
    }

    fn fix(&mut self, dimension: usize, index: i64) -> Result<()> {
        let position = self.indices.axes.remove(dimension).position(index)?;
        self.start += position * self.steps.remove(dimension);
        Ok(())
    }
}
