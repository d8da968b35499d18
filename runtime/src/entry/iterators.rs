//! Iterators that are not inlined.

use std::ffi::c_char;

use crate::compiled::SourceLine;
use crate::iterator::{self, Iterator};
use crate::memory::Address;

/// `argument` must last until the first element is asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_iterator_new(
    line: *const c_char,
    body: extern "C-unwind" fn(*mut u8),
    argument: *mut u8,
) -> Box<Iterator> {
    // SAFETY: the source line is a constant.
    Box::new(Iterator::new(unsafe { SourceLine::new(line) }, move || body(argument)))
}

/// The address of the next element, or null after the last.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_iterator_next(iterator: &mut Iterator) -> *mut u8 {
    iterator.next_element().unwrap_or(Address::NULL).pointer()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_iterator_end(iterator: Box<Iterator>) {
    iterator.end();
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_iterator_yield(
    element: *mut u8,
    can_end: i64,
    line: *const c_char,
) -> i64 {
    // SAFETY: only the body of an iterator calls this, and the source line is a constant.
    unsafe { iterator::hand_over(SourceLine::new(line), Address::of(element), can_end != 0) }.into()
}
