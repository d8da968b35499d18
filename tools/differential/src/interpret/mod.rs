//! Says what a program prints, or why Chapel does not define that. It shares no code with Belfry.

mod arrays;
mod expressions;
mod loops;
mod memory;
mod nests;
mod resize;

use std::rc::Rc;

use self::arrays::{Array, Axis, Indices};
use self::memory::{Address, Memory, Use};
use crate::number::{INT, Number, Operator, Scalar};
use crate::program::*;

/// What the program printed, and whether it came to its end.
pub fn interpret(body: &[Statement], input: Input) -> (Run, Result<()>) {
    let mut machine = Machine::default();
    for (name, value) in PARAMETERS.into_iter().zip(input) {
        machine.bind(name, Binding::Number(value.into()));
    }
    machine.memory.allocate(1);
    let outcome = machine.run(body).and_then(|()| machine.memory.read(OUTPUT).map(drop));
    (Run { input, output: machine.output }, outcome)
}

/// Why a statement did not come to its end. A program that does not is invalid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// An overflow, a rounding or a division by zero.
    Number,
    Index,
    Shape,
    Race,
    Undeclared,
    /// Correct compilers could differ for some other reason.
    Unspecified,
    /// It is valid so far, but would take too long.
    TooLarge,
    Thrown(i16),
    Break,
}

/// The cell that stands for the output, so that two iterations that print are a race.
const OUTPUT: Address = 0;
const MAX_ELEMENTS: i64 = 1 << 21;

type Result<T> = std::result::Result<T, Stop>;

#[derive(Default)]
struct Machine {
    bindings: Vec<Option<Binding>>,
    /// The names of the open scopes, outermost first.
    declared: Vec<Name>,
    memory: Memory,
    output: String,
}

#[derive(Clone)]
enum Binding {
    Number(Number),
    /// A variable, or a reference to one or to an element.
    Scalar {
        address: Address,
        /// How many parallel loops are around its declaration.
        depth: usize,
        /// The domain with whose resizing it moves.
        follows: Option<Name>,
    },
    Domain(Indices),
    Array(Rc<Array>),
}

