//! Says what a program prints, or why Chapel does not define that. It shares no code with Belfry.

mod expressions;
mod memory;

use std::rc::Rc;

use self::memory::{Array, Axis, Memory, Use, positions, size};
use crate::number::{Number, Operator, Scalar};
use crate::program::{Elemental, Header, Input, Iterand, Name, PARAMETERS, Statement};

/// What the program printed, and whether it came to its end.
pub fn interpret(body: &[Statement], input: &Input) -> (String, Result<()>) {
    let mut machine = Machine::default();
    for (name, &value) in PARAMETERS.into_iter().zip(input) {
        machine.bind(name, Binding::Number(value.into()));
    }
    let outcome = machine.run(body);
    (machine.output, outcome)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Invalid {
    /// An overflow, a rounding or a division by zero.
    Number,
    Index,
    Shape,
    Race,
    Undeclared,
}

type Result<T> = std::result::Result<T, Invalid>;

#[derive(Default)]
struct Machine {
    bindings: Vec<Option<Binding>>,
    memory: Memory,
    /// The magnitude of all that the current loop has added in no particular order.
    added: Number,
    output: String,
}

#[derive(Clone)]
enum Binding {
    Number(Number),
    Address(i64),
    Domain(Vec<Axis>),
    Array(Rc<Array>),
}

impl Machine {
    fn run(&mut self, body: &[Statement]) -> Result<()> {
        body.iter().try_for_each(|statement| self.execute(statement))
    }

    fn execute(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Scalar { name, value, .. } => {
                let value = self.evaluate(value)?;
                self.bind(*name, Binding::Number(value));
            }
            Statement::Domain(name, ranges) => {
                let axes = self.axes(ranges)?;
                self.bind(*name, Binding::Domain(axes));
            }
            Statement::Array { name, domain, element, value, .. } => {
                let axes = match (domain, value) {
                    (Some(domain), _) => self.domain(domain)?,
                    (None, value) => {
                        self.leader(&value.as_ref().ok_or(Invalid::Shape)?.iterands)?
                    }
                };
                let array = Rc::new(self.memory.allocate(*element, axes));
                value.iter().try_for_each(|value| self.assign_all(&array, None, value))?;
                self.bind(*name, Binding::Array(array));
            }
            Statement::Alias(name, view, ranges) => {
                let (mut array, axes) = (self.view(view)?, self.axes(ranges)?);
                if !axes.is_empty() {
                    require_same_shape(&array.axes, &axes)?;
                    Rc::make_mut(&mut array).axes = axes;
                }
                self.bind(*name, Binding::Array(array));
            }
            Statement::Reference(name, place) => {
                let address = self.address(place)?;
                self.bind(*name, Binding::Address(address));
            }
            Statement::Fill(name, seed) => self.fill(&*self.array(*name)?, *seed)?,
            Statement::Assign(place, operator, value) => self.assign(place, *operator, value)?,
            Statement::AssignAll(target, operator, value) => {
                let target = self.view(target)?;
                self.assign_all(&target, *operator, value)?;
            }
            Statement::Swap(one, other) => {
                let arrays = [self.view(one)?, self.view(other)?];
                self.swap(&arrays)?;
            }
            Statement::Atomic(place, operator, value) => {
                let (address, term) = (self.address(place)?, self.evaluate(value)?);
                let purpose = Use::Atomic(*operator);
                let old = *self.memory.access(address, purpose)?;
                *self.memory.access(address, purpose)? =
                    self.merge(place.ty(), *operator, old, term)?;
            }
            Statement::Reduce(name, operator, source) => {
                let (ty, totals) = (source.value.ty(), self.scan(*operator, source)?);
                let total = ty.exact(totals.last().copied().unwrap_or(ty.identity(*operator)))?;
                self.bind(*name, Binding::Number(total));
            }
            Statement::Accumulate(name, operator, value) => {
                let (old, term) = (self.number(*name)?, self.evaluate(value)?);
                let total = self.merge(value.ty(), *operator, old, term)?;
                self.bind(*name, Binding::Number(total));
            }
            Statement::Scan(target, operator, source) => {
                let target = self.view(target)?;
                require_same_shape(&target.axes, &self.leader(&source.iterands)?)?;
                for (order, total) in (0..).zip(self.scan(*operator, source)?) {
                    *self.memory.access(target.address(order), Use::Write)? = total;
                }
            }
            Statement::Print(value) => {
                let bits = self.evaluate(value)? as u64;
                self.output += &format!("{bits}\n");
            }
            Statement::Digest(name) => self.digest(&*self.array(*name)?)?,
            Statement::Nest(header, body) => self.nest(header, body)?,
        }
        Ok(())
    }

    fn nest(&mut self, header: &Header, body: &[Statement]) -> Result<()> {
        match header {
            Header::If(condition) if !self.holds(condition)? => Ok(()),
            Header::If(_) | Header::Block => self.run(body),
            Header::For(name, range) => {
                let axis = self.axis(range)?;
                (0..axis.count).try_for_each(|position| {
                    self.bind(*name, Binding::Number(axis.index(position).into()));
                    self.run(body)
                })
            }
            Header::Forall(iterands, _) | Header::Foreach(iterands) => {
                let axes = self.leader(iterands)?;
                self.in_parallel(&axes, iterands, |machine, _| machine.run(body))
            }
            Header::Call(_, arguments) => {
                for (formal, actual) in arguments {
                    let array = self.view(actual)?;
                    self.bind(*formal, Binding::Array(array));
                }
                self.run(body)
            }
        }
    }

    /// Calls `iterate` with the order of each index in `axes`, and the iterands' variables bound.
    fn in_parallel(
        &mut self,
        axes: &[Axis],
        iterands: &[Iterand],
        mut iterate: impl FnMut(&mut Self, i64) -> Result<()>,
    ) -> Result<()> {
        let (mut domains, mut arrays) = (Vec::new(), Vec::new());
        for iterand in iterands {
            require_same_shape(axes, &self.leader(std::slice::from_ref(iterand))?)?;
            match iterand {
                Iterand::Indices(names, domain) => domains.push((names, self.domain(domain)?)),
                Iterand::Elements(name, view) => arrays.push((*name, self.view(view)?)),
            }
        }
        if self.memory.is_serial() {
            self.added = 0;
        }
        self.memory.start_loop();
        for order in 0..size(axes) {
            self.memory.start_iteration(order as u32);
            for (names, axes) in &domains {
                for (at, position) in positions(axes, order) {
                    self.bind(names[at], Binding::Number(axes[at].index(position).into()));
                }
            }
            for (name, array) in &arrays {
                self.bind(*name, Binding::Address(array.address(order)));
            }
            iterate(self, order)?;
        }
        self.memory.end_loop();
        Ok(())
    }

    fn leader(&mut self, iterands: &[Iterand]) -> Result<Vec<Axis>> {
        match iterands.first().ok_or(Invalid::Shape)? {
            Iterand::Indices(_, domain) => self.domain(domain),
            Iterand::Elements(_, view) => Ok(self.view(view)?.axes.clone()),
        }
    }

    fn assign_all(
        &mut self,
        target: &Array,
        operator: Option<Operator>,
        source: &Elemental,
    ) -> Result<()> {
        self.in_parallel(&target.axes, &source.iterands, |machine, order| {
            machine.store(target.address(order), target.element.parts(), operator, &source.value)
        })
    }

    fn swap(&mut self, arrays: &[Rc<Array>; 2]) -> Result<()> {
        require_same_shape(&arrays[0].axes, &arrays[1].axes)?;
        self.in_parallel(&arrays[0].axes, &[], |Self { memory, .. }, order| {
            for part in 0..arrays[0].element.parts().len() as i64 {
                let [one, other] = arrays.each_ref().map(|it| it.address(order) + part);
                let first = *memory.access(one, Use::Write)?;
                let second = std::mem::replace(memory.access(other, Use::Write)?, first);
                *memory.access(one, Use::Write)? = second;
            }
            Ok(())
        })
    }

    /// The running totals.
    fn scan(&mut self, operator: Operator, source: &Elemental) -> Result<Vec<Number>> {
        let (ty, axes) = (source.value.ty(), self.leader(&source.iterands)?);
        let (mut total, mut totals) = (ty.identity(operator), Vec::new());
        self.in_parallel(&axes, &source.iterands, |machine, _| {
            let term = machine.evaluate(&source.value)?;
            total = machine.merge(ty, operator, total, term)?;
            totals.push(total);
            Ok(())
        })?;
        Ok(totals)
    }

    /// One step of a reduction, which must be exact in any other order too.
    fn merge(
        &mut self,
        ty: Scalar,
        operator: Operator,
        total: Number,
        term: Number,
    ) -> Result<Number> {
        if operator == Operator::Add && !matches!(ty, Scalar::Uint(_)) {
            self.added += term.abs();
            ty.exact(total.abs() + 2 * self.added)?;
        }
        ty.apply(operator, total, term)
    }

    /// As `fill` in `prelude.chpl`.
    fn fill(&mut self, array: &Array, mut state: u32) -> Result<()> {
        for (address, ty) in cells(array) {
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            let least = if matches!(ty, Scalar::Uint(_)) { 0 } else { -7 };
            *self.memory.access(address, Use::Write)? =
                (least + Number::from(state >> 16) % 23) * ty.one();
        }
        Ok(())
    }

    /// As `digest` in `prelude.chpl`.
    fn digest(&mut self, array: &Array) -> Result<()> {
        let mut hash = 1u64;
        for (address, _) in cells(array) {
            hash = hash
                .wrapping_mul(1000003)
                .wrapping_add(*self.memory.access(address, Use::Read)? as u64);
        }
        self.output += &format!("{hash}\n");
        Ok(())
    }

    fn bind(&mut self, Name(_, number): Name, binding: Binding) {
        if number >= self.bindings.len() {
            self.bindings.resize(number + 1, None);
        }
        self.bindings[number] = Some(binding);
    }
}

/// The address and the type of each number in the array.
fn cells(array: &Array) -> impl Iterator<Item = (i64, Scalar)> {
    let parts = |order| (array.address(order)..).zip(array.element.parts().iter().copied());
    (0..size(&array.axes)).flat_map(parts)
}

fn require_same_shape(one: &[Axis], other: &[Axis]) -> Result<()> {
    let is_same = one.iter().map(|it| it.count).eq(other.iter().map(|it| it.count));
    is_same.then_some(()).ok_or(Invalid::Shape)
}
