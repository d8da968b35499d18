//! Scopes, control flow and calls.

use std::rc::Rc;

use super::arrays::{Array, Indices};
use super::memory::{Address, Use};
use super::{Binding, Machine, Result, Stop};
use crate::number::INT;
use crate::program::*;

impl Machine {
    /// In a scope of its own.
    pub(super) fn run(&mut self, body: &[Statement]) -> Result<()> {
        self.scoped(|machine| machine.run_rest(body))
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (outer, top) = (self.declared.len(), self.memory.top());
        let outcome = work(self);
        if self.declared.len() > outer {
            self.declared.drain(outer..).for_each(|Name(_, number)| self.bindings[number] = None);
            self.memory.release(top);
        }
        outcome
    }

    fn run_rest(&mut self, body: &[Statement]) -> Result<()> {
        for (at, statement) in body.iter().enumerate() {
            if let Statement::Nest(Header::Defer, deferred) = statement {
                let outcome = self.run_rest(&body[at + 1..]);
                if let Ok(()) | Err(Stop::Thrown(_) | Stop::Break) = outcome {
                    self.run(deferred)?;
                }
                return outcome;
            }
            self.execute(statement)?;
        }
        Ok(())
    }

    pub(super) fn nest(&mut self, header: &Header, body: &[Statement]) -> Result<()> {
        match header {
            Header::If(condition) if !self.holds(condition)? => Ok(()),
            Header::If(_) | Header::Block | Header::On(_) | Header::Defer => self.run(body),
            Header::For(name, range) => {
                let axis = self.axis(range)?;
                until_break((0..axis.count).try_for_each(|position| {
                    self.bind(*name, Binding::Number(axis.index(position).into()));
                    self.run(body)
                }))
            }
            Header::While { trips, condition, is_tested_first } => {
                until_break(self.repeat(*trips, condition, *is_tested_first, body))
            }
            Header::Loop(Loop { iterands, .. }) => {
                let leader = self.leader(iterands)?;
                self.zip(&leader, iterands, |machine, _| machine.run(body))
            }
            Header::Tasks(..) => self.in_parallel(body.len() as i64, |machine, task| {
                machine.execute(&body[task as usize])
            }),
            Header::Try(name) => {
                let address = self.address(&Place::variable(*name, INT))?;
                match self.run(body) {
                    Err(Stop::Thrown(code)) => self.memory.write(address, code.into()),
                    outcome => outcome,
                }
            }
            Header::Call(_, arguments) => self.scoped(|machine| machine.call(arguments, body)),
        }
    }

    fn repeat(
        &mut self,
        trips: Name,
        condition: &Condition,
        mut is_tested: bool,
        body: &[Statement],
    ) -> Result<()> {
        let counter = self.address(&Place::variable(trips, INT))?;
        let has_steps = Condition([trips, STEPS].map(|it| Expr::variable(it, INT)));
        while !is_tested || self.holds(&has_steps)? && self.holds(condition)? {
            self.memory.update(counter, Use::Write, |it| Ok(it + 1))?;
            self.run(body)?;
            is_tested = true;
        }
        Ok(())
    }

    fn call(&mut self, arguments: &[Argument], body: &[Statement]) -> Result<()> {
        let mut returned = Vec::new();
        for argument in arguments {
            let copied = self.pass(argument)?;
            if argument.intent != Intent::Out {
                copied.iter().try_for_each(|&[actual, formal]| self.copy(actual, formal))?;
            }
            returned.extend(copied.into_iter().filter(|_| argument.intent.changes_actual()));
        }
        match self.run(body) {
            Err(Stop::Thrown(_)) if !returned.is_empty() => Err(Stop::Unspecified),
            Ok(()) => returned.iter().try_for_each(|&[actual, formal]| self.copy(formal, actual)),
            stop => stop,
        }
    }

    /// Declares the formal. If it is a copy, gives the cells of the actual and of that.
    fn pass(
        &mut self,
        Argument { formal, intent, actual }: &Argument,
    ) -> Result<Vec<[Address; 2]>> {
        let is_reference = matches!(intent, Intent::Ref | Intent::ConstRef);
        match actual {
            Actual::Array(view) => {
                let actual = self.view(view)?;
                if is_reference {
                    self.declare(*formal, Binding::Array(actual));
                    return Ok(Vec::new());
                }
                let indices = Indices { is_derived: true, ..actual.indices.clone() };
                let copy = Rc::new(Array::new(actual.element, indices, &mut self.memory));
                self.declare(*formal, Binding::Array(copy.clone()));
                Ok(actual.cells().zip(copy.cells()).map(|(from, to)| [from.0, to.0]).collect())
            }
            Actual::Scalar(place) => {
                let reference = self.reference(place)?;
                if is_reference {
                    self.declare(*formal, reference);
                    return Ok(Vec::new());
                }
                let (from, content) = (self.address(place)?, place.content());
                let to = self.declare_variable(*formal, content);
                Ok((0..content.part_count() as i64).map(|it| [from + it, to + it]).collect())
            }
        }
    }

    fn copy(&mut self, from: Address, to: Address) -> Result<()> {
        let value = self.memory.read(from)?;
        self.memory.write(to, value)
    }
}

fn until_break(outcome: Result<()>) -> Result<()> {
    if outcome == Err(Stop::Break) { Ok(()) } else { outcome }
}
