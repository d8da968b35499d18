//! Generates the `par` dialect's C++ from TableGen and compiles it with the glue.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const GENERATED: [&str; 6] =
    ["dialect-decls", "dialect-defs", "typedef-decls", "typedef-defs", "op-decls", "op-defs"];

fn main() {
    println!("cargo::rerun-if-changed=par");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    let prefix = env::var_os("MLIR_SYS_220_PREFIX").expect("MLIR_SYS_220_PREFIX names LLVM 22");
    let prefix = PathBuf::from(prefix);
    let include = prefix.join("include");
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));

    for part in GENERATED {
        let status = Command::new(prefix.join("bin/mlir-tblgen"))
            .args([&format!("-gen-{part}"), "par/Par.td", "-Ipar", "-I"])
            .arg(&include)
            .arg("-o")
            .arg(output.join(format!("{part}.inc")))
            .status()
            .expect("mlir-tblgen is installed");
        assert!(status.success(), "mlir-tblgen -gen-{part} failed");
    }

    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(1)
        .debug(false)
        .warnings(false)
        .define("NDEBUG", None)
        .flags(["-fno-exceptions", "-isystem"])
        .flag(&include)
        .include(&output)
        .files(["par/Dwarf.cpp", "par/Effects.cpp", "par/Par.cpp", "par/Registration.cpp"])
        .compile("belfry_par");
}
