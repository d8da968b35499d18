//! Numeric literals: where they end and what they are worth.

use logos::Lexer;

use super::Token;
use crate::ast::Literal;

/// Extends a token from its first digit to the end of the number.
///
/// A point belongs to the number only if digits or an exponent follow, so `1..n` is a range and
/// `1.max` a member.
pub(super) fn scan(lexer: &mut Lexer<Token>) {
    let parts = Parts::of(&lexer.source()[lexer.span().start..]);
    lexer.bump(parts.length - lexer.slice().len());
}

/// The value of a [`Token::Number`], or what is wrong with it.
pub fn value(text: &str) -> Result<Literal, String> {
    let parts = Parts::of(text);
    let real = match parts.radix {
        radix if parts.fraction.is_empty() && parts.exponent.is_empty() && !parts.imaginary => {
            return u64::from_str_radix(&parts.whole.replace('_', ""), radix)
                .map(Literal::Int)
                .map_err(|_| format!("the integer '{text}' does not fit in 64 bits"));
        }
        10 => text.replace(['_', 'i'], "").parse().unwrap_or(f64::INFINITY),
        _ => parts.binary_value(),
    };
    Ok(if parts.imaginary { Literal::Imag(real) } else { Literal::Real(real) })
}

/// The pieces of the number that starts a text. An absent piece is empty.
struct Parts<'a> {
    radix: u32,
    whole: &'a str,
    fraction: &'a str,
    /// With its sign, without its letter.
    exponent: &'a str,
    imaginary: bool,
    length: usize,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Self {
        let (radix, rest) = radix(text);
        let (whole, mut rest) = digits(rest, radix);
        let (mut fraction, mut power) = ("", "");
        if radix >= 10 {
            let (after_point, tail) =
                rest.strip_prefix('.').map_or(("", rest), |it| digits(it, radix));
            let (exponent, tail) = exponent(tail, radix);
            if !after_point.is_empty() || !exponent.is_empty() {
                (fraction, power, rest) = (after_point, exponent, tail);
            }
        }
        let imaginary = rest.starts_with('i');
        let length = text.len() - rest.len() + usize::from(imaginary);
        Self { radix, whole, fraction, exponent: power, imaginary, length }
    }

    /// The value, where the radix is a power of two and the exponent counts bits.
    fn binary_value(&self) -> f64 {
        let width = self.radix.ilog2();
        let values = |digits: &'a str| digits.chars().filter_map(|it| it.to_digit(self.radix));
        let mut power = self.exponent.replace('_', "").parse().unwrap_or(0.0);
        power -= f64::from(width) * values(self.fraction).count() as f64;
        let mut mantissa = 0_u64;
        for digit in values(self.whole).chain(values(self.fraction)) {
            if mantissa.leading_zeros() >= width {
                mantissa = mantissa << width | u64::from(digit);
            } else {
                // Far below the 53 bits that are kept, a digit can only break a tie.
                mantissa |= u64::from(digit != 0);
                power += f64::from(width);
            }
        }
        // In two steps, since the scale may be out of range when the product is not.
        let power = power.clamp(-2000.0, 2000.0) as i32;
        mantissa as f64 * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2)
    }
}

/// The radix that `text` announces, and the text after that prefix.
fn radix(text: &str) -> (u32, &str) {
    let (radix, first_digit) = match text.as_bytes() {
        [b'0', b'x' | b'X', b'.', digit, ..] | [b'0', b'x' | b'X', digit, ..] => (16, digit),
        [b'0', b'o' | b'O', digit, ..] => (8, digit),
        [b'0', b'b' | b'B', digit, ..] => (2, digit),
        _ => return (10, text),
    };
    if char::from(*first_digit).is_digit(radix) { (radix, &text[2..]) } else { (10, text) }
}

/// Splits off the leading digits, with any underscores after the first.
fn digits(text: &str, radix: u32) -> (&str, &str) {
    if text.starts_with('_') {
        return ("", text);
    }
    text.split_at(text.find(|it: char| !it.is_digit(radix) && it != '_').unwrap_or(text.len()))
}

/// Splits off a leading exponent, and drops its letter.
fn exponent(text: &str, radix: u32) -> (&str, &str) {
    let letters = if radix == 16 { ['p', 'P'] } else { ['e', 'E'] };
    let Some(signed) = text.strip_prefix(letters) else { return ("", text) };
    match digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10) {
        ("", _) => ("", text),
        (_, rest) => signed.split_at(signed.len() - rest.len()),
    }
}
