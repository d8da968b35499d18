//! Domains, arrays, variables and objects, and the resizing of arrays.

use super::Generator;
use super::accesses::Aim;
use super::scope::{Array, NamedDomain, Objects, Role, Variable};
use super::spans::{Shape, ranges, widened};
use super::themes::Theme;
use crate::number::{INT, Operator};
use crate::program::*;

impl Generator {
    pub(super) fn named_domain(&mut self, shape: Shape) {
        let (name, domain) = (self.name('D'), self.new_domain(&shape));
        let is_mutable = self.chance(if self.theme == Theme::Resizing { 80 } else { 10 });
        let access = if is_mutable { Access::Mutable } else { Access::Constant };
        if self.append(Statement::Domain(name, access, domain)) {
            self.scope.domains.push(NamedDomain { name, shape, access });
        }
    }

    pub(super) fn element(&mut self) -> Element {
        let parts = [self.scalar_type(), self.scalar_type()];
        match self.rng.u8(..if self.theme == Theme::Aliases { 8 } else { 24 }) {
            0 => Element::Tuple(parts),
            1 => Element::Record(parts),
            2 => Element::TupleOfRecords(parts),
            3 => Element::Vector(parts[0], self.rng.u8(3..=MAX_PARTS as u8)),
            _ => Element::Plain(parts[0]),
        }
    }

    pub(super) fn site(&mut self) -> Site {
        self.pick(&[Site::Host, Site::FirstCard, Site::LastCard])
    }

    fn home(&mut self) -> Home {
        let is_varied = matches!(self.theme, Theme::Aliases | Theme::Resizing | Theme::Objects);
        match self.rng.u8(..if is_varied { 13 } else { 45 }) {
            0 => Home::Record,
            1 => Home::TupleOfRecords,
            2 => Home::Owned,
            3 => Home::Shared,
            _ if self.dialect.is_distributed || self.scope.is_in_task => Home::Here,
            4 => Home::On(self.site()),
            5 => Home::Module(Site::FirstCard),
            6 => Home::Module(self.site()),
            7 | 8 if self.dialect.has_pointers => Home::ArrayOfArrays,
            _ => Home::Here,
        }
    }

    /// It is not yet in scope.
    pub(super) fn declare(
        &mut self,
        letter: char,
        shape: Shape,
        element: Element,
    ) -> Option<Array> {
        let home = match self.home() {
            Home::Module(_) if shape.iter().any(|it| it.stride != 1) => Home::Here,
            _ if element.is_atomic() => Home::Here,
            home => home,
        };
        self.declare_at(home, letter, shape, element)
    }

    pub(super) fn declare_at(
        &mut self,
        home: Home,
        letter: char,
        shape: Shape,
        element: Element,
    ) -> Option<Array> {
        let name = self.name(letter);
        let (domain, follows) = match home {
            Home::Module(_) => (Domain::Literal(ranges(&shape)), None),
            _ => self.array_domain(&shape),
        };
        let follows = if home.has_own_domain() { Some(name) } else { follows };
        let declaration = Declaration { name, domain: Some(domain), element, value: None, home };
        self.append(Statement::Array(declaration))
            .then(|| Array { follows, ..Array::new(name, shape, element, home) })
    }

    pub(super) fn filled_array(&mut self, shape: Shape, element: Element) -> Option<Array> {
        let array = self.declare('A', shape, element)?;
        self.scope.arrays.push(array.clone());
        self.fill(&array);
        Some(array)
    }

    pub(super) fn fill(&mut self, array: &Array) {
        let seed = self.rng.u32(..1000);
        self.append(Statement::Fill(array.name, seed));
        self.scope.note_written(array);
        self.update_fluff();
    }

    /// The interpreter turns this down for an array that has no fluff.
    pub(super) fn update_fluff(&mut self) {
        if !self.dialect.is_distributed {
            return self.scope.changed.clear();
        }
        let mut changed = std::mem::take(&mut self.scope.changed);
        changed.sort();
        changed.dedup();
        for root in changed {
            match self.scope.arrays.iter().any(|it| it.name == root) {
                true => _ = self.append(Statement::UpdateFluff(root)),
                // It may belong to a caller.
                false => self.scope.changed.push(root),
            }
        }
    }

    /// An array that gets its values from its declaration, or from the next statement. If nothing
    /// prints it, the statement after that is likely to be its only reader.
    pub(super) fn new_array(&mut self) {
        let (letter, element) = (self.pick(&['A', 'T', 'T']), self.element());
        let shape = if self.chance(75) { self.shape.clone() } else { self.array_shape() };
        if self.chance(35) {
            self.offer(|it| it.initialized_array(letter, shape.clone(), element));
        } else if let Some(array) = self.declare(letter, shape, element) {
            self.offer(|it| it.first_use(&array));
            self.scope.arrays.push(array);
            self.update_fluff();
        }
        match self.rng.u8(..4) {
            _ if letter == 'A' => {}
            0 => self.reduce(),
            1 => _ = self.offer(Self::assign_all),
            _ => self.storing_loop(),
        }
    }

