//! `--report-gpu`, and the further notes of detailed errors.

use belfry_passes::report::Report;
use pretty_assertions::assert_eq;

use crate::support::{BELFRY, Project, assert_holds};

const PROGRAM: &str = "proc depth(n: int): int do return if n == 0 then 0 else 1 + depth(n - 1);
var A: [1..3] int;
forall i in 1..3 do A[i] = i;
foreach i in 1..3 do A[i] = depth(i);
for i in 1..3 do A[i] = 0;
";
const INELIGIBLE: &str = "GPU INELIGIBLE LOOPS:\n---------------------\na.chpl:4\n";
const ELIGIBLE: &str = "\nGPU ELIGIBLE LOOPS:\n-------------------\na.chpl:3\n";
const REASON: &str = "it calls 'depth', which is recursive; ";

fn with_assertion() -> Project {
    Project::new(&PROGRAM.replace("foreach", "@assertOnGpu foreach"))
}

#[test]
fn the_report_goes_to_stdout_and_the_program_is_still_built() {
    let project = Project::new(PROGRAM);
    let printed = project.belfry("--report-gpu a.chpl");
    assert_eq!([printed.stdout, printed.stderr], [[INELIGIBLE, ELIGIBLE].concat(), "".into()]);
    assert_eq!(project.list("."), ["a", "a.chpl"]);
}

#[test]
fn detailed_errors_add_the_reasons() {
    let report = Project::new(PROGRAM).belfry("check a.chpl --report-gpu --detailed-errors").stdout;
    assert_holds(&report, &[&format!("{INELIGIBLE}  a.chpl:1: {REASON}"), ELIGIBLE]);
}

#[test]
fn detailed_errors_add_each_optimization_unless_it_is_disabled() {
    let project = Project::new(PROGRAM);
    for (flags, is_on) in
        [("", true), (" --disable=hoist-checks", false), (" --disable=all", false)]
    {
        let printed =
            project.belfry(&format!("check a.chpl --report-gpu --detailed-errors{flags}"));
        assert_eq!(printed.stdout.contains("\n  hoist-checks: one test"), is_on, "{flags}");
    }
}

#[test]
fn every_loop_is_told_why_it_was_not_fused_tiled_or_coarsened() {
    let project = Project::new(
        "var A: [1..3, 1..3] int;
        forall i in 1..3 do
          foreach j in 1..i do A[i, j] = i;",
    );
    let report = |flags| {
        project.belfry(&format!("check a.chpl --report-gpu --detailed-errors{flags}")).stdout
    };
    let outer = [
        "a.chpl:2\n",
        "  no fuse-loops: it has an inner loop, which is better scheduled alone\n",
        "  no tile-loops: it has one dimension\n",
        "  no coarsen-threads: it has an inner loop or an early exit\n",
        "a.chpl:3\n  no fuse-loops: it has no kernel of its own\n",
    ];
    assert_holds(&report(""), &outer);
    assert_holds(&report(" --disable=tile-loops"), &["no tile-loops: --disable turns it off"]);
    assert_holds(&report(" -g"), &["no fuse-loops: -g without --fast turns it off"]);
}

#[test]
fn a_fused_loop_is_told_apart_from_the_member_whose_line_it_has() {
    let project = Project::new(
        "proc fill(ref A, ref B) {
          forall i in 1..9 do A[i] = i;
          forall i in 1..9 do B[i] = A[i];
        }
        var A, B: [1..9] real;
        fill(A, B);",
    );
    let report = project.belfry("check a.chpl --fast --report-gpu --detailed-errors").stdout;
    let versions =
        ["  coarsen-threads: a thread takes 4", "no coarsen-threads: once fused, it loads"];
    assert_holds(
        &report,
        &["a.chpl:3\n  fuse-loops: the loops of lines 2, 3", versions[0], versions[1]],
    );
}

#[test]
fn the_report_reads_back_as_data() {
    let text = Project::new(PROGRAM).belfry("check a.chpl --report-gpu=ron").stdout;
    let loops = Report::from_ron(&text).unwrap().loops;
    let verdicts: Vec<_> = loops.iter().map(|it| (it.at.line, it.eligible)).collect();
    assert_eq!(verdicts, [(3, true), (4, false)]);
    assert_eq!(loops[1].reasons[0].kind, "recursion");
}

#[test]
fn a_failed_assertion_does_not_hold_back_the_report() {
    let printed = with_assertion().try_belfry("a.chpl --report-gpu");
    assert!(!printed.succeeded);
    assert_eq!(printed.stdout, [INELIGIBLE, ELIGIBLE].concat());
}

#[test]
fn further_notes_appear_only_in_the_detailed_style() {
    let project = with_assertion();
    let notes = ["a.chpl:1: note: function is recursive", &format!("a.chpl:1: note: {REASON}")];
    let plain = project.try_belfry("check a.chpl").stderr;
    assert!(plain.contains(notes[0]) && !plain.contains(REASON), "{plain}");
    assert_holds(&project.try_belfry("check a.chpl --detailed-errors").stderr, &notes);

    let on_terminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", BELFRY, "check", "a.chpl"];
    assert_holds(&project.run("python3", &on_terminal).stdout, &notes);
}

#[test]
fn the_target_records_that_recursion_is_allowed() {
    let project = Project::new(PROGRAM);
    for (flags, is_allowed) in [("", false), (" --gpu-recursion", true)] {
        project.belfry(&format!("check a.chpl --savec DIR{flags}"));
        assert_eq!(project.text("DIR/0-lowered.mlir").contains("par.gpu_recursion"), is_allowed);
    }
}
