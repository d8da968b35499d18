//! Giving each `par.scratch` its memory, once it is known which thread runs it.

use belfry_dialects::ops::{DimField, Scratch};
use belfry_dialects::{Builder, Purpose, Value};

use crate::analysis::arrays::LocalArray;

/// Replaces `scratch` by an array whose elements are `spacing` apart, from `start` on.
pub fn place(scratch: Scratch, start: Value, spacing: usize) {
    let (b, local) = (Builder::before(*scratch), LocalArray::of(*scratch).expect("it is one"));
    let array = b.array_over(scratch.result().ty(), start, spacing, &local.bounds);
    if local.is_zeroed {
        clear(&b, array, &local.each(DimField::Count), &[]);
    }
    scratch.replace_with(&[array]);
}

/// Zeroes the elements whose first positions are `positions`.
fn clear(b: &Builder, array: Value, counts: &[Value], positions: &[Value]) {
    let Some(&count) = counts.get(positions.len()) else {
        return b
            .store(b.zero(array.ty().element()), b.element_at(array, positions, Purpose::Write));
    };
    b.for_each(b.times(count), |b, position| {
        clear(&b, array, counts, &[positions, &[position]].concat());
    });
}
