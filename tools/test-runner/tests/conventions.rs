//! Each convention, on a small tree of tests and with `fake-compiler`, whose Chapel is shell.

use std::fs::{self, Permissions};
use std::num::NonZeroUsize;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use belfry_test_runner::{Options, run_with_output};
use pretty_assertions::assert_eq;
use tempfile::TempDir;

struct Tree(TempDir);

impl Tree {
    /// A file that starts with `#!` is made executable.
    fn new(files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, format!("{text}\n")).unwrap();
            if text.starts_with("#!") {
                fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
            }
        }
        Self(root)
    }

    /// The report or the error, without the tree's own path.
    fn run(&self, paths: &[&str], compile_options: &[&str]) -> String {
        let options = Options {
            package: None,
            compiler: "tests/fake-compiler".into(),
            paths: paths.iter().map(|path| self.0.path().join(path)).collect(),
            compile_options: compile_options.iter().map(|option| option.to_string()).collect(),
            jobs: NonZeroUsize::new(4),
        };
        let mut report = Vec::new();
        let text = match run_with_output(&options, &mut report) {
            Ok(summary) => {
                let text = String::from_utf8(report).unwrap();
                assert_eq!(summary.is_success(), !text.contains("FAIL"));
                text
            }
            Err(error) => format!("error: {error}\n"),
        };
        text.replace(&format!("{}/", self.0.path().display()), "")
    }
}

#[track_caller]
fn assert_lines(report: String, expected: &[&str]) {
    assert_eq!(report.lines().collect::<Vec<_>>(), expected);
}

#[track_caller]
fn assert_report(files: &[(&str, &str)], expected: &[&str]) {
    assert_lines(Tree::new(files).run(&[""], &[]), expected);
}

#[track_caller]
fn assert_all_pass(files: &[(&str, &str)], count: usize) {
    let report = Tree::new(files).run(&[""], &[]);
    assert!(report.ends_with(&format!("\n{count} passed, 0 failed, 0 skipped\n")), "{report}");
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match fs::read(&path) {
            Ok(bytes) => files.push((path, bytes)),
            Err(_) => files.extend(contents(&path)),
        }
    }
    files.sort();
    files
}

#[test]
fn a_difference_is_shown_and_counted() {
    assert_report(
        &[
            ("right.chpl", "echo one"),
            ("right.good", "one"),
            ("wrong.chpl", "echo one; echo three"),
            ("wrong.good", "one\ntwo"),
        ],
        &[
            "pass right.chpl",
            "FAIL wrong.chpl: the output differs from wrong.good",
            "    --- expected",
            "    +++ actual",
            "    @@ -1,2 +1,2 @@",
            "     one",
            "    -two",
            "    +three",
            "1 passed, 1 failed, 0 skipped",
        ],
    );
}

#[test]
fn the_compilers_output_precedes_the_programs_with_both_streams_in_order() {
    let source = "compile: echo $source >&2; echo b\necho c; echo d >&2; echo e; exit 1";
    assert_all_pass(&[("a.chpl", source), ("a.good", "a.chpl\nb\nc\nd\ne")], 1);
}

#[test]
fn a_compile_error_or_noexec_ends_the_test_with_the_compilers_output() {
    let files = [
        ("error.chpl", "compile: echo no; exit 1\necho ran"),
        ("error.good", "no"),
        ("quiet.chpl", "compile: echo yes\necho ran"),
        ("quiet.good", "yes"),
        ("quiet.noexec", ""),
    ];
    assert_all_pass(&files, 2);
}

#[test]
fn upstreams_warning_about_checks_is_ignored() {
    let good = "warning: The prototype GPU support implies --no-checks. And so on\none";
    assert_all_pass(&[("a.chpl", "echo one"), ("a.good", good)], 1);
}

#[test]
fn options_combine_and_choose_their_good_files() {
    let tree = Tree::new(&[
        ("COMPOPTS", "-d"),
        ("EXECOPTS", "--e"),
        ("a.chpl", "echo $OPTIONS \"$@\""),
        ("a.compopts", "# a comment\n-x\n\n-y # why.good"),
        ("a.execopts", "'--r=0..#2  '\n # bare"),
        ("a.1-1.good", "-g -d -x --e --r=0..#2  "),
        ("why.good", "-g -d -y --e --r=0..#2  "),
        ("bare.good", "-g -d -x --e"),
    ]);
    let report = tree.run(&[""], &["-g"]);
    let verdicts: Vec<_> = report.lines().filter(|line| !line.starts_with(' ')).collect();
    let expected = [
        "pass a.chpl (-d -x --e --r=0..#2  )",
        "pass a.chpl (-d -x --e)",
        "pass a.chpl (-d -y --e --r=0..#2  )",
        "FAIL a.chpl (-d -y --e): the output differs from bare.good",
        "3 passed, 1 failed, 0 skipped",
    ];
    assert_eq!(verdicts, expected);
}

