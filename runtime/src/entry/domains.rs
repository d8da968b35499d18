//! Domains whose assignment resizes their arrays.

use std::ffi::c_char;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use belfry_abi::{Array, Dim};

use super::{elements, slice};
use crate::array::resizing::{self, Destroy, Method, Model, Resize};
use crate::array::{self, Declaration, Room, list};
use crate::compiled::{Header, Label, Slice, SourceLine};
use crate::distribution::Handling;
use crate::heap;
use crate::memory::Address;
use crate::task::{self, Locale};

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_domain_number(slot: &AtomicI64) -> i64 {
    resizing::number(slot)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_domain_resize(
    line: *const c_char,
    number: i64,
    domain: *const u8,
) {
    // SAFETY: the source line is a constant.
    resizing::resize(unsafe { SourceLine::new(line) }, number, Address::of(domain));
}

/// Takes over `model`, if there is a way to `destroy` one. No domain has the number 0.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_array_follow(
    array: &mut Array,
    number: i64,
    resize: Resize,
    model: *mut Array,
    destroy: Option<Destroy>,
) {
    let model = destroy.map(|destroy| Arc::new(Model { array: Address::of(model), destroy }));
    if number != 0 {
        array.domain = number;
        resizing::add(Address::of(array), number, Method { resize, model });
    }
}

/// If `other` follows a domain, `array` follows this one and is resized in the same way.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_array_follow_like(
    array: &mut Array,
    other: *const Array,
    number: i64,
) {
    if let Some(method) = (number != 0).then(|| resizing::method_of(Address::of(other))).flatten() {
        array.domain = number;
        resizing::add(Address::of(array), number, method);
    }
}

/// Gives `array` new elements on its locale, and points its slices at them. Each of `axes` is a
/// [`Dim`] without its pitch. `kept` is null, or the slice whose values come along.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_reallocate(
    line: *const c_char,
    array: *mut Array,
    axes: *const [i64; 5],
    zeroed: i64,
    kept: *const Array,
) {
    // SAFETY: the source line is a constant, the array is live, and it has an axis for each dimension.
    let (line, old, axes) =
        unsafe { (SourceLine::new(line), Header::new(array), elements(axes, (*array).rank)) };
    let dim = |&[first, step, count, low, high]: &[i64; 5]| Dim {
        first,
        step,
        count,
        low,
        high,
        pitch: 0,
    };
    let dims = &axes.iter().map(dim).collect::<Vec<_>>();
    let (element_size, is_zeroed) = (old.element_size, zeroed != 0);
    let new = Declaration {
        line,
        name: Label::NONE,
        element_size,
        dims,
        is_zeroed,
        is_unified: old.is_unified(),
    };
    let new = match (old.map, Room::for_resize(old, &new).filter(|_| !kept.is_null())) {
        // SAFETY: the array is live, and `old` is not used again.
        (_, Some(Room::Enough(dims))) => return unsafe { resize_in_place(array, &new, &dims) },
        (_, Some(Room::Wanted(count))) => {
            let roomy = &[&[Dim { count, ..dims[0] }], &dims[1..]].concat();
            let new =
                task::visit(old.locale, || array::create(&Declaration { dims: roomy, ..new }));
            // SAFETY: it is live, and has more rows than these.
            unsafe { Header::set_rows(new, dims[0]) };
            new
        }
        (0, None) => task::visit(old.locale, || array::create(&new)),
        (map, None) => task::visit(old.locale, || crate::distribution::create(&new, map)),
    };
    // SAFETY: all are live headers on the heap. `array` and `new` have one rank, and no `Header` is
    // used after its array has changed.
    unsafe {
        // The runtime's own views are not listed, so this one stays with the old elements.
        let values = (!kept.is_null()).then(|| Header::new(kept).view(0, Header::new(kept).dims));
        if let Some(slices) = Slice::all_of(array) {
            slices.follow(line, old, Header::new(new));
        }
        if let Some(values) = values {
            array::copy(line, Header::new(kept), Header::new(values), Handling::Bits);
            Header::free(values);
        }
        Header::replace(array, new);
    }
}

/// # Safety
/// `array` is live and has room for `dims`, and no [`Header`] of it is used afterwards.
unsafe fn resize_in_place(array: *mut Array, new: &Declaration, dims: &[Dim]) {
    // SAFETY: the caller's promise.
    unsafe {
        let old = Header::new(array);
        if old.is_unified() {
            task::wait();
        }
        let end = (old.dims[0].count * old.dims[0].pitch) as usize * old.element_size;
        if new.is_zeroed {
            (old.data + end).fill(0, new.size().saturating_sub(end));
        }
        if let Some(slices) = Slice::all_of(array) {
            slices.follow(new.line, old, old.with_dims(dims));
        }
        Header::set_rows(array, dims[0]);
    }
}

/// Adds elements without values to an array of one dimension, at `added` rising `positions`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_open(
    line: *const c_char,
    array: *mut Array,
    positions: *const usize,
    added: i64,
) {
    // SAFETY: the source line is a constant, the arrays are live, and there are that many positions.
    // No header is used after its array has changed, and the last step comes once there is room.
    unsafe {
        let (line, old, positions) =
            (SourceLine::new(line), Header::new(array), slice(positions, added));
        old.await_readers();
        let count = old.dims[0].count as usize;
        if let Some(new) = list::enlarged(line, old, positions.len()) {
            list::move_elements(line, Header::new(new), 0, old, 0..count);
            Header::replace(array, new);
        }
        let (current, mut end) = (Header::new(array), count);
        for (earlier, &position) in positions.iter().enumerate().rev() {
            list::move_elements(line, current, position + 1, current, position - earlier..end);
            end = position - earlier;
        }
        Header::set_rows(array, list::dim(count + positions.len()));
    }
}

/// Drops the element at `position`. The last takes its place, or all later ones move down.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_close(
    line: *const c_char,
    array: *mut Array,
    position: i64,
    keeps_order: i64,
) {
    // SAFETY: the source line is a constant and the array is live.
    let (line, current) = unsafe { (SourceLine::new(line), Header::new(array)) };
    current.await_readers();
    let (position, count) = (position as usize, current.dims[0].count as usize);
    let first = if keeps_order != 0 { position + 1 } else { (count - 1).max(position + 1) };
    list::move_elements(line, current, position, current, first..count);
    // SAFETY: it shrinks, and `current` is not used again.
    unsafe { Header::set_rows(array, list::dim(count - 1)) }
}

/// Makes an empty array the keys of the domain `number`, and puts them where kernels can read them.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_list_keys(array: *mut Array, number: usize) {
    // SAFETY: both arrays are live and have one dimension, and no header is used after the change.
    unsafe {
        let Header { element_size, dims, .. } = Header::new(array);
        let (line, name) = (SourceLine::NONE, Label::NONE);
        let empty =
            Declaration { line, name, element_size, dims, is_zeroed: false, is_unified: true };
        Header::replace(array, task::visit(Locale::Host, || array::create(&empty)));
        (*array).spare = Address(number).pointer();
    }
}

/// Gives a sparse array room for the value of the indices that it lacks, unless it has some. That
/// starts as zeros.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_array_add_spare(array: &mut Array) {
    if array.spare.is_null() {
        let spare = heap::allocate(SourceLine::NONE, array.element_size as usize);
        spare.fill(0, array.element_size as usize);
        array.spare = spare.pointer();
    }
}
