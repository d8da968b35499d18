//! What strings need that would be slow in Chapel, or takes Unicode's tables.

use super::elements;

/// Where `pattern` first occurs in the bytes, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_find_bytes(
    start: *const u8,
    size: i64,
    pattern: *const u8,
    pattern_size: i64,
) -> i64 {
    // SAFETY: the bytes of two strings.
    let (text, pattern) = unsafe { (&*elements(start, size), &*elements(pattern, pattern_size)) };
    let (text, pattern) = ((text.as_ptr(), text.len()), (pattern.as_ptr(), pattern.len()));
    // SAFETY: both are slices.
    let found = unsafe { libc::memmem(text.0.cast(), text.1, pattern.0.cast(), pattern.1) };
    if found.is_null() { -1 } else { (found.addr() - text.0.addr()) as i64 }
}

/// How many bytes at the start are valid UTF-8. `invalid` is set to how many then are not.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_valid_prefix(
    start: *const u8,
    size: i64,
    invalid: &mut i64,
) -> i64 {
    // SAFETY: a string's bytes.
    let bytes = unsafe { elements(start, size) };
    let first = bytes.utf8_chunks().next();
    *invalid = first.as_ref().map_or(0, |chunk| chunk.invalid().len() as i64);
    first.map_or(0, |chunk| chunk.valid().len() as i64)
}

/// Whether a codepoint is upper case (0), lower case (1), a letter (2), a space (3) or printable (4).
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_codepoint_is(class: i64, codepoint: u32) -> i64 {
    let test = |character: char| match class {
        0 => character.is_uppercase(),
        1 => character.is_lowercase(),
        2 => character.is_alphabetic(),
        3 => character.is_whitespace(),
        _ => !character.is_control(),
    };
    char::from_u32(codepoint).is_some_and(test).into()
}

/// The codepoint in upper or lower case, or itself where that would take several.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_codepoint_in_case(codepoint: u32, upper: i64) -> u32 {
    fn only(mut mapped: impl ExactSizeIterator<Item = char>) -> Option<char> {
        if mapped.len() == 1 { mapped.next() } else { None }
    }
    let map = |it: char| if upper != 0 { only(it.to_uppercase()) } else { only(it.to_lowercase()) };
    char::from_u32(codepoint).and_then(map).map_or(codepoint, u32::from)
}
