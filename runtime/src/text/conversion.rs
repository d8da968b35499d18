//! The syntax of one `%` conversion of module FormattedIO.

use super::number::{Alignment, Point, Style};
use crate::system::Notation;

/// Larger widths and precisions are mistakes, which would otherwise exhaust memory.
pub const MAX_WIDTH: usize = 1 << 24;

#[derive(Clone, Copy)]
pub struct Conversion {
    pub kind: Kind,
    pub style: Style,
    /// Whether a `*` still waits for its argument.
    pub needs_width: bool,
    pub needs_precision: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Unsigned,
    Real,
    Imag,
    Complex,
    Number,
    String,
    /// A string between two of this quote.
    Quoted(u8),
    Character,
    /// `%?`
    Any,
    /// `%t`, which unlike `%?` quotes strings.
    Literal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Malformed,
    Unsupported,
}

/// Parses what follows a `%`, and returns with it how many bytes it read.
pub fn parse(text: &[u8]) -> (Result<Conversion, Problem>, usize) {
    let mut parser = Parser { text, position: 0 };
    (parser.conversion(), parser.position)
}

struct Parser<'a> {
    text: &'a [u8],
    position: usize,
}

impl Parser<'_> {
    fn conversion(&mut self) -> Result<Conversion, Problem> {
        let is_braced = self.accept(b"{").is_some();
        let conversion = match &self.text[self.position..] {
            [b'#', ..] | [b'.', b'#', ..] if is_braced => self.picture(),
            _ => self.specification()?,
        };
        if is_braced {
            self.accept(b"}").ok_or(Problem::Malformed)?;
        }
        Ok(conversion)
    }

    /// `###.##`
    fn picture(&mut self) -> Conversion {
        let start = self.position;
        self.count_of(b"#");
        let point = self.accept(b".").map_or(Point::Nothing, |_| Point::Bare);
        let precision = Some(self.count_of(b"#"));
        let width = self.position - start;
        let style = Style { width, precision, point, notation: Notation::Fixed, ..Style::PLAIN };
        Conversion { kind: Kind::Number, style, needs_width: false, needs_precision: false }
    }

    fn specification(&mut self) -> Result<Conversion, Problem> {
        let mut style = self.flags();
        let needs_width = self.accept(b"*").is_some();
        if !needs_width {
            style.width = self.number()?;
        }
        let has_precision = self.accept(b".").is_some();
        let needs_precision = has_precision && self.accept(b"*").is_some();
        if has_precision && !needs_precision {
            style.precision = Some(self.number()?);
        }
        self.base_and_notation(&mut style);
        let kind = self.kind()?;
        match kind {
            Kind::Real | Kind::Imag | Kind::Complex if matches!(style.base, 2 | 8) => {
                return Err(Problem::Unsupported);
            }
            Kind::Quoted(_) if has_precision || needs_width => return Err(Problem::Unsupported),
            Kind::Number => style.shows_base = true,
            Kind::Any | Kind::Literal => (style.shows_base, style.point) = (true, Point::Zero),
            _ => {}
        }
        Ok(Conversion { kind, style, needs_width, needs_precision })
    }

    fn flags(&mut self) -> Style {
        let mut style = Style::PLAIN;
        while let Some(flag) = self.accept(b"@0 +-<^>") {
            match flag {
                b'@' => style.shows_base = true,
                b'0' => style.pads_with_zeros = true,
                b' ' if style.plus.is_empty() => style.plus = " ",
                b'+' => style.plus = "+",
                b'-' | b'<' => style.alignment = Alignment::Left,
                b'^' => style.alignment = Alignment::Center,
                b'>' => style.alignment = Alignment::Right,
                _ => {}
            }
        }
        style
    }

    fn base_and_notation(&mut self, style: &mut Style) {
        while let Some(letter) = self.accept(b"dxXboeE") {
            style.is_uppercase |= letter.is_ascii_uppercase();
            match letter.to_ascii_lowercase() {
                b'x' => style.base = 16,
                b'b' => style.base = 2,
                b'o' => style.base = 8,
                b'e' => style.notation = Notation::Exponential,
                _ if style.notation == Notation::General => style.notation = Notation::Fixed,
                _ => {}
            }
        }
    }

    fn kind(&mut self) -> Result<Kind, Problem> {
        if let Some(quote) = self.accept(b"\"'") {
            return self.accept(b"S").map(|_| Kind::Quoted(quote)).ok_or(Problem::Malformed);
        }
        // JSON and Chapel syntax, binary data, and brackets around a string.
        if self.accept(b"jh|([").is_some() {
            self.count_of(b"0123456789");
            self.accept(b"iurnmzstS?");
            return Err(Problem::Unsupported);
        }
        let letter = self.text.get(self.position).filter(|letter| letter.is_ascii_graphic());
        self.position += usize::from(letter.is_some());
        match letter.ok_or(Problem::Malformed)? {
            b'i' => Ok(Kind::Integer),
            b'u' => Ok(Kind::Unsigned),
            b'r' => Ok(Kind::Real),
            b'n' => Ok(Kind::Number),
            b's' => Ok(Kind::String),
            b'c' => Ok(Kind::Character),
            b'?' => Ok(Kind::Any),
            b't' => Ok(Kind::Literal),
            b'm' => Ok(Kind::Imag),
            b'z' => Ok(Kind::Complex),
            b'S' | b'/' => Err(Problem::Unsupported),
            _ => Err(Problem::Malformed),
        }
    }

    /// 0 if there are no digits.
    fn number(&mut self) -> Result<usize, Problem> {
        let mut value = 0_usize;
        while let Some(digit) = self.accept(b"0123456789") {
            value = value.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
        }
        if value <= MAX_WIDTH { Ok(value) } else { Err(Problem::Malformed) }
    }

    fn count_of(&mut self, choices: &[u8]) -> usize {
        std::iter::from_fn(|| self.accept(choices)).count()
    }

    fn accept(&mut self, choices: &[u8]) -> Option<u8> {
        let byte = *self.text.get(self.position).filter(|byte| choices.contains(byte))?;
        self.position += 1;
        Some(byte)
    }
}
