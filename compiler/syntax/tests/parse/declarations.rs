//! The shapes of declarations.

use crate::check_statements;

#[test]
fn variables() {
    check_statements(
        r#"
        var a, b: int, c = 1;        ==> (var (a) (b :int) (c =1))
        config const n = 1;          ==> (config const (n =1))
        const ref (a, (_, b)) = t;   ==> (constref ((a (_ b)) =t))
        var A: [D] int = noinit;     ==> (var (A :([D] int) =noinit))
        private config type t = int; ==> private (config type (t =int))
        extern "c" var x: int;       ==> ((extern "c") var (x :int))
        "#,
    );
}

#[test]
fn procedures() {
    check_statements(
        r#"
        proc f { }                                    ==> (proc f {})
        proc f() do return 1;                         ==> (proc f () {(return 1)})
        inline iter ref R.these() ref { }             ==> (inline iter ref R these () ref {})
        override proc (owned C).f(): int throws;      ==> (override proc (owned C) f () :int throws)
        proc f(): proc(): int { }                     ==> (proc f () :(proc () :int) {})
        proc f() lifetime a < b, return a where c { } ==> (proc f () where c lifetime {})
        proc init=(other) { }                         ==> (proc init= ((other)) {})
        operator R.<=>(a, b) { }                      ==> (operator R <=> ((a) (b)) {})
        operator :(a, type t) { }                     ==> (operator : ((a) (type t)) {})
        pragma "p" export name proc f() { }           ==> p ((export name) proc f () {})
        "#,
    );
}

#[test]
fn formals() {
    check_statements(
        "
        proc f(const in a: int = 1);    ==> (proc f ((constin a :int =1)))
        proc f(a: [D], b: []): [E] [F]; ==> (proc f ((a :([D])) (b :([]))) :([E] ([F])))
        proc f(a: int ...?k, b...);     ==> (proc f ((a :int ...?k) (b ...)))
        proc f((a, b): 2 * int);        ==> (proc f (((a b) :(* 2 int))))
        ",
    );
}

#[test]
fn types() {
    check_statements(
        r#"
        class C: P(int), I { var x; }       ==> (class C (call P int) I {(var (x))})
        extern "struct s" record S { }      ==> ((extern "struct s") record S {})
        union U { forwarding var x; }       ==> (union U {(forwarding (var (x)))})
        record R { forwarding x except f; } ==> (record R {(forwarding x (except f))})
        enum E { a = 1, @unstable b, }      ==> (enum E (a 1) (b))
        interface I(T) { proc f(); }        ==> (interface I T {(proc f ())})
        int implements I; implements I(R);  ==> (implement int I) (implement (call I R))
        "#,
    );
}

#[test]
fn modules() {
    check_statements(
        r#"
        prototype module M { require "a.h"; }   ==> (prototype module M {(require "a.h")})
        include private module M;               ==> private (include M)
        public use A.B as _, C;                 ==> public (use (A B as _) (C))
        use A only;                             ==> (use (A (only)))
        use A only a as b, +;                   ==> (use (A (only (a b) (+))))
        use A except *;                         ==> (use (A (except *)))
        import super.A.{a, b as c}, B.+;        ==> (import (super A (only (a) (b c))) (B +))
        extern { f() { '}'; "}"; /* } */ } } g; ==> (extern  f() { '}'; "}"; /* } */ } ) g
        "#,
    );
}

#[test]
fn spellings_of_chapel_1_28() {
    check_statements(
        r#"
        proc f() return x;          ==> (proc f () {(return x)})
        proc +(a, b) { }            ==> (proc + ((a) (b)) {})
        var done$: single bool;     ==> (var (done$ :(single bool)))
        deprecated "why" proc f { } ==> @(deprecated "why") (proc f {})
        "#,
    );
}
