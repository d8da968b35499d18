//! The memory of strings and lists, and the making of a string from a text.

use std::ffi::c_char;

use crate::cluster::{self, Manner};
use crate::compiled::SourceLine;
use crate::leaks::{self, Kind};
use crate::memory::Address;
use crate::text::Text;
use crate::{heap, task};

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_allocate(line: *const c_char, size: i64) -> *mut u8 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    leaks::note(heap::allocate(line, size as usize).pointer(), line, Kind::Buffer, size as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_reallocate(
    line: *const c_char,
    memory: *mut u8,
    size: i64,
) -> *mut u8 {
    if let Some(node) = Address::of(memory).remote_node() {
        let there = |(line, memory, size): (Address, Address, i64)| {
            // SAFETY: the caller's promise holds on that node.
            Address::of(unsafe { belfry_reallocate(line.pointer().cast(), memory.pointer(), size) })
        };
        task::wait();
        return cluster::ask(
            node,
            Manner::Task,
            there,
            (Address::of(line), Address::of(memory), size),
        )
        .pointer();
    }
    leaks::forget(memory);
    // SAFETY: the source line is a constant, and the memory is null or from `belfry_allocate`.
    unsafe {
        let line = SourceLine::new(line);
        let moved = heap::reallocate(line, Address::of(memory), size as usize);
        leaks::note(moved.pointer(), line, Kind::Buffer, size as usize)
    }
}

/// New memory with these bytes and a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_duplicate(
    line: *const c_char,
    start: *const u8,
    size: i64,
) -> *mut u8 {
    // SAFETY: the source line is a constant, there are `size` bytes, and the copy has room for one more.
    unsafe {
        let copy = belfry_allocate(line, size + 1);
        belfry_copy_bytes(copy, start, size);
        copy.add(size as usize).write(0);
        copy
    }
}

/// Says that a string has been made of bytes that may be C's.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_note_foreign_bytes(start: *const u8) {
    heap::note_bytes(Address::of(start));
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_deallocate(memory: *mut u8) {
    leaks::forget(memory);
    // SAFETY: it is null, or from `belfry_allocate`.
    unsafe { heap::free(Address::of(memory)) }
}

/// The two runs may overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_copy_bytes(target: *mut u8, source: *const u8, size: i64) {
    // SAFETY: it has `size` bytes.
    let (bytes, target) = (unsafe { super::elements(source, size) }, Address::of(target));
    match target.remote_node() {
        _ if size <= 0 => {}
        Some(_) => cluster::store_bytes(target, bytes.into_owned()),
        None => target.copy_from(Address::of(bytes.as_ptr()), bytes.len()),
    }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_data(text: &Text) -> *const u8 {
    text.bytes.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_size(text: &Text) -> i64 {
    text.bytes.len() as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_free(_text: Option<Box<Text>>) {}
