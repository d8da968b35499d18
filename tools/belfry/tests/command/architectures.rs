//! Every architecture of the real `ptxas`, at every level of debug information.

use belfry_dialects::{Module, Target};
use belfry_passes::{Pass, Runner};
use pretty_assertions::assert_eq;

use crate::support::{Project, assert_holds, count, toolkit};

const PROGRAM: &str = "record pair { var low, high: int; }
var total = 0;
forall i in 1..3 with (+ reduce total) {
  const both = new pair(i, -i);
  total += both.low;
}";

#[test]
fn every_architecture_assembles_without_debug_information() {
    assemble_for_each("--no-checks", [false, false]);
}

#[test]
fn every_architecture_assembles_with_lines_and_variables() {
    assemble_for_each("-g", [true, true]);
}

#[test]
fn every_architecture_assembles_with_lines_and_optimization() {
    assemble_for_each("-g --fast", [true, false]);
}

/// Each architecture is built alone, so that it decides the PTX's target and version.
fn assemble_for_each(flags: &str, lines_and_variables: [bool; 2]) {
    let (project, toolkit) = (Project::new(PROGRAM), toolkit());
    let lowered = project.belfry(&format!("a.chpl --emit=nvvm --gpu=nvidia {flags}")).stdout;
    let help = project.run(toolkit.ptxas(), &["--help"]).stdout;
    let mut listed: Vec<_> = help.split('\'').filter(|word| word.starts_with("sm_")).collect();
    listed.sort();
    listed.dedup();
    assert!(listed.contains(&"sm_90"), "{help}");

    for architecture in listed {
        let module = Module::parse(&lowered, "a.mlir").unwrap();
        let gpu_architectures = vec![architecture.to_owned()];
        module.set_target(&Target { gpu_architectures, ptx_architecture: None, ..module.target() });
        let mut runner = Runner { toolkit: Some(&toolkit), ..Runner::default() };
        runner.byproducts.files = Some(Vec::new());
        let outcome = runner.run(&module, Pass::named("build-fatbin"));
        outcome.unwrap_or_else(|error| panic!("{architecture}: {error}"));

        let files = runner.byproducts.files.unwrap();
        let (_, cubin) = files.iter().find(|file| file.0.ends_with(".cubin")).expect(architecture);
        let found = ["a.chpl", "both\0"].map(|name| count(cubin, name) > 0);
        assert_eq!(found, lines_and_variables, "{architecture}");
    }
}

/// This command line once made `chpl` write PTX that `ptxas` refused.
#[test]
fn jacobi_builds_for_an_old_card_with_debug_information() {
    let project = Project::new("");
    project.write("jacobi.chpl", include_str!("../../../../examples/jacobi.chpl"));
    let printed =
        project.belfry("-g --gpu-arch sm_62 jacobi.chpl --ldflags -v --print-commands --savec DIR");
    assert_holds(&printed.stdout, &["ptxas --gpu-name=sm_62 -g ", "\ncc ", " -v "]);
    assert_holds(&printed.stderr, &["version"]);
    assert_holds(&project.text("DIR/chpl__gpu.s"), &[".version 7.5\n.target sm_62, debug\n"]);
    assert_eq!(project.output_of("jacobi"), include_str!("../../../../examples/jacobi.good"));
}

#[test]
fn with_fast_ptxas_optimizes_whether_or_not_it_is_told_to() {
    let project = Project::new(PROGRAM);
    let build = "a.chpl --gpu-arch=sm_80 --fast --print-commands --savec DIR";
    for flags in ["-g", "--debug --gpu-ptxas-enforce-optimization"] {
        let commands = project.belfry(&format!("{build} {flags}")).stdout;
        assert_holds(&commands, &["--gpu-name=sm_80 --generate-line-info chpl__gpu.s"]);
        assert_holds(&project.text("DIR/chpl__gpu.s"), &[".version 7.0\n.target sm_80\n", ".loc"]);
    }
}

#[test]
fn a_ptxas_that_is_too_old_is_named() {
    let script = r#"case $1 in --input*) echo "current version is '7.2'"; exit 1; esac"#;
    let project = Project::new(PROGRAM).with_ptxas(script);
    let printed = project.try_belfry("a.chpl -g");
    assert!(!printed.succeeded);
    let message = ["error: these kernels need PTX 7.5, but ", "ptxas reads only up to 7.2; "];
    assert_holds(&printed.stderr, &message);

    // Without -g an older target will do. sm_87 would need 7.4.
    project.belfry("a.chpl --gpu-arch=sm_90 --savec DIR");
    assert_holds(&project.text("DIR/chpl__gpu.s"), &[".version 7.1\n.target sm_86\n"]);
}
