//! The statements that the host runs.

use super::arrays::{Aim, small_span};
use super::spans::{Shape, ranges};
use super::{Array, Generator, Theme};
use crate::number::{INT, Operator, Scalar};
use crate::program::*;

type Add = fn(&mut Generator);

/// Each kind, with its weight.
const STATEMENTS: [(usize, Add); 13] = [
    (8, |it| it.parallel_loop(Generator::store)),
    (7, Generator::new_array),
    (6, |it| _ = it.offer(Generator::assign_all)),
    (3, Generator::reduce),
    (1, Generator::loop_with_reduce_intent),
    (2, |it| _ = it.offer(Generator::scan)),
    (2, Generator::histogram),
    (2, |it| _ = it.offer(Generator::alias)),
    (2, |it| _ = it.offer(Generator::swap)),
    (3, Generator::host_access),
    (3, Generator::call),
    (2, Generator::time_loop),
    (1, Generator::branch),
];
/// How many of the first kinds are loops that can be fused.
const FUSIBLE: usize = 5;

impl Generator {
    pub(super) fn program(&mut self) {
        let name = self.name('D');
        self.append(Statement::Domain(name, ranges(&self.shape)));
        self.scope.domains.push((name, self.shape.clone()));
        self.filled_array(self.shape.clone(), Element::Plain(self.types[0]));
        for _ in 0..self.rng.u8(1..=2) {
            let (shape, element) = (self.array_shape(), self.element());
            self.filled_array(shape, element);
        }
        if self.chance(30) {
            self.offer(Self::variable);
        }
        self.statements(match self.theme {
            Theme::Mixture | Theme::Chains => 3..=4,
            _ => 2..=2,
        });
    }

    /// Then prints the arrays whose lives end there, except the temporaries.
    fn statements(&mut self, count: std::ops::RangeInclusive<u8>) {
        let older: Vec<_> = self.scope.arrays.iter().map(|it| it.name).collect();
        for _ in 0..self.rng.u8(count) {
            self.statement();
            if !self.scope.variables.is_empty() && self.rng.bool() {
                self.host_access();
            }
        }
        for Array { name, .. } in self.scope.arrays.clone() {
            let is_shown = if older.contains(&name) { self.depth == 0 } else { name.0 == 'A' };
            if is_shown {
                self.append(Statement::Digest(name));
            }
        }
    }

    fn statement(&mut self) {
        let (is_outermost, digresses) = (self.depth == 0, self.chance(20));
        let choices = match self.theme {
            _ if digresses => &STATEMENTS[..],
            Theme::Mixture => &STATEMENTS[..],
            Theme::Calls if is_outermost => return self.call(),
            Theme::TimeLoops if is_outermost => return self.time_loop(),
            Theme::Histograms => return self.histogram(),
            Theme::Transposes => &STATEMENTS[..2],
            _ => &STATEMENTS[..FUSIBLE],
        };
        let weighted = choices.iter().flat_map(|&(weight, add)| std::iter::repeat_n(add, weight));
        let add = self.pick(&Vec::from_iter(weighted));
        add(self);
    }

    fn element(&mut self) -> Element {
        let parts = [self.scalar_type(), self.scalar_type()];
        match self.rng.u8(..12) {
            0 => Element::Tuple(parts),
            1 => Element::Record(parts),
            _ => Element::Plain(parts[0]),
        }
    }

    fn declare(&mut self, letter: char, shape: Shape, element: Element) -> Array {
        let (name, domain) = (self.name(letter), Some(self.domain(&shape)));
        let home = match self.rng.u8(..25) {
            0 => Home::Host,
            1..=3 => Home::Field,
            _ => Home::Here,
        };
        self.append(Statement::Array { name, domain, element, value: None, home });
        Array { name, shape, element }
    }

    fn filled_array(&mut self, shape: Shape, element: Element) {
        let (array, seed) = (self.declare('A', shape, element), self.rng.u32(..100));
        self.append(Statement::Fill(array.name, seed));
        self.scope.arrays.push(array);
    }

