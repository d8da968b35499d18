//! C pointers, and calls of C code.

use std::ffi::c_char;

use crate::compiled::SourceLine;
use crate::memory::Address;
use crate::pointers::{self, heap};
use crate::{output, task};

/// The address on the device if `address` is in a device array's mirror, and otherwise itself.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_escape(address: *mut u8) -> *mut u8 {
    pointers::escape(Address::of(address)).pointer()
}

/// If `address` is in a device array's mirror, keeps `size` bytes there coherent with the device.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_pin(address: *mut u8, size: i64) {
    pointers::pin(Address::of(address), size as usize);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_unpin(address: *mut u8) {
    pointers::unpin(Address::of(address));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_before_extern() {
    pointers::before_extern();
    output::hand_over_to_c();
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_after_extern() {
    // SAFETY: this thread's `errno`, which is the C function's to set and not the driver's.
    unsafe {
        let errno = *libc::__errno_location();
        pointers::after_extern();
        *libc::__errno_location() = errno;
    }
}

/// Null if there is too little memory.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_heap_allocate(
    line: *const c_char,
    size: usize,
    alignment: usize,
    clear: i64,
) -> *mut u8 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    if alignment != 0 && !alignment.is_power_of_two() {
        task::fail(line, "halt reached - allocate() called with non-power-of-2 alignment");
    }
    heap::allocate(line, size, alignment, clear != 0).unwrap_or(Address::NULL).pointer()
}

/// Null if there is too little memory, and then the old memory stays.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_heap_reallocate(
    line: *const c_char,
    memory: *mut u8,
    size: usize,
) -> *mut u8 {
    // SAFETY: the source line is a constant, and the memory is null or live.
    let moved = unsafe { heap::reallocate(SourceLine::new(line), Address::of(memory), size) };
    moved.unwrap_or(Address::NULL).pointer()
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_heap_free(memory: *mut u8) {
    // SAFETY: the memory is null or live.
    unsafe { heap::free(Address::of(memory)) }
}
