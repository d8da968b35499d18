//! `-g`, as gdb shows it.

use crate::support::{Project, assert_holds};

const PROGRAM: &str = r#"record point { var x: real; var tag: uint(16); }
config const n = 3;
proc bump(ref counter: int, amount: int) {
  counter += amount;
}
proc scale(x: real, factor: real) {
  var product = x * factor;
  return product + 1;
}
proc main() {
  var count = 40;
  writeln("start");
  bump(count, 2);
  const p = new point(1.5, 65535), mixed = (-3, true), same = (0.5, 1.5), name = "bell";
  var H: [5..7] int = [10, 20, 30];
  for i in 1..2 {
    const count = -i;
    writeln(count);
  }
  for param k in 1..2 {
    var unrolled = 10 * k;
    writeln(unrolled);
  }
  on here.gpus[0] {
    var A: [1..n] real;
    forall i in n..n {
      const square = i * i;
      A[i] = scale(square, p.x);
      A[i] += 1;
    }
  }
}"#;

/// What gdb prints for `commands`, which semicolons separate.
fn debug(flags: &str, commands: &str) -> String {
    let project = Project::new(PROGRAM);
    project.belfry(&format!("a.chpl --gpu=cpu {flags}"));
    let mut arguments = vec!["-nx", "-batch", "-ex", "set environment CHPL_GPU=cpu", "a"];
    arguments.extend(commands.split("; ").flat_map(|command| ["-ex", command]));
    let printed = project.run("gdb", &arguments);
    printed.stdout + &printed.stderr
}

#[test]
fn stepping_enters_the_users_procedures_and_passes_over_the_library() {
    let session = debug("-g", "break a.chpl:11; run; step; step; step; backtrace 2; finish; next");
    let lines = ["\n11\t  var count", "\n12\t  writeln", "\n13\t  bump", "\n4\t  counter +="];
    assert_holds(&session, &lines);
    assert_holds(&session, &["#0  bump", ": 40, amount=2) at a.chpl:4", "main () at a.chpl:13"]);
    assert!(!session.contains("$BELFRY"), "{session}");
}

#[test]
fn variables_have_their_names_types_and_scopes() {
    let session = debug(
        "-g",
        "break a.chpl:16; break a.chpl:18; break a.chpl:22; run; print count; print n; print p; \
         print mixed; print same[1]; print name._data; print H.dims[0].low; print *H.data@3; \
         whatis p; whatis p.tag; delete 1; continue; print count; print i; delete 2; \
         continue; print unrolled; next; next; print unrolled; print count; print i",
    );
    let outer = ["= 42\n", "= 3\n", "= {x = 1.5, tag = 65535}", "= {_0 = -3, _1 = true}", "= 1.5"];
    let rest = ["\"bell\"", "= 5\n", "= {10, 20, 30}", "type = point", "type = uint(16)"];
    let inner = ["= -1\n", "= 1\n", "= 10\n", "= 20\n", "= 42\n", "No symbol \"i\""];
    assert_holds(&session, &[&outer[..], &rest, &inner].concat());
}

#[test]
fn a_kernel_shows_its_callees_and_what_it_captures() {
    let session = debug(
        "-g",
        "break a.chpl:8; break a.chpl:29; run; backtrace 2; print product; continue; \
         print i; print square; print p.x; print A.data[2]",
    );
    let calls = ["#0  scale (x=9, factor=1.5) at a.chpl:8", "a_line_26_", "at a.chpl:28"];
    let values = ["= 13.5\n", "= 3\n", "= 9\n", "= 1.5\n", "= 14.5\n"];
    assert_holds(&session, &[&calls[..], &values].concat());
}

#[test]
fn with_fast_there_are_lines_and_no_variables() {
    let session = debug("-g --fast", "break a.chpl:12; run; info locals");
    assert_holds(&session, &["at a.chpl:12\n12\t  writeln", "No locals."]);
}
