//! The names in scope, and which of them a body uses: its task intents and formals list those.

use std::collections::BTreeMap;

use crate::program::{Access, Home, Name};

#[derive(Clone)]
pub enum Kind {
    Constant,
    /// A domain or an object, which is passed on as it is.
    Handle,
    /// A variable, a reference or a loop's element.
    Scalar,
    ModuleScalar,
    Array(Home, Access),
    /// It stands for this operand of a promotion.
    Operand(String),
}

/// With `Mutable` for those that may be changed.
pub type Uses = BTreeMap<Name, Access>;

#[derive(Default)]
pub struct Names {
    declared: Vec<(Name, Kind)>,
    used: Uses,
}

impl Names {
    pub fn declare(&mut self, name: Name, kind: Kind) {
        self.declared.push((name, kind));
    }

    pub fn count(&self) -> usize {
        self.declared.len()
    }

    pub fn forget_since(&mut self, count: usize) {
        self.declared.truncate(count);
    }

    pub fn kind(&self, name: Name) -> Option<&Kind> {
        self.declared.iter().rfind(|it| it.0 == name).map(|it| &it.1)
    }

    pub fn home(&self, name: Name) -> Home {
        if let Some(Kind::Array(home, _)) = self.kind(name) { *home } else { Home::Here }
    }

    pub fn is_mutable_array(&self, name: Name) -> bool {
        matches!(self.kind(name), Some(Kind::Array(_, Access::Mutable)))
    }

    pub fn note_use(&mut self, name: Name) {
        self.used.entry(name).or_insert(Access::Constant);
    }

    pub fn note_change(&mut self, name: Name) {
        self.used.insert(name, Access::Mutable);
    }

    pub fn note(&mut self, name: Name, access: Access) {
        if access == Access::Mutable { self.note_change(name) } else { self.note_use(name) }
    }

    /// Starts on a body, and gives what [`Self::leave`] needs.
    pub fn enter(&mut self) -> (usize, Uses) {
        (self.count(), std::mem::take(&mut self.used))
    }

    /// Gives the outer names that the body used.
    pub fn leave(&mut self, (count, earlier): (usize, Uses)) -> Uses {
        self.forget_since(count);
        let mut inner = std::mem::replace(&mut self.used, earlier);
        inner.retain(|name, _| self.kind(*name).is_some());
        inner.iter().for_each(|(name, access)| self.note(*name, *access));
        inner
    }
}
