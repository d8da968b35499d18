//! The memory of class instances.

use std::ffi::c_char;

use crate::compiled::Site;
use crate::memory::{self, Address};

/// Zeroed memory for an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_object_new(site: *const c_char, size: i64) -> *mut u8 {
    // SAFETY: the site is a constant.
    let object = memory::allocate(unsafe { Site::new(site) }, size as usize);
    Address::of(object).fill(0, size as usize);
    object
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_object_free(object: *mut u8) {
    // SAFETY: it is from `belfry_object_new`.
    unsafe { libc::free(object.cast()) }
}
