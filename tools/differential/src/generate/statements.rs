//! Which statements the host runs, and the simplest of them.

use std::ops::RangeInclusive;

use super::scope::{Array, Role};
use super::spans::widened;
use super::{Dialect, Generator};
use crate::program::*;

/// What a program has most of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Theme {
    Mixture,
    Chains,
    Temporaries,
    Aliases,
    Calls,
    Transposes,
    Stencils,
    Rows,
    Products,
    Collectives,
    TimeLoops,
    Resizing,
    Objects,
    Iterators,
    Tasks,
    Errors,
}

impl Theme {
    pub(super) fn of(seed: u64, dialect: Dialect) -> Self {
        use Theme::*;
        let themes: &[_] = match dialect.is_distributed {
            true => &[
                Stencils,
                Chains,
                TimeLoops,
                Transposes,
                Collectives,
                Stencils,
                Mixture,
                Chains,
                Calls,
                TimeLoops,
                Aliases,
                Tasks,
                Resizing,
            ],
            false => &[
                Chains,
                Rows,
                Aliases,
                TimeLoops,
                Collectives,
                Products,
                Chains,
                Calls,
                Resizing,
                Temporaries,
                Rows,
                Transposes,
                Tasks,
                Chains,
                Stencils,
                TimeLoops,
                Objects,
                Rows,
                Errors,
                Chains,
                Tasks,
                Aliases,
                Chains,
                Iterators,
                Mixture,
                Products,
                Collectives,
                Chains,
                Calls,
                Rows,
                TimeLoops,
                Aliases,
                Chains,
                Stencils,
                Transposes,
                Temporaries,
                Collectives,
            ],
        };
        themes[seed as usize % themes.len()]
    }

    pub(super) fn ranks(self) -> &'static [usize] {
        match self {
            Self::Rows | Self::Products => &[2],
            Self::Transposes => &[2, 2, 3],
            Self::Stencils => &[1, 2, 2, 3],
            Self::Collectives | Self::Iterators => &[1, 1, 1, 2],
            _ => &[1, 1, 1, 1, 2, 2, 2, 3],
        }
    }

    pub(super) fn has_long_sums(self) -> bool {
        matches!(self, Self::Rows | Self::Products)
    }
}

type Add = fn(&mut Generator);

/// Each kind, with its weight.
const STATEMENTS: [(usize, Add); 20] = [
    (9, Generator::storing_loop),
    (7, Generator::new_array),
    (7, |it| _ = it.offer(Generator::assign_all)),
    (3, Generator::reduce),
    (2, Generator::loop_with_reduce_intent),
    (2, |it| _ = it.offer(Generator::scan)),
    (1, Generator::collective),
    (2, |it| _ = it.offer(Generator::alias)),
    (2, |it| _ = it.offer(Generator::reference)),
    (2, |it| _ = it.offer(Generator::swap)),
    (4, Generator::host_access),
    (1, |it| _ = it.stencil()),
    (1, Generator::resize),
    (1, Generator::objects),
    (2, Generator::call),
    (1, Generator::time_loop),
    (2, Generator::branch),
    (1, Generator::elsewhere),
    (1, Generator::tasks),
    (1, Generator::attempt),
];
/// How many of the first kinds are loops that can be fused, and how many have no statements inside.
const FUSIBLE: usize = 6;
const FLAT: usize = 14;

impl Generator {
    pub(super) fn program(&mut self) {
        self.named_domain(self.shape.clone());
        if self.dialect.is_distributed || self.chance(30) {
            self.named_domain(widened(&self.shape, 1));
        }
        self.filled_array(self.shape.clone(), Element::Plain(self.types[0]));
        if self.theme == Theme::Chains {
            self.filled_array(self.shape.clone(), Element::Plain(self.types[0]));
        }
        let is_sparing = self.theme.has_long_sums() || self.theme == Theme::Chains;
        for _ in 0..if is_sparing { 0 } else { self.rng.u8(1..=2) } {
            let (shape, element) = (self.array_shape(), self.element());
            self.filled_array(shape, element);
        }
        if self.chance(60) {
            self.offer(Self::variable);
        }
        self.develop_theme();
        if self.chance(30) && !is_sparing {
            self.any_statement();
        }
        self.show_since(&[], 0);
    }

    fn develop_theme(&mut self) {
        let theme = self.theme;
        match theme {
            Theme::Mixture => self.statements(3..=3),
            Theme::Chains => {
                self.chain();
                self.some(1..=2, |it| {
                    // The next chain might overwrite a wrong result.
                    it.digest_all_but(&[]);
                    it.chain();
                });
            }
            Theme::Aliases => {
                self.offer(Self::variable);
                self.some(1..=2, |it| _ = it.offer(Self::alias));
                self.some(1..=3, |it| _ = it.offer(Self::reference));
                self.loops_and_host_accesses();
            }
            Theme::Calls => self.call_with(Self::loops_and_host_accesses),
            Theme::Transposes => self.perhaps_in_call(Self::transposes),
            Theme::Stencils => self.some(1..=2, |it| match it.chance(60) {
                true => _ = it.stencil(),
                false => _ = it.window(),
            }),
            Theme::Rows if self.chance(12) => _ = self.packed_rows(),
            Theme::Rows if self.chance(40) => {
                self.may_be_huge = false;
                self.perhaps_in_call(|it| it.some(2..=2, |it| _ = it.rows()));
            }
            Theme::Rows => self.perhaps_in_call(|it| _ = it.rows()),
            Theme::Products => self.perhaps_in_call(|it| _ = it.product()),
            Theme::Collectives => self.some(1..=2, Self::collective),
            Theme::TimeLoops if self.shape.len() < 3 && self.chance(15) => _ = self.wavefront(),
            Theme::TimeLoops => self.perhaps_in_call(Self::time_loop),
            Theme::Resizing => self.resizing(),
            Theme::Objects => {
                self.objects();
                self.offer(Self::alias);
                self.loops_and_host_accesses();
            }
            Theme::Iterators => self.some(2..=3, |it| match it.chance(70) {
                true => it.storing_loop(),
                false => it.loop_with_reduce_intent(),
            }),
            Theme::Tasks if self.chance(40) => self.with_counter(Self::tasks),
            Theme::Tasks => self.tasks(),
            Theme::Temporaries => self.some(3..=4, Self::new_array),
            Theme::Errors => self.attempt(),
        }
    }

