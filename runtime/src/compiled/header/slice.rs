//! The header of a slice that is on its array's list.

use std::sync::Arc;

use belfry_abi::{Array, Dim, HOST};

use super::{Header, prefix_of};
use crate::array::{Slices, Storage};
use crate::compiled::SourceLine;
use crate::memory::Address;

/// The sublocale of a slice without elements. Compiled code asks the runtime for each element of an
/// array that is not the host's.
const NOWHERE: i64 = HOST - 1;

/// Only a list holds one, and the header leaves the list before it is freed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Slice(Address);

impl Slice {
    /// Lists `view`, if a resize may move the elements that it shares with `base`.
    ///
    /// # Safety
    /// Both are live headers on the heap, and `view` is new.
    pub unsafe fn list(view: *mut Array, base: *const Array) {
        // SAFETY: the caller's promise.
        let (own, bases, is_resized, header) = unsafe {
            (&*prefix_of(view), &*prefix_of(base), (*base).domain != 0, Header::new(view))
        };
        let slices = if is_resized { Some(bases.get_or_init(Arc::default)) } else { bases.get() };
        if let Some(slices) = slices.filter(|_| header.region().size() > 0) {
            own.get_or_init(|| Arc::clone(slices)).add(Slice(Address::of(view)));
        }
    }

    /// # Safety
    /// `array` is a live header on the heap.
    pub(super) unsafe fn unlist(array: *const Array) {
        // SAFETY: the caller's promise.
        if let Some(slices) = unsafe { Slice::all_of(array) } {
            slices.remove(Slice(Address::of(array)));
        }
    }

    /// # Safety
    /// `array` is a header on the heap, and is live during `'a`.
    pub unsafe fn all_of<'a>(array: *const Array) -> Option<&'a Slices> {
        // SAFETY: the caller's promise.
        unsafe { &*prefix_of(array) }.get().map(|slices| &**slices)
    }

    pub fn header(&self) -> Header<'_> {
        // SAFETY: a listed header is live.
        unsafe { Header::new(self.array()) }
    }

    /// Starts it `offset` elements into `array`.
    pub fn move_to(&self, array: Header, offset: i64, pitches: &[i64]) {
        let data = array.data + offset as usize * array.element_size;
        self.set_elements(Arc::clone(&array.owner()), data, array.sublocale);
        let dims = self.array().wrapping_add(1).cast::<Dim>();
        for (index, &pitch) in pitches.iter().enumerate().take(self.header().dims.len()) {
            // SAFETY: the header has that dimension, and nothing uses an array during its resize.
            unsafe { (*dims.add(index)).pitch = pitch }
        }
    }

    /// Makes any use of its elements an error, which names the resize at `line`.
    pub fn strand(&self, line: SourceLine) {
        self.set_elements(Arc::new(Storage::Lost(line)), Address::NULL, NOWHERE);
    }

    fn set_elements(&self, storage: Arc<Storage>, data: Address, sublocale: i64) {
        // SAFETY: a listed header is live, and nothing uses an array during its resize.
        let array = unsafe { &mut *self.array() };
        // SAFETY: the header owns one reference to its storage.
        drop(unsafe { Arc::from_raw(array.storage.cast::<Storage>()) });
        array.storage = Arc::into_raw(storage).cast();
        (array.data, array.sublocale) = (data.pointer(), sublocale);
    }

    fn array(&self) -> *mut Array {
        self.0.pointer().cast()
    }
}
