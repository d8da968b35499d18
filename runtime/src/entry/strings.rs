//! The memory of strings and lists, and the making of a string from a text.

use std::ffi::c_char;

use crate::compiled::SourceLine;
use crate::leaks::{self, Kind};
use crate::memory;
use crate::text::Text;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_allocate(line: *const c_char, size: i64) -> *mut u8 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    leaks::note(memory::allocate(line, size as usize), line, Kind::Buffer, size as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_reallocate(
    line: *const c_char,
    memory: *mut u8,
    size: i64,
) -> *mut u8 {
    leaks::forget(memory);
    // SAFETY: the source line is a constant, and the memory is null or from `belfry_allocate`.
    let (line, moved) =
        unsafe { (SourceLine::new(line), libc::realloc(memory.cast(), size as usize)) };
    if moved.is_null() {
        memory::exhausted(line, size as usize)
    }
    leaks::note(moved.cast(), line, Kind::Buffer, size as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_deallocate(memory: *mut u8) {
    leaks::forget(memory);
    // SAFETY: it is null, or from `belfry_allocate`.
    unsafe { libc::free(memory.cast()) }
}

/// The two runs may overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_copy_bytes(target: *mut u8, source: *const u8, size: i64) {
    if size > 0 {
        // SAFETY: both have `size` bytes.
        unsafe { target.copy_from(source, size as usize) }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_data(text: &Text) -> *const u8 {
    text.bytes.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_size(text: &Text) -> i64 {
    text.bytes.len() as i64
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_free(_text: Option<Box<Text>>) {}
