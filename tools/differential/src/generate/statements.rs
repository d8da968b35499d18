//! Which statements the host runs, and the simplest of them.

use std::ops::RangeInclusive;

use super::Generator;
use super::scope::{Array, Role};
use crate::program::*;

pub(super) type Add = fn(&mut Generator);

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
pub(super) const FUSIBLE: usize = 6;
const FLAT: usize = 14;

impl Generator {
    pub(super) fn collective(&mut self) {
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

    pub(super) fn some(&mut self, count: RangeInclusive<u8>, add: Add) {
        (0..self.rng.u8(count)).for_each(|_| add(self));
    }

    pub(super) fn any_statement(&mut self) {
        self.statement(if self.depth < 2 { STATEMENTS.len() } else { FLAT });
    }

    /// One of the first `kinds`.
    pub(super) fn statement(&mut self, kinds: usize) {
        let choices = STATEMENTS[..kinds].iter();
        let weighted = choices.flat_map(|&(weight, add)| std::iter::repeat_n(add, weight));
        let add = self.pick(&Vec::from_iter(weighted));
        add(self);
    }

    /// In a nest, then prints what `add` has declared, since its life ends there.
    pub(super) fn showing(&mut self, add: impl FnOnce(&mut Self)) {
        let older = Vec::from_iter(self.scope.arrays.iter().map(|it| it.name));
        let variables = self.scope.variables.len();
        add(self);
        if self.depth > 0 {
            self.show_since(&older, variables);
        }
    }

    /// It leaves out temporaries and aliases.
    pub(super) fn digest_all_but(&mut self, older: &[Name]) {
        for Array { name, .. } in self.scope.arrays.clone() {
            if name.0 == 'A' && !older.contains(&name) {
                self.append(Statement::Digest(name));
            }
        }
    }

    pub(super) fn show_since(&mut self, older: &[Name], variables: usize) {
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
