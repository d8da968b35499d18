//! Arrays, their slices, and the detection of races on their elements.

use super::Invalid;
use crate::number::{Number, Operator};
use crate::program::Element;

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

    pub fn position(self, index: i64) -> Result<i64, Invalid> {
        let position = index.wrapping_sub(self.first) / self.stride;
        let is_member = (0..self.count).contains(&position) && self.index(position) == index;
        is_member.then_some(position).ok_or(Invalid::Index)
    }
}

pub fn size(axes: &[Axis]) -> i64 {
    axes.iter().map(|axis| axis.count).product()
}

/// The positions of the element that comes `order`th in row-major order, the last first.
pub fn positions(axes: &[Axis], mut order: i64) -> impl Iterator<Item = (usize, i64)> {
    axes.iter().enumerate().rev().map(move |(dimension, axis)| {
        let position = order % axis.count;
        order /= axis.count;
        (dimension, position)
    })
}

#[derive(Clone)]
pub struct Array {
    pub element: Element,
    pub axes: Vec<Axis>,
    /// The address of the first element.
    pub start: i64,
    /// How far apart neighbours are along each axis.
    pub steps: Vec<i64>,
}

impl Array {
    pub fn address(&self, order: i64) -> i64 {
        self.start + positions(&self.axes, order).map(|(at, it)| it * self.steps[at]).sum::<i64>()
    }

    pub fn narrow(&mut self, dimension: usize, to: Axis) -> Result<(), Invalid> {
        let old = std::mem::replace(&mut self.axes[dimension], to);
        // Slicing a reversed range would reverse the slice.
        if old.stride < 0 || to.stride % old.stride != 0 {
            return Err(Invalid::Shape);
        }
        if to.count > 0 {
            let ends = old.position(to.index(to.count - 1)).and(old.position(to.first));
            self.start += ends.or(Err(Invalid::Shape))? * self.steps[dimension];
        }
        self.steps[dimension] *= to.stride / old.stride;
        Ok(())
    }

    pub fn fix(&mut self, dimension: usize, index: i64) -> Result<(), Invalid> {
        let position = self.axes.remove(dimension).position(index).or(Err(Invalid::Shape))?;
        self.start += position * self.steps.remove(dimension);
        Ok(())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Use {
    #[default]
    Read,
    Write,
    Atomic(Operator),
}

/// One number, and what the latest parallel loop to use it did.
#[derive(Clone, Copy, Default)]
struct Cell {
    value: Number,
    used_in: u32,
    /// `None` for several iterations.
    used_by: Option<u32>,
    used_for: Use,
}

#[derive(Default)]
pub struct Memory {
    cells: Vec<Cell>,
    /// How many parallel loops have started.
    pub loops: u32,
    /// `None` in serial code.
    pub iteration: Option<u32>,
}

impl Memory {
    pub fn allocate(&mut self, element: Element, axes: Vec<Axis>) -> Array {
        let (start, width) = (self.cells.len() as i64, element.parts().len() as i64);
        self.cells.resize((start + width * size(&axes)) as usize, Cell::default());
        let steps = (1..=axes.len()).map(|next| width * size(&axes[next..])).collect();
        Array { element, axes, start, steps }
    }

    pub fn access(&mut self, address: i64, purpose: Use) -> Result<&mut Number, Invalid> {
        let cell = &mut self.cells[address as usize];
        if self.iteration.is_none() {
            return Ok(&mut cell.value);
        }
        if cell.used_in != self.loops {
            (cell.used_in, cell.used_by, cell.used_for) = (self.loops, self.iteration, purpose);
        } else if cell.used_for == purpose && purpose != Use::Write {
            cell.used_by = cell.used_by.filter(|_| cell.used_by == self.iteration);
        } else if cell.used_by == self.iteration {
            cell.used_for = Use::Write;
        } else {
            return Err(Invalid::Race);
        }
        Ok(&mut cell.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::INT;

    fn races(uses: &[(u32, Use)]) -> bool {
        let mut memory = Memory { loops: 1, ..Memory::default() };
        memory.allocate(Element::Plain(INT), Vec::new());
        uses.iter().any(|&(iteration, purpose)| {
            memory.iteration = Some(iteration);
            memory.access(0, purpose).is_err()
        })
    }

    #[test]
    fn iterations_may_share_only_reads_or_one_kind_of_atomic_update() {
        let [add, or] = [Operator::Add, Operator::Or].map(Use::Atomic);
        assert!(!races(&[(0, Use::Read), (0, Use::Write), (0, Use::Read)]));
        assert!(!races(&[(0, Use::Read), (1, Use::Read)]));
        assert!(!races(&[(0, add), (1, add)]));
        assert!(races(&[(0, Use::Read), (1, Use::Read), (1, Use::Write)]));
        assert!(races(&[(0, Use::Read), (0, Use::Write), (1, Use::Read)]));
        assert!(races(&[(0, Use::Write), (1, Use::Write)]));
        assert!(races(&[(0, add), (1, or)]));
    }
}
