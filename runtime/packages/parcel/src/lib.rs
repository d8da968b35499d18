//! How data crosses between the library and a package.

#![allow(unsafe_code, reason = "the memory is C's, so that Chapel can free it")]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::slice;

/// A `parcel` of `ChapelParcel.chpl`, which owns it: `size` elements from `malloc`, or none.
#[repr(C)]
pub struct Parcel<T> {
    data: Option<NonNull<T>>,
    size: usize,
}

impl<T: Copy> Parcel<T> {
    pub fn set(&mut self, elements: &[T]) {
        let old = self.data.map_or(std::ptr::null_mut(), NonNull::as_ptr);
        // SAFETY: the old memory, if any, is from `malloc`, and nothing borrows it.
        let new = unsafe { libc::realloc(old.cast(), size_of_val(elements).max(1)) };
        let new = NonNull::new(new.cast::<T>()).expect("there is memory for a package's result");
        // SAFETY: there is room for all of them, apart from where they are.
        unsafe { new.as_ptr().copy_from_nonoverlapping(elements.as_ptr(), elements.len()) };
        *self = Parcel { data: Some(new), size: elements.len() };
    }
}

impl<T> Deref for Parcel<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the owner keeps `size` initialised elements there.
        self.data.map_or(&[], |data| unsafe { slice::from_raw_parts(data.as_ptr(), self.size) })
    }
}

impl<T> DerefMut for Parcel<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and no other parcel has the same memory.
        let elements =
            |data: NonNull<T>| unsafe { slice::from_raw_parts_mut(data.as_ptr(), self.size) };
        self.data.map_or(&mut [], elements)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_parcel_holds_what_it_was_last_given() {
        let mut parcel = super::Parcel { data: None, size: 0 };
        assert!(parcel.is_empty());
        parcel.set(&[1, 2, 3]);
        parcel[0] = 7;
        assert_eq!(*parcel, [7, 2, 3]);
        parcel.set(&[]);
        assert!(parcel.is_empty());
    }
}
