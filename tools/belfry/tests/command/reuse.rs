//! `belfry run` reuses a build, and never a stale one.

use pretty_assertions::assert_eq;

use crate::support::{DOUBLING, Project};

/// What the program prints, and whether its code was generated anew.
#[track_caller]
fn run(project: &Project, before: &str, flags: &str) -> (String, bool) {
    let printed = project.shell(&format!("{before} $BELFRY run --time-passes a.chpl {flags}"));
    assert!(printed.succeeded, "{}", printed.stderr);
    (printed.stdout.trim_end().to_owned(), printed.stderr.contains(" host code\n"))
}

fn built(output: &str) -> (String, bool) {
    (output.to_owned(), true)
}

fn reused(output: &str) -> (String, bool) {
    (output.to_owned(), false)
}

#[test]
fn a_change_of_flag_module_or_search_path_is_seen() {
    let project =
        Project::new("use M; config param p = 1; config const c = 0; writeln(m + p + c);");
    project.shell("mkdir far near; echo 'param m = 10;' >far/M.chpl");
    let path = "CHPL_MODULE_PATH=near:far";
    assert_eq!(run(&project, path, ""), built("11"));
    assert_eq!(run(&project, path, "-- --c=100"), reused("111"));
    assert_eq!(run(&project, path, "--no-cache"), built("11"));
    assert_eq!(run(&project, path, "-sp=2"), built("12"));
    assert_eq!(run(&project, path, "--disable=all"), built("11"));
    project
        .shell("cp -p far/M.chpl old; echo 'param m = 20;' >far/M.chpl; touch -r old far/M.chpl");
    assert_eq!(run(&project, path, ""), built("21"));
    project.write("near/M.chpl", "param m = 30;");
    assert_eq!(run(&project, path, ""), built("31"));
    assert_eq!(run(&project, "CHPL_MODULE_PATH=far", ""), reused("21"));
}

#[test]
fn a_change_of_header_or_library_is_seen() {
    let project = Project::new(
        "require 'a.h', '-lb'; extern const N: int; extern proc b(): int; writeln(N + b());",
    );
    let library = |value: u32| {
        project.write("b.c", format!("long b(void) {{ return {value}; }}"));
        project.shell("cc -c b.c && ar r libb.a b.o");
    };
    project.write("a.h", "#include \"inner.h\"\nlong b(void);\n");
    project.write("inner.h", "#define N 1\n");
    library(10);
    assert_eq!(run(&project, "", "-L."), built("11"));
    project.write("inner.h", "#define N 2\n");
    library(20);
    assert_eq!(run(&project, "", "-L."), reused("22"));
}

#[test]
fn a_change_of_tool_or_target_is_seen() {
    let project = Project::new(DOUBLING).with_ptxas("");
    assert_eq!(run(&project, "", ""), built("2 4 6"));
    assert_eq!(run(&project, "", ""), reused("2 4 6"));
    assert_eq!(run(&project, "CHPL_GPU_ARCH=sm_86", ""), built("2 4 6"));
    assert_eq!(run(&project, "echo >>$CHPL_CUDA_PATH/bin/ptxas;", ""), built("2 4 6"));
    assert_eq!(run(&project, "cp $BELFRY other; BELFRY=./other;", ""), built("2 4 6"));
}

#[test]
fn a_damaged_or_impossible_cache_costs_only_time() {
    let project = Project::new("writeln(1);");
    assert_eq!(run(&project, "", ""), built("1"));
    assert_eq!(run(&project, "truncate -s -1 $XDG_CACHE_HOME/belfry/*/*;", ""), built("1"));
    assert_eq!(run(&project, "", ""), reused("1"));
    assert_eq!(run(&project, "XDG_CACHE_HOME=$PWD/a.chpl", ""), built("1"));
}
