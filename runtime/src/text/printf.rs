//! `gpuWritef`, whose formats are C's.
//!
//! Its arguments arrive as words: the address of the format, and then a kind and the bits of each.
//! C's library formats them one at a time, once the kind is known to suit the conversion.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use crate::compiled::SourceLine;
use crate::output;
use crate::system::Channel;

/// The kinds, as module GPU numbers them.
const INTEGER: u64 = 0;
const REAL: u64 = 1;
const STRING: u64 = 2;

/// # Safety
/// The format and each string argument are C strings or null.
pub unsafe fn print(line: SourceLine, words: &[u8]) {
    let words: Vec<_> = words.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect();
    if words[0] == 0 {
        return;
    }
    // SAFETY: the caller's promise.
    match unsafe { format(CStr::from_ptr(words[0] as *const c_char), words[1..].as_chunks().0) } {
        Ok(text) => output::print(Channel::Output, &text),
        Err(problem) => output::fail(line, format_args!("gpuWritef: {problem}")),
    }
}

/// # Safety
/// As for [`print`].
unsafe fn format(format: &CStr, arguments: &[[u64; 2]]) -> Result<Vec<u8>, String> {
    let (mut rest, mut arguments, mut text) = (format.to_bytes(), arguments.iter(), Vec::new());
    while let Some(start) = rest.iter().position(|&byte| byte == b'%') {
        text.extend(&rest[..start]);
        rest = &rest[start..];
        let end_of = |from: usize, allowed: &[u8]| {
            from + rest[from..].iter().take_while(|byte| allowed.contains(byte)).count()
        };
        let options = end_of(1, b"-+ #.0123456789");
        let end = rest.len().min(end_of(options, b"hljzt") + 1);
        let spelling = String::from_utf8_lossy(&rest[..end]);
        if spelling == "%%" {
            text.push(b'%');
        } else {
            let argument = arguments.next().ok_or(format!("'{spelling}' has no argument"))?;
            // SAFETY: the caller's promise.
            let converted = unsafe { convert(&rest[..options], rest[end - 1], *argument) };
            text.extend(converted.ok_or(format!("'{spelling}' does not suit its argument"))?);
        }
        rest = &rest[end..];
    }
    Ok([&text, rest].concat())
}

/// `options` are the `%`, the flags, the width and the precision. An integer always has 64 bits.
///
/// # Safety
/// As for [`print`].
unsafe fn convert(options: &[u8], letter: u8, [kind, bits]: [u64; 2]) -> Option<Vec<u8>> {
    macro_rules! with_c {
        ($length:literal, $value:expr) => {{
            let conversion = CString::new([options, $length, &[letter]].concat()).ok()?;
            let write = |start: *mut u8, size| {
                // SAFETY: the one conversion suits the value, and `size` bytes are free.
                unsafe { libc::snprintf(start.cast(), size, conversion.as_ptr(), $value) }
            };
            let mut text = vec![0; usize::try_from(write(ptr::null_mut(), 0)).ok()? + 1];
            write(text.as_mut_ptr(), text.len());
            text.pop();
            Some(text)
        }};
    }
    match (kind, letter) {
        (INTEGER, b'd' | b'i' | b'u' | b'o' | b'x' | b'X') => with_c!(b"ll", bits),
        (INTEGER, b'c') => with_c!(b"", bits as i32),
        (REAL, b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A') => {
            with_c!(b"", f64::from_bits(bits))
        }
        (STRING, b's') if bits != 0 => with_c!(b"", bits as *const c_char),
        _ => None,
    }
}
