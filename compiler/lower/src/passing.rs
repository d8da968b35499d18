//! How what is stored crosses into another function. A tuple that refers to its parts crosses as
//! those parts, and so does an iterator record, so that the passes see each reference on its own.

use belfry_dialects::{Purpose, Type, Value};
use belfry_typed::{TypeId, Types};

use crate::body::Body;
use crate::place::{Place, Step};
use crate::unit::Unit;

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

impl Unit<'_> {
    pub fn slot_type(&mut self, slot: Slot) -> Type {
        let lowered = self.ty(slot.ty);
        if slot.by == Passing::Value { lowered } else { Type::reference(lowered) }
    }
}

impl Body<'_, '_> {
    /// The place of each slot of `whole`, when that is `stored` so.
    pub fn split(&mut self, whole: Place, stored: TypeId) -> Vec<Place> {
        let Some(parts) = self.program.types.referring_parts(stored) else { return vec![whole] };
        let each = parts.iter().enumerate().flat_map(|(index, &part)| {
            let place = self.part(whole.clone(), Step::Field(index));
            self.split(place, part)
        });
        each.collect()
    }

    /// The inverse of [`Self::split`].
    pub fn join(&self, slots: &mut impl Iterator<Item = Place>, stored: TypeId) -> Place {
        match self.program.types.referring_parts(stored) {
            Some(parts) => Place::Parts(parts.iter().map(|&part| self.join(slots, part)).collect()),
            None => slots.next().expect("each slot has a place"),
        }
    }

    /// What crosses for each slot of `whole`, for as long as no kernel is launched.
    pub fn slot_values(&mut self, whole: Place, stored: TypeId) -> Vec<Value> {
        let (slots, places) = (Slot::all(&self.program.types, stored), self.split(whole, stored));
        let value = |(place, slot): (Place, Slot)| match slot.by {
            Passing::Value => self.load(&place),
            Passing::Address(purpose) => self.address(&place, purpose),
        };
        places.into_iter().zip(slots).map(value).collect()
    }

    /// `whole` as it is `stored`, with the parts that are values read now. With `copies`, so are
    /// those that are constant references, unless tasks communicate through them.
    pub fn settled(&mut self, whole: Place, stored: TypeId, copies: bool) -> Place {
        let (types, places) = (&self.program.types, self.split(whole, stored));
        let settle = |(place, slot): (Place, Slot)| match slot.by {
            Passing::Address(Purpose::Read) if copies && !types.holds_synchronizer(slot.ty) => {
                Place::Value(self.load(&place))
            }
            Passing::Address(_) => place,
            Passing::Value => Place::Value(self.load(&place)),
        };
        let places: Vec<_> = places.into_iter().zip(Slot::all(types, stored)).map(settle).collect();
        self.join(&mut places.into_iter(), stored)
    }
}
