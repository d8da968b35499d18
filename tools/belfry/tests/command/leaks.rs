//! What valgrind says of the programs that make and free the most kinds of values.

use std::fs;
use std::path::Path;

use crate::support::Project;

#[test]
fn programs_leak_nothing_and_touch_only_their_own_memory() {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/programs");
    for name in [
        "classes/inheritance",
        "classes/ownership",
        "classes/throwingOperands",
        "library/strings",
        "arrays/inTuples",
        "iterators/unfinishedArray",
    ] {
        let text = |extension| fs::read_to_string(programs.join(name).with_extension(extension));
        let project = Project::new(&text("chpl").unwrap());
        project.belfry("a.chpl --gpu=cpu");
        let leaks = ["--leak-check=full", "--show-leak-kinds=definite,indirect"];
        let printed = project.run("valgrind", &[&leaks[..], &["--quiet", "./a"]].concat());
        assert!(!printed.stderr.contains("=="), "{name}:\n{}", printed.stderr);
        assert_eq!(printed.stdout, text("good").unwrap(), "{name}");
    }
}