#[test]
fn a_numbered_or_particular_good_file_wins_over_the_plain_one() {
    let files = [
        ("compile.chpl", "compile: echo $1; exit 1"),
        ("compile.compopts", "-a\n-b"),
        ("compile.good", "-a"),
        ("compile.2.good", "-b"),
        ("run.chpl", "echo $1"),
        ("run.execopts", "-a\n-b"),
        ("run.good", "-a"),
        ("run.0-2.good", "-b"),
        ("variant.chpl", "echo local"),
        ("variant.good", "remote"),
        ("variant.fast.good", "fast"),
        ("variant.comm-none.good", "local"),
    ];
    assert_all_pass(&files, 5);
}

#[test]
fn an_executable_option_file_is_run_in_upstreams_settings() {
    let files = [
        ("a.chpl", "echo $OPTIONS $BELFRY_QUIET"),
        ("a.compopts", "#!/bin/sh\necho \"-$CHPL_COMM # one\"; echo \"-$CHPL_LOCALE_MODEL # two\""),
        ("one.good", "-none 1"),
        ("two.good", "-gpu 1"),
    ];
    assert_all_pass(&files, 2);
}

#[test]
fn input_environment_and_appended_files_reach_the_test() {
    let files = [
        ("EXECENV", "A=folder\nexport B=folder"),
        ("a.chpl", "compile: echo $C\ncat; echo $A $B $C; echo written >result"),
        ("a.compenv", "C=compiler"),
        ("a.execenv", "# a comment\nB = $CHPL_COMM"),
        ("a.stdin", "typed"),
        ("a.catfiles", "result"),
        ("a.good", "compiler\ntyped\nfolder none\nwritten"),
        ("b.chpl", "echo $@; cat"),
        ("b.execopts", "-x < a.stdin -y"),
        ("b.good", "-x -y\ntyped"),
    ];
    assert_all_pass(&files, 2);
}

#[test]
fn hooks_run_in_order_and_may_write_the_good_file() {
    let files = [
        ("a.chpl", "compile: cat first\ncat second"),
        ("a.precomp", "#!/bin/sh\necho before $1 >first"),
        ("a.preexec", "#!/bin/sh\ntest -x $1 && echo built >second"),
        ("PREDIFF", "#!/bin/sh\necho folder >>$2"),
        ("a.prediff", "#!/bin/sh\nsed -i s/folder/both/ $2; cp wanted $1.good; false"),
        ("wanted", "before a\nbuilt\nboth"),
        ("helper.chpl", "echo no test"),
    ];
    assert_all_pass(&files, 1);
}

#[test]
fn every_run_starts_clean_and_leaves_the_tree_alone() {
    let source = "compile: cat $1/module\ncat data sub/data; ls new 2>/dev/null\n\
                  echo changed | tee data sub/data new ../new >/dev/null";
    let tree = Tree::new(&[
        ("library/module", "module"),
        ("deep/down/a.chpl", source),
        ("deep/down/a", "#!/bin/sh\necho stale"),
        ("deep/down/a.compopts", "../../library"),
        ("deep/down/a.execopts", "#!/bin/sh\ntouch litter; echo -a; echo -b"),
        ("deep/down/a.good", "module\nfirst\nsecond"),
        ("deep/down/data", "first"),
        ("deep/down/sub/data", "second"),
    ]);
    let before = contents(tree.0.path());
    let report = tree.run(&["deep/down/a.chpl"], &[]);
    assert!(report.ends_with("2 passed, 0 failed, 0 skipped\n"), "{report}");
    assert_eq!(contents(tree.0.path()), before);
}

#[test]
fn a_stale_executable_is_never_run() {
    assert_report(
        &[("a.chpl", "compile: exit 0"), ("a", "#!/bin/sh\necho stale"), ("a.good", "stale")],
        &[
            "FAIL a.chpl: cannot run a: No such file or directory (os error 2)",
            "0 passed, 1 failed, 0 skipped",
        ],
    );
}

