//! `writef` and `format`, which add to a text, and flushing.

use std::ffi::c_char;

use super::elements;
use crate::compiled::SourceLine;
use crate::output;
use crate::text::{Text, Value};

/// Starts a `writef`. One call follows for each argument, and then [`belfry_format_end`].
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_format_begin(
    text: &mut Text,
    line: *const c_char,
    start: *const u8,
    length: i64,
) {
    // SAFETY: a constant, and a string's bytes.
    unsafe { text.begin_format(SourceLine::new(line), &elements(start, length)) }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_format_int(text: &mut Text, value: i64, bits: i64) {
    text.format_narrow(Value::Integer(value.into()), bits as u32);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_format_uint(text: &mut Text, value: u64) {
    text.format(Value::Integer(value.into()));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_format_real(text: &mut Text, value: f64) {
    text.format(Value::Real(value));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_format_imag(text: &mut Text, value: f64) {
    text.format(Value::Imag(value));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_format_complex(text: &mut Text, re: f64, im: f64) {
    text.format(Value::Complex(re, im));
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_format_string(
    text: &mut Text,
    start: *const u8,
    length: i64,
) {
    // SAFETY: a string's bytes.
    text.format(Value::String(&unsafe { elements(start, length) }));
}

/// Any other value, already written as `write` would.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_format_other(
    text: &mut Text,
    start: *const u8,
    length: i64,
) {
    // SAFETY: a string's bytes.
    text.format(Value::Other(&unsafe { elements(start, length) }));
}

/// Returns 0 if the format did not suit its arguments, and then the text says why.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_format_end(text: &mut Text) -> i64 {
    text.end_format().into()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_flush() {
    output::flush();
}
