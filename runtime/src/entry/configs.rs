//! Config variables, and casts from strings.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use super::slice;
use crate::config;
use crate::text::parse;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_config_declare(
    module: *const c_char,
    name: *const c_char,
    type_name: *const c_char,
) {
    // SAFETY: all are C strings.
    let [module, name, type_name] = unsafe { strings([module, name, type_name]) };
    config::all().declare(&module, &name, &type_name);
}

/// Acts on the whole command line, once every config is declared.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_config_parse(keeps_rest: i64) {
    config::all().parse_command_line(keeps_rest != 0);
}

/// How many arguments there are for `main`, with the program's name.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_argument_count() -> i64 {
    config::main_arguments().len() as i64
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_argument(position: usize) -> *const c_char {
    config::main_arguments()[position].as_ptr()
}

/// The text given for a config, which lasts as long as the program, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_config_value(
    module: *const c_char,
    name: *const c_char,
) -> *const c_char {
    // SAFETY: both are C strings.
    let [module, name] = unsafe { strings([module, name]) };
    config::all().value(&module, &name).map_or(ptr::null(), |value| value.as_ptr())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_config_invalid(
    name: *const c_char,
    type_name: *const c_char,
    value: *const c_char,
) -> ! {
    // SAFETY: all are C strings.
    let [name, type_name, value] = unsafe { strings([name, type_name, value]) };
    config::all().reject(&name, &type_name, &value)
}

/// Returns 1 and sets `out` if the text is such a number, as does each `belfry_parse_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_parse_int(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<i64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::integer(unsafe { slice(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_parse_uint(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<u64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::integer(unsafe { slice(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_parse_real(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<f64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::real(unsafe { slice(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_parse_imag(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<f64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::imaginary(unsafe { slice(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_parse_complex(
    start: *const u8,
    length: i64,
    re: &mut MaybeUninit<f64>,
    im: &mut MaybeUninit<f64>,
) -> i64 {
    // SAFETY: a string's bytes.
    let parts = parse::complex(unsafe { slice(start, length) }).unzip();
    deliver(parts.0, re) & deliver(parts.1, im)
}

fn deliver<T>(value: Option<T>, out: &mut MaybeUninit<T>) -> i64 {
    value.map(|value| out.write(value)).is_some().into()
}

unsafe fn strings<'a, const N: usize>(pointers: [*const c_char; N]) -> [Cow<'a, str>; N] {
    // SAFETY: the caller's promise.
    pointers.map(|pointer| unsafe { CStr::from_ptr(pointer) }.to_string_lossy())
}
