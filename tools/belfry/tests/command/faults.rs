//! When the machine, a tool or the user stops a compile or a program.

use pretty_assertions::assert_eq;

use crate::support::{DOUBLING, Project};

/// With an earlier executable `a`, and a folder `tmp` for temporary files.
fn built_before() -> Project {
    let project = Project::new(DOUBLING);
    project.write("a", "the previous executable");
    project.shell("mkdir tmp bin");
    project
}

#[track_caller]
fn assert_untouched(project: &Project) {
    assert_eq!(project.text("a"), "the previous executable");
    assert_eq!(project.list("."), ["a", "a.chpl", "bin", "tmp"]);
    assert_eq!(project.list("tmp"), [""; 0]);
}

#[test]
fn a_failed_compile_leaves_things_as_they_were() {
    let project = built_before();
    let cases = [
        ("$BELFRY a.chpl -lno-such-library", "linking failed"),
        ("PATH=$PWD/bin $BELFRY a.chpl", "cannot run 'cc', which links the executable"),
        ("CHPL_CUDA_PATH=bin $BELFRY a.chpl --gpu=nvidia", "which has no"),
        ("$BELFRY a.chpl --gpu=cpu -o absent/a", "cannot write 'absent/a'"),
        // A limit on a file's size fails a write as a full disk does.
        ("ulimit -f 1; $BELFRY a.chpl --gpu=cpu", "cannot write"),
        ("ulimit -f 1; $BELFRY a.chpl --emit=par -o a", "cannot write 'a'"),
        ("$BELFRY a.chpl --emit=par >/dev/full", "No space left on device"),
    ];
    for (command, message) in cases {
        project.shell(&format!("export TMPDIR=$PWD/tmp; {command}")).assert_refused(&[message]);
        assert_untouched(&project);
    }
}

#[test]
fn a_missing_header_is_named_at_its_require() {
    let printed = Project::new("require 'math.h';\nrequire 'absent.h';").try_belfry("check a.chpl");
    printed.assert_refused(&["a.chpl:2: error: ", "absent.h"]);
}

#[test]
fn an_interrupted_compile_leaves_things_as_they_were() {
    let project = built_before();
    // A linker that signals the compiler, and lasts as long as that does.
    project.write(
        "bin/cc",
        "#!/bin/sh\nkill -$SIGNAL $PPID\nwhile kill -0 $PPID; do sleep 0.01; done",
    );
    for (signal, status) in [("INT", "130\n"), ("TERM", "143\n"), ("HUP", "129\n")] {
        let settings = format!("--default-signal SIGNAL={signal} PATH=$PWD/bin:$PATH TMPDIR=tmp");
        let script = format!("chmod +x bin/cc; env {settings} $BELFRY a.chpl --gpu=cpu; echo $?");
        assert_eq!(project.shell(&script).stdout, status);
        assert_untouched(&project);
    }
}

#[test]
fn the_output_never_replaces_a_source_or_what_is_not_a_file() {
    let project = Project::new("require 'b.h'; use M;");
    for (name, text) in [("M.chpl", "module M {}"), ("other.chpl", ""), ("b.h", ""), ("c.c", "")] {
        project.write(name, text);
    }
    for output in ["a.chpl", "./M.chpl", "other.chpl", "b.h", "c.c"] {
        let refusal = format!("the output would overwrite the source file '{output}'");
        project.try_belfry(&format!("a.chpl c.c -o {output}")).assert_refused(&[&refusal]);
    }
    let script = "mkfifo pipe; cat pipe >copy & $BELFRY M.chpl -o pipe && wait && test -p pipe";
    assert!(project.shell(script).succeeded);
    assert!(project.read("copy").starts_with(b"\x7fELF"));
}

#[test]
fn compiles_at_the_same_time_give_the_same_bytes() {
    let project =
        Project::new(&format!("extern proc abs(x: int(32)): int(32); abs(1); {DOUBLING}"));
    for flags in ["--fast", "-g"] {
        let compile = format!("$BELFRY a.chpl --gpu-arch=sm_80 {flags} -o $name");
        let printed = project.shell(&format!("for name in one one two; do {compile} & done; wait"));
        assert_eq!(printed.stderr, "");
        assert!(project.read("one") == project.read("two"), "with {flags}");
        assert_eq!(project.output_of("one"), "2 4 6\n");
    }
    assert_eq!(project.list("."), ["a.chpl", "one", "two"]);
}

#[test]
fn a_compiler_that_nobody_listens_to_carries_on() {
    let project = Project::new("writeln(1);");
    project.write("wrong.chpl", "x;");
    let script = "$BELFRY a.chpl --print-commands --time-passes >/dev/full 2>&1; echo $?; ./a
                  $BELFRY check wrong.chpl 2>/dev/full; echo $?";
    assert_eq!(project.shell(script).stdout, "0\n1\n1\n");
}

const MISHAPS: &str = r#"
config const mishap = "", size = 1 << 50;
proc endless(n: int): int do return if n < 0 then n else endless(n + 1) ^ endless(n + 2);
proc wide(n: int): int {
  var page: 3000 * int;
  page[n % 3000] = n;
  return if n < 0 then n else wide(n + 1) + page[size % 3000];
}
iter deep() { yield endless(0); }
writeln("before");
select mishap {
  when "main" do writeln(endless(0));
  when "wide" do writeln(wide(0));
  when "task" { var done: sync int; begin done.writeEF(endless(0)); writeln(done.readFE()); }
  when "forall" { var A: [1..100_000] int; forall a in A do a = endless(0); }
  when "iterator" do for (i, j, k) in zip(1..2, deep(), deep()) do writeln(j + k);
  when "array" { var A: [1..size] real; writeln(A[1]); }
  when "square" { var A: [1..size, 1..size] real; writeln(A[1, 1]); }
  when "gpu" do on here.gpus[0] { var A: [1..size] real; writeln(A[1]); }
  when "address" { var A: [1..1] int; writeln(A[size]); }
  when "division" do writeln(1000 / (size >> 60));
  when "output" do while true do writeln("more");
}
"#;

