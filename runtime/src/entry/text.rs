//! Building a text and printing it. A function that takes a `Box<Text>` consumes the text.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::{mem, ptr};

use super::elements;
use crate::cluster::{self, Manner};
use crate::compiled::SourceLine;
use crate::memory::Address;
use crate::system::{Channel, ERROR_STATUS};
use crate::text::{Text, Value, printf};
use crate::{output, task};

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_new() -> Box<Text> {
    Box::default()
}

/// The bytes must not be the text's own.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_text_bytes(text: &mut Text, start: *const u8, length: i64) {
    // SAFETY: a string's bytes.
    text.bytes.extend_from_slice(&unsafe { elements(start, length) });
}

/// A null pointer adds nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_text_c_string(text: &mut Text, start: *const c_char) {
    // SAFETY: a C string.
    let read =
        |start: Address| unsafe { CStr::from_ptr(start.pointer().cast()) }.to_bytes().to_vec();
    if !start.is_null() {
        text.bytes.extend(cluster::ask(
            Address::of(start).node(),
            Manner::Quick,
            read,
            Address::of(start),
        ));
    }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_int(text: &mut Text, value: i64) {
    text.write(Value::Integer(value.into()));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_uint(text: &mut Text, value: u64) {
    text.write(Value::Integer(value.into()));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_real(text: &mut Text, value: f64) {
    text.write(Value::Real(value));
}

thread_local! {
static UNFINISHED: Cell<*mut Text> = const { Cell::new(ptr::null_mut()) };
}

pub(crate) fn forget_unfinished_text() {
    UNFINISHED.take();
}

/// Says that `text` is for standard output, so that what it holds comes before anything that this
/// task prints meanwhile.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_comes_first(text: *mut Text) {
    if UNFINISHED.get().is_null() {
        UNFINISHED.set(text);
    }
}

/// Prints to standard output (1) or error (2), once this task's kernels are done.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_print(text: Box<Text>, descriptor: i64) {
    task::wait();
    let unfinished = UNFINISHED.take();
    if !unfinished.is_null() && !ptr::eq(unfinished, &*text) {
        // SAFETY: it is live until it is printed, and the code that adds to it is waiting for this call.
        output::print(Channel::Output, &mem::take(unsafe { &mut (*unfinished).bytes }));
        UNFINISHED.set(unfinished);
    }
    output::print(Channel::of(descriptor), &text.bytes);
}

/// Stops the program with just this message.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_stop(text: Box<Text>) -> ! {
    task::wait();
    output::stop(&String::from_utf8_lossy(&text.bytes), ERROR_STATUS)
}

/// Has the call into a library end with an error, once it returns.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_throw(text: Box<Text>) {
    task::wait();
    task::call::note(task::call::Failure::Thrown(
        String::from_utf8_lossy(&text.bytes).into_owned(),
    ));
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_text_fail(text: Box<Text>, line: *const c_char) -> ! {
    // SAFETY: the source line is a constant.
    task::fail(unsafe { SourceLine::new(line) }, String::from_utf8_lossy(&text.bytes))
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_text_warn(text: Box<Text>, line: *const c_char) {
    task::wait();
    // SAFETY: the source line is a constant.
    output::warn(unsafe { SourceLine::new(line) }, String::from_utf8_lossy(&text.bytes));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_text_word(text: &mut Text, word: u64) {
    text.bytes.extend(word.to_ne_bytes());
}

/// Prints a text that holds the words of a `gpuWritef`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_text_printf(text: Box<Text>, line: *const c_char) {
    task::wait();
    // SAFETY: the source line is a constant, and the strings are the caller's own.
    unsafe { printf::print(SourceLine::new(line), &text.bytes) }
}
