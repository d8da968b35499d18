//! Numbers and padding, exactly as upstream's IO module writes them.

use crate::system::{self, Notation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub width: usize,
    pub precision: Option<usize>,
    pub alignment: Alignment,
    pub pads_with_zeros: bool,
    /// What comes before a number that is not negative.
    pub plus: &'static str,
    pub base: u64,
    pub shows_base: bool,
    pub is_uppercase: bool,
    pub notation: Notation,
    /// What follows a whole number.
    pub point: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Nothing,
    /// `1.`
    Bare,
    /// `1.0`, for a real only.
    Zero,
}

impl Style {
    /// A conversion with no flags.
    pub const PLAIN: Style = Style {
        width: 0,
        precision: None,
        alignment: Alignment::Right,
        pads_with_zeros: false,
        plus: "",
        base: 10,
        shows_base: false,
        is_uppercase: false,
        notation: Notation::General,
        point: Point::Nothing,
    };

    pub const WRITE: Style = Style { point: Point::Zero, ..Style::PLAIN };
}

pub fn write_integer(out: &mut Vec<u8>, value: i128, style: &Style) {
    let mut buffer = [0; 64];
    let mut start = buffer.len();
    let mut rest = value.unsigned_abs() as u64;
    loop {
        // Dividing by a constant is several times faster.
        let quotient = if style.base == 10 { rest / 10 } else { rest / style.base };
        start -= 1;
        buffer[start] = b"0123456789abcdef"[(rest - quotient * style.base) as usize];
        rest = quotient;
        if rest == 0 {
            break;
        }
    }
    let digits = &buffer[start..];
    match style.precision.unwrap_or(0) {
        0 if style.point != Point::Bare => write_digits(out, value < 0, digits, style),
        zeros => write_digits(out, value < 0, &[digits, b".", &vec![b'0'; zeros]].concat(), style),
    }
}

pub fn write_real(out: &mut Vec<u8>, value: f64, style: &Style) {
    if !value.is_finite() {
        let (name, plus) = if value.is_nan() { (b"nan", "") } else { (b"inf", style.plus) };
        let style = Style { plus, pads_with_zeros: false, shows_base: false, ..*style };
        return write_digits(out, value < 0.0, name, &style);
    }
    let mut digits = real_digits(value.abs(), style);
    if digits.iter().all(u8::is_ascii_digit) {
        match style.point {
            Point::Nothing => {}
            Point::Bare => digits.push(b'.'),
            Point::Zero => digits.extend_from_slice(b".0"),
        }
    }
    write_digits(out, value.is_sign_negative(), &digits, style);
}

pub fn write_imag(out: &mut Vec<u8>, value: f64, style: &Style) {
    write_padded(out, &[&unpadded(value, style)[..], b"i"].concat(), style);
}

/// `a + bi`, or as a pair `(a,b)`. The width is that of the whole.
pub fn write_complex(out: &mut Vec<u8>, re: f64, im: f64, as_pair: bool, style: &Style) {
    let sign: &[u8] = if im.is_sign_negative() && !im.is_nan() { b" - " } else { b" + " };
    let (re, unsigned) = (unpadded(re, style), Style { plus: "", ..*style });
    let text = match as_pair {
        true => [b"(", &re[..], b",", &unpadded(im, style), b")"].concat(),
        false => [&re[..], sign, &unpadded(im.abs(), &unsigned), b"i"].concat(),
    };
    write_padded(out, &text, style);
}

fn unpadded(value: f64, style: &Style) -> Vec<u8> {
    let mut text = Vec::new();
    write_real(&mut text, value, &Style { width: 0, ..*style });
    text
}

fn real_digits(magnitude: f64, style: &Style) -> Vec<u8> {
    if style.base == 16 {
        return system::print_real(magnitude, Notation::Hexadecimal, style.precision).split_off(2);
    }
    // Six digits before the point would leave none for after it, so upstream uses an exponent.
    if (style.notation, style.precision) == (Notation::General, None)
        && (1e5..1e6).contains(&magnitude)
    {
        let full = system::print_real(magnitude, Notation::Exponential, Some(5));
        let (mantissa, exponent) = full.split_at("1.23456".len());
        let last = mantissa.iter().rposition(|digit| !b"0.".contains(digit)).unwrap_or(0);
        return [&mantissa[..=last], exponent].concat();
    }
    system::print_real(magnitude, style.notation, style.precision)
}

fn write_digits(out: &mut Vec<u8>, is_negative: bool, digits: &[u8], style: &Style) {
    let sign = if is_negative { "-" } else { style.plus };
    let prefix = match style.base {
        2 if style.shows_base => "0b",
        8 if style.shows_base => "0o",
        16 if style.shows_base => "0x",
        _ => "",
    };
    let length = sign.len() + prefix.len() + digits.len();
    let fills = style.pads_with_zeros && style.alignment == Alignment::Right;
    let zeros = if fills { style.width.saturating_sub(length) } else { 0 };
    pad(out, length + zeros, style, |out| {
        let start = out.len();
        out.extend_from_slice(sign.as_bytes());
        out.extend_from_slice(prefix.as_bytes());
        out.resize(out.len() + zeros, b'0');
        out.extend_from_slice(digits);
        if style.is_uppercase {
            out[start..].make_ascii_uppercase();
        }
    });
}

/// Writes UTF-8 text. The width counts characters.
pub fn write_padded(out: &mut Vec<u8>, text: &[u8], style: &Style) {
    pad(out, character_starts(text).count(), style, |out| out.extend_from_slice(text));
}

pub fn character_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(|&index| text[index] & 0xc0 != 0x80)
}

fn pad(out: &mut Vec<u8>, length: usize, style: &Style, write: impl FnOnce(&mut Vec<u8>)) {
    let spaces = style.width.saturating_sub(length);
    let before = match style.alignment {
        Alignment::Left => 0,
        Alignment::Center => spaces / 2,
        Alignment::Right => spaces,
    };
    out.resize(out.len() + before, b' ');
    write(out);
    out.resize(out.len() + spaces - before, b' ');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reals_are_written_as_upstream_writes_them() {
        let cases = [
            (1.0, "1.0"),
            (1.0 / 3.0, "0.333333"),
            (12345.67, "12345.7"),
            (99999.0, "99999.0"),
            (99999.96, "100000.0"),
            (1e5, "1e+05"),
            (-120000.0, "-1.2e+05"),
            (123456.0, "1.23456e+05"),
            (999999.7, "1e+06"),
            (1234567.0, "1.23457e+06"),
            (0.0001, "0.0001"),
            (0.00001, "1e-05"),
            (f64::MAX, "1.79769e+308"),
            (-0.0, "-0.0"),
            (f64::NEG_INFINITY, "-inf"),
            (-f64::NAN, "nan"),
        ];
        for (value, expected) in cases {
            let mut out = Vec::new();
            write_real(&mut out, value, &Style::WRITE);
            assert_eq!(String::from_utf8_lossy(&out), expected);
        }
    }

    #[test]
    fn integers_reach_their_limits() {
        for value in [0, -1, i64::MIN.into(), u64::MAX.into()] {
            let mut out = Vec::new();
            write_integer(&mut out, value, &Style::WRITE);
            assert_eq!(String::from_utf8_lossy(&out), value.to_string());
        }
    }
}
