//! Casts from strings. Each returns 1 and sets its last arguments if the text is such a number.

use std::mem::MaybeUninit;

use super::elements;
use crate::text::parse;

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_parse_int(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<i64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::integer(&unsafe { elements(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_parse_uint(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<u64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::integer(&unsafe { elements(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_parse_real(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<f64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::real(&unsafe { elements(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_parse_imag(
    start: *const u8,
    length: i64,
    out: &mut MaybeUninit<f64>,
) -> i64 {
    // SAFETY: a string's bytes.
    deliver(parse::imaginary(&unsafe { elements(start, length) }), out)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_parse_complex(
    start: *const u8,
    length: i64,
    re: &mut MaybeUninit<f64>,
    im: &mut MaybeUninit<f64>,
) -> i64 {
    // SAFETY: a string's bytes.
    let parts = parse::complex(&unsafe { elements(start, length) }).unzip();
    deliver(parts.0, re) & deliver(parts.1, im)
}

fn deliver<T>(value: Option<T>, out: &mut MaybeUninit<T>) -> i64 {
    value.map(|value| out.write(value)).is_some().into()
}
