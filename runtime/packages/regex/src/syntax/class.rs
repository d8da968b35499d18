//! What stands for one character: a literal, an escape, a named class, or a list in brackets.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::{Parsed, Parser};

const BAD_RANGE: &str = "invalid character class range";

/// Each with the first and the last character of its ranges.
const PERL: [(char, &str); 3] = [('d', "09"), ('s', "\t\n\x0C\r  "), ('w', "09AZaz__")];
const POSIX: [(&str, &str); 14] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("ascii", "\0\x7F"),
    ("blank", "\t\t  "),
    ("cntrl", "\0\x1F\x7F\x7F"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("word", "09AZaz__"),
    ("xdigit", "09AFaf"),
];

impl Parser<'_> {
    pub(super) fn class(&mut self) -> Parsed<ClassUnicode> {
        if self.rest.starts_with('[') {
            return self.list();
        }
        match self.escaped_class()? {
            Some(class) => Ok(class),
            None => self.character().map(|code| self.between(code, code)),
        }
    }

    fn list(&mut self) -> Parsed<ClassUnicode> {
        let opening = self.rest;
        self.next();
        let is_negated = self.take("^");
        let (mut all, mut is_first) = (ClassUnicode::empty(), true);
        while is_first || !self.take("]") {
            if self.rest.is_empty() {
                return Err(format!("missing ]: {opening}"));
            }
            if self.options.posix && !is_first && self.is_at_inner_dash() {
                return Err(format!(
                    "{BAD_RANGE}: {}",
                    self.rest.chars().take(2).collect::<String>()
                ));
            }
            all.union(&self.member()?);
            is_first = false;
        }
        if is_negated {
            all.negate();
        }
        Ok(all)
    }

    fn is_at_inner_dash(&self) -> bool {
        self.rest.strip_prefix('-').is_some_and(|rest| !rest.is_empty() && !rest.starts_with(']'))
    }

    fn member(&mut self) -> Parsed<ClassUnicode> {
        let start = self.rest;
        if let Some((name, rest)) = start.strip_prefix("[:").and_then(|it| it.split_once(":]")) {
            self.rest = rest;
            let bare = name.strip_prefix('^').unwrap_or(name);
            return match POSIX.iter().find(|(known, _)| *known == bare) {
                Some((_, ends)) => Ok(self.finished(from_ends(ends), bare != name)),
                None => self.fail(BAD_RANGE, start),
            };
        }
        if let Some(class) = self.escaped_class()? {
            return Ok(class);
        }
        let low = self.character()?;
        let high = if self.is_at_inner_dash() && self.take("-") { self.character()? } else { low };
        if high < low { self.fail(BAD_RANGE, start) } else { Ok(self.between(low, high)) }
    }

    /// Such as `\d` or `\p{Greek}`, if one comes next.
    fn escaped_class(&mut self) -> Parsed<Option<ClassUnicode>> {
        let start = self.rest;
        let letter = start.strip_prefix('\\').and_then(|rest| rest.chars().next());
        let Some(letter) = letter.filter(|_| !self.options.posix) else { return Ok(None) };
        let (kind, is_negated) = (letter.to_ascii_lowercase(), letter.is_ascii_uppercase());
        if let Some((_, ends)) = PERL.iter().find(|(known, _)| *known == kind) {
            self.rest = &start[2..];
            return Ok(Some(self.finished(from_ends(ends), is_negated)));
        } else if kind != 'p' {
            return Ok(None);
        }
        let after = &start[2..];
        let (name, rest) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}').unwrap_or_default(),
            None => after.split_at(after.chars().next().map_or(0, char::len_utf8)),
        };
        self.rest = rest;
        let bare = name.strip_prefix('^').unwrap_or(name);
        match property(bare) {
            Some(class) => Ok(Some(self.finished(class, is_negated == (bare == name)))),
            None => self.fail(BAD_RANGE, start),
        }
    }

    /// The code of the character that comes next, itself or as an escape.
    fn character(&mut self) -> Parsed<u32> {
        let start = self.rest;
        if !self.take("\\") {
            return Ok(self.next().unwrap_or_default().into());
        }
        let is_octal = |digit: &u8| matches!(digit, b'0'..=b'7');
        let octal_digits = self.rest.bytes().take(3).take_while(is_octal).count();
        // `\1` alone would refer back to a group, which RE2 cannot do.
        let code = if octal_digits > 1 || self.rest.starts_with('0') {
            self.number(octal_digits, 8)
        } else {
            match self.next().ok_or("trailing \\")? {
                'x' if self.take("{") => {
                    let digits = self.rest.bytes().take_while(u8::is_ascii_hexdigit).count();
                    self.number(digits, 16).filter(|_| self.take("}"))
                }
                'x' => self.number(2, 16),
                'a' => Some(7),
                't' => Some(9),
                'n' => Some(10),
                'v' => Some(11),
                'f' => Some(12),
                'r' => Some(13),
                sign => (sign.is_ascii() && !sign.is_alphanumeric()).then_some(sign.into()),
            }
        };
        let most = if self.options.utf8 { char::MAX.into() } else { 0xFF };
        match code {
            Some(code) if code <= most => Ok(code),
            _ => self.fail("invalid escape sequence", start),
        }
    }

    fn number(&mut self, digits: usize, base: u32) -> Option<u32> {
        let text: String = (0..digits).map_while(|_| self.next()).collect();
        let is_whole = text.len() == digits && !text.starts_with('+');
        u32::from_str_radix(&text, base).ok().filter(|_| is_whole)
    }

    /// Surrogates are left out, since no text has them.
    pub(super) fn between(&self, low: u32, high: u32) -> ClassUnicode {
        let low = char::from_u32(low).unwrap_or('\u{E000}');
        let high = char::from_u32(high).unwrap_or('\u{D7FF}');
        let range = (low <= high).then(|| ClassUnicodeRange::new(low, high));
        self.finished(ClassUnicode::new(range), false)
    }

    fn finished(&self, mut class: ClassUnicode, is_negated: bool) -> ClassUnicode {
        if self.options.ignore_case && self.options.utf8 {
            class.case_fold_simple();
        } else if self.options.ignore_case {
            // Of bytes, only ASCII's letters have another case.
            let mut letters = from_ends("AZaz");
            letters.intersect(&class);
            letters.case_fold_simple();
            class.union(&letters);
        }
        if is_negated {
            class.negate();
        }
        class
    }
}

fn from_ends(ends: &str) -> ClassUnicode {
    let (pairs, _) = ends.as_bytes().as_chunks();
    ClassUnicode::new(
        pairs.iter().map(|&[low, high]| ClassUnicodeRange::new(low.into(), high.into())),
    )
}

/// A general category or a script, from the crate's tables.
fn property(name: &str) -> Option<ClassUnicode> {
    let pattern = match name {
        "Cs" => return Some(ClassUnicode::empty()),
        // RE2's has no unassigned characters.
        "C" => r"[\p{Cc}\p{Cf}\p{Co}]".into(),
        _ => format!(r"\p{{{name}}}"),
    };
    match regex_syntax::parse(&pattern).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => {
            let characters = str::from_utf8(&only.0).ok()?.chars();
            Some(ClassUnicode::new(characters.map(|it| ClassUnicodeRange::new(it, it))))
        }
        _ => None,
    }
}