    /// An array that gets its values from its declaration, or from the next statement. If nothing
    /// prints it, the statement after that is likely to be its only reader.
    fn new_array(&mut self) {
        let (letter, element) = (self.pick(&['A', 'T', 'T']), self.element());
        let shape = if self.chance(75) { self.shape.clone() } else { self.array_shape() };
        if self.rng.bool() {
            self.offer(|it| {
                let (name, (value, own)) = (it.name(letter), it.elemental(&shape, element)?);
                let domain = it.rng.bool().then(|| it.domain(&shape));
                let shape = if domain.is_some() { shape.clone() } else { own };
                it.scope.arrays.push(Array { name, shape, element });
                Some(Statement::Array {
                    name,
                    domain,
                    element,
                    value: Some(value),
                    home: Home::Here,
                })
            });
        } else {
            let array = self.declare(letter, shape, element);
            self.offer(|it| it.first_use(&array));
            self.scope.arrays.push(array);
        }
        match self.rng.u8(..4) {
            _ if letter == 'A' => {}
            0 => self.reduce(),
            1 => _ = self.offer(Self::assign_all),
            _ => self.parallel_loop(Self::store),
        }
    }

    /// Stores into all of a new array, or only nearly.
    fn first_use(&mut self, array: &Array) -> Option<Statement> {
        let shape = if self.chance(70) { array.shape.clone() } else { self.loop_shape() };
        if self.chance(35) {
            let (target, _) = self.slice(array.clone(), &shape)?;
            let (value, _) = self.elemental(&shape, array.element)?;
            return Some(Statement::AssignAll(target, self.update(array.element), value));
        }
        let (iterands, body) = self.loop_over(&shape, |it| {
            let place = it.element_of(array, Aim::Own);
            Some(it.store_to(place))
        })?;
        Some(Statement::Nest(Header::Forall(iterands, None), body))
    }

    fn assign_all(&mut self) -> Option<Statement> {
        let shape = self.loop_shape();
        let (target, Array { name, element, .. }) = self.view(&shape, |_| true)?;
        let value = match element {
            Element::Plain(ty) if self.chance(8) => {
                Elemental { iterands: Vec::new(), value: self.literal(ty), is_promoted: true }
            }
            _ => self.elemental(&shape, element)?.0,
        };
        self.note_written(name);
        Some(Statement::AssignAll(target, self.update(element), value))
    }

    fn reduce(&mut self) {
        let (name, ty) = (self.name('r'), self.total_type());
        let is_kept = self.offer(|it| {
            let shape = it.loop_shape();
            Some(Statement::Reduce(
                name,
                it.reduction(ty),
                it.elemental(&shape, Element::Plain(ty))?.0,
            ))
        });
        if is_kept {
            self.append(Statement::Print(Expr::variable(name, ty)));
            self.scope.constants.push((name, ty));
        }
    }

    fn scan(&mut self) -> Option<Statement> {
        let shape = self.loop_shape();
        let line = vec![self.pick(&shape)];
        let (target, array) = self.view(&line, |it| matches!(it, Element::Plain(_)))?;
        let (source, _) = self.elemental(&line, array.element)?;
        self.note_written(array.name);
        Some(Statement::Scan(target, self.reduction(source.value.ty()), source))
    }

    fn histogram(&mut self) {
        use Scalar::*;
        let ty = self.pick(&[INT, INT, Int(32), Uint(32), Uint(64), Real(32), Real(64)]);
        let element = self.pick(&[Element::Atomic(ty), Element::Atomic(ty), Element::Plain(ty)]);
        let shape =
            self.pick(&[&[1][..], &[7], &[60], &[3, 5]]).iter().copied().map(small_span).collect();
        let (bins, seed) = (self.declare('A', shape, element), self.rng.u32(..200));
        if seed < 100 {
            self.append(Statement::Fill(bins.name, seed));
        }
        self.parallel_loop(|it| {
            let value = if it.chance(35) { it.literal(ty) } else { it.stored(ty) };
            Some(Statement::Atomic(it.element_of(&bins, Aim::Any), it.reduction(ty), value))
        });
        self.scope.arrays.push(bins);
    }