    fn some(&mut self, count: RangeInclusive<u8>, add: Add) {
        (0..self.rng.u8(count)).for_each(|_| add(self));
    }

    /// In a call, only the run can tell which arrays overlap.
    fn perhaps_in_call(&mut self, add: Add) {
        if !self.chance(30) {
            return add(self);
        }
        self.call_with(|it| it.showing(add));
    }

    fn loops_and_host_accesses(&mut self) {
        self.showing(|it| {
            it.some(2..=3, |it| {
                it.statement(FUSIBLE);
                it.some(0..=2, Self::host_access);
            });
        });
    }

    /// Also copies of long tuples, whose accesses lie far apart too.
    fn transposes(&mut self) {
        if self.chance(25) {
            let element = Element::Vector(self.types[0], self.rng.u8(3..=MAX_PARTS as u8));
            self.scope.contested = self.filled_array(self.shape.clone(), element).map(|it| it.root);
            self.filled_array(self.shape.clone(), element);
            self.storing_loop();
            self.scope.contested = None;
        }
        self.some(1..=2, |it| it.statement(2));
    }

    fn resizing(&mut self) {
        self.some(0..=1, |it| _ = it.offer(Self::alias));
        self.some(1..=2, |it| {
            it.statement(FUSIBLE);
            match it.rng.u8(..6) {
                0 => it.call_with(Self::resize),
                1 => it.nest(|it| Some(Header::If(it.condition())), Self::resize),
                _ => it.resize(),
            }
            it.some(0..=1, Self::host_access);
        });
        if self.chance(25) { self.time_loop() } else { self.statement(FUSIBLE) }
    }

    fn collective(&mut self) {
        match self.rng.u8(..13) {
            0..=4 => _ = self.histogram(),
            5 => _ = self.segmented_sum(),
            6 | 7 => _ = self.compaction(),
            8 => self.with_counter(|it| it.parallel_loop(None, Self::count)),
            _ => _ = self.offer(Self::scan),
        }
    }

    pub(super) fn statements(&mut self, count: RangeInclusive<u8>) {
        self.showing(|it| it.some(count, Self::any_statement));
    }

    pub(super) fn any_statement(&mut self) {
        self.statement(if self.depth < 2 { STATEMENTS.len() } else { FLAT });
    }

    /// One of the first `kinds`.
    fn statement(&mut self, kinds: usize) {
        let choices = STATEMENTS[..kinds].iter();
        let weighted = choices.flat_map(|&(weight, add)| std::iter::repeat_n(add, weight));
        let add = self.pick(&Vec::from_iter(weighted));
        add(self);
    }

    /// In a nest, then prints what `add` has declared, since its life ends there.
    fn showing(&mut self, add: impl FnOnce(&mut Self)) {
        let older = Vec::from_iter(self.scope.arrays.iter().map(|it| it.name));
        let variables = self.scope.variables.len();
        add(self);
        if self.depth > 0 {
            self.show_since(&older, variables);
        }
    }

    /// It leaves out temporaries and aliases.
    fn digest_all_but(&mut self, older: &[Name]) {
        for Array { name, .. } in self.scope.arrays.clone() {
            if name.0 == 'A' && !older.contains(&name) {
                self.append(Statement::Digest(name));
            }
        }
    }

    fn show_since(&mut self, older: &[Name], variables: usize) {
        self.digest_all_but(older);
        for variable in self.scope.variables.clone().into_iter().skip(variables) {
            let number = self.part(variable.place);
            self.append(Statement::Print(Expr::Read(number)));
        }
    }

    pub(super) fn assign_all(&mut self) -> Option<Statement> {
        let shape = self.loop_shape();
        let (target, array) = self.view(Role::Write, &shape, |_| true)?;
        let value = match array.element {
            Element::Plain(ty) if self.chance(8) => {
                let scalar = self.scalar().map_or_else(|| self.literal(ty), |it| it.to(ty));
                Elemental::promoted(Vec::new(), scalar)
            }
            element => self.elemental(&shape, element)?.0,
        };
        self.scope.note_written(&array);
        Some(Statement::AssignAll(target, self.update(array.element), value))
    }

    pub(super) fn swap(&mut self) -> Option<Statement> {
        let shape = self.loop_shape();
        let (one, first) = self.view(Role::Write, &shape, |_| true)?;
        let (other, second) = self.view(Role::Write, &shape, |it| it.element == first.element)?;
        self.scope.changed.extend([first.root, second.root]);
        (one.0 != other.0 || !one.1.is_empty()).then_some(Statement::Swap(one, other))
    }

    /// One that must wait for the kernels before it, or that those after it must see.
    pub(super) fn host_access(&mut self) {
        self.offer(|it| match it.rng.u8(..9) {
            0 | 1 => it.store(),
            2 => Some(it.constant()),
            3..=5 => it.mutable_variable().map(|place| it.store_to(place)),
            6 => it.scalar().map(Statement::Print),
            7 => Some(Statement::Print(it.leaf())),
            _ => Some(Statement::Digest(it.array(|it| it.home.is_some())?.name)),
        });
    }
}
