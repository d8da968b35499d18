//! Building text, `writef`, and output. A function that takes a `Box<Text>` consumes the text.

use std::ffi::{CStr, c_char};

use super::slice;
use crate::compiled::Site;
use crate::system::Channel;
pub use crate::text::Text;
use crate::text::Value;
use crate::{output, task};

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_new() -> Box<Text> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_free(_text: Option<Box<Text>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_data(text: &Text) -> *const u8 {
    text.bytes.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_size(text: &Text) -> i64 {
    text.bytes.len() as i64
}

/// The bytes must not be the text's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_text_bytes(text: &mut Text, start: *const u8, length: i64) {
    // SAFETY: a string's bytes.
    text.bytes.extend_from_slice(unsafe { slice(start, length) });
}

/// A null pointer adds nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_text_c_string(text: &mut Text, start: *const c_char) {
    if !start.is_null() {
        // SAFETY: a C string.
        text.bytes.extend_from_slice(unsafe { CStr::from_ptr(start) }.to_bytes());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_int(text: &mut Text, value: i64) {
    text.write(Value::Integer(value.into()));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_uint(text: &mut Text, value: u64) {
    text.write(Value::Integer(value.into()));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_real(text: &mut Text, value: f64) {
    text.write(Value::Real(value));
}

/// Prints to standard output (1) or error (2), once this task's kernels are done.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_text_print(text: Box<Text>, descriptor: i64) {
    task::wait();
    output::print(Channel::of(descriptor), &text.bytes);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_text_fail(text: Box<Text>, site: *const c_char) -> ! {
    // SAFETY: the site is a constant.
    task::fail(unsafe { Site::new(site) }, String::from_utf8_lossy(&text.bytes))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_text_warn(text: Box<Text>, site: *const c_char) {
    task::wait();
    // SAFETY: the site is a constant.
    output::warn(unsafe { Site::new(site) }, String::from_utf8_lossy(&text.bytes));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_flush() {
    output::flush();
}

/// Starts a `writef`. One call follows for each argument, and then [`belfry_format_end`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_format_begin(
    text: &mut Text,
    site: *const c_char,
    start: *const u8,
    length: i64,
) {
    // SAFETY: a constant, and a string's bytes.
    unsafe { text.begin_format(Site::new(site), slice(start, length)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_format_int(text: &mut Text, value: i64) {
    text.format(Value::Integer(value.into()));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_format_uint(text: &mut Text, value: u64) {
    text.format(Value::Integer(value.into()));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_format_real(text: &mut Text, value: f64) {
    text.format(Value::Real(value));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_format_imag(text: &mut Text, value: f64) {
    text.format(Value::Imag(value));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_format_complex(text: &mut Text, re: f64, im: f64) {
    text.format(Value::Complex(re, im));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_format_string(text: &mut Text, start: *const u8, length: i64) {
    // SAFETY: a string's bytes.
    text.format(Value::String(unsafe { slice(start, length) }));
}

/// Any other value, already written as `write` would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_format_other(text: &mut Text, start: *const u8, length: i64) {
    // SAFETY: a string's bytes.
    text.format(Value::Other(unsafe { slice(start, length) }));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_format_end(text: &mut Text) {
    text.end_format();
}
