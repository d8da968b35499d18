//! Other names for arrays, for their slices and elements, and for variables and their parts.

use super::Generator;
use super::accesses::Aim;
use super::scope::{Array, Role, Variable};
use super::spans::{Shape, ranges};
use crate::number::INT;
use crate::program::*;

impl Generator {
    pub(super) fn alias(&mut self) -> Option<Statement> {
        let array = self.array(|it| !it.element.is_atomic())?;
        self.alias_of(array)
    }

    pub(super) fn alias_of(&mut self, array: Array) -> Option<Statement> {
        let (name, is_mutable) = (self.name('S'), array.access == Access::Mutable);
        let shape = if self.chance(35) { array.shape.clone() } else { self.loop_shape() };
        let (alias, array) = match self.rng.u8(..12) {
            0 if is_mutable || array.home.is_some() => (Alias::Returned(array.name), array),
            1..=5 if array.home.is_some_and(has_holder) => (Alias::Holder(array.name), array),
            6 | 7 if let Some(other) = self.twin(&array) => {
                let condition = Expr::variable(SHIFT, INT).less_than(Expr::int(1));
                (Alias::Choice(condition, [array.name, other.name]), array)
            }
            8 | 9 if is_mutable && !self.dialect.is_distributed => {
                let (view, array) = self.slice(array, &shape)?;
                (Alias::Reindexed(view, ranges(&shape)), Array { shape, follows: None, ..array })
            }
            _ => self.direct_alias(array, &shape)?,
        };
        self.scope.arrays.push(array.alias(name));
        Some(Statement::Alias(name, alias))
    }

    pub(super) fn direct_alias(&mut self, array: Array, shape: &Shape) -> Option<(Alias, Array)> {
        let access = if self.chance(30) { Access::Constant } else { array.access };
        let (view, array) = self.slice(array, shape)?;
        let follows = array.follows.filter(|_| view.1.is_empty());
        Some((Alias::Direct(access, view), Array { access, follows, ..array }))
    }

    /// Another declared array of the same type and indices.
    fn twin(&mut self, array: &Array) -> Option<Array> {
        array.home.filter(|_| !self.dialect.is_distributed)?;
        self.array(|it| {
            it.name != array.name
                && it.home.is_some()
                && (it.element, &it.shape) == (array.element, &array.shape)
        })
    }

    /// To an element, to a variable or to a part of either.
    pub(super) fn reference(&mut self) -> Option<Statement> {
        let target = self.referent()?;
        let (statement, variable) = self.reference_to(target);
        self.scope.variables.push(variable);
        Some(statement)
    }

    pub(super) fn referent(&mut self) -> Option<Variable> {
        match self.rng.choice(&self.scope.variables).cloned() {
            Some(variable) if self.chance(45) => Some(variable),
            _ => {
                let array = self.array_to(Role::Read, |it| !it.element.is_atomic())?;
                self.scope.changed.push(array.root);
                Some(Variable::new(self.element_of(&array, Aim::Any), array.access))
            }
        }
    }

    pub(super) fn reference_to_own(&mut self) -> Option<Statement> {
        let place = self.own_place()?;
        let (statement, element) = self.reference_to(Variable::new(place, Access::Mutable));
        self.scope.elements.push(element);
        Some(statement)
    }

    fn reference_to(&mut self, Variable { place, access, .. }: Variable) -> (Statement, Variable) {
        let (name, is_returned) = (self.name('R'), self.chance(20));
        let access = if self.chance(35) { Access::Constant } else { access };
        let place = if self.chance(60) { self.part(place) } else { place };
        let variable = Variable::new(Place::whole(name, place.content()), access);
        (Statement::Reference { name, access, place, is_returned }, variable)
    }
}

fn has_holder(home: Home) -> bool {
    matches!(home, Home::Record | Home::TupleOfRecords | Home::Owned | Home::Shared)
}
