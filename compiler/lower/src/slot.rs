//! How what is stored crosses into another function. A tuple that refers to its parts crosses as
//! those parts, and so does an iterator record, so that the passes see each reference on its own.

use belfry_dialects::Purpose;
use belfry_typed::{TypeId, Types};

/// One value that crosses.
#[derive(Clone, Copy)]
pub struct Slot {
    pub ty: TypeId,
    pub by: Passing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// An array is a reference already, so it always crosses so.
    Value,
    Address(Purpose),
}

impl Slot {
    /// The place of a `ty`, if it is an address, is there for this `purpose`.
    pub fn reference(types: &Types, ty: TypeId, purpose: Purpose) -> Self {
        Slot { ty, by: if types.is_array(ty) { Passing::Value } else { Passing::Address(purpose) } }
    }

    /// Those of what is `stored`, in order.
    pub fn all(types: &Types, stored: TypeId) -> Vec<Slot> {
        match (types.referring_parts(stored), types.reference(stored)) {
            (Some(parts), _) => parts.iter().flat_map(|&part| Slot::all(types, part)).collect(),
            (_, Some(it)) => {
                vec![Slot::reference(types, it.target, Purpose::write_if(!it.constant))]
            }
            _ => vec![Slot { ty: stored, by: Passing::Value }],
        }
    }
}
