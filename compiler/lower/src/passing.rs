//! Taking a place apart into its slots, and putting it together again.

use belfry_dialects::{Purpose, Value};
use belfry_typed::TypeId;

use crate::body::Body;
use crate::place::{Place, Step};
use crate::slot::{Passing, Slot};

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
