//! Arrays and views.

use std::ffi::c_char;

use belfry_abi::{Array, Dim, Touch};

use super::slice;
use crate::array::{self, Declaration, Storage};
use crate::cluster::headers::in_reach;
use crate::cluster::traffic::{self, Kind};
use crate::cluster::{self, Manner};
use crate::compiled::{Header, Label, Shape, Slice, SourceLine};
use crate::distribution::Handling;
use crate::memory::Address;
use crate::task::{self, Locale};
use crate::{pointers, profile};

/// A row-major array on the current locale. The pitches in `dims` are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_new(
    line: *const c_char,
    name: *const c_char,
    element_size: i64,
    rank: i64,
    dims: *const Dim,
    zeroed: i64,
    unified: i64,
) -> *mut Array {
    // SAFETY: the strings are constants, and there are `rank` dimensions.
    let (line, name, dims) =
        unsafe { (SourceLine::new(line), Label::new(name), slice(dims, rank)) };
    let (element_size, is_zeroed, is_unified) = (element_size as usize, zeroed != 0, unified != 0);
    array::create(&Declaration { line, name, element_size, dims, is_zeroed, is_unified })
}

/// What a loop is given in place of an array of an object that is not there.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_array_blank(rank: i64) -> *mut Array {
    array::blank(rank as usize)
}

/// A view that keeps the storage of `base` alive, and follows it through a resize.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_view(
    base: *const Array,
    element_offset: i64,
    rank: i64,
    dims: *const Dim,
) -> *mut Array {
    let base = in_reach(SourceLine::NONE, base);
    // SAFETY: `base` is live, and there are `rank` dimensions.
    let (header, dims) = unsafe { (Header::new(base), slice(dims, rank)) };
    header.require_elements(SourceLine::NONE);
    let view = header.view(element_offset as isize, dims);
    // SAFETY: host code has its arrays on the heap.
    unsafe { Slice::list(view, base) };
    view
}

/// Does nothing for null.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_free(array: *mut Array) {
    // SAFETY: the caller gives the array up.
    let free = |array: Address| unsafe { Header::free(array.pointer().cast()) };
    let array = Address::of(array);
    if array != Address::NULL {
        array.remote_node().inspect(|_| task::wait());
        cluster::ask(array.node(), Manner::Task, free, array);
    }
}

/// Assigns between arrays of one shape, with any pitches, on any locales, overlapping or not.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_copy(
    line: *const c_char,
    to: *const Array,
    from: *const Array,
    pointers: *const belfry_abi::Shape,
) {
    // SAFETY: the source line and any shape are constants, and both arrays are live.
    let line = unsafe { SourceLine::new(line) };
    // SAFETY: as above.
    let [to, from] = [to, from].map(|it| unsafe { Header::new(in_reach(line, it)) });
    // SAFETY: as above.
    let pointers = (!pointers.is_null()).then(|| unsafe { Shape::new(pointers) });
    array::copy(line, to, from, pointers.map_or(Handling::Bits, Handling::Pointers));
}

/// A view of all of `array` that keeps its elements, which hold whatever the host has stored.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_keep(array: *const Array) -> *mut Array {
    // SAFETY: the array is live.
    let array = unsafe { Header::new(array) };
    array.settled_region();
    array.whole_view().release()
}

/// Where the host can read or write one element, until the task's next launch or copy. `line`
/// is null in the library.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_touch(
    array: *const Array,
    byte_offset: i64,
    touch: i64,
    line: *const c_char,
) -> *mut u8 {
    // SAFETY: the array is live, and the source line is a constant.
    let (array, line) = unsafe { (Header::new(array), SourceLine::new(line)) };
    let element = array.data.offset(byte_offset as isize);
    let (size, is_write) = (array.element_size, touch == Touch::Write as i64);
    let address = match array.device_storage().filter(|_| size > 0) {
        Some(storage) if profile::is_on() => storage.touch_at(line, element, size, is_write),
        Some(storage) => storage.touch(element, size, is_write),
        None => match array.storage() {
            &Storage::Remote { header, locale } => {
                touch_in(line, (header, locale), element, is_write)
            }
            Storage::Distributed(whole) => {
                let (tile, element) =
                    whole.locate(line, element, touch == Touch::ReadAnyCopy as i64);
                touch_in(line, (tile.header, tile.locale), element, is_write)
            }
            _ => (element, array.require_elements(line)).0,
        },
    };
    if address.remote_node().is_some() {
        crate::cluster::traffic::check_allowed(line);
    }
    address.pointer()
}

/// The same for an `element` of the ordinary array at `header`, which may be on another node.
#[inline]
fn touch_in(
    line: SourceLine,
    (header, locale): (Address, Locale),
    element: Address,
    is_write: bool,
) -> Address {
    let there = |(header, element, is_write): (Address, Address, bool)| {
        let array = Header::of_site(header);
        array.device_storage().map_or(element, |it| it.touch(element, array.element_size, is_write))
    };
    if locale == Locale::Host {
        return element;
    }
    if header.remote_node().is_some() {
        traffic::count(line, Kind::Get, size_of::<Address>());
        pointers::note_remote_mirror();
    }
    cluster::ask(header.node(), Manner::Task, there, (header, element, is_write))
}

/// Keeps a result of [`belfry_array_touch`] good across launches and copies.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_pin(array: *const Array, element: *mut u8) {
    // SAFETY: the array is live.
    let array = unsafe { Header::new(array) };
    if let Some(storage) = array.device_storage().filter(|_| array.element_size > 0) {
        storage.pin(Address::of(element), array.element_size);
    } else if array.is_elsewhere() {
        pointers::pin(Address::of(element), array.element_size);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_unpin(array: *const Array, element: *mut u8) {
    // SAFETY: the array is live.
    let array = unsafe { Header::new(array) };
    if let Some(storage) = array.device_storage() {
        storage.unpin(Address::of(element));
    } else if array.is_elsewhere() {
        pointers::unpin(Address::of(element));
    }
}