    fn initialized_array(
        &mut self,
        letter: char,
        shape: Shape,
        element: Element,
    ) -> Option<Statement> {
        let (name, (value, own)) = (self.name(letter), self.elemental(&shape, element)?);
        let (domain, follows) = self.rng.bool().then(|| self.array_domain(&shape)).unzip();
        let array = match follows {
            Some(follows) => Array { follows, ..Array::new(name, shape, element, Home::Here) },
            None => Array { home: None, ..Array::new(name, own, element, Home::Here) },
        };
        self.scope.note_written(&array);
        self.scope.arrays.push(array);
        let (value, home) = (Some(value), Home::Here);
        Some(Statement::Array(Declaration { name, domain, element, value, home }))
    }

    /// Overwrites all of a new array, or only nearly: it may skip elements, or read them first.
    fn first_use(&mut self, array: &Array) -> Option<Statement> {
        let mut shape = array.shape.clone();
        match self.rng.u8(..10) {
            0 => shape = self.loop_shape(),
            1 if shape[0].count == SIZES[0].into() => shape[0].count = NEAR_SIZE.into(),
            2 => shape = widened(&shape, -1),
            _ => {}
        }
        self.scope.changed.push(array.root);
        if self.chance(35) {
            let (target, _) = self.slice(array.clone(), &shape)?;
            let (value, _) = self.elemental(&shape, array.element)?;
            return Some(Statement::AssignAll(target, self.update(array.element), value));
        }
        self.scoped(|it| {
            let indices = it.indices_over(&shape);
            let place = it.element_of(array, Aim::Own);
            if it.chance(15) {
                it.scope.elements.push(Variable::new(place.clone(), Access::Constant));
            }
            let mut store = it.store_to(place);
            if it.chance(12) {
                store = Statement::Nest(Header::If(it.condition()), vec![store]);
            }
            Some(it.styled_loop(vec![indices], None, vec![store]))
        })
    }

    /// One that the host may assign between loops, and that they read.
    pub(super) fn variable(&mut self) -> Option<Statement> {
        let (name, element) = (self.name('v'), self.element());
        let is_global = self.chance(25) && !self.scope.is_in_task;
        let storage = if is_global { Storage::Module } else { Storage::Local };
        let value = self.value(element);
        let place = Place::whole(name, element);
        self.scope.variables.push(Variable { place, access: Access::Mutable, storage });
        Some(Statement::Variable { name, element, value, storage })
    }

    /// A variable that is not yet in scope.
    pub(super) fn declare_number(&mut self, letter: char, value: Expr) -> Place {
        let place = Place::variable(self.name(letter), value.ty());
        self.append(Statement::variable(place.name, value));
        place
    }

    pub(super) fn objects(&mut self) {
        let (name, ty) = (self.name('O'), self.types[0]);
        let is_array = self.dialect.has_pointers && !self.dialect.is_distributed && self.rng.bool();
        let class = self.pick(&[Expr::variable(SHIFT, INT), Expr::int(0), Expr::int(1)]);
        self.append(Statement::Operation(name, ty, Some(class).filter(|_| !is_array)));
        self.scope.objects.push(Objects { name, ty, is_array });
    }

    /// Mostly to indices that still cover the usual loops.
    pub(super) fn resize(&mut self) {
        // After a nest, the generator would not know which indices the arrays have.
        if self.depth > 0 {
            return self.resize_by(SHIFT);
        }
        let is_resizable = |it: &Array| it.home.is_some() && it.follows.is_some();
        let Some(Array { follows, shape: old, .. }) = self.array_to(Role::Write, is_resizable)
        else {
            return;
        };
        let (mut shape, at) = (old.clone(), self.rng.usize(..old.len()));
        match self.rng.u8(..6) {
            0 | 1 => shape = widened(&shape, 1),
            2 => {
                shape[at].first = shape[at].first.clone()
                    + self.pick(&[1.into(), SHIFT.into(), shape[at].count.clone()])
            }
            3 => shape[at].count = shape[at].count.clone() + 3,
            _ if shape.len() == self.shape.len() && shape != self.shape => {
                shape = self.shape.clone()
            }
            _ => shape[at].count = shape[at].count.clone() * 2,
        }
        let variable = follows.expect("it is resizable");
        let keeps_type = old.iter().chain(&shape).all(|it| it.stride == 1);
        let is_in_scope = self.scope.domains.iter().any(|it| it.name == variable)
            || self.scope.arrays.iter().any(|it| it.name == variable);
        if keeps_type && is_in_scope && self.append(Statement::Resize(variable, ranges(&shape))) {
            let arrays = self.scope.arrays.iter_mut().filter(|it| it.follows == follows);
            for array in arrays.filter(|it| it.shape == old) {
                array.shape = shape.clone();
                self.scope.changed.push(array.root);
            }
            let domain = self.scope.domains.iter_mut().find(|it| it.name == variable);
            domain.into_iter().for_each(|it| it.shape = shape.clone());
            self.update_fluff();
        }
    }

    /// Gives an array up to two indices beyond its usual ones, as the constant says.
    pub(super) fn resize_by(&mut self, constant: Name) {
        let is_plain = |it: &Array| it.shape.iter().all(|span| span.stride == 1);
        let Some(array) =
            self.array(|it| it.home.is_some() && it.follows == Some(it.name) && is_plain(it))
        else {
            return;
        };
        let mut ranges = ranges(&array.shape);
        let growth = Expr::variable(constant, INT).with(Operator::Remainder, Expr::int(3));
        ranges[0].high = ranges[0].high.clone().with(Operator::Add, growth);
        self.append(Statement::Resize(array.name, ranges));
    }
}