#[test]
fn a_program_that_cannot_go_on_says_why_after_its_output() {
    let project = Project::new(MISHAPS);
    project.belfry("a.chpl --gpu=cpu --no-checks");
    let cases = [
        ("main wide task forall iterator", "error: stack overflow"),
        ("array square gpu", "'A'"),
        ("address", "error: the program used memory that is not its own"),
        ("division", "error: an integer division by zero"),
    ];
    for (mishaps, message) in cases {
        for mishap in mishaps.split(' ') {
            let printed = project.shell(&format!("ulimit -c 0; ./a --mishap={mishap}"));
            printed.assert_refused(&[message]);
            assert_eq!(printed.stdout, "before\n", "{mishap}");
        }
    }
    let full = "error: cannot write to standard output: No space left on device";
    project.shell("./a >/dev/full").assert_refused(&[full]);
    let closed = project.shell("./a --mishap=output | head -1; echo ${PIPESTATUS[0]}");
    assert_eq!((&*closed.stdout, &*closed.stderr), ("before\n141\n", ""));
}

const ENDINGS: &str = r#"
use IO;
config const ending = "", path = "kept";
class holder { var writer = openWriter("leaked"); }
proc endless(n: int): int do return if n < 0 then n else endless(n + 1) ^ endless(n + 2);
const writer = openWriter(path), leaked = new unmanaged holder();
writer.write("data");
writer.writeBits(0b0100001, 7);
leaked.writer.write("more");
var A: [1..1] int;
select ending {
  when "halt" do halt("stop");
  when "exit" do exit(0);
  when "check" do A[ending.size] = 1;
  when "error" do throw new Error();
  when "task" do sync begin halt();
  when "kernel" do on here.gpus[0] do foreach i in 1..1 do assert(i == 0);
  when "overflow" do writeln(endless(0));
  when "pipe" do while true do writeln("more");
}
"#;

#[test]
fn however_a_program_ends_its_open_writers_are_flushed() {
    let project = Project::new(ENDINGS);
    project.belfry("a.chpl --gpu=cpu");
    for ending in ["none", "halt", "exit", "check", "error", "task", "kernel", "overflow"] {
        let printed = project.shell(&format!("rm -f kept leaked; ./a --ending={ending}"));
        assert_eq!(printed.succeeded, ["none", "exit"].contains(&ending), "{ending}");
        assert_eq!([project.text("kept"), project.text("leaked")], ["dataB", "more"], "{ending}");
    }
    let closed = project.shell("./a --ending=pipe | head -1; echo ${PIPESTATUS[0]}; cat kept");
    assert_eq!(closed.stdout, "more\n141\ndataB");
    let full = "error: cannot write to '/dev/full': No space left on device";
    project.shell("./a --ending=exit --path=/dev/full").assert_refused(&[full]);
    assert_eq!(project.text("leaked"), "more");
}

const EXCESSES: &str = r#"use Collectives, List;
config const excess = "", n = 1000;
class node { var next: unmanaged node?; }
iter deep(n: int): int { if n == 0 then yield 0; else for i in deep(n - 1) do yield i; }
var head: unmanaged node?, text = "x", numbers: list(int), words: list(string);
var started: atomic int, go: sync bool, meeting = new barrier(n);
select excess {
  when "objects" do while true do head = new unmanaged node(head);
  when "string" do while true do text += text;
  when "list" do while true do numbers.pushBack(1);
  when "words" do for i in 1.. do words.pushBack(i: string * 100);
  when "iterators" do writeln(+ reduce deep(n));
  when "sync" do coforall 1..n { if started.fetchAdd(1) == n - 1 then go.writeEF(true); go.readFF(); }
  when "atomic" do coforall 1..n { started.add(1); started.waitFor(n); }
  when "barrier" do coforall 1..n do meeting.barrier();
  when "independent" do coforall 1..n { started.add(1); currentTask.yieldExecution(); }
}
"#;

#[test]
fn running_out_of_memory_or_threads_is_an_error_at_its_line() {
    let project = Project::new(EXCESSES);
    project.belfry("a.chpl --gpu=cpu --fast");
    let run =
        |excess| project.shell(&format!("ulimit -d 400000; timeout 60 ./a --excess={excess}"));
    let (memory, threads) = ("error: out of memory", "error: the system refuses more than");
    for (excess, line, message) in [
        ("objects", 8, memory),
        ("string", 9, memory),
        ("list", 10, memory),
        ("words", 11, memory),
        ("iterators", 4, memory),
        ("sync", 13, threads),
        ("atomic", 14, threads),
        ("barrier", 15, threads),
    ] {
        run(excess).assert_refused(&[&format!("a.chpl:{line}: {message}")]);
    }
    assert!(run("independent").succeeded);
}

#[test]
fn a_compiler_that_runs_out_of_memory_says_so() {
    let project = built_before();
    project.write("a.chpl", "for param i in 1..60_000 do writeln(i, i + 0.5, (i, i));");
    // The limit leaves 60 MiB beside the compiler's stack.
    let printed = project.shell("ulimit -d 1110000; TMPDIR=$PWD/tmp $BELFRY a.chpl --gpu=cpu");
    printed.assert_refused(&["error: the compiler ran out of memory"]);
    assert_eq!(printed.stderr.lines().count(), 1, "{}", printed.stderr);
    assert_untouched(&project);
}
