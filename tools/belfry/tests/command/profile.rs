//! The profile of a compiled program, on the emulated GPU.

use crate::support::{Project, assert_holds};

const PROGRAM: &str = "var Host: [1..1000] int;
on here.gpus[0] {
  var A: [1..1000] int = Host;
  for 1..3 do
    forall i in 1..1000 do A[i] += i;
  forall i in 1..1000 do Host[i] = i;
  for i in 1..10 do A[i] = A[i + 1] + A[i + 2];
  writeln(A[1..5]);
  halt('enough');
}";

#[test]
fn a_profile_names_the_programs_own_lines_even_after_a_halt() {
    let project = Project::new(PROGRAM);
    project.belfry("--gpu=cpu a.chpl");
    let printed = project.shell("./a --gpuProfile --gpuTrace t.json");
    let profile = printed.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(printed.stdout, "15 21 27 33 39\n");
    assert_holds(&profile, &["halt reached - enough GPU profile:", "a.chpl:3 copy to GPU 1 "]);
    // What the library reads, here for `writeln`, goes to the array's own line.
    let elements = "! line array reads writes ! a.chpl:7 A 20 10 ! a.chpl:3 A 5 0";
    assert_holds(&profile, &["a.chpl:5 kernel 3 ", "! a.chpl:6 1 ", "it writes 'Host'", elements]);
    assert_holds(&project.text("t.json"), &[r#""kernel":"chpl_gpu_kernel_a_line_5_"#, "\n]\n"]);
}
