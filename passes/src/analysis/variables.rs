//! Variables that are only loaded and stored, whole or by field.

use belfry_dialects::ops::{Elemental, Field, Forall, Store, Tuple, View, Yield};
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

/// What a task's private variable, or a field of one, starts as.
pub fn first_value(reference: Value) -> Option<Value> {
    if let Some(field) = reference.defined_by::<Field>() {
        return Some(first_value(field.reference())?.defined_by::<Tuple>()?.parts()[field.index()]);
    }
    let forall = reference.block().parent().to::<Forall>()?;
    let place = forall.privates().iter().position(|&it| it == reference)?;
    let mut ends = forall.init().blocks().filter_map(|it| it.terminator()?.to::<Yield>());
    Some(ends.next().filter(|_| ends.next().is_none())?.operands()[place])
}
