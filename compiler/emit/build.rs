//! Builds the runtime as a static library, for the compiler to carry.
//!
//! Stable Cargo cannot depend on a static library, so this runs a second Cargo. It always builds
//! for release, and into one folder that all profiles share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// What the outer build sets for its own crates.
const INHERITED: [&str; 5] = [
    "CARGO_ENCODED_RUSTFLAGS",
    "CLIPPY_ARGS",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
];

/// One small object file makes every program's link quick.
const PROFILE: [(&str, &str); 4] =
    [("LTO", "fat"), ("CODEGEN_UNITS", "1"), ("PANIC", "abort"), ("DEBUG", "false")];

const LIBRARY: &str = "libbelfry_runtime.a";

fn main() {
    let runtime = Path::new("../../runtime");
    for source in ["Cargo.toml", "src", "abi"] {
        println!("cargo::rerun-if-changed={}", runtime.join(source).display());
    }
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"));
    let output = PathBuf::from(variable("OUT_DIR"));
    let target = variable("TARGET");
    // OUT_DIR is FOLDER/PROFILE/build/CRATE/out.
    let folder = output.ancestors().nth(4).unwrap_or(&output).join("runtime");

    let mut cargo = Command::new(variable("CARGO"));
    cargo.current_dir(runtime).args(["rustc", "--release", "--lib", "--crate-type=staticlib"]);
    cargo.args(["--target", &target, "--target-dir"]).arg(&folder);
    for name in INHERITED {
        cargo.env_remove(name);
    }
    cargo.envs(PROFILE.map(|(name, value)| (format!("CARGO_PROFILE_RELEASE_{name}"), value)));
    assert!(cargo.status().expect("Cargo runs").success(), "the runtime did not build");

    let built = folder.join(target).join("release").join(LIBRARY);
    fs::copy(built, output.join(LIBRARY)).expect("the runtime was built");
}
