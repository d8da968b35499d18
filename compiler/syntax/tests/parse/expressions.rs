//! The shapes and spans of expressions.

use belfry_syntax::ast::{ExprKind, StmtKind};
use pretty_assertions::assert_eq;

use crate::print::Print;
use crate::{check_expressions, parse_expression, parse_valid};

/// The specification's binary operators, from the loosest level to the tightest.
const LEVELS: &str = "by # align, ||, &&, == !=, < <= > >=, .. ..<, + -, |, ^, &, << >>, \
                      * / %, dmapped, **, :";

#[test]
fn every_pair_of_binary_operators_groups_by_the_table() {
    let levels = LEVELS.split(", ").enumerate();
    let operators: Vec<_> =
        levels.flat_map(|(level, row)| row.split(' ').map(move |op| (op, level))).collect();
    for &(first, first_level) in &operators {
        for &(second, second_level) in &operators {
            // `a < b < c` is an error.
            if [first, second].iter().all(|op| ["<", "<=", ">", ">="].contains(op)) {
                continue;
            }
            let grouped = if second_level > first_level || (first, second) == ("**", "**") {
                format!("a {first} (b {second} c)")
            } else {
                format!("(a {first} b) {second} c")
            };
            let bare = parse_expression(&format!("a {first} b {second} c"));
            assert_eq!(bare.print(), parse_expression(&grouped).print());
        }
    }
}

#[test]
fn prefix_operators() {
    check_expressions(
        "
        -a ** b     ==> (- (** a b))
        -a * b      ==> (- (* a b))
        -a % b + c  ==> (+ (- (% a b)) c)
        -a << b     ==> (<< (- a) b)
        a ** -b * c ==> (** a (- (* b c)))
        a / -b / c  ==> (/ a (- (/ b c)))
        !a * b      ==> (* (! a) b)
        !a == b     ==> (== (! a) b)
        ~a ** b     ==> (~ (** a b))
        !a.b!       ==> (! ((. a b) !))
        --a         ==> (- (- a))
        ",
    );
}

#[test]
fn casts() {
    check_expressions(
        "
        x: real * 2           ==> (* (: x real) 2)
        -1: uint              ==> (- (: 1 uint))
        1: real(32) / y       ==> (/ (: 1 (call real 32)) y)
        2 ** n: int           ==> (** 2 (: n int))
        x: y.type: string     ==> (: (: x (. y type)) string)
        x: owned C?: borrowed ==> (: (: x (owned (C ?))) borrowed)
        ",
    );
}

#[test]
fn reductions_and_scans() {
    check_expressions(
        "
        + reduce A * B                   ==> (* (reduce + A) B)
        + reduce A ** 2                  ==> (reduce + (** A 2))
        + reduce A: real / n             ==> (/ (reduce + (: A real)) n)
        2 * max reduce A                 ==> (* 2 (reduce max A))
        a + + scan A                     ==> (+ a (scan + A))
        ! && reduce A                    ==> (! (reduce && A))
        minloc reduce zip(A, D)          ==> (reduce minloc (zip A D))
        + reduce [i in D] A[i]: real * 2 ==> (reduce + (bracket i D (* (: (index A i) real) 2)))
        ",
    );
}

#[test]
fn ranges() {
    check_expressions(
        "
        1..n                  ==> (1 .. n)
        0..<n - 1             ==> (0 ..< (- n 1))
        0..#n by 2            ==> (by (# (0 ..) n) 2)
        1..-1 by -1           ==> (by (1 .. (- 1)) (- 1))
        A[.., ..n, ..<n, 1..] ==> (index A (..) (.. n) (..< n) (1 ..))
        1.5..2.5              ==> (real(1.5) .. real(2.5))
        1..10by 2             ==> (by (1 .. 10) 2)
        ",
    );
}

#[test]
fn forms_that_extend_to_the_right() {
    check_expressions(
        "
        1 + if a then b else c + d          ==> (+ 1 (if a b (+ c d)))
        if a then b else if c then d else e ==> (if a b (if c d e))
        for i in D do i..n by 2             ==> (for i D (by (i .. n) 2))
        forall (a, _) in zip(A, B) do a     ==> (forall (a _) (zip A B) a)
        foreach D do 0                      ==> (foreach D 0)
        [i in D] if p then i                ==> (bracket i D (if p i))
        [i in D] if p then i else -i        ==> (bracket i D (if p i (- i)))
        let a = 1, b = 2 in a + b           ==> (let (a =1) (b =2) (+ a b))
        try! f() + 1                        ==> (try ! (+ (call f) 1))
        ",
    );
}

