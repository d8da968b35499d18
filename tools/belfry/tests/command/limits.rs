//! Short programs that ask for too much, and long ones that must compile.

use pretty_assertions::assert_eq;

use crate::support::{Printed, Project};

/// Runs `belfry` on `program` with 1 GiB of memory beside its stack.
fn under_a_cap(command: &str, program: &str) -> Printed {
    let script = format!("ulimit -v 2097152 -t 120; MALLOC_ARENA_MAX=1 $BELFRY {command} a.chpl");
    Project::new(program).shell(&script)
}

/// `count` copies of `text`, in which `#` is the copy's number and `@` is the next one's.
fn copies(count: usize, text: &str) -> String {
    let copy = |at: usize| text.replace('#', &at.to_string()).replace('@', &(at + 1).to_string());
    (0..count).map(copy).collect()
}

#[test]
fn what_passes_a_limit_is_refused_at_its_line() {
    let too_large = "this type has more than 65536 parts";
    let cases = [
        (&*copies(2000, "{"), "syntax error: this is nested more than 1000 levels deep"),
        ("proc f(param n) { f(n + 1); } f(1);", "'f' is instantiated more than 1000 levels deep"),
        (
            "record R { param n; var next: R(n + 1); } var r: R(0);",
            "'R' is instantiated more than 1000 levels deep",
        ),
        (
            "proc f(param n) { if n < 1 << 40 { f(2 * n); f(2 * n + 1); } } f(1);",
            "'f' takes the program past 100000 instantiations",
        ),
        ("class C { var c: owned C? = new C(); } new C();", "this expression depends on itself"),
        ("proc f(x) { f((x, x)); } f(1);", too_large),
        ("var t: 60000 * (60000 * int);", too_large),
        (&(copies(40, "record R# { var a, b: R@; }") + "type R40 = int; var r: R0;"), too_large),
        ("var t: 65537 * int;", "a tuple's size must be 1 to 65536, not 65537"),
        (
            "for param i in 1..60000 do for param j in 1..60000 {}",
            "the 'for param' loops of a procedure may have at most 65536 iterations",
        ),
        ("proc f(param s) { f(s + s); } f('a');", "a param string may have at most 16777216 bytes"),
        (
            &(copies(40, "inline proc f#() { f@(); f@(); }") + "proc f40() {} f0();"),
            "inline procedure 'f",
        ),
    ];
    for (program, message) in cases {
        under_a_cap("check", &format!("\n{program}"))
            .assert_refused(&[&format!("a.chpl:2: error: {message}")]);
    }
}

#[test]
fn long_literals_compile() {
    let program = format!(
        "enum Side {{ left, right }}
         const numbers = [{}], reals = [{}0], rows = [{}];
         writeln(+ reduce numbers, ' ', reals[599], ' ', reals.size, ' ', rows[599]);
         on here.gpus[0] {{ const there = [{}]; writeln(+ reduce there); }}",
        copies(100_000, "@, "),
        copies(600, "-#.5, "),
        copies(600, "(-#: int(16), 'é#', (#.25: real(32), Side.right, true), max(uint)), "),
        copies(1000, "@, "),
    );
    let printed = under_a_cap("run --gpu=cpu", &program);
    let row = "(-599, é599, (599.25, right, true), 18446744073709551615)";
    let expected = format!("5000050000 -599.5 601 {row}\n500500\n");
    assert_eq!(printed.stdout, expected, "{}", printed.stderr);
}

#[test]
fn long_sums_and_long_procedures_compile() {
    let program = format!(
        "config var x = 3;
         var A: [0..1000] int, large: 60000 * int;
         proc bump() {{ x += 1; return 0; }}
         writeln({sum}bump() + {sum}0);
         {steps}
         for round in 1..2 do if x > 0 {{ {more} }}
         while A[0] < 200 {{ {more} }}
         large[x] = 7;
         writeln(A[1000], ' ', A[0], ' ', large[x] + large[x + 1]);",
        sum = copies(5000, "x + "),
        steps = copies(1000, "A[@] = A[#] + 2;"),
        more = copies(40, "A[0] += 1;"),
    );
    let printed = under_a_cap("run --gpu=cpu", &program);
    assert_eq!(printed.stdout, "35000\n2000 200 7\n", "{}", printed.stderr);
}
