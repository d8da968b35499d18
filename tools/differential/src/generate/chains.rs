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
        if self.chance(30) {
            self.offer(|it| it.alias_of(array.clone()));
        }
        let usual = self.shape.clone();
        let roles = self.pick(&ROLES);
        let outer = self.scope.contested.replace(array.root);
        for (at, &role) in roles.iter().enumerate() {
            if at > 0 && self.chance(25) {
                self.offer(Self::interruption);
            }
            self.shape = self.nearly(&usual);
            self.scope.owed = Some(role);
            self.link(role);
        }
        (self.shape, self.scope.contested, self.scope.owed) = (usual, outer, None);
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
        let is_formal = |it: &Array| it.home.is_none() && it.root != it.name;
        match self.array_to(Role::Write, |it| it.shape == shape || is_formal(it)) {
            Some(array) if self.chance(85) => Some(array),
            _ => {
                let element = self.element();
                self.filled_array(shape, element)
            }
        }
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
