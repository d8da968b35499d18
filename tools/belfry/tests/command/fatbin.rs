//! What the executable holds, and what a build leaves behind.

use object::{Object, ObjectSection, ObjectSymbol};
use pretty_assertions::assert_eq;

use crate::support::{DOUBLING, Project, assert_holds, count, toolkit};

const ELF: &[u8] = b"\x7fELF";

/// The fatbin of an executable, whose size and alignment are checked.
fn embedded(executable: &[u8]) -> &[u8] {
    let file = object::File::parse(executable).unwrap();
    let symbol = file.symbol_by_name("chpl_gpuBinary").unwrap();
    assert_eq!(symbol.address() % 8, 0);
    let section = file.section_by_index(symbol.section_index().unwrap()).unwrap();
    section.data_range(symbol.address(), symbol.size()).unwrap().unwrap()
}

#[test]
fn the_symbol_is_the_fatbin_with_each_cubin_and_ptx_for_the_lowest() {
    let project = Project::new(DOUBLING);
    project.belfry("a.chpl --gpu-arch=sm_90,sm_75,sm_86,sm_75 --savec DIR");
    let fatbin = project.read("DIR/chpl__gpu.fatbin");
    assert!(embedded(&project.read("a")) == fatbin);
    assert_eq!(count(&fatbin, ELF), 3);
    for architecture in ["sm_75", "sm_86", "sm_90"] {
        let cubin = project.read(&format!("DIR/chpl__gpu_{architecture}.cubin"));
        assert_eq!(count(&fatbin, cubin), 1, "{architecture}");
    }
    assert_eq!(count(&fatbin, ".version 6.3\n.target sm_75\n"), 1);
    assert_eq!(count(&fatbin, ".address_size"), 1);
}

#[test]
fn awkward_bytes_reach_the_executable_unchanged() {
    let project = Project::new("");
    let module = r#"module attributes {par.fatbin = "\00a\\n\\00\22\0A\FF\\\00"} {
        func.func @chpl_program() { return }
    }"#;
    project.write("a.mlir", module);
    let arguments = ["a.mlir", "--through=llvm", "--emit=executable", "-o", "a"];
    let printed = project.run(env!("CARGO_BIN_EXE_belfry-opt"), &arguments);
    assert!(printed.succeeded, "{}", printed.stderr);
    assert_eq!(embedded(&project.read("a")), b"\0a\\n\\00\"\n\xff\\\0");
}

#[test]
fn the_default_is_the_cards_present_or_else_a_wide_range() {
    let project = Project::new(DOUBLING);
    project.belfry("a.chpl --savec DIR");
    let present = belfry_toolkit::architectures_present();
    let mut expected: Vec<_> = present.iter().map(ToString::to_string).collect();
    if present.is_empty() {
        expected = vec!["sm_80".into(), "sm_90".into()];
        assert_holds(&project.text("DIR/chpl__gpu.s"), &[".version 6.2\n.target sm_70\n"]);
    }
    expected.sort();
    let files = project.list("DIR");
    let built = files.iter().filter_map(|it| it.strip_prefix("chpl__gpu_")?.strip_suffix(".cubin"));
    assert_eq!(built.collect::<Vec<_>>(), expected);
}

#[test]
fn a_build_leaves_only_the_executable() {
    let project = Project::new(DOUBLING);
    std::fs::create_dir(project.path("temporary")).unwrap();
    let temporary = format!("TMPDIR={}", project.path("temporary").display());
    assert!(project.run("env", &[&temporary, crate::support::BELFRY, "a.chpl"]).succeeded);
    assert_eq!(project.list("."), ["a", "a.chpl", "temporary"]);
    assert_eq!(project.list("temporary"), [""; 0]);
    assert_eq!(project.output_of("a"), "2 4 6\n");
}

