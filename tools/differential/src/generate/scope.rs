//! What the next statement can name, and which of that it should prefer.

use super::Generator;
use super::spans::{Shape, Span};
use crate::number::Scalar;
use crate::program::*;

#[derive(Clone, Default)]
pub struct Scope {
    pub domains: Vec<NamedDomain>,
    /// The latest to be written is last.
    pub arrays: Vec<Array>,
    pub constants: Vec<(Name, Scalar)>,
    /// Variables, references and scalar formals.
    pub variables: Vec<Variable>,
    /// The iteration's own: what the enclosing loop zips, and references in its body.
    pub elements: Vec<Variable>,
    /// Those of the enclosing loops, outermost first.
    pub indices: Vec<(Name, Span)>,
    pub objects: Vec<Objects>,
    /// An atomic variable, which loops and tasks only add to.
    pub counter: Option<Place>,
    /// The root of the array that neighbouring loops are to meet at.
    pub contested: Option<Name>,
    /// The access that the statement has yet to make to that.
    pub owed: Option<Role>,
    /// The roots of the arrays that have changed since their fluff was updated.
    pub changed: Vec<Name>,
    /// Whether a time loop encloses it, in which values must not grow.
    pub is_repeated: bool,
    pub is_in_task: bool,
    pub is_in_try: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Read,
    Write,
}

#[derive(Clone)]
pub struct NamedDomain {
    pub name: Name,
    pub shape: Shape,
    pub access: Access,
}

#[derive(Clone)]
pub struct Array {
    pub name: Name,
    pub shape: Shape,
    pub element: Element,
    pub access: Access,
    /// The declared array whose elements it has.
    pub root: Name,
    /// An alias and a formal have none.
    pub home: Option<Home>,
    /// What a [`Statement::Resize`] would name to resize it.
    pub follows: Option<Name>,
}

#[derive(Clone)]
pub struct Variable {
    pub place: Place,
    pub access: Access,
    pub storage: Storage,
}

/// An object with a virtual method, or an array with one of each class.
#[derive(Clone, Copy)]
pub struct Objects {
    pub name: Name,
    pub ty: Scalar,
    pub is_array: bool,
}

impl Scope {
    /// Goes back to the names of `outer`, but remembers what was done to its arrays.
    pub fn leave(&mut self, mut outer: Self) {
        outer.arrays.sort_by_key(|it| self.arrays.iter().position(|inner| inner.name == it.name));
        *self = Self { owed: self.owed, changed: std::mem::take(&mut self.changed), ..outer };
    }

    /// Makes the next statements likely to read it.
    pub fn note_written(&mut self, array: &Array) {
        self.arrays.sort_by_key(|it| it.name == array.name);
        self.changed.push(array.root);
    }

    /// Makes the next choice likely to be another.
    pub fn set_aside(&mut self, name: Name) {
        self.arrays.sort_by_key(|it| it.name != name);
    }
}

impl Array {
    pub fn new(name: Name, shape: Shape, element: Element, home: Home) -> Self {
        let (access, home) = (Access::Mutable, Some(home));
        Self { name, shape, element, access, root: name, home, follows: None }
    }

    /// The same elements under another name.
    pub fn alias(self, name: Name) -> Self {
        Self { name, home: None, ..self }
    }

    /// Whether a loop over `shape` can walk it, dimension by dimension.
    pub fn has_room_for(&self, shape: &[Span]) -> bool {
        self.shape.len() == shape.len()
            && self.shape.iter().zip(shape).all(|(own, it)| own.room_for(&it.count).is_some())
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.element, Element::Plain(_))
    }

    pub fn at(&self, indices: Vec<Expr>) -> Place {
        Place { name: self.name, indices, element: self.element, part: None }
    }
}

impl Variable {
    pub fn new(place: Place, access: Access) -> Self {
        Self { place, access, storage: Storage::Local }
    }
}

impl Generator {
    pub(super) fn array(&mut self, suits: impl Fn(&Array) -> bool) -> Option<Array> {
        let choices: Vec<_> = self.scope.arrays.iter().filter(|it| suits(it)).cloned().collect();
        self.recent(&choices)
    }

    /// The contested one, by any of its names, if the statement owes it this access.
    pub(super) fn array_to(&mut self, role: Role, suits: impl Fn(&Array) -> bool) -> Option<Array> {
        let Scope { contested, owed, .. } = self.scope;
        let is_allowed = |it: &Array| {
            role == Role::Read || it.access == Access::Mutable && !it.element.is_atomic()
        };
        let suits = |it: &Array| is_allowed(it) && suits(it);
        if owed == Some(role) {
            self.scope.owed = None;
            return self.array(|it| suits(it) && Some(it.root) == contested);
        }
        // A second access would mostly be a race, and leave only the harmless offsets.
        let avoided = contested.filter(|_| self.chance(92));
        let shape = self.shape.clone();
        let is_harmless =
            |it: &Array| avoided.is_none() || Some(it.root) != avoided && it.has_room_for(&shape);
        self.array(|it| suits(it) && is_harmless(it)).or_else(|| self.array(suits))
    }

    pub(super) fn mutable_variable(&mut self) -> Option<Place> {
        let mutable = self.scope.variables.iter().filter(|it| it.access == Access::Mutable);
        self.recent(&Vec::from_iter(mutable.map(|it| it.place.clone())))
    }
}
