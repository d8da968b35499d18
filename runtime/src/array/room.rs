//! Spare room after the last row of an array, so that growing it row by row takes linear time.

use std::iter::zip;

use belfry_abi::Dim;

use super::{Declaration, Storage};
use crate::compiled::Header;

/// What a resize does if it only adds or removes rows at the end of one of the host's arrays.
pub enum Room {
    /// The array stays where it is, with these dimensions.
    Enough(Vec<Dim>),
    /// It moves to an allocation with so many rows.
    Wanted(i64),
}

impl Room {
    pub fn for_resize(old: Header, new: &Declaration) -> Option<Room> {
        let start = |dim: &Dim| (dim.first, dim.step);
        let is_alike = |(a, b): (&Dim, &Dim)| start(a) == start(b) && a.count == b.count;
        let has_same_rows = start(&old.dims[0]) == start(&new.dims[0])
            && zip(&old.dims[1..], &new.dims[1..]).all(is_alike);
        let is_plain = old.map == 0 && matches!(old.storage(), Storage::Host(_));
        let (rows, size) = (old.dims[0].count, new.size());
        if !has_same_rows || !is_plain || rows == 0 || size == 0 {
            return None;
        }
        if (old.capacity() / 4..=old.capacity()).contains(&size) {
            let pitched = |(new, old): (&Dim, &Dim)| Dim { pitch: old.pitch, ..*new };
            return Some(Room::Enough(zip(new.dims, old.dims).map(pitched).collect()));
        }
        // One large step gets no more than it asks for.
        let roomy = rows + rows / 2;
        (rows..roomy).contains(&new.dims[0].count).then_some(Room::Wanted(roomy))
    }
}
