//! Messages, and what is left of the tree around them.

use pretty_assertions::assert_eq;

use crate::print::Print;
use crate::{parse, rows};

/// Each row is a program of one line and its only message.
#[track_caller]
fn check_messages(table: &str) {
    for (text, message) in rows(table) {
        let expected = format!("a.chpl:1: error: syntax error: {message}\n");
        assert_eq!(parse(text).1, expected, "in {text}");
    }
}

#[track_caller]
fn check_recovery(text: &str, tree: &str, messages: &[&str]) {
    let (file, printed) = parse(text);
    assert_eq!(printed.lines().collect::<Vec<_>>(), messages);
    assert_eq!(file.statements.print(), tree);
}

#[test]
fn bad_tokens() {
    check_messages(
        r#"
        x = `;        ==> unexpected character '`'
        /* a /* b */  ==> expected '*/' to close this comment, found the end of the file
        x = "a;       ==> expected a quote to close this string, found the end of the line
        x = """a";    ==> expected three quotes to close this string, found the end of the file
        extern { { }  ==> expected '}' to close this extern block, found the end of the file
        x = "\u00e9"; ==> expected an escape such as '\n' or '\x41', found '\u'
        x = "\xg";    ==> expected a hexadecimal digit after '\x'
        x = "\xff";   ==> this string is not valid UTF-8; write b"..." for arbitrary bytes
        x = 18446744073709551616; ==> the integer '18446744073709551616' does not fit in 64 bits
        "#,
    );
}

#[test]
fn bad_expressions() {
    check_messages(
        "
        x = 1.;          ==> expected a member's name after '.', found ';'
        x = t.0;         ==> expected ';', found '.0'
        x = 2(y);        ==> expected ';', found '('
        x = 0..<;        ==> expected an expression, found ';'
        f(a b);          ==> expected ')', found 'b'
        x = if a then b; ==> expected 'else', found ';'
        x = zip(a, b);   ==> expected an expression, found 'zip'
        x = new C;       ==> expected '(' and the arguments of 'new', found ';'
        x = new C;       ==> expected '(' and the arguments of 'new', found ';'
        x = [1, 2; 3];   ==> the rows or planes of this array differ in size
        x = [1, 2; f();  ==> expected ']', found ';'
        ",
    );
}

#[test]
fn bad_statements() {
    check_messages(
        "
        a == b;                ==> expected a statement, found an expression whose value is unused
        a + b = c;             ==> expected a variable before '='
        if a = b { }           ==> expected 'then' or '{', found '='
        for i in D f();        ==> expected 'do' or '{', found 'f'
        for a.b in D { }       ==> expected a name or a tuple of names before 'in'
        for D with (ref x) { } ==> a 'for' loop cannot have a 'with' clause
        begin with (x) f;      ==> expected a task intent such as 'ref x' or '+ reduce x', found 'x'
        label l f();           ==> expected a loop after the label, found 'f'
        select x { f(); }      ==> expected 'when' or 'otherwise', found 'f'
        try var x = f();       ==> expected a statement that is not a declaration, found 'var'
        ",
    );
}

#[test]
fn bad_declarations() {
    check_messages(
        "
        var int = 1;      ==> expected a name, found the reserved word 'int'
        var if = 1;       ==> expected a name, found 'if'
        private f();      ==> expected a declaration, found 'f'
        record R { f(); } ==> expected a field, a method or a type, found 'f'
        enum E { }        ==> expected a name, found '}'
        proc f() in { }   ==> 'in' is not an intent for a result
        use A, B only c;  ==> expected ';', found 'only'
        ",
    );
}

#[test]
fn an_increment_gets_advice() {
    let messages = [
        "a.chpl:1: error: syntax error: expected ';', found '++'",
        "a.chpl:1: note: Chapel has no '++'; write '+= 1'",
    ];
    check_recovery("i++; f;", "ERROR f", &messages);
}

#[test]
fn a_missing_semicolon_is_reported_on_its_own_line_and_loses_nothing() {
    let messages = [
        "a.chpl:1: error: syntax error: expected ';', found '{'",
        "a.chpl:3: error: syntax error: expected ';', found '}'",
    ];
    check_recovery("var x = 1\n\n{ f(x) }", "(var (x =1)) {(call f x)}", &messages);
}

#[test]
fn independent_errors_are_each_reported_once() {
    let text = "proc f() {
                  var D = {1..n,, 2};
                  g(1, (2 + 3);
                  h;
                }
                enum E { a b }
                select x {
                  when do f;
                  when 2 do g;
                }";
    let messages = [
        "a.chpl:2: error: syntax error: expected an expression, found ','",
        "a.chpl:3: error: syntax error: expected ')', found ';'",
        "a.chpl:6: error: syntax error: expected '}', found 'b'",
        "a.chpl:8: error: syntax error: expected an expression, found 'do'",
    ];
    check_recovery(text, "(proc f () {ERROR ERROR h}) ERROR (select x (when 2 {g}))", &messages);
}

#[test]
fn the_bodies_of_a_broken_statement_are_still_checked() {
    let messages = [
        "a.chpl:1: error: syntax error: expected 'then' or '{', found 'b'",
        "a.chpl:4: error: syntax error: expected an expression, found ';'",
    ];
    check_recovery("if a b {\n  f;\n} else {\n  x = ;\n}\ng;", "ERROR g", &messages);
}

#[test]
fn an_unclosed_string_costs_one_line() {
    let message = "a.chpl:1: error: syntax error: \
                   expected a quote to close this string, found the end of the line";
    check_recovery("f(\"a);\ng;", "ERROR g", &[message]);
}

#[test]
fn a_missing_brace_is_one_error_that_names_its_partner() {
    let messages = [
        "a.chpl:4: error: syntax error: expected '}', found the end of the file",
        "a.chpl:2: note: to match this '{'",
    ];
    let text = "module M {\n  record R {\n    var x;\n  f;\n";
    check_recovery(text, "(module M {(record R {(var (x)) f})})", &messages);
}

#[test]
fn a_stray_brace_is_skipped() {
    let message = "a.chpl:2: error: syntax error: expected a statement, found '}'";
    check_recovery("f;\n}\ng;", "f ERROR g", &[message]);
}
