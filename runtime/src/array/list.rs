//! Arrays of one dimension that gain and lose elements one by one, as those over an associative or
//! a sparse domain do. Their allocations have room to spare.

use std::ops::Range;

use belfry_abi::{Array, Dim};

use super::{Declaration, Region, create, transfer};
use crate::compiled::{Header, Label, SourceLine};
use crate::task;

/// The indices `0..count`.
pub fn dim(count: usize) -> Dim {
    let count = count as i64;
    Dim { first: 0, step: 1, count, low: 0, high: count - 1, pitch: 1 }
}

/// An array with twice the room of `list` or more, unless that has room for those `added`.
pub fn enlarged(line: SourceLine, list: Header, added: usize) -> Option<*mut Array> {
    let count = list.dims[0].count as usize;
    ((count + added) * list.element_size > list.capacity()).then(|| {
        let (element_size, dims) = (list.element_size, &[dim(count + added.max(count + 4))]);
        let new = Declaration {
            line,
            name: Label::NONE,
            element_size,
            dims,
            is_zeroed: false,
            is_unified: list.is_unified(),
        };
        task::visit(list.locale, || create(&new))
    })
}

/// Copies the elements of `from` at `positions` to those of `to` from `start` on.
pub fn move_elements(
    line: SourceLine,
    to: Header,
    start: usize,
    from: Header,
    positions: Range<usize>,
) {
    if positions.is_empty() {
        return;
    }
    let size = from.element_size;
    let run = |list: Header, first| {
        list.device_storage().inspect(|storage| storage.before_device_access());
        Region::bytes(list.locale, list.data + first * size, positions.len() * size)
    };
    transfer(line, run(to, start), run(from, positions.start));
    to.device_storage().inspect(|storage| storage.after_device_write());
}