#[test]
fn conditions_skip_tests() {
    let mut files = vec![
        ("a.skipif", "CHPL_COMM == gasnet\nCOMPOPTS <= --fast"),
        ("b.skipif", "# a comment\nCHPL_COMM != none\nCHPL_TARGET_PLATFORM>=linux\nUNSET==on"),
        ("c.skipif", "#!/bin/sh\necho True"),
        ("d.skipif", "CHPL_COMM = none"),
    ];
    let names =
        ["a", "b", "c", "d"].map(|name| [".chpl", ".good"].map(|end| format!("{name}{end}")));
    files.extend(names.iter().flat_map(|[source, good]| [(&source[..], "echo"), (&good[..], "")]));
    assert_lines(
        Tree::new(&files).run(&[""], &["--fast"]),
        &[
            "skip a.chpl: a.skipif",
            "pass b.chpl",
            "skip c.chpl: c.skipif",
            "FAIL d.chpl: d.skipif: 'CHPL_COMM = none' is not of the form VARIABLE == VALUE (or !=, <=, >=)",
            "1 passed, 1 failed, 2 skipped",
        ],
    );
}

#[test]
fn a_program_is_told_its_number_of_locales() {
    let tree = Tree::new(&[
        ("NUMLOCALES", "4"),
        ("a.chpl", "echo \"$@\""),
        ("a.good", "-nl 4"),
        ("b.chpl", "echo \"$@\""),
        ("b.numlocales", "1"),
        ("b.good", ""),
    ]);
    assert_lines(
        tree.run(&[""], &[]),
        &["pass a.chpl", "pass b.chpl", "2 passed, 0 failed, 0 skipped"],
    );
}

#[test]
fn a_skipif_above_the_given_path_is_ignored() {
    let tree = Tree::new(&[
        ("gpu.skipif", "CHPL_COMM == none"),
        ("gpu/deep/a.chpl", "echo"),
        ("gpu/deep/a.good", ""),
    ]);
    let skipped = ["skip gpu/deep/a.chpl: gpu.skipif", "0 passed, 0 failed, 1 skipped"];
    assert_lines(tree.run(&[""], &[]), &skipped);
    assert_lines(
        tree.run(&["gpu"], &[]),
        &["pass gpu/deep/a.chpl", "1 passed, 0 failed, 0 skipped"],
    );
}

#[test]
fn a_walk_passes_over_what_is_not_a_test_but_a_named_file_must_be_one() {
    let tree = Tree::new(&[
        ("helper.chpl", "echo helped"),
        ("helper.execopts", "-a"),
        ("marked.chpl", "echo"),
        ("marked.good", ""),
        ("marked.notest", ""),
        ("off/NOTEST", ""),
        ("off/a.chpl", "echo"),
        ("off/a.good", ""),
    ]);
    let none = "error: no tests were found; a test is a .chpl file that has a .good file beside it, or uses UnitTest";
    assert_lines(tree.run(&[""], &[]), &[none]);
    assert_lines(
        tree.run(&["helper.chpl", "marked.chpl", "off/a.chpl"], &[]),
        &[
            "FAIL helper.chpl: there is no helper.good to compare the output with",
            "    helped",
            "skip marked.chpl: marked.notest",
            "pass off/a.chpl",
            "1 passed, 1 failed, 1 skipped",
        ],
    );
    let not_chapel = "error: marked.good is neither a folder nor a .chpl file";
    assert_lines(tree.run(&["marked.good"], &[]), &[not_chapel]);
    let missing = "error: cannot read gone: No such file or directory (os error 2)";
    assert_lines(tree.run(&["gone"], &[]), &[missing]);
}

#[test]
fn a_known_failure_is_not_counted_as_one() {
    assert_report(
        &[
            ("changed.chpl", "echo worse"),
            ("changed.good", "right"),
            ("changed.bad", "wrong"),
            ("changed.future", ""),
            ("cured.chpl", "echo right"),
            ("cured.good", "right"),
            ("cured.future", ""),
            ("same.chpl", "echo wrong"),
            ("same.good", "right"),
            ("same.bad", "wrong"),
            ("same.future", ""),
        ],
        &[
            "skip changed.chpl: fails, as changed.future expects, but not as changed.bad shows",
            "pass cured.chpl",
            "skip same.chpl: fails, as same.future expects",
            "1 passed, 0 failed, 2 skipped",
        ],
    );
}

#[test]
fn a_hang_or_a_crash_fails_even_with_the_right_output() {
    assert_report(
        &[
            ("crash.chpl", "echo done; kill -KILL $$"),
            ("crash.good", "done"),
            ("hang.chpl", "sleep 600"),
            ("hang.good", ""),
            ("hang.timeout", "# seconds\n0"),
        ],
        &[
            "FAIL crash.chpl: crash died of signal 9",
            "    done",
            "FAIL hang.chpl: hang was stopped after 0 s",
            "0 passed, 2 failed, 0 skipped",
        ],
    );
}