#[test]
fn savec_keeps_each_stage_and_never_reads_one_back() {
    let project = Project::new(DOUBLING);
    let build = "a.chpl --gpu-arch=sm_80 --savec kept/here";
    project.belfry(build);
    let stages = ["0-lowered", "1-par", "2-outline", "3-gpu", "4-nvvm", "5-llvm"];
    let code =
        ["gpu.fatbin", "gpu.ll", "gpu.o", "gpu.s", "gpu_sm_80.cubin", "module.ll", "module.o"];
    let (stages, code) =
        (stages.map(|it| format!("{it}.mlir")), code.map(|it| format!("chpl__{it}")));
    let expected = [&stages[..], &code];
    assert_eq!(project.list("kept/here"), expected.concat());

    let first = project.read("a");
    for name in expected.concat() {
        project.write(&format!("kept/here/{name}"), "stale");
        project.write(&name, "stale");
    }
    project.belfry(build);
    assert!(embedded(&project.read("a")) == embedded(&first));
    assert!(project.read("kept/here/chpl__gpu.fatbin") == embedded(&first));
    assert_eq!(project.output_of("a"), "2 4 6\n");
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error() {
    let printed = Project::new(DOUBLING).try_belfry("a.chpl --savec a.chpl");
    assert!(!printed.succeeded);
    assert_holds(&printed.stderr, &["error: cannot write 'a.chpl/"]);
}

#[test]
fn a_printed_command_of_ptxas_makes_the_same_cubin_again() {
    let project = Project::new(DOUBLING);
    let commands = project.belfry("a.chpl --gpu-arch=sm_80 --savec . --print-commands").stdout;
    assert_holds(&commands, &[&toolkit().ptxas().to_string_lossy(), "\ncc "]);
    let cubin = project.read("chpl__gpu_sm_80.cubin");
    project.write("chpl__gpu_sm_80.cubin", "");
    let command = commands.lines().find(|line| line.contains("--gpu-name")).unwrap();
    assert!(project.run("sh", &["-c", command]).succeeded);
    assert!(project.read("chpl__gpu_sm_80.cubin") == cubin);
}

#[test]
fn an_architecture_that_ptxas_has_dropped_gets_ptx_alone() {
    // These are the words of CUDA 13.
    let script = r#"case $1 in *sm_62)
        echo "ptxas fatal   : Value 'sm_62' is not defined for option 'gpu-name'"; exit 255; esac"#;
    let project = Project::new(DOUBLING).with_ptxas(script);
    let warning = project.belfry("a.chpl --gpu-arch=sm_62").stderr;
    assert_holds(&warning, &["warning: ", "cannot assemble for sm_62; the program holds only PTX"]);
    let executable = project.read("a");
    assert_eq!([ELF, b".target sm_62"].map(|part| count(embedded(&executable), part)), [0, 1]);

    assert_eq!(project.belfry("a.chpl --gpu-arch=sm_62,sm_80 --quiet").stderr, "");
    assert_eq!(count(embedded(&project.read("a")), ELF), 1);
}

#[test]
fn a_failure_of_ptxas_is_shown_and_can_be_reproduced() {
    let script = r#"case $1 in --gpu-name*)
        grep -q entry chpl__gpu.s && echo "ptxas fatal   : out of luck"; exit 255; esac"#;
    let project = Project::new(DOUBLING).with_ptxas(script);
    let printed = project.try_belfry("a.chpl --gpu-arch=sm_80 --savec DIR");
    assert!(!printed.succeeded);
    let [error, message, note] = printed.stderr.lines().collect::<Vec<_>>()[..] else {
        panic!("{}", printed.stderr)
    };
    assert_eq!(message, "ptxas fatal   : out of luck");
    assert_holds(note, &["note: to reproduce this, compile with '--savec DIR' and run that"]);
    assert_eq!(project.list("."), ["DIR", "a.chpl"]);

    let command = error.strip_prefix("error: this command failed: ").unwrap();
    assert_eq!(project.run("sh", &["-c", &format!("cd DIR; {command}")]).stdout.trim(), message);
}

#[test]
fn the_limit_on_registers_reaches_ptxas_and_the_drivers_compiler() {
    let project = Project::new(DOUBLING);
    let build = "a.chpl --gpu-arch=sm_80 --print-commands --gpu-max-registers";
    assert_holds(&project.belfry(&format!("{build}=40")).stdout, &["-maxrregcount=40"]);
    let executable = project.read("a");
    let [kernels, limits] = [".entry", ".maxnreg 40"].map(|it| count(embedded(&executable), it));
    assert!(kernels > 0 && limits == kernels, "{limits} of {kernels}");

    for outside in [0, 256] {
        let printed = project.try_belfry(&format!("{build}={outside}"));
        assert_holds(&printed.stderr, &["error: invalid value", "1..=255"]);
    }
}