impl Machine {
    fn execute(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Constant(name, value) | Statement::Operation(name, _, Some(value)) => {
                let value = self.evaluate(value)?;
                self.declare(*name, Binding::Number(value));
            }
            Statement::Variable { name, element, value, .. } => {
                let address = self.declare_variable(*name, *element);
                self.store(address, *element, None, value)?;
            }
            Statement::Domain(name, access, domain) => {
                let variable = Some(*name).filter(|_| *access == Access::Mutable);
                let indices = Indices { variable, ..self.domain(domain)? };
                self.declare(*name, Binding::Domain(indices));
            }
            Statement::Array(declaration) => self.declare_array(declaration)?,
            Statement::Alias(name, alias) => {
                let array = self.alias(alias)?;
                self.declare(*name, Binding::Array(array));
            }
            Statement::Reference { name, place, .. } => {
                let reference = self.reference(place)?;
                self.declare(*name, reference);
            }
            Statement::Operation(name, _, None) => self.declare_operations(*name)?,
            Statement::Resize(name, ranges) => {
                let axes = self.axes(ranges)?;
                self.resize(*name, axes)?;
            }
            Statement::UpdateFluff(name) => self.update_fluff(&*self.array(*name)?)?,
            Statement::Fill(name, seed) => self.fill(&*self.array(*name)?, *seed)?,
            Statement::Assign(place, operator, value) => {
                let address = self.address(place)?;
                self.store(address, place.content(), *operator, value)?;
            }
            Statement::AssignAll(target, operator, value) => {
                let target = self.view(target)?;
                self.assign_all(&target, *operator, value)?;
            }
            Statement::Swap(one, other) => {
                let arrays = [self.view(one)?, self.view(other)?];
                self.swap(&arrays)?;
            }
            Statement::Atomic(place, operator, value)
            | Statement::Accumulate(place, operator, value) => {
                self.accumulate(place, *operator, value)?;
            }
            Statement::Reduce(name, operator, source) => {
                let total = self.reduce(*operator, source, |_| {})?;
                self.declare(*name, Binding::Number(source.value.ty().exact(total)?));
            }
            Statement::Print(value) => {
                let bits = self.evaluate(value)? as u64;
                self.print(bits)?;
            }
            Statement::Digest(name) => self.digest(&*self.array(*name)?)?,
            Statement::Throw(code) => return Err(Stop::Thrown((*code).into())),
            Statement::Break => return Err(Stop::Break),
            Statement::Nest(header, body) => self.nest(header, body)?,
        }
        Ok(())
    }

    fn declare_variable(&mut self, name: Name, element: Element) -> Address {
        let address = self.memory.allocate(element.part_count() as i64);
        self.declare(name, Binding::Scalar { address, depth: self.memory.depth(), follows: None });
        address
    }

    fn declare_array(&mut self, declaration: &Declaration) -> Result<()> {
        let Declaration { name, domain, element, value, home } = declaration;
        let mut indices = match (domain, value) {
            (Some(domain), _) => self.domain(domain)?,
            (None, value) => {
                let leader = self.leader(&value.as_ref().ok_or(Stop::Shape)?.iterands)?;
                Indices { is_derived: true, ..leader }
            }
        };
        if indices.size() > MAX_ELEMENTS {
            return Err(Stop::TooLarge);
        }
        if home.has_own_domain() {
            indices.variable = Some(*name);
            indices.is_derived &= indices.has_fluff;
        }
        let array = Rc::new(Array::new(*element, indices, &mut self.memory));
        value.iter().try_for_each(|value| self.assign_all(&array, None, value))?;
        self.declare(*name, Binding::Array(array));
        Ok(())
    }

    /// An object is the number of its class.
    fn declare_operations(&mut self, name: Name) -> Result<()> {
        let axes = vec![Axis::new(0, VIRTUAL_OPERATORS.len() as i64 - 1, 1)];
        let indices = Indices { axes, ..Indices::default() };
        let array = Array::new(Element::Plain(INT), indices, &mut self.memory);
        array.cells().zip(0..).try_for_each(|(cell, class)| self.memory.write(cell.0, class))?;
        self.declare(name, Binding::Array(Rc::new(array)));
        Ok(())
    }

    fn alias(&mut self, alias: &Alias) -> Result<Rc<Array>> {
        match alias {
            Alias::Direct(_, view) => self.view(view),
            Alias::Returned(name) | Alias::Holder(name) => self.array(*name),
            Alias::Choice(condition, [one, other]) => {
                let both = (self.array(*one)?, self.array(*other)?);
                Ok(if self.holds(condition)? { both.0 } else { both.1 })
            }
            Alias::Reindexed(view, ranges) => {
                let (array, axes) = (self.view(view)?, self.axes(ranges)?);
                array.indices.require_shape(&axes)?;
                let indices = Indices { axes, is_derived: true, ..array.indices };
                Ok(Rc::new(Array { indices, source: None, ..Array::clone(&array) }))
            }
        }
    }

    /// It must be exact in any other order too.
    fn accumulate(&mut self, place: &Place, operator: Operator, value: &Expr) -> Result<()> {
        let (address, term, ty) = (self.address(place)?, self.evaluate(value)?, place.ty());
        let reads_by_index = matches!(operator, Operator::Min | Operator::Max);
        let depth = match self.look_up(place.name)? {
            Binding::Scalar { depth, .. } => *depth,
            // A loop that is printed as a `for` has no share, so it would see stale fluff.
            Binding::Array(array) if reads_by_index && array.indices.has_fluff => {
                return Err(Stop::Unspecified);
            }
            _ => 0,
        };
        let added = self.memory.add_magnitude(depth, term);
        self.memory.update(address, Use::Atomic(operator), |total| {
            require_any_order(ty, operator, total.abs() + 2 * added)?;
            ty.apply(operator, total, term)
        })
    }

    fn update_fluff(&mut self, array: &Array) -> Result<()> {
        if !array.indices.has_fluff || array.indices.is_derived {
            return Err(Stop::Undeclared);
        }
        array.cells().try_for_each(|(address, _)| self.memory.publish(address))
    }

    /// As `fill` in `prelude.chpl`.
    fn fill(&mut self, array: &Array, mut state: u32) -> Result<()> {
        array.cells().try_for_each(|(address, ty)| {
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            let least = if matches!(ty, Scalar::Uint(_)) { 0 } else { -7 };
            self.memory.write(address, (least + Number::from((state >> 16) % 23)) * ty.one())
        })
    }

    /// As `digest` in `prelude.chpl`.
    fn digest(&mut self, array: &Array) -> Result<()> {
        let hash = array.cells().try_fold(1u64, |hash, (address, _)| {
            Ok(hash.wrapping_mul(1000003).wrapping_add(self.memory.read(address)? as u64))
        })?;
        self.print(hash)
    }

    fn print(&mut self, number: u64) -> Result<()> {
        self.output += &format!("{number}\n");
        self.memory.update(OUTPUT, Use::Write, Ok)
    }

    /// Until the end of the innermost scope.
    fn declare(&mut self, name: Name, binding: Binding) {
        self.declared.push(name);
        self.bind(name, binding);
    }

    fn bind(&mut self, Name(_, number): Name, binding: Binding) {
        if number >= self.bindings.len() {
            self.bindings.resize(number + 1, None);
        }
        self.bindings[number] = Some(binding);
    }

    fn look_up(&self, Name(_, number): Name) -> Result<&Binding> {
        self.bindings.get(number).and_then(Option::as_ref).ok_or(Stop::Undeclared)
    }
}

/// That no partial sum up to `magnitude` rounds or overflows.
fn require_any_order(ty: Scalar, operator: Operator, magnitude: Number) -> Result<()> {
    if operator == Operator::Add && !matches!(ty, Scalar::Uint(_)) {
        ty.exact(magnitude)?;
    }
    Ok(())
}
