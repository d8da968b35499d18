//! Numbers as text. Up to base 36 case makes no difference; above it capitals come first.

use dashu_int::{IBig, Sign, UBig};

const MIXED: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Blanks count for nothing. With a `base` of 0, the start of `text` says which it is.
pub fn parse(text: &[u8], base: i64) -> Option<IBig> {
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t'..=b'\r');
    let text: Vec<u8> = text.iter().copied().filter(|byte| !is_blank(byte)).collect();
    let unsigned = text.strip_prefix(b"-");
    let (base, digits) = match (base, unsigned.unwrap_or(&text)) {
        (_, []) => return None,
        (0, [b'0', b'x' | b'X', digits @ ..]) if !digits.is_empty() => (16, digits),
        (0, [b'0', b'b' | b'B', digits @ ..]) if !digits.is_empty() => (2, digits),
        (0, digits @ [b'0', ..]) => (8, digits),
        (0, digits) => (10, digits),
        (2..=62, digits) => (base as u8, digits),
        _ => return None,
    };
    let value_of = |digit: &u8| {
        let value = match digit {
            b'0'..=b'9' => digit - b'0',
            b'A'..=b'Z' => digit - b'A' + 10,
            b'a'..=b'z' => digit - b'a' + if base <= 36 { 10 } else { 36 },
            _ => return None,
        };
        (value < base).then_some(u64::from(value))
    };
    let values: Vec<u64> = digits.iter().map(value_of).collect::<Option<_>>()?;
    let size = if base <= 36 {
        UBig::from_str_radix(str::from_utf8(digits).ok()?, base.into())
    } else {
        UBig::from_digits(base.into(), &values)
    };
    Some(IBig::from_parts(Sign::from(unsigned.is_some()), size.ok()?))
}

/// A negative `base` asks for capitals.
pub fn spell(number: &IBig, base: i64) -> Option<Vec<u8>> {
    match base {
        2..=36 => Some(number.in_radix(base as u8).to_string().into()),
        -36..=-2 => spell(number, -base).map(|text| text.to_ascii_uppercase()),
        37..=62 if number.is_zero() => Some(b"0".into()),
        37..=62 => {
            let (sign, size) = number.clone().into_parts();
            let digits = size.to_digits(base as u64).into_iter().map(|it| MIXED[it as usize]);
            Some((sign == Sign::Negative).then_some(b'-').into_iter().chain(digits).collect())
        }
        _ => None,
    }
}
