//! The memory of class instances.

use std::ffi::c_char;

use crate::compiled::SourceLine;
use crate::heap;
use crate::leaks::{self, Kind};
use crate::memory::Address;

/// Zeroed memory for an object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_object_new(line: *const c_char, size: i64) -> *mut u8 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    let object = heap::allocate(line, size as usize);
    object.fill(0, size as usize);
    leaks::note(object.pointer(), line, Kind::Object, size as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_object_free(object: *mut u8) {
    leaks::forget(object);
    // SAFETY: it is from `belfry_object_new`.
    unsafe { heap::free(Address::of(object)) }
}
