//! The slices of an array that its domain resizes, which must follow its elements to new memory.

use std::collections::BTreeMap;
use std::sync::Mutex;

use belfry_abi::Dim;

use crate::compiled::{Header, Slice, SourceLine};
use crate::lock::lock;

/// Each live slice, with its place in the array once a resize has asked for that.
#[derive(Default)]
pub struct Slices(Mutex<BTreeMap<Slice, Option<Place>>>);

/// Some elements of a slice, by their indices in the array, which no resize changes.
struct Place {
    first: Indices,
    /// The second and the last along each dimension that has more than one.
    onward: Vec<Option<[Indices; 2]>>,
}

type Indices = Vec<i64>;

impl Slices {
    pub fn add(&self, slice: Slice) {
        lock(&self.0).insert(slice, None);
    }

    pub fn remove(&self, slice: Slice) {
        lock(&self.0).remove(&slice);
    }

    /// Points each slice of `old` at the elements of `new` that have the same indices. One that
    /// `new` does not wholly cover is left without elements, until a later resize does.
    pub fn follow(&self, line: SourceLine, old: Header, new: Header) {
        for (slice, place) in lock(&self.0).iter_mut() {
            let place = place.get_or_insert_with(|| Place::of(slice.header(), old));
            match place.layout_in(new.dims) {
                Some((offset, pitches)) => slice.move_to(new, offset, &pitches),
                None => slice.strand(line),
            }
        }
    }
}

impl Place {
    fn of(slice: Header, array: Header) -> Place {
        let start = ((slice.data - array.data) / array.element_size) as i64;
        let indices = |distance| indices_at(array.dims, start + distance);
        let onward = |dim: &Dim| {
            (dim.count > 1).then(|| [1, dim.count - 1].map(|steps| indices(steps * dim.pitch)))
        };
        Place { first: indices(0), onward: slice.dims.iter().map(onward).collect() }
    }

    /// The slice's offset and pitches in an array with these dimensions, if that has all of it.
    fn layout_in(&self, array: &[Dim]) -> Option<(i64, Vec<i64>)> {
        let start = offset_of(array, &self.first)?;
        let pitch = |onward: &Option<[Indices; 2]>| match onward {
            Some([second, last]) => {
                offset_of(array, last).and(Some(offset_of(array, second)? - start))
            }
            None => Some(1),
        };
        Some((start, self.onward.iter().map(pitch).collect::<Option<_>>()?))
    }
}

/// Of the element at `offset` in a whole array.
fn indices_at(array: &[Dim], mut offset: i64) -> Indices {
    // The rows of a distributed array have gaps between them.
    let index = |dim: &Dim| {
        let position = offset / dim.pitch;
        offset %= dim.pitch;
        dim.first.wrapping_add(position * dim.step)
    };
    array.iter().map(index).collect()
}

fn offset_of(array: &[Dim], indices: &[i64]) -> Option<i64> {
    let term = |(dim, index): (&Dim, &i64)| {
        let distance = index.wrapping_sub(dim.first);
        let position = distance.checked_div(dim.step).filter(|it| (0..dim.count).contains(it))?;
        (distance % dim.step == 0).then(|| position * dim.pitch)
    };
    array.iter().zip(indices).map(term).sum()
}
