//! The values of literals, and the text between tokens.

use belfry_syntax::ast::ExprKind;
use belfry_syntax::ast::Literal::{self, *};
use pretty_assertions::assert_eq;

use crate::print::Print;
use crate::{parse_expression, parse_valid};

#[track_caller]
fn check(cases: &[(&str, Literal)]) {
    for (text, expected) in cases {
        match parse_expression(text).kind {
            ExprKind::Literal(value) => assert_eq!(&value, expected, "in {text}"),
            other => panic!("{text} gave {other:?}"),
        }
    }
}

#[test]
fn integers() {
    check(&[
        ("1_000_", Int(1000)),
        ("017", Int(17)),
        ("0b1_01", Int(5)),
        ("0O17", Int(15)),
        ("0x1e5", Int(0x1e5)),
        ("18446744073709551615", Int(u64::MAX)),
    ]);
}

#[test]
fn decimal_reals() {
    check(&[
        (".5", Real(0.5)),
        ("1_0.2_5", Real(10.25)),
        ("1e3", Real(1000.0)),
        ("1.e-2", Real(0.01)),
        ("2.5E+1i", Imag(25.0)),
        ("0b11i", Imag(3.0)),
    ]);
}

#[test]
fn hexadecimal_reals_round_to_nearest() {
    check(&[
        ("0x1.8p1", Real(3.0)),
        ("0x.4", Real(0.25)),
        ("0xA.P-1", Real(5.0)),
        ("0x1p-1074", Real(f64::from_bits(1))),
        ("0x1.fffffffffffffp+1023", Real(f64::MAX)),
        ("0x1.00000000000008", Real(1.0)),
        ("0x1.000000000000080000001", Real(1.0 + f64::EPSILON)),
    ]);
}

#[test]
fn strings() {
    check(&[
        (r#""\'\"\?\\\a\b\f\n\r\t\v""#, String("'\"?\\\x07\x08\x0c\n\r\t\x0b".into())),
        (r"'\x414\x9 \xc3\xa9'", String("A4\t é".into())),
        ("'a\\\nb\\\r\nc'", String("a\nb\nc".into())),
        ("''", String("".into())),
        ("'// /*'", String("// /*".into())),
        ("'''a\\n'\n\"b'''", String("a\\n'\n\"b".into())),
        (r#"b"\xff\x00""#, Bytes(vec![255, 0])),
        (r#"b"""\x""""#, Bytes(b"\\x".into())),
        ("c'c'", CString("c".into())),
    ]);
}

#[test]
fn a_byte_order_mark_comments_and_line_ends_are_skipped() {
    let file = parse_valid("\u{feff}größe /* a /* b */ c **/ = // /*\r\n π + iné;\r\n// end");
    assert_eq!(file.statements.print(), "(= größe (+ π iné))");
}
