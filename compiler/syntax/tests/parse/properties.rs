//! What holds of any text, tried on random ones.

use belfry_diagnostics::{SourceMap, Style};
use belfry_syntax::ast::{ExprKind, Literal};
use fastrand::Rng;
use pretty_assertions::assert_eq;

use crate::parse_expression;
use crate::print::Print;

const PIECES: &str = r#"proc iter var const type record class enum module use import if then else
    for forall do while select when try catch new reduce by with in on extern operator x é 世 $ _
    0 0x 1.e 1e9999 0x1p 0b2 2i ( ) [ ] { } , ; : . .. ... ..< ? ! @ # = => <=> + - ** < && \
    " ' """ b" c' \x \u /* */ //"#;

fn cases() -> impl Iterator<Item = Rng> {
    (0..2000).map(Rng::with_seed)
}

#[test]
fn any_text_yields_a_tree_and_errors_that_can_be_shown() {
    let pieces: Vec<_> = PIECES.split_whitespace().chain(["\n", "\r", "\0", "\u{feff}"]).collect();
    for mut random in cases() {
        let mut text = String::new();
        for _ in 0..random.usize(..30) {
            text += random.choice(&pieces).unwrap();
            text.extend(random.choice([Some(' '), None]).flatten());
        }
        let mut sources = SourceMap::default();
        let errors = belfry_syntax::parse(sources.add("a.chpl", &text), &text).errors;
        for error in errors {
            assert!(text.get(error.span.unwrap().range()).is_some(), "in {text:?}");
            let shown = error.render(&sources, Style::Detailed { color: false });
            assert!(shown.starts_with("a.chpl:"), "in {text:?}");
        }
    }
}

#[test]
fn a_literal_has_the_value_that_it_was_written_from() {
    for mut random in cases() {
        let int = random.u64(..) >> random.u32(..64);
        let real = f64::from_bits(random.u64(..f64::INFINITY.to_bits()));
        let text: String = (0..8).map(|_| random.char('\u{1}'..'\u{500}')).collect();
        let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        let (exponent, fraction) = (real.to_bits() >> 52, real.to_bits() & ((1 << 52) - 1));
        let power = exponent.max(1) as i64 - 1023;
        let literals = [
            (format!("{int}"), Literal::Int(int)),
            (format!("{int:#x}"), Literal::Int(int)),
            (format!("{int:#o}"), Literal::Int(int)),
            (format!("{int:#b}"), Literal::Int(int)),
            (format!("{real:e}"), Literal::Real(real)),
            (format!("0x{}.{fraction:013x}p{power}", exponent.min(1)), Literal::Real(real)),
            (
                format!("\"{}\"", escaped.replace('\r', r"\r")),
                Literal::String(text.as_str().into()),
            ),
        ];
        for (written, expected) in literals {
            let parsed = parse_expression(&written).kind;
            assert!(
                matches!(&parsed, ExprKind::Literal(it) if *it == expected),
                "{written}: {parsed:?}"
            );
        }
    }
}

/// The specification's binary operators that group to the left, loosest first.
const LEVELS: [&[&str]; 10] = [
    &["by", "#", "align"],
    &["||"],
    &["&&"],
    &["==", "!="],
    &["+", "-"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["*", "/", "%"],
];

/// An expression with all its parentheses, and with only those that it needs at level `least`.
fn expression(random: &mut Rng, depth: usize, least: usize) -> (String, String) {
    if depth == 0 || random.u8(..4) == 0 {
        return ("x".to_owned(), "x".to_owned());
    }
    let level = random.usize(..LEVELS.len());
    let operator = random.choice(LEVELS[level]).unwrap();
    let gap = random.choice([" ", "\t", "\r\n", " /* ( /* */ */ ", " // )\n"]).unwrap();
    let [left, right] = [level, level + 1].map(|least| expression(random, depth - 1, least));
    let bare = format!("{}{gap}{operator}{gap}{}", left.1, right.1);
    let full = format!("({} {operator} {})", left.0, right.0);
    (full, if level < least { format!("({bare})") } else { bare })
}

#[test]
fn needless_parentheses_blanks_and_comments_leave_the_tree_alone() {
    for mut random in cases() {
        let (full, bare) = expression(&mut random, 4, 0);
        assert_eq!(parse_expression(&bare).print(), parse_expression(&full).print(), "in {bare}");
    }
}
