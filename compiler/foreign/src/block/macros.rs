//! The macros that stand for a literal, which Chapel sees as constants.

use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use crate::text::lines_with_offsets;

pub fn add_constants(expanded: &str, declarations: &mut Declarations) {
    let mut types = FxHashMap::default();
    for (offset, line) in lines_with_offsets(expanded) {
        let Some((name, value)) = line.strip_prefix("#define ").and_then(|it| it.split_once(' '))
        else {
            continue;
        };
        let value = value.trim_matches(['(', ')', '-', '+', ' ']);
        if let Some(ty) = type_of(value).or_else(|| types.get(value).copied())
            && !name.contains('(')
        {
            types.insert(name, ty);
            declarations.add_constant(name, ty, offset);
        }
    }
}

fn type_of(literal: &str) -> Option<&'static str> {
    if literal.starts_with('"') && literal.ends_with('"') {
        return Some("c_ptrConst(c_char)");
    }
    let literal = literal.to_ascii_lowercase();
    let digits = literal.trim_end_matches(['u', 'l']);
    let integer = match digits.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    let Ok(value) = integer else {
        let is_number = literal.starts_with(|first: char| first.is_ascii_digit() || first == '.')
            && literal.trim_end_matches('f').parse::<f64>().is_ok();
        return is_number.then_some(if literal.ends_with('f') { "c_float" } else { "c_double" });
    };
    let suffix = &literal[digits.len()..];
    let is_unsigned = suffix.contains('u') || i64::try_from(value).is_err();
    Some(match (is_unsigned, suffix.contains('l') || i32::try_from(value).is_err()) {
        (false, false) => "c_int",
        (true, false) => "c_uint",
        (false, true) => "c_long",
        (true, true) => "c_ulong",
    })
}
