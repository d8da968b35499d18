//! `belfry run` and `belfry test` in a Mason package, and tests that check themselves.

use crate::support::{Project, assert_holds};

fn unit_test(expected: i32) -> String {
    format!(
        "use UnitTest, Areas;
         proc squares(test: borrowed Test) throws {{ test.assertEqual(area(3), {expected}); }}
         UnitTest.main();"
    )
}

fn package() -> Project {
    let project = Project::new("");
    let manifest = "[brick]\nname = 'areas'\ncompopts = '-sscale=2'\nexecopts = '--side=5'\n";
    project.write(
        "areas/Mason.toml",
        format!("{manifest}[dependencies]\npowers = {{ path = '../powers' }}"),
    );
    project.write(
        "areas/src/areas.chpl",
        "module Areas {
           use Powers;
           config param scale = 1;
           config const side = 1;
           proc area(x: int) do return scale * square(x);
           proc main() do writeln(area(side));
         }",
    );
    project.write("powers/Mason.toml", "\u{feff}[brick]\r\nname = 'powers'\r\n");
    project.write("powers/src/powers.chpl", "module Powers { proc square(x) do return x * x; }");
    project
}

#[test]
fn it_runs_with_its_options_and_dependencies_from_any_of_its_folders() {
    let project = package();
    assert_eq!(project.shell("cd areas/src && $BELFRY run").stdout, "50\n");
    assert_eq!(project.shell("cd areas && $BELFRY run -sscale=3 -- --side=2").stdout, "12\n");
}

#[test]
fn its_tests_pass_or_fail_by_their_own_checks() {
    let project = package();
    project.write("areas/test/right.chpl", unit_test(18));
    project.write("areas/test/wrong.chpl", unit_test(9));
    project.write("areas/test/plain.chpl", "use Areas; assert(area(1) == 3);");
    let report = project.shell("cd areas && $BELFRY test").stdout;
    assert_holds(
        &report,
        &["FAIL test/plain", "pass test/right", "FAIL test/wrong", "1 passed, 2 failed"],
    );
    assert!(project.shell("cd areas && $BELFRY test test/right.chpl").succeeded);
}

#[test]
fn what_is_wrong_with_it_is_named() {
    let project = package();
    project.try_belfry("run").assert_refused(&["no Mason package"]);
    project
        .shell("rm -r powers; cd areas && $BELFRY run")
        .assert_refused(&["Mason.toml", "'powers' is not at"]);
    project.write("areas/Mason.toml", "[brick]\nname = areas");
    project.shell("cd areas && $BELFRY check").assert_refused(&["Mason.toml", "line 2"]);
}

#[test]
fn a_folders_pretest_runs_first() {
    let project = Project::new("use Made; writeln(made);");
    project.write("a.good", "4\n");
    project.write("PRETEST", "#!/bin/sh\necho 'const made = 4;' > Made.chpl\n");
    assert_holds(&project.shell("chmod +x PRETEST && $BELFRY test a.chpl").stdout, &["1 passed"]);
}
