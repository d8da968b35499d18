//! Numbers at addresses, and the detection of races on them.

use super::{Result, Stop};
use crate::number::{Number, Operator};

pub type Address = i64;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Use {
    #[default]
    Read,
    Write,
    Atomic(Operator),
}

/// A stack of cells, and the parallel loops that are running.
#[derive(Default)]
pub struct Memory {
    values: Vec<Number>,
    states: Vec<State>,
    /// The cells below it outlive their scope.
    kept: usize,
    /// For each depth of nesting, what the latest loop there to use a cell did.
    histories: Vec<Vec<History>>,
    /// How many parallel loops have started.
    loops: u32,
    accesses: u32,
    /// Outermost first.
    running: Vec<Running>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Any copy of it in a stencil's fluff is up to date.
    Published,
    Changed,
    /// A loop that threw may or may not have changed it.
    Unknown,
}

#[derive(Clone, Copy, Default)]
struct History {
    used_in: u32,
    used_by: u32,
    used_for: Use,
}

/// Enough for the least matrix product that gets the largest tiles.
const MAX_ACCESSES: u32 = 50_000_000;

/// In place of an iteration.
const SEVERAL: u32 = u32::MAX;

struct Running {
    number: u32,
    iteration: u32,
    /// The magnitude of all that it has added in no particular order.
    added: Number,
}

impl Memory {
    pub fn allocate(&mut self, count: i64) -> Address {
        let start = self.top();
        self.values.resize((start + count) as usize, 0);
        self.states.resize(self.values.len(), State::Published);
        start
    }

    pub fn top(&self) -> Address {
        self.values.len() as Address
    }

    pub fn release(&mut self, from: Address) {
        let length = self.kept.max(from as usize);
        if length < self.values.len() {
            self.values.truncate(length);
            self.states.truncate(length);
            self.histories.iter_mut().for_each(|it| it.truncate(length));
        }
    }

    pub fn keep_all(&mut self) {
        self.kept = self.values.len();
    }

    /// How many parallel loops are running.
    pub fn depth(&self) -> usize {
        self.running.len()
    }

    pub fn start_loop(&mut self) {
        self.loops += 1;
        self.running.push(Running { number: self.loops, iteration: 0, added: 0 });
        if self.histories.len() < self.depth() {
            self.histories.push(Vec::new());
        }
    }

    pub fn start_iteration(&mut self, iteration: u32) {
        self.running.last_mut().expect("a loop has started").iteration = iteration;
    }

    pub fn end_loop(&mut self) {
        self.running.pop();
    }

    /// Ends a loop of which any part may have run.
    pub fn abandon_loop(&mut self) {
        let Running { number, .. } = self.running.pop().expect("a loop has started");
        for (history, state) in self.histories[self.running.len()].iter().zip(&mut self.states) {
            if history.used_in == number && history.used_for != Use::Read {
                *state = State::Unknown;
            }
        }
    }

    /// Counts a term of a sum that the loops from `depth` inwards share, and gives all so far.
    pub fn add_magnitude(&mut self, depth: usize, term: Number) -> Number {
        self.running.get_mut(depth).map_or(term.abs(), |it| {
            it.added += term.abs();
            it.added
        })
    }

    pub fn read(&mut self, address: Address) -> Result<Number> {
        self.record(address, Use::Read)?;
        self.value(address)
    }

    /// Each task of the loops from `depth` inwards may have read it early, to make its own copy.
    pub fn read_captured(&mut self, address: Address, depth: usize) -> Result<Number> {
        self.record(address, Use::Read)?;
        for (histories, running) in self.histories.iter_mut().zip(&self.running).skip(depth) {
            histories[address as usize].record(running.number, SEVERAL, Use::Read)?;
        }
        self.value(address)
    }

    pub fn write(&mut self, address: Address, value: Number) -> Result<()> {
        self.record(address, Use::Write)?;
        (self.values[address as usize], self.states[address as usize]) = (value, State::Changed);
        Ok(())
    }

    pub fn update(
        &mut self,
        address: Address,
        purpose: Use,
        change: impl FnOnce(Number) -> Result<Number>,
    ) -> Result<()> {
        self.record(address, purpose)?;
        self.values[address as usize] = change(self.value(address)?)?;
        self.states[address as usize] = State::Changed;
        Ok(())
    }

    pub fn publish(&mut self, address: Address) -> Result<()> {
        self.update(address, Use::Write, Ok)?;
        self.states[address as usize] = State::Published;
        Ok(())
    }

    pub fn is_published(&self, address: Address) -> bool {
        self.states[address as usize] == State::Published
    }

    fn value(&self, address: Address) -> Result<Number> {
        match self.states[address as usize] {
            State::Unknown => Err(Stop::Unspecified),
            _ => Ok(self.values[address as usize]),
        }
    }

    fn record(&mut self, address: Address, purpose: Use) -> Result<()> {
        self.accesses += 1;
        if self.accesses > MAX_ACCESSES {
            return Err(Stop::TooLarge);
        }
        for (histories, running) in self.histories.iter_mut().zip(&self.running) {
            if histories.len() <= address as usize {
                histories.resize(self.values.len(), History::default());
            }
            histories[address as usize].record(running.number, running.iteration, purpose)?;
        }
        Ok(())
    }
}

impl History {
    fn record(&mut self, number: u32, iteration: u32, purpose: Use) -> Result<()> {
        if self.used_in != number {
            *self = Self { used_in: number, used_by: iteration, used_for: purpose };
        } else if self.used_for == purpose && purpose != Use::Write {
            self.used_by = if self.used_by == iteration { iteration } else { SEVERAL };
        } else if self.used_by == iteration {
            self.used_for = Use::Write;
        } else {
            return Err(Stop::Race);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn races(uses: &[(u32, Use)]) -> bool {
        let mut memory = Memory::default();
        memory.start_loop();
        memory.allocate(1);
        uses.iter().any(|&(iteration, purpose)| {
            memory.start_iteration(iteration);
            memory.record(0, purpose).is_err()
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
