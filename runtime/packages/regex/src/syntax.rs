//! RE2's syntax, which is Chapel's. The crate's own parser gives many patterns another meaning:
//! its `\w` and `\b` are Unicode's, `[[a]` and `[a&&b]` nest and intersect, and `{` is no literal.

mod class;

use regex_syntax::hir::{Capture, Class, ClassBytes, ClassBytesRange, Dot, Hir, Look, Repetition};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

type Parsed<T> = Result<T, String>;

/// The crate's compiler recurses as deeply as groups nest.
const MOST_DEPTH: usize = 1000;
const MOST_REPEATS: u32 = 1000;

#[derive(Clone, Copy)]
pub struct Options {
    /// Otherwise each byte is a character of Latin-1.
    pub utf8: bool,
    posix: bool,
    literal: bool,
    no_capture: bool,
    ignore_case: bool,
    multi_line: bool,
    dot_all: bool,
    non_greedy: bool,
}

impl Options {
    /// The lowest bit is the first field.
    pub fn from_bits(bits: i64) -> Self {
        let [utf8, posix, literal, no_capture, ignore_case, multi_line, dot_all, non_greedy] =
            std::array::from_fn(|position| bits >> position & 1 == 1);
        Self { utf8, posix, literal, no_capture, ignore_case, multi_line, dot_all, non_greedy }
    }
}

