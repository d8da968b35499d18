//! The memory of class instances.

use std::ffi::c_char;

use crate::compiled::SourceLine;
use crate::leaks::{self, Kind};
use crate::memory::{self, Address};

/// Zeroed memory for an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_object_new(line: *const c_char, size: i64) -> *mut u8 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    let object = memory::allocate(line, size as usize);
    Address::of(object).fill(0, size as usize);
    leaks::note(object, line, Kind::Object, size as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_object_free(object: *mut u8) {
    leaks::forget(object);
    // SAFETY: it is from `belfry_object_new`.
    unsafe { libc::free(object.cast()) }
}
