//! Files as people save and name them.

use pretty_assertions::assert_eq;

use crate::support::{BELFRY, Project, assert_holds};

const PROGRAM: &str =
    "// Größe\nconst größe = \"\"\"é\n世界\"\"\";\n\twriteln(größe, größe.size);\nhalt();";

#[test]
fn marks_and_line_ends_change_neither_meaning_nor_line_numbers() {
    let project = Project::new("");
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        project.write("a.chpl", [mark, &PROGRAM.replace('\n', line_end)].concat());
        let printed = project.try_belfry("run a.chpl");
        assert_eq!(printed.stdout, "é\n世界4\n", "with {line_end:?}");
        printed.assert_refused(&["a.chpl:5: error: halt reached"]);
    }
}

#[test]
fn another_encoding_is_named_with_its_line() {
    let project = Project::new("");
    let utf16: Vec<_> = "\u{feff}f();".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (contents, line) in [(&b"f();\r\n// Gr\xf6\xdfe\r\n"[..], 2), (&utf16, 1)] {
        project.write("a.chpl", contents);
        let message = format!("a.chpl:{line}: error: this line is not valid UTF-8");
        project.try_belfry("check a.chpl --detailed-errors").assert_refused(&[&message]);
    }
}

#[test]
fn names_and_strings_stay_text_in_kernels_debug_information_and_commands() {
    let project = Project::new("");
    let program = r#"
        extern proc abs(x: int(32)): int(32);
        record Größe { var 幅: int; }
        proc dopplé$(é: Größe) do return 2 * é.幅;
        on here.gpus[0] {
          var Ä: [1..2] int;
          @assertOnGpu forall ï in 1..2 do Ä[ï] = dopplé$(new Größe(ï));
          @assertOnGpu foreach 1..1 do writeln("%s%n {} \" \\ */ é");
          writeln(Ä, " ", abs(-1));
          writeln(Ä[Ä[2]]);
        }"#;
    let source = "-my files/it's \"é\" $x; {} %s\\n-1.chpl";
    project.shell("mkdir ./'-my files'");
    project.write(source, program);
    for flags in [&["-g"][..], &["-g", "--fast", "--checks"], &[]] {
        let paths = ["--gpu=auto", "--gpu-arch=sm_80", "-o", "./-my files/@a b", "--", source];
        let compiled = project.run(BELFRY, &[flags, &paths].concat());
        assert!(compiled.succeeded, "{flags:?}: {}", compiled.stderr);
        let printed = project.shell("CHPL_GPU=cpu ./'-my files/@a b'");
        assert_eq!(printed.stdout, "%s%n {} \" \\ */ é\n2 4 1\n");
        assert_holds(&printed.stderr, &[&format!("{source}:10: error: "), "out of bounds"]);
    }
}

#[test]
fn a_config_that_does_not_parse_names_the_flag_and_the_type() {
    let project = Project::new("config const n: int(8) = 1, s = ''; writeln(n, s);");
    project.belfry("a.chpl");
    for value in ["1.5", "300", "1,000"] {
        project.shell(&format!("./a --n={value}")).assert_refused(&[value, "int(8) for 'n'"]);
    }
    for settings in ["\u{feff}n = 2\r\ns='é f'", "n=2\r# and\rs='é f'\r"] {
        project.write("settings", settings);
        assert_eq!(project.shell("./a -f settings").stdout, "2é f\n");
    }
}
