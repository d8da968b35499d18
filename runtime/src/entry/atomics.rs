//! The host's atomic operations, any of which may be on an element of a device array.

use std::sync::Arc;

use crate::array::Mirror;
use crate::memory::Address;
use crate::pointers;

/// Comes before the operation. Returns what to give to [`belfry_atomic_end`], unless that is null.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_atomic_begin(place: *mut u8, write: i64) -> *const Mirror {
    let place = Address::of(place);
    crate::cluster::synchronize();
    let Some(mirror) = pointers::mirror_at(place) else { return std::ptr::null() };
    mirror.begin_atomic(place, write != 0);
    Arc::into_raw(mirror)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_atomic_end(mirror: *const Mirror) {
    // SAFETY: the caller's reference becomes ours.
    unsafe { Arc::from_raw(mirror) }.end_atomic();
}
