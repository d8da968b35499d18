//! The table through which a loop reaches the arrays in an array of arrays.
#![allow(unsafe_code)]

use belfry_abi::Array;

use crate::compiled::{Header, SourceLine};
use crate::memory::{Address, HostMemory};
use crate::task::Locale;

const POINTER: usize = size_of::<*const Array>();

pub struct Table {
    pub entries: HostMemory,
    pub size: usize,
    /// Where the entry of the outer array's first element is.
    pub first: usize,
}

impl Table {
    /// `place` gives the address at which a loop on `locale` finds an inner array's elements.
    pub fn new(
        line: SourceLine,
        (outer, entry_size): (Header, usize),
        locale: Locale,
        mut place: impl FnMut(Header) -> Address,
    ) -> Table {
        let span = outer.region().span();
        let scaled = |bytes: usize| bytes / POINTER * entry_size;
        let size = scaled(span.end - span.start);
        let entries = HostMemory::scratch(line, size);
        for (index, pointer) in pointers(outer).enumerate() {
            let entry = entries.start() + index * entry_size;
            let header_size = entry_size - size_of::<i64>();
            entry.copy_from(Address::of(pointer), header_size);
            // SAFETY: the outer array owns that header, and the entry has room for it and a word.
            unsafe {
                let (inner, copy) = (Header::new(pointer), entry.pointer().cast::<Array>());
                ((*copy).data, (*copy).sublocale) = (place(inner).pointer(), locale.sublocale());
                (entry + header_size).pointer().cast::<i64>().write(inner.locale.sublocale());
            }
        }
        Table { entries, size, first: scaled(outer.data - span.start) }
    }
}

/// The arrays in `outer`. For a slice, they include those between its elements.
pub fn inner_arrays(outer: Header<'_>) -> impl Iterator<Item = Header<'_>> {
    // SAFETY: the outer array owns each header.
    pointers(outer).map(|pointer| unsafe { Header::new(pointer) })
}

fn pointers(outer: Header) -> impl Iterator<Item = *const Array> + use<> {
    let (region, mirror) = (outer.region(), outer.device_storage());
    let span = region.span();
    let first = mirror.map_or(outer.data, |storage| storage.make_resident(&region, false));
    let start =
        first.offset(-((outer.data - span.start) as isize)).pointer().cast::<*const Array>();
    // SAFETY: the host can read the whole span, and every element in it is an array.
    (0..(span.end - span.start) / POINTER).map(move |index| unsafe { start.add(index).read() })
}