    fn swap(&mut self) -> Option<Statement> {
        let shape = self.loop_shape();
        let (one, array) = self.view(&shape, |_| true)?;
        let (other, _) = self.view(&shape, |it| it == array.element)?;
        (one.0 != other.0 || !one.1.is_empty()).then_some(Statement::Swap(one, other))
    }

    fn alias(&mut self) -> Option<Statement> {
        let (name, shape) = (self.name('S'), self.loop_shape());
        let (view, array) = self.view(&shape, |_| true)?;
        let is_reindexed = self.rng.bool();
        let ranges = if is_reindexed { ranges(&shape) } else { Vec::new() };
        let shape = if is_reindexed { shape } else { array.shape };
        self.scope.arrays.push(Array { name, shape, ..array });
        Some(Statement::Alias(name, view, ranges))
    }

    /// Declares what the host may assign between loops: a number that they read, or an element.
    fn variable(&mut self) -> Option<Statement> {
        let (name, ty) = (self.name('v'), self.scalar_type());
        if self.rng.bool() {
            self.scope.variables.push(Place::variable(name, ty));
            self.scope.constants.push((name, ty));
            return Some(Statement::Scalar { name, is_constant: false, value: self.literal(ty) });
        }
        let array = self.array(|it| !matches!(it.element, Element::Atomic(_)))?;
        self.scope.variables.push(Place::whole(name, array.element));
        Some(Statement::Reference(name, self.element_of(&array, Aim::Any)))
    }

    fn host_access(&mut self) {
        self.offer(|it| match it.rng.u8(..7) {
            0 => it.store(),
            1 => Some(it.constant()),
            3..=5 => it.rng.choice(it.scope.variables.clone()).map(|place| it.store_to(place)),
            2 => Some(Statement::Print(it.leaf())),
            _ => Some(Statement::Digest(it.array(|_| true)?.name)),
        });
    }

    /// The formals often share an array.
    fn call(&mut self) {
        let header = |it: &mut Self| {
            let (mut arguments, mut formals) = (Vec::new(), Vec::new());
            for _ in 0..it.rng.u8(2..=3) {
                let (name, shape) = (it.name('F'), it.loop_shape());
                let (view, array) = it.view(&shape, |_| true)?;
                arguments.push((name, view));
                formals.push(Array { name, ..array });
            }
            it.scope.arrays = formals;
            for variable in std::mem::take(&mut it.scope.variables) {
                it.scope.constants.retain(|constant| constant.0 != variable.name);
            }
            Some(Header::Call(it.name('p'), arguments))
        };
        self.nest(header, |it| it.statements(1..=3));
    }

    fn time_loop(&mut self) {
        if self.scope.is_repeated {
            return;
        }
        let step = self.name('t');
        let range = Range { low: Expr::int(1), high: Expr::variable(STEPS, INT), stride: 1 };
        self.nest(
            |_| Some(Header::For(step, range.clone())),
            |it| {
                it.scope.is_repeated = true;
                // With the step among their arguments, no two launches are equal.
                if it.chance(30) {
                    it.scope.constants.push((step, INT));
                }
                it.parallel_loop(Self::store);
                it.statements(0..=2);
                if it.rng.bool() {
                    let now = Expr::variable(step, INT)
                        .with(Operator::Remainder, Expr::int(it.pick(&[2, 130])));
                    it.nest(
                        |_| Some(Header::If(Condition([now.clone(), Expr::int(1)]))),
                        Self::host_access,
                    );
                }
            },
        );
    }

    fn branch(&mut self) {
        let header = |it: &mut Self| {
            Some(if it.rng.bool() { Header::If(it.condition()) } else { Header::Block })
        };
        self.nest(header, |it| it.statements(1..=2));
    }
}
