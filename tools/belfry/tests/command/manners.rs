//! Help, completions, colour and "did you mean".

use pretty_assertions::assert_eq;

use crate::support::{Project, assert_holds};

const DECLARATIONS: &str = "
    config param width = 4; config const steps = 1;
    record Point { var height: int; proc length() do return 0; }
    enum Shade { light, dark }
    module Inner { var shown = 1; private var hidden = 2; }
    proc other() { var elsewhere = 1; }
    var total = 0, p: Point, A: [1..3] int;";

fn suggestion(errors: &str) -> Option<&str> {
    errors.split_once("note: did you mean '")?.1.split('\'').next()
}

#[test]
fn a_misspelt_name_gets_one_that_would_be_found() {
    for (statement, meant) in [
        ("totl += 1;", Some("total")),
        ("writeLn(1);", Some("writeln")),
        ("p.heigth = 1;", Some("height")),
        ("p.lenght();", Some("length")),
        ("writeln(A.szie);", Some("size")),
        ("writeln(Shade.drak);", Some("dark")),
        ("writeln(Inner.shwon);", Some("shown")),
        ("use Tiem;", Some("Time")),
        ("use Helpr;", Some("Helper")),
        ("writeln(Inner.hiden);", None),
        ("writeln(elsewher);", None),
        ("writeln(p.totl);", None),
    ] {
        let project = Project::new(&format!("{DECLARATIONS}{statement}"));
        project.write("Helper.chpl", "");
        let printed = project.try_belfry("check a.chpl");
        printed.assert_refused(&["error: "]);
        assert_eq!(suggestion(&printed.stderr), meant, "{statement}");
    }
}

#[test]
fn so_does_a_command_a_flag_or_a_config() {
    let project = Project::new(DECLARATIONS);
    project.belfry("a.chpl");
    for (command, meant) in [
        ("$BELFRY docter", Some("doctor")),
        ("$BELFRY rnu a.chpl", Some("run")),
        ("$BELFRY run a", Some("a.chpl")),
        ("$BELFRY check a.chpl -swidht=2", Some("width")),
        ("$BELFRY check a.chpl -swidht=2 --quiet", None),
        ("./a --step=2", Some("--steps")),
        ("./a -sstpes=2", Some("steps")),
        ("./a --debuggpu", Some("--debugGpu")),
        ("./a --other=2", None),
        ("BELFRY_QUIET=1 ./a --step=2", None),
    ] {
        let printed = project.shell(command);
        printed.assert_refused(&["error: "]);
        assert_eq!(suggestion(&printed.stderr), meant, "{command}");
    }
    project.try_belfry("a.chpl --fsat").assert_refused(&["'--fsat'", "'--fast'"]);
}

#[test]
fn bash_completes_a_flag() {
    let script =
        "source <($BELFRY completions bash); COMP_WORDS=(belfry run --gpu-ar); COMP_CWORD=2
        _belfry belfry --gpu-ar run; echo ${COMPREPLY[@]}";
    assert_eq!(Project::new("").shell(script).stdout, "--gpu-arch\n");
}

#[test]
fn colour_and_progress_are_for_terminals() {
    const COLOR: &str = "\x1b[0m";
    let project = Project::new("writeln(x);");
    project.write("a.good", "1\n");
    let on_terminal = |settings: &str, command: &str| {
        let script = format!("TERM=xterm {settings} script -qc \"$BELFRY {command}\" /dev/null");
        project.shell(&script).stdout
    };
    for command in ["--help", "check --detailed-errors a.chpl", "test a.chpl"] {
        assert!(on_terminal("NO_COLOR=", command).contains(COLOR), "{command}");
        assert!(!on_terminal("NO_COLOR=1", command).contains(COLOR), "{command}");
        let piped = project.shell(&format!("TERM=xterm NO_COLOR= $BELFRY {command} 2>&1"));
        assert!(!piped.stdout.contains('\x1b'), "{command}");
    }
    let parts = ["[0/1] 0 failed", "FAIL a.chpl", "-1", "+a.chpl:1: error", "[1/1] 1 failed"];
    assert_holds(&on_terminal("", "test a.chpl"), &parts);
}