#[test]
fn brackets_and_braces() {
    check_expressions(
        "
        [1, 2,]                       ==> (array 1 2)
        [1, 2] - x                    ==> (- (array 1 2) x)
        [1, 2].size                   ==> (. (array 1 2) size)
        [D] real                      ==> ([D] real)
        [1..n, D] [E] 3 * int         ==> ([(1 .. n) D] ([E] (* 3 int)))
        [D] (int, real)               ==> ([D] (tuple int real))
        [?D]                          ==> ([?D])
        [] ?t                         ==> ([] ?t)
        [i in D] -i                   ==> (bracket i D (- i))
        [i in D] [1..i] int           ==> (bracket i D ([(1 .. i)] int))
        [a => 1, b => 2,]             ==> (map (a 1) (b 2))
        [1, 2, 3; 4, 5, 6]            ==> (array [2, 3] 1 2 3 4 5 6)
        [1, 2;]                       ==> (array [1, 2] 1 2)
        [1; 2; 3;; 4; 5; 6]           ==> (array [2, 3, 1] 1 2 3 4 5 6)
        {1..n, 1..m} dmapped Block(D) ==> (dmapped (domain (1 .. n) (1 .. m)) (call Block D))
        ",
    );
}

#[test]
fn calls_and_tuples() {
    check_expressions(
        r#"
        a.b(c, d = 1)[e]         ==> (index (call (. a b) c d=1) e)
        (a)                      ==> a
        (a,)                     ==> (tuple a)
        f((...t), (a, b,))       ==> (call f (... t) (tuple a b))
        1.max                    ==> (. 1 max)
        __primitive("add", a, b) ==> (primitive add a b)
        "#,
    );
}

#[test]
fn types() {
    check_expressions(
        "
        domain(2)                     ==> (call domain 2)
        index(D)                      ==> (call index D)
        sparse subdomain(D) dmapped L ==> (dmapped (sparse (call subdomain D)) L)
        2 * atomic int                ==> (* 2 (atomic int))
        borrowed?                     ==> (borrowed ?)
        unmanaged class?              ==> (unmanaged (class ?))
        R(?, ?t)                      ==> (call R ? ?t)
        T implements I                ==> (implements T I)
        ",
    );
}

#[test]
fn new_takes_its_last_call_and_leaves_what_follows() {
    check_expressions(
        "
        new R(1, b = 2)        ==> (new R 1 b=2)
        new owned M.C(int)(1)  ==> (new (owned (call (. M C) int)) 1)
        new C?(1)              ==> (new (C ?) 1)
        new C(1)?              ==> ((new C 1) ?)
        new C()!.x             ==> (. ((new C) !) x)
        new C().t(1)           ==> (call (. (new C) t) 1)
        (new C()).f()          ==> (call (. (new C) f))
        new shared (f())(1): D ==> (: (new (shared (call f)) 1) D)
        ",
    );
}

#[test]
fn anonymous_procedures_and_their_types() {
    check_expressions(
        "
        proc(x, y: int) { return x; } ==> (proc ((x) (y :int)) {(return x)})
        proc(x) => x + 1              ==> (proc ((x)) {(return (+ x 1))})
        proc(R, int, ref: T): int     ==> (proc ((_ :R) (_ :int) (ref _ :T)) :int)
        ",
    );
}

#[test]
fn old_keywords_are_also_names() {
    check_expressions(
        "
        lambda(x: int): int { return x; } ==> (proc ((x :int)) :int {(return x)})
        lambda(i): real                   ==> (: (call lambda i) real)
        single int                        ==> (single int)
        single * done$                    ==> (* single done$)
        ",
    );
}

#[test]
fn a_span_covers_the_parentheses_of_its_operands_but_not_its_own() {
    let text = "/* é */ x = ((a + b) * f(c)) ; // done";
    let statement = &parse_valid(text).statements[0];
    let StmtKind::Assign { value, .. } = &statement.kind else { panic!("{statement:?}") };
    let ExprKind::Binary { left, right, .. } = &value.kind else { panic!("{value:?}") };
    let covered = [statement.span, value.span, left.span, right.span].map(|it| &text[it.range()]);
    assert_eq!(covered, ["x = ((a + b) * f(c)) ;", "(a + b) * f(c)", "a + b", "f(c)"]);
}