/// The pattern's tree, and how many groups it captures.
pub fn parse(pattern: &[u8], options: Options) -> Parsed<(Hir, usize)> {
    let text: String = match options.utf8 {
        true => str::from_utf8(pattern).map_err(|_| "invalid UTF-8")?.into(),
        false => pattern.iter().copied().map(char::from).collect(),
    };
    let mut parser = Parser { whole: &text, rest: &text, options, groups: 0, depth: 0 };
    if options.literal {
        return Ok((Hir::concat(text.chars().map(|it| parser.literal(it)).collect()), 0));
    }
    let tree = parser.alternatives()?;
    match parser.rest {
        "" => Ok((tree, parser.groups as usize)),
        _ => Err(format!("unexpected ): {text}")),
    }
}

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    options: Options,
    groups: u32,
    depth: usize,
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The same, for what POSIX does not have.
    fn take_extension(&mut self, prefix: &str) -> bool {
        !self.options.posix && self.take(prefix)
    }

    /// Blames what has been taken since `start` was the rest.
    fn fail<T>(&self, problem: &str, start: &str) -> Parsed<T> {
        Err(format!("{problem}: {}", &start[..start.len() - self.rest.len()]))
    }

    fn alternatives(&mut self) -> Parsed<Hir> {
        let mut choices = vec![self.sequence()?];
        while self.take("|") {
            choices.push(self.sequence()?);
        }
        Ok(Hir::alternation(choices))
    }

    fn sequence(&mut self) -> Parsed<Hir> {
        let mut items = Vec::new();
        // Where the repetitions start that have just been read, and how many they are.
        let (mut run, mut stacked) = (self.rest, 0);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let start = self.rest;
            let Some((min, max)) = self.repetition() else {
                self.item(&mut items)?;
                (run, stacked) = (self.rest, 0);
                continue;
            };
            let greedy = self.take_extension("?") == self.options.non_greedy;
            stacked += 1;
            if stacked > 1 && !self.options.posix || self.depth + stacked > MOST_DEPTH {
                return self.fail("bad repetition operator", run);
            }
            if !(min..=MOST_REPEATS).contains(&max.unwrap_or(min)) {
                return self.fail("invalid repetition size", start);
            }
            let Some(sub) = items.pop().map(Box::new) else {
                return self.fail("no argument for repetition operator", start);
            };
            items.push(Hir::repetition(Repetition { min, max, greedy, sub }));
        }
        Ok(Hir::concat(items))
    }

    /// The least and the most times. A brace that starts no count is left, as a literal.
    fn repetition(&mut self) -> Option<(u32, Option<u32>)> {
        for (sign, min, max) in [("*", 0, None), ("+", 1, None), ("?", 0, Some(1))] {
            if self.take(sign) {
                return Some((min, max));
            }
        }
        let number = |digits: &str| {
            let is_plain = digits.bytes().all(|it| it.is_ascii_digit())
                && (digits == "0" || !digits.starts_with('0'));
            digits.parse().ok().filter(|_| is_plain)
        };
        let (inside, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
        let counts = match inside.split_once(',').unwrap_or((inside, inside)) {
            (min, "") => (number(min)?, None),
            (min, max) => (number(min)?, Some(number(max)?)),
        };
        self.rest = rest;
        Some(counts)
    }

    /// Adds what comes next to `items`. Flags add nothing, and a quotation adds each character.
    fn item(&mut self, items: &mut Vec<Hir>) -> Parsed<()> {
        let Options { multi_line, dot_all, .. } = self.options;
        if self.rest.starts_with('(') {
            items.extend(self.group()?);
        } else if self.take_extension(r"\Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            items.extend(quoted.chars().map(|it| self.literal(it)));
            self.rest = rest;
        } else if self.take("^") {
            items.push(Hir::look(if multi_line { Look::StartLF } else { Look::Start }));
        } else if self.take("$") {
            items.push(Hir::look(if multi_line { Look::EndLF } else { Look::End }));
        } else if let Some(look) = self.escaped_look() {
            items.push(Hir::look(look));
        } else if self.take_extension(r"\C") {
            items.push(Hir::dot(Dot::AnyByte));
        } else if self.take(".") {
            let newline = (!dot_all).then(|| ClassUnicodeRange::new('\n', '\n'));
            let mut others = ClassUnicode::new(newline);
            others.negate();
            items.push(self.one_of(others));
        } else {
            let class = self.class()?;
            items.push(self.one_of(class));
        }
        Ok(())
    }

    fn escaped_look(&mut self) -> Option<Look> {
        let looks = [
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordAscii),
            (r"\B", Look::WordAsciiNegate),
        ];
        looks.into_iter().find(|(escape, _)| self.take_extension(escape)).map(|(_, look)| look)
    }

    /// None for `(?flags)`, which holds until the end of the group around it.
    fn group(&mut self) -> Parsed<Option<Hir>> {
        let (start, outer) = (self.rest, self.options);
        let mut captures = !outer.no_capture;
        let is_lookbehind = start.starts_with("(?<=") || start.starts_with("(?<!");
        if !is_lookbehind && (self.take_extension("(?P<") || self.take_extension("(?<")) {
            let (name, rest) = self.rest.split_once('>').unwrap_or_default();
            self.rest = rest;
            if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || it == '_') {
                return self.fail("invalid named capture group", start);
            }
        } else if self.take_extension("(?") {
            captures = false;
            if self.flags(start)? == ')' {
                return Ok(None);
            }
        } else {
            self.next();
        }
        self.groups += u32::from(captures);
        let index = self.groups;
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err("the groups nest too deeply".into());
        }
        let inner = self.alternatives()?;
        if !self.take(")") {
            return Err(format!("missing ): {}", self.whole));
        }
        (self.options, self.depth) = (outer, self.depth - 1);
        Ok(Some(match captures {
            true => Hir::capture(Capture { index, name: None, sub: Box::new(inner) }),
            false => inner,
        }))
    }

    /// Sets and clears them, and returns the `:` or the `)` that ends them.
    fn flags(&mut self, start: &str) -> Parsed<char> {
        let (mut value, mut wants_flag) = (true, false);
        loop {
            let next = self.next();
            match next {
                Some('i') => self.options.ignore_case = value,
                Some('m') => self.options.multi_line = value,
                Some('s') => self.options.dot_all = value,
                Some('U') => self.options.non_greedy = value,
                Some('-') if value => value = false,
                Some(end @ (':' | ')')) if !wants_flag => return Ok(end),
                _ => return self.fail("invalid perl operator", start),
            }
            wants_flag = next == Some('-');
        }
    }

    fn literal(&self, character: char) -> Hir {
        self.one_of(self.between(character.into(), character.into()))
    }

    fn one_of(&self, class: ClassUnicode) -> Hir {
        if self.options.utf8 {
            return Hir::class(Class::Unicode(class));
        }
        let in_latin1 = |range: &ClassUnicodeRange| {
            let last = range.end().try_into().unwrap_or(u8::MAX);
            Some(ClassBytesRange::new(range.start().try_into().ok()?, last))
        };
        Hir::class(Class::Bytes(ClassBytes::new(class.iter().filter_map(in_latin1))))
    }
}
