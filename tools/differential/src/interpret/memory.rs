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

/// How deeply parallel loops may nest.
const LEVELS: usize = 3;

/// One number, and what the latest parallel loop of each level to use it did.
#[derive(Clone, Copy, Default)]
struct Cell {
    value: Number,
    histories: [History; LEVELS],
}

#[derive(Clone, Copy, Default)]
struct History {
    used_in: u32,
    /// `None` for several iterations.
    used_by: Option<u32>,
    used_for: Use,
}

/// A parallel loop that is running.
struct Running {
    number: u32,
    iteration: u32,
}

#[derive(Default)]
pub struct Memory {
    cells: Vec<Cell>,
    /// How many parallel loops have started.
    loops: u32,
    /// Outermost first.
    running: Vec<Running>,
}

impl Memory {
    pub fn allocate(&mut self, element: Element, axes: Vec<Axis>) -> Array {
        let (start, width) = (self.cells.len() as i64, element.parts().len() as i64);
        self.cells.resize((start + width * size(&axes)) as usize, Cell::default());
        let steps = (1..=axes.len()).map(|next| width * size(&axes[next..])).collect();
        Array { element, axes, start, steps }
    }

    pub fn is_serial(&self) -> bool {
        self.running.is_empty()
    }

    pub fn start_loop(&mut self) {
        assert!(self.running.len() < LEVELS, "the generator nests no deeper");
        self.loops += 1;
        self.running.push(Running { number: self.loops, iteration: 0 });
    }

    pub fn start_iteration(&mut self, iteration: u32) {
        self.running.last_mut().expect("a loop has started").iteration = iteration;
    }

    pub fn end_loop(&mut self) {
        self.running.pop();
    }

    pub fn access(&mut self, address: i64, purpose: Use) -> Result<&mut Number, Invalid> {
        let cell = &mut self.cells[address as usize];
        for (history, running) in cell.histories.iter_mut().zip(&self.running) {
            history.record(running, purpose)?;
        }
        Ok(&mut cell.value)
    }
}

impl History {
    fn record(&mut self, running: &Running, purpose: Use) -> Result<(), Invalid> {
        let user = Some(running.iteration);
        if self.used_in != running.number {
            *self = Self { used_in: running.number, used_by: user, used_for: purpose };
        } else if self.used_for == purpose && purpose != Use::Write {
            self.used_by = self.used_by.filter(|_| self.used_by == user);
        } else if self.used_by == user {
            self.used_for = Use::Write;
        } else {
            return Err(Invalid::Race);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::INT;

    fn races(uses: &[(u32, Use)]) -> bool {
        let mut memory = Memory::default();
        memory.start_loop();
        memory.allocate(Element::Plain(INT), Vec::new());
        uses.iter().any(|&(iteration, purpose)| {
            memory.start_iteration(iteration);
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
