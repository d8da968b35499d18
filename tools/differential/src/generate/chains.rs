//! Neighbouring loops that meet at one array, on either side of the line that fusion must not cross.
//!
//! They may meet in the same iteration, or at an offset that is constant or that only the run
//! knows. They may differ in pace, direction, order of dimensions or extent, or use two names. And
//! the host may read or write in between.

use super::Generator;
use super::accesses::Aim;
use super::scope::{Array, Role};
use super::spans::{Shape, widened};
use crate::program::*;

/// What each loop of a chain does to the array.
const ROLES: [&[Role]; 7] = {
    use Role::*;
    [
        &[Write, Read],
        &[Write, Read],
        &[Read, Write],
        &[Write, Write],
        &[Write, Read, Write],
        &[Write, Read, Read],
        &[Read, Read, Write],
    ]
};

impl Generator {
    pub(super) fn chain(&mut self) {
        let Some(array) = self.array_to_contest() else { return };
        let outer = self.scope.contested.replace(array.root);
        if self.depth == 0 && self.chance(30) {
            // The callee gets it twice.
            self.call_with(Self::links);
        } else {
            if self.chance(25) {
                self.offer(|it| it.alias_of(array.clone()));
            }
            self.links();
        }
        self.scope.contested = outer;
    }

    fn links(&mut self) {
        let usual = self.shape.clone();
        let roles = self.pick(&ROLES);
        for (at, &role) in roles.iter().enumerate() {
            if at > 0 && self.chance(25) {
                self.offer(Self::interruption);
            }
            self.shape = self.nearly(&usual);
            self.scope.owed = Some(role);
            self.link(role);
        }
        (self.shape, self.scope.owed) = (usual, None);
    }

    /// Mostly one with room for offsets.
    fn array_to_contest(&mut self) -> Option<Array> {
        let (mut shape, at) = (self.shape.clone(), self.rng.usize(..self.shape.len()));
        match self.rng.u8(..8) {
            0 => shape[at].count = shape[at].count.clone() * 2,
            1 | 2 => {}
            3 | 4 => shape[at] = shape[at].widened(1),
            _ => shape = widened(&shape, 1),
        }
        let (known, element) = (self.array_to(Role::Write, |it| it.shape == shape), self.element());
        // A new array would keep a time loop from being one kernel.
        if known.is_some() && (self.scope.is_repeated || self.chance(60)) {
            return known;
        }
        if self.scope.is_repeated {
            return self.array_to(Role::Write, |_| true);
        }
        if self.chance(75) {
            return self.filled_array(shape, element);
        }
        // Fusion may do without a temporary, and the first loop without its zeros.
        let temporary = self.declare('T', shape, element)?;
        self.scope.arrays.push(temporary.clone());
        Some(temporary)
    }

    fn nearly(&mut self, usual: &Shape) -> Shape {
        let (mut shape, at) = (usual.clone(), self.rng.usize(..usual.len()));
        match self.rng.u8(..14) {
            0 | 1 if shape[0].count == SIZES[0].into() => shape[0].count = NEAR_SIZE.into(),
            2 => shape[at].first = shape[at].at(SHIFT.into()),
            _ => {}
        }
        shape
    }

    fn link(&mut self, role: Role) {
        match self.rng.u8(..12) {
            0..=2 => _ = self.offer(Self::assign_all),
            3 if self.shape.len() == 1 => _ = self.offer(Self::scan),
            4 if role == Role::Read => self.reduce(),
            5 if role == Role::Read => self.loop_with_reduce_intent(),
            _ => self.storing_loop(),
        }
    }

    /// Work of the host's, which the earlier loop may have to come before.
    fn interruption(&mut self) -> Option<Statement> {
        let contested = self.scope.contested;
        let array = self.array(|it| Some(it.root) == contested)?;
        let (element, ty) = (self.element_of(&array, Aim::Any), self.scalar_type());
        let element = self.part(element);
        match self.rng.u8(..6) {
            0 if array.access == Access::Mutable => Some(self.store_to(element)),
            1 => {
                let name = self.name('c');
                self.scope.constants.push((name, ty));
                Some(Statement::Constant(name, Expr::Read(element).to(ty)))
            }
            2 => self.store(),
            _ => self.mutable_variable().map(|place| self.store_to(place)),
        }
    }
}
