//! The flags and variables of `chpl`'s manual page.

use crate::support::{Project, assert_holds};

#[test]
fn idle_flags_take_their_values_and_missing_ones_say_so() {
    let project = Project::new("writeln(1);");
    project.belfry(
        "check --instantiate-max 512 a.chpl --no-nil-checks --comm=none --target-arch x86_64",
    );
    assert_holds(
        &project.belfry("check --warn-int-to-uint a.chpl").stderr,
        &["warning: not supported yet"],
    );
    for flag in ["--print-callgraph", "--static", "--target-arch=aarch64"] {
        project.try_belfry(&format!("a.chpl {flag}")).assert_refused(&["not supported yet"]);
    }
    project.try_belfry("a.chpl --no-such-thing").assert_refused(&["--no-such-thing"]);
}

#[test]
fn warnings_can_be_turned_off() {
    let project = Project::new("compilerWarning('look out');");
    assert_holds(&project.belfry("check a.chpl").stderr, &["look out"]);
    assert_eq!(project.belfry("check a.chpl --no-warnings").stderr, "");
}

#[test]
fn variables_stand_for_flags_that_are_not_given() {
    let project =
        Project::new("require 'n.h'; extern const N: int(32); writeln(boundsChecking, N);");
    project.write("second/n.h", "#define N 7");
    let run = |flag| {
        project
            .shell(&format!("CHPL_FAST=1 CHPL_INCLUDE_PATH=first:second $BELFRY run a.chpl {flag}"))
    };
    assert_eq!([run("").stdout, run("--checks").stdout], ["false7\n", "true7\n"]);
}

#[test]
fn an_executables_own_config_is_set_when_compiling() {
    let project = Project::new("writeln(dataParTasksPerLocale);");
    project.belfry("a.chpl -sdataParTasksPerLocale=3");
    assert_eq!(project.output_of("a"), "3\n");
    assert_eq!(project.run(project.path("a"), &["--dataParTasksPerLocale=5"]).stdout, "5\n");
}

#[test]
fn a_program_that_is_run_at_once_can_start_its_locales() {
    let printed =
        Project::new("writeln(numLocales);").shell("UCX_TLS=self,sm $BELFRY run a.chpl -- -nl 2");
    assert_eq!(printed.stdout, "2\n", "{}", printed.stderr);
}
