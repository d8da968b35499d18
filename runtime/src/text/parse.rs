//! Chapel's casts from strings to numbers.

use std::ffi::CString;

use crate::system;

/// `None` if the text is not an integer, or not one that a `T` holds.
pub fn integer<T: TryFrom<i128>>(text: &[u8]) -> Option<T> {
    let text = String::from_utf8(without_separators(text)?).ok()?.to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    T::try_from(sign * i128::from(magnitude)).ok()
}

pub fn real(text: &[u8]) -> Option<f64> {
    system::scan_real(&CString::new(without_separators(text)?).ok()?)
}

/// A real with an `i` right after it.
pub fn imaginary(text: &[u8]) -> Option<f64> {
    let number = text.trim_ascii().strip_suffix(b"i")?;
    real(number).filter(|_| number.trim_ascii_end() == number)
}

/// `a`, `bi`, `a + bi` or `a - bi`, as its real and imaginary parts.
pub fn complex(text: &[u8]) -> Option<(f64, f64)> {
    let mut signs = (1..text.len()).filter(|&index| b"+-".contains(&text[index]));
    let with_both = signs.find_map(|sign| {
        let (re, im) = (real(&text[..sign])?, imaginary(&text[sign + 1..])?);
        Some((re, if text[sign] == b'-' { -im } else { im }))
    });
    with_both.or_else(|| Some((0.0, imaginary(text)?))).or_else(|| Some((real(text)?, 0.0)))
}

/// Drops the blanks around a number and the underscores in it, which must follow a digit.
fn without_separators(text: &[u8]) -> Option<Vec<u8>> {
    let text = text.trim_ascii();
    let can_precede = |byte: u8| byte.is_ascii_hexdigit() || byte == b'_';
    let is_misplaced = |pair: &[u8]| pair[1] == b'_' && !can_precede(pair[0]);
    (!text.starts_with(b"_") && !text.windows(2).any(is_misplaced))
        .then(|| text.iter().copied().filter(|&byte| byte != b'_').collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers() {
        let good = [(" 1_000\n", 1000), ("+7", 7), ("-0xFf", -255), ("0b101", 5), ("0o17", 15)];
        for (text, value) in good.into_iter().chain([("-9223372036854775808", i64::MIN)]) {
            assert_eq!(integer(text.as_bytes()), Some(value), "{text}");
        }
        for text in ["", "-", "_1", "1 2", "1.0", "1e3", "0x", "-+1", "é", "9223372036854775808"] {
            assert_eq!(integer::<i64>(text.as_bytes()), None, "{text}");
        }
        assert_eq!(integer(b"18446744073709551615"), Some(u64::MAX));
        assert_eq!(integer::<u64>(b"-1"), None);
    }

    #[test]
    fn complex_numbers() {
        let good =
            [("1 + 2i", (1.0, 2.0)), ("-1e-3-2e+2i", (-0.001, -200.0)), ("-4i", (0.0, -4.0))];
        for (text, parts) in good.into_iter().chain([("2.5", (2.5, 0.0))]) {
            assert_eq!(complex(text.as_bytes()), Some(parts), "{text}");
        }
        for text in ["", "i", "1 + i", "1 + 2", "2i + 1", "2 i", "1 + 2 i"] {
            assert_eq!(complex(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn imaginary_numbers() {
        assert_eq!(imaginary(b" -1.5i "), Some(-1.5));
        for text in ["", "i", "1.5", "1.5 i", "0 + 1i"] {
            assert_eq!(imaginary(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn reals() {
        let good = [(" 1_0.5 ", 10.5), ("3", 3.0), (".5e1", 5.0), ("0x1.8p1", 3.0)];
        for (text, value) in good.into_iter().chain([("-inf", f64::NEG_INFINITY)]) {
            assert_eq!(real(text.as_bytes()), Some(value), "{text}");
        }
        assert!(real(b"nan").is_some_and(f64::is_nan));
        for text in ["", ".", "1.5x", "1e", "1 2", "1\0", "true"] {
            assert_eq!(real(text.as_bytes()), None, "{text}");
        }
    }
}
