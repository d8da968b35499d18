//! Variables that are only loaded and stored, whole or by field.

use belfry_dialects::ops::{Elemental, Store, View};
use belfry_dialects::{Operation, Value};

/// All that is done with a variable.
#[derive(Default)]
pub struct Uses {
    pub accesses: Vec<Access>,
    /// The operations that take its fields, each after those that use it.
    pub fields: Vec<Operation>,
}

/// A load or store of a variable, through these fields.
pub struct Access {
    pub operation: Operation,
    pub path: Vec<usize>,
}

impl Uses {
    /// `None` if it is used in any other way.
    pub fn of(variable: Value) -> Option<Self> {
        let mut uses = Self::default();
        uses.collect(variable, &[]).map(|()| uses)
    }

    pub fn stores(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|it| it.operation.is::<Store>())
    }

    fn collect(&mut self, reference: Value, path: &[usize]) -> Option<()> {
        for operation in reference.users() {
            match operation.view() {
                // An elemental runs where it is applied, not where it stands.
                _ if operation.enclosing::<Elemental>().is_some() => return None,
                View::Field(field) => {
                    self.collect(field.result(), &[path, &[field.index()]].concat())?;
                    self.fields.push(operation);
                }
                View::Store(store) if store.value() == reference => return None,
                View::Load(_) | View::Store(_) => {
                    self.accesses.push(Access { operation, path: path.to_vec() });
                }
                _ => return None,
            }
        }
        Some(())
    }
}
