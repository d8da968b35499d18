//! Builds the runtime as one object file for executables and one for libraries, and one for each of its
//! packages, for the compiler to carry.
//!
//! Stable Cargo cannot depend on a static library, so this runs a second Cargo. It always builds
//! for release, and into one folder that all profiles share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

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
    for source in ["Cargo.toml", "src", "abi", "packages"] {
        println!("cargo::rerun-if-changed={}", runtime.join(source).display());
    }
    println!("cargo::rerun-if-changed={SCRIPT}");
    thread::scope(|scope| {
        scope.spawn(|| {
            merge(&build(runtime, "runtime", "abort", ""), "runtime");
            build_packages(&runtime.join("packages"));
        });
        merge(&build(runtime, "library", "unwind", "library"), "library");
    });
}

/// Each has its own copy of Rust's library, so only its entry points stay visible.
fn build_packages(folder: &Path) {
    let entries = fs::read_dir(folder).expect("the runtime has packages").flatten();
    let mut names: Vec<_> = entries.map(|it| it.file_name().display().to_string()).collect();
    names.retain(|name| name != "parcel");
    names.sort();
    let mut table = String::new();
    for name in names {
        let object = merge(&build(&folder.join(&name), "packages", "abort", ""), &name);
        let shown = format!("--keep-global-symbol=chpl_{name}_*");
        run(Command::new("objcopy").args(["--wildcard", &shown]).arg(&object));
        table += &format!("(\"chpl_{name}_\", include_bytes!({object:?})),");
    }
    fs::write(output().join("packages.rs"), format!("&[{table}]")).expect("the table is written");
}

/// The static library of the crate at `source`, built in the shared `folder`.
fn build(source: &Path, folder: &str, panic: &str, features: &str) -> PathBuf {
    let target = variable("TARGET");
    // OUT_DIR is FOLDER/PROFILE/build/CRATE/out.
    let folder = output().ancestors().nth(4).expect("Cargo's layout").join(folder);

    let mut cargo = Command::new(variable("CARGO"));
    cargo.current_dir(source).args(["rustc", "--release", "--lib", "--crate-type=staticlib"]);
    cargo.env("CARGO_PROFILE_RELEASE_PANIC", panic);
    cargo.args(["--features", features, "--target", &target, "--target-dir"]).arg(&folder);
    for name in INHERITED {
        cargo.env_remove(name);
    }
    run(cargo.envs(PROFILE.map(|(name, value)| (format!("CARGO_PROFILE_RELEASE_{name}"), value))));
    let name = source.file_name().expect("a crate has a folder").display();
    folder.join(target).join(format!("release/libbelfry_{name}.a"))
}

fn merge(archive: &Path, name: &str) -> PathBuf {
    let object = output().join(name).with_extension("o");
    let mut linker = Command::new("ld");
    linker.args(["--relocatable", "--force-group-allocation", "--strip-debug", "--script", SCRIPT]);
    run(linker.arg("--whole-archive").arg(archive).arg("-o").arg(&object));
    object
}

fn run(command: &mut Command) {
    assert!(command.status().is_ok_and(|it| it.success()), "{command:?} failed");
}

fn output() -> PathBuf {
    variable("OUT_DIR").into()
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}
