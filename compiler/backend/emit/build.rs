//! Builds the runtime as one object file for executables and one for libraries, for the compiler to carry.
//!
//! Stable Cargo cannot depend on a static library, so this runs a second Cargo. It always builds
//! for release, and into one folder that all profiles share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

/// What the outer build sets for its own crates.
const INHERITED: [&str; 5] = [
    "CARGO_ENCODED_RUSTFLAGS",
    "CLIPPY_ARGS",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
];

/// One small object file makes every program's link quick.
const PROFILE: [(&str, &str); 3] = [("LTO", "fat"), ("CODEGEN_UNITS", "1"), ("DEBUG", "false")];

const SCRIPT: &str = "merge.ld";

fn main() {
    let runtime = Path::new("../../../runtime");
    for source in ["Cargo.toml", "src", "abi"] {
        println!("cargo::rerun-if-changed={}", runtime.join(source).display());
    }
    println!("cargo::rerun-if-changed={SCRIPT}");
    thread::scope(|scope| {
        scope.spawn(|| build(runtime, "runtime", "abort", ""));
        build(runtime, "library", "unwind", "library");
    });
}

fn build(runtime: &Path, name: &str, panic: &str, features: &str) {
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"));
    let output = PathBuf::from(variable("OUT_DIR"));
    let target = variable("TARGET");
    // OUT_DIR is FOLDER/PROFILE/build/CRATE/out.
    let folder = output.ancestors().nth(4).unwrap_or(&output).join(name);

    let mut cargo = Command::new(variable("CARGO"));
    cargo.current_dir(runtime).args(["rustc", "--release", "--lib", "--crate-type=staticlib"]);
    cargo.env("CARGO_PROFILE_RELEASE_PANIC", panic);
    cargo.args(["--features", features, "--target", &target, "--target-dir"]).arg(&folder);
    for name in INHERITED {
        cargo.env_remove(name);
    }
    cargo.envs(PROFILE.map(|(name, value)| (format!("CARGO_PROFILE_RELEASE_{name}"), value)));
    assert!(cargo.status().expect("Cargo runs").success(), "the runtime did not build");

    let mut linker = Command::new("ld");
    linker.args(["--relocatable", "--strip-debug", "--script", SCRIPT, "--whole-archive"]);
    linker.arg(folder.join(target).join("release/libbelfry_runtime.a"));
    linker.arg("-o").arg(output.join(name).with_extension("o"));
    assert!(linker.status().expect("ld runs").success(), "the runtime did not link");
}
