//! `writef`: a format that takes its arguments one at a time.

use std::fmt;

use super::conversion::{self, Conversion, Kind, MAX_WIDTH, Problem};
use super::number::{self, Alignment, Style};

pub struct Format {
    text: Vec<u8>,
    position: usize,
    /// Where the latest conversion starts.
    conversion_start: usize,
    /// A conversion that has had only the arguments for its `*`s.
    current: Option<Conversion>,
    arguments: usize,
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// An `int` or a `uint`.
    Integer(i128),
    Real(f64),
    Imag(f64),
    Complex(f64, f64),
    String(&'a [u8]),
    /// Anything else, as `write` shows it.
    Other(&'a [u8]),
}

#[derive(Debug)]
pub enum FormatError {
    Invalid { problem: Problem, conversion: String },
    Mismatch { argument: usize, found: &'static str, conversion: String },
    TooMany { argument: usize },
    TooFew { conversion: String },
}

impl Format {
    pub fn new(text: &[u8]) -> Format {
        Format {
            text: text.to_vec(),
            position: 0,
            conversion_start: 0,
            current: None,
            arguments: 0,
        }
    }

    /// `%u` shows a negative integer as an unsigned one of so many `bits`.
    pub fn push(&mut self, out: &mut Vec<u8>, value: Value, bits: u32) -> Result<(), FormatError> {
        self.arguments += 1;
        let argument = self.arguments;
        let mut conversion = self.next_conversion(out)?.ok_or(FormatError::TooMany { argument })?;
        let outcome = if conversion.needs_width || conversion.needs_precision {
            let outcome = fill_star(&mut conversion, value);
            self.current = Some(conversion);
            outcome
        } else {
            convert(out, &conversion, value, bits)
        };
        let found = value.description();
        outcome.ok_or_else(|| FormatError::Mismatch {
            argument,
            found,
            conversion: self.spelling(),
        })
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) -> Result<(), FormatError> {
        match self.next_conversion(out)? {
            Some(_) => Err(FormatError::TooFew { conversion: self.spelling() }),
            None => Ok(()),
        }
    }

    /// Copies the plain text before it.
    fn next_conversion(&mut self, out: &mut Vec<u8>) -> Result<Option<Conversion>, FormatError> {
        if self.current.is_some() {
            return Ok(self.current.take());
        }
        loop {
            let (byte, length) = match &self.text[self.position..] {
                [] => return Ok(None),
                [b'%', b'%', ..] => (b'%', 2),
                [b'%', ..] => return self.parse_conversion().map(Some),
                [byte, ..] => (*byte, 1),
            };
            out.push(byte);
            self.position += length;
        }
    }

    fn parse_conversion(&mut self) -> Result<Conversion, FormatError> {
        let (outcome, length) = conversion::parse(&self.text[self.position + 1..]);
        self.conversion_start = self.position;
        self.position += 1 + length;
        outcome.map_err(|problem| FormatError::Invalid { problem, conversion: self.spelling() })
    }

    fn spelling(&self) -> String {
        String::from_utf8_lossy(&self.text[self.conversion_start..self.position]).into_owned()
    }
}

fn fill_star(conversion: &mut Conversion, value: Value) -> Option<()> {
    let Value::Integer(number) = value else { return None };
    let size = usize::try_from(number.unsigned_abs()).ok().filter(|&size| size <= MAX_WIDTH)?;
    if conversion.needs_width {
        (conversion.needs_width, conversion.style.width) = (false, size);
        if number < 0 {
            conversion.style.alignment = Alignment::Left;
        }
    } else {
        conversion.needs_precision = false;
        conversion.style.precision = (number >= 0).then_some(size);
    }
    Some(())
}

/// `None` if the conversion does not take such a value. As upstream, numbers are cast to suit.
fn convert(out: &mut Vec<u8>, conversion: &Conversion, value: Value, bits: u32) -> Option<()> {
    let style = &conversion.style;
    match (conversion.kind, value) {
        (Kind::Integer, _) => number::write_integer(out, value.integer()?, style),
        (Kind::Unsigned, _) => {
            number::write_integer(out, value.integer()? & ((1 << bits) - 1), style)
        }
        (Kind::Real | Kind::Number, Value::Real(_)) => value.write(out, style),
        (Kind::Imag, Value::Complex(..)) => return None,
        (Kind::Number, Value::Imag(_) | Value::Complex(..)) => value.write(out, style),
        (Kind::Complex, _) => {
            let (re, im) = value.parts()?;
            number::write_complex(out, re, im, style.shows_base, style);
        }
        (Kind::Real, Value::Imag(im)) => number::write_real(out, im, style),
        (Kind::Imag, _) => number::write_imag(out, value.parts().map(|(re, im)| re + im)?, style),
        (Kind::Real, _) => number::write_real(out, value.integer()? as f64, style),
        (Kind::Number, _) => number::write_integer(out, value.integer()?, style),
        (Kind::String, _) => {
            let mut text = Vec::new();
            value.write(&mut text, &Style::WRITE);
            number::write_padded(out, first_characters(&text, style.precision), style);
        }
        (Kind::Character, Value::String(text)) if !text.is_empty() => {
            number::write_padded(out, first_characters(text, Some(1)), style);
        }
        (Kind::Character, Value::Integer(code)) => {
            let character = char::from_u32(code.try_into().ok()?)?;
            number::write_padded(out, character.encode_utf8(&mut [0; 4]).as_bytes(), style);
        }
        (Kind::Quoted(quote), Value::String(text)) => write_quoted(out, text, quote, style),
        (Kind::Literal, Value::String(text)) => write_quoted(out, text, b'"', style),
        (Kind::Any | Kind::Literal, _) => value.write(out, style),
        (Kind::Character | Kind::Quoted(_), _) => return None,
    }
    Some(())
}

fn first_characters(text: &[u8], count: Option<usize>) -> &[u8] {
    let end = count.and_then(|count| number::character_starts(text).nth(count));
    &text[..end.unwrap_or(text.len())]
}

fn write_quoted(out: &mut Vec<u8>, text: &[u8], quote: u8, style: &Style) {
    let mut quoted = vec![quote];
    for &byte in text {
        match byte {
            b'\n' => quoted.extend_from_slice(b"\\n"),
            _ if byte == quote || byte == b'\\' => quoted.extend([b'\\', byte]),
            _ => quoted.push(byte),
        }
    }
    quoted.push(quote);
    number::write_padded(out, &quoted, style);
}

impl Value<'_> {
    pub(super) fn write(self, out: &mut Vec<u8>, style: &Style) {
        match self {
            Value::Integer(value) => number::write_integer(out, value, style),
            Value::Real(value) => number::write_real(out, value, style),
            Value::Imag(value) => number::write_imag(out, value, style),
            Value::Complex(re, im) => number::write_complex(out, re, im, false, style),
            Value::String(text) | Value::Other(text) => number::write_padded(out, text, style),
        }
    }

    /// The real and imaginary parts of a number.
    fn parts(self) -> Option<(f64, f64)> {
        match self {
            Value::Real(re) => Some((re, 0.0)),
            Value::Imag(im) => Some((0.0, im)),
            Value::Complex(re, im) => Some((re, im)),
            _ => Some((self.integer()? as f64, 0.0)),
        }
    }

    fn integer(self) -> Option<i128> {
        match self {
            Value::Integer(value) => Some(value),
            Value::Real(value) => Some((value as i64).into()),
            // These are keywords, so nothing but a bool is written so.
            Value::Other(b"true") => Some(1),
            Value::Other(b"false") => Some(0),
            _ => None,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Value::Integer(_) => "this integer",
            Value::Real(_) => "a real",
            Value::Imag(_) => "an imaginary number",
            Value::Complex(..) => "a complex number",
            Value::String(_) => "a string",
            Value::Other(_) => "a value of this type",
        }
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            FormatError::Invalid { problem: Problem::Unsupported, conversion } => {
                write!(formatter, "not supported yet: the format conversion '{conversion}'")
            }
            FormatError::Invalid { problem: Problem::Malformed, conversion } => write!(
                formatter,
                "'{conversion}' is not a format conversion (use %i for an integer, %r for a real, \
                 %s for a string, %? for any value and %% for a percent sign)"
            ),
            FormatError::Mismatch { argument, found, conversion } => {
                write!(formatter, "'{conversion}' cannot format {found} (argument {argument})")
            }
            FormatError::TooMany { argument } => {
                write!(formatter, "the format has no conversion for argument {argument}")
            }
            FormatError::TooFew { conversion } => {
                write!(formatter, "the format has no argument for '{conversion}'")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Value::{Integer, Other, Real, String as Str};
    use super::*;

    fn writef(text: &str, values: &[Value]) -> String {
        let (mut format, mut out) = (Format::new(text.as_bytes()), Vec::new());
        let outcome = values.iter().try_for_each(|&value| format.push(&mut out, value, 64));
        match outcome.and_then(|()| format.finish(&mut out)) {
            Ok(()) => String::from_utf8(out).unwrap(),
            Err(error) => error.to_string(),
        }
    }

    /// Applies each conversion in `text`, which bars separate, to the one value.
    fn each(text: &str, value: Value) -> String {
        writef(text, &vec![value; text.split('|').count()])
    }

    #[test]
    fn integers() {
        assert_eq!(each("%i|%5i|%<5i|%-05i|%^6i", Integer(42)), "42|   42|42   |42   |  42  ");
        assert_eq!(each("%05i|%+i|% i|%.2i|%n", Integer(42)), "00042|+42| 42|42.00|42");
        assert_eq!(each("%xi|%@Xi|%@08bi|%oi|%xn", Integer(-26)), "-1a|-0X1A|-0b11010|-32|-0x1a");
        assert_eq!(each("%xu|%c", Integer(0xe9)), "e9|é");
    }

    #[test]
    fn reals() {
        assert_eq!(each("%r|%n|%?|%dr|%er", Real(2.0)), "2|2|2.0|2.000000|2.000000e+00");
        assert_eq!(each("%.12er|%.2Er", Real(1234.5)), "1.234500000000e+03|1.23E+03");
        assert_eq!(each("%.3r|%8.2dr|%08.2dr|%.0dr", Real(-3.14759)), "-3.15|   -3.15|-0003.15|-3");
        assert_eq!(each("%xr|%@Xr", Real(10.0)), "1.4p+3|0X1.4P+3");
        assert_eq!(each("%06r|%+dr|%Er", Real(f64::INFINITY)), "   inf|+inf|INF");
        assert_eq!(writef("%.40dr", &[Real(0.5)]), format!("0.5{}", "0".repeat(39)));
    }

    #[test]
    #[allow(unsafe_code)]
    fn random_numbers_come_out_as_from_printf() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let flags: String = "-+0".chars().filter(|_| random.bool()).collect();
            let (start, precision) = (format!("%{flags}{}", random.u8(1..25)), random.u8(1..20));
            let integer = random.i64(..) >> random.u8(..64);
            let real = (random.f64() - 0.5) * 10_f64.powi(random.i32(-20..20));
            let ours = format!("{start}i|{start}.{precision}dr|{start}.{precision}er");
            let theirs = format!("{start}ld|{start}.{precision}f|{start}.{precision}e\0");
            let mut text = [0_u8; 256];
            let (buffer, format) = (text.as_mut_ptr().cast(), theirs.as_ptr().cast());
            // SAFETY: the format is terminated and takes these arguments, and the buffer has this size.
            let length = unsafe { libc::snprintf(buffer, text.len(), format, integer, real, real) };
            let written = writef(&ours, &[Integer(integer.into()), Real(real), Real(real)]);
            assert_eq!(written, String::from_utf8_lossy(&text[..length as usize]), "{ours}");
        }
    }

    #[test]
    fn pictures() {
        assert_eq!(each("%{###.##}|%{##.}|%{###}|%{.#}", Real(7.26)), "  7.26| 7.|  7|7.3");
        assert_eq!(each("%{###.##}|%{##.}|%{###}", Integer(7)), "  7.00| 7.|  7");
    }

    #[test]
    fn strings_are_measured_in_characters() {
        let word = Str("né\"e".as_bytes());
        assert_eq!(each("%6s|%-6s|%.2s|%c|%{s}s", word), "  né\"e|né\"e  |né|n|né\"es");
        assert_eq!(each("%?|%t|%'S", word), "né\"e|\"né\\\"e\"|'né\"e'");
    }

    #[test]
    fn values_are_cast_to_suit() {
        assert_eq!(writef("%i %dr %s", &[Real(2.9), Integer(3), Real(4.0)]), "2 3.000000 4.0");
        assert_eq!(each("%i|%s|%6?", Other(b"true")), "1|true|  true");
    }

    #[test]
    fn stars_take_arguments() {
        let values = [Integer(7), Integer(1), Real(2.25), Integer(-3), Integer(5)];
        assert_eq!(writef("100%% %*.*dr %*i.", &values), "100%     2.2 5  .");
    }

    #[test]
    fn mistakes_are_explained() {
        assert_eq!(writef("%5i", &[Str(b"x")]), "'%5i' cannot format a string (argument 1)");
        assert_eq!(writef("%i %s", &[Integer(1)]), "the format has no argument for '%s'");
        assert_eq!(writef("%*i", &[Integer(1)]), "the format has no argument for '%*i'");
        assert_eq!(writef("x", &[Integer(1)]), "the format has no conversion for argument 1");
        assert_eq!(writef("%jt", &[Integer(1)]), "not supported yet: the format conversion '%jt'");
        for (text, shown) in [("%d\n", "%d"), ("%5.2f", "%5.2f"), ("%", "%"), ("%{##", "%{##")] {
            let message = writef(text, &[Integer(1)]);
            assert!(message.starts_with(&format!("'{shown}' is not a format")), "{message}");
        }
    }
}
