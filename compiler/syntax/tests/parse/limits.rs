//! Input that is very deep, very long or cut short.

use belfry_syntax::NESTING_LIMIT;
use belfry_syntax::ast::ExprKind;
use pretty_assertions::assert_eq;

use crate::{parse, parse_expression, parse_valid};

fn on_a_large_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn nesting_past_the_limit_is_one_error() {
    on_a_large_stack(|| {
        let nests = [
            ("x = ", "(", "1", ")", ";"),
            ("x = ", "[", "1", "]", ";"),
            ("x = ", "- ", "1", "", ";"),
            ("x = ", "[i in D] if a then ", "1", "", ";"),
            ("x = ", "proc(a = ", "1", ")", ";"),
            ("var ", "(", "a", ",)", ";"),
            ("", "{", "", "}", ""),
            ("", "if a then ", "f;", "", ""),
        ];
        for (before, opener, inside, closer, after) in nests {
            let nest = |depth| {
                [before, &opener.repeat(depth), inside, &closer.repeat(depth), after].concat()
            };
            parse_valid(&nest(NESTING_LIMIT / 3));
            let message =
                "a.chpl:1: error: syntax error: this is nested more than 1000 levels deep\n";
            assert_eq!(parse(&nest(10 * NESTING_LIMIT)).1, message, "in {opener}");
        }
    });
}

#[test]
fn long_chains_are_not_nesting() {
    on_a_large_stack(|| {
        let literal = parse_expression(&format!("[{}]", "1, ".repeat(100_000)));
        assert!(matches!(literal.kind, ExprKind::Array(elements) if elements.len() == 100_000));
        for link in ["a + ", "a.f().", "if a then b else "] {
            let text = link.repeat(10_000) + "z";
            assert_eq!(parse_expression(&text).span.range().len(), text.len());
        }
        let chain = "if a then f; else ".repeat(10_000) + "g;";
        assert_eq!(parse_valid(&chain).statements.len(), 1);
    });
}

#[test]
fn a_program_cut_anywhere_is_an_error() {
    let text = r#"module M { @a.b(1) proc R.é(x: [?D] int ...) where c { /* c */
        select x { when 0x1.8p1, 'a\x41' do [i in {1..n} with (+ reduce s)] f(new C()?); }
        try { var (a, _) = [1, 2; 3, 4]; } catch e { extern { "}" } } } }"#;
    parse_valid(text);
    for (cut, _) in text.char_indices().skip(1) {
        assert!(parse(&text[..cut]).1.contains("error: syntax error: "), "cut at {cut}");
    }
}
