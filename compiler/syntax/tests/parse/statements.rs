//! The shapes of statements.

use crate::check_statements;

#[test]
fn assignments() {
    check_statements(
        "
        (a, _) = f();         ==> (= (tuple a _) (call f))
        a **= 2; b &&= c;     ==> (**= a 2) (&&= b c)
        a <=> b; s reduce= x; ==> (swap a b) (reduce s x)
        init this; init = 1;  ==> (init this) (= init 1)
        ",
    );
}

#[test]
fn branches() {
    check_statements(
        "
        if a then if b then f; else g;            ==> (if a {(if b {f} {g})})
        if a { f; } else if b then g; else { h; } ==> (if a {f} {(if b {g} {h})})
        if a then { f; }                          ==> (if a {f})
        if lambda(i) { }                          ==> (if (call lambda i) {})
        if var c = e { }                          ==> (if (var c e) {})
        select x { when 1, 2 do f; otherwise g; } ==> (select x (when 1 2 {f}) (when {g}))
        select x { otherwise do { g; } }          ==> (select x (when {g}))
        ",
    );
}

#[test]
fn loops() {
    check_statements(
        "
        for i in 1..n do { f; }               ==> (for i (1 .. n) {f})
        for i in 1.. { }                      ==> (for i (1 ..) {})
        for i in {1..n} { }                   ==> (for i (domain (1 .. n)) {})
        for x in [1, 2] { }                   ==> (for x (array 1 2) {})
        for param i in r { }                  ==> (forparam i r {})
        coforall 1..n do f;                   ==> (coforall (1 .. n) {f})
        while const c = e do continue;        ==> (while (c e) {(continue)})
        do f; while a;                        ==> (do {f} a)
        label l while a do break l;           ==> (label l (while a {(break l)}))
        @gpu.blockSize(64) foreach i in D { } ==> @(gpu.blockSize 64) (foreach i D {})
        ",
    );
}

#[test]
fn statements_that_start_with_a_bracket() {
    check_statements(
        "
        [i in D] A[i] = 0;        ==> (bracket i D {(= (index A i) 0)})
        [(i, j) in D] (a, b) = t; ==> (bracket (i j) D {(= (tuple a b) t)})
        [D] f();                  ==> (bracket D {(call f)})
        [a, b].f();               ==> (call (. (array a b) f))
        {1..n}.f();               ==> (call (. (domain (1 .. n)) f))
        { f; } [D] { }            ==> {f} (bracket D {})
        ",
    );
}

#[test]
fn task_intents() {
    check_statements(
        "
        forall D with (+ reduce s, max reduce m) { } ==> (forall D (with + s) (with max m) {})
        [i in D with (ref this)] f;               ==> (bracket i D (with ref this) {f})
        begin with (const in a, const b) f;       ==> (begin (with constin a) (with const b) {f})
        forall D with (var t: T, const c = 1) { } ==> (forall D (own var t :T) (own const c =1) {})
        ",
    );
}

#[test]
fn tasks_and_locality() {
    check_statements(
        "
        on here.gpus[0] do f;    ==> (on (index (. here gpus) 0) {f})
        on l var x = 1;          ==> (on l (var (x =1)))
        sync cobegin { f; g; }   ==> (sync {(cobegin {f g})})
        local { } serial a do f; ==> (local {}) (serial a {f})
        ",
    );
}

#[test]
fn errors_and_resources() {
    check_statements(
        "
        try! f();                        ==> (try ! {(call f)})
        try { } catch e: E { } catch { } ==> (try {} (catch e E {}) (catch {}))
        try { } catch (e) { }            ==> (try {} (catch e {}))
        throw new E();                   ==> (throw (new E))
        defer delete a, b;               ==> (defer {(delete a b)})
        manage m as const ref r, n do f; ==> (manage (m constref r) (n) {f})
        ",
    );
}
