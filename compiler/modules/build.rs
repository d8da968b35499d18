//! Lists the modules of each folder, for `lib.rs` to include.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let mut text = String::new();
    for folder in ["automatic", "late", "standard"] {
        println!("cargo::rerun-if-changed={folder}");
        let entries = Path::new(folder).canonicalize().and_then(fs::read_dir).expect("it is there");
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension().is_some_and(|it| it == "chpl"));
        files.sort();
        let entry = |file: &PathBuf| {
            format!("({:?}, include_str!({file:?})),", file.file_stem().unwrap_or_default())
        };
        let entries = String::from_iter(files.iter().map(entry));
        text += &format!("const {}: &[(&str, &str)] = &[{entries}];", folder.to_uppercase());
    }
    let output = env::var("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&output).join("modules.rs"), text).expect("the list is written");
}
