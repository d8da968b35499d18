//! The standard modules, built into the compiler.

pub mod missing;

use std::path::PathBuf;
use std::{env, fs};

/// What the names of the library's files start with. Later phases tell its code by this.
pub const FOLDER: &str = "$BELFRY/";

include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// Those that every program uses without saying so.
pub fn automatic() -> impl Iterator<Item = &'static str> {
    AUTOMATIC.iter().map(|it| it.0)
}

/// Those that a program may `use`.
pub fn standard() -> impl Iterator<Item = &'static str> {
    STANDARD.iter().map(|it| it.0)
}

/// `BELFRY_MODULES` names a folder like this crate's, so that work on the library takes no rebuilding.
pub fn source(module: &str) -> Option<&'static str> {
    let Some(root) = env::var_os("BELFRY_MODULES").map(PathBuf::from) else {
        return AUTOMATIC
            .iter()
            .chain(LATE)
            .chain(STANDARD)
            .find(|it| it.0 == module)
            .map(|it| it.1);
    };
    let read = |folder| fs::read_to_string(root.join(folder).join(format!("{module}.chpl"))).ok();
    ["automatic", "late", "standard"].into_iter().find_map(read).map(|text| &*text.leak())
}

pub fn file_name(module: &str) -> String {
    format!("{FOLDER}{module}.chpl")
}
