//! What Chapel's library has and ours lacks, and what Chapel 2 has removed. The files beside the modules list them,
//! and are read only when a name is not found.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
struct Missing {
    modules: HashMap<String, Vec<String>>,
    /// Of the modules that we have in part.
    members: HashMap<String, Vec<String>>,
    methods: Vec<String>,
    idle_configs: Vec<String>,
}

/// Each with what to write instead.
#[derive(Deserialize)]
struct Removed {
    modules: HashMap<String, String>,
    names: HashMap<String, String>,
    methods: HashMap<String, String>,
}

static MISSING: LazyLock<Missing> =
    LazyLock::new(|| ron::from_str(include_str!("../missing.ron")).expect("a test has read it"));
static REMOVED: LazyLock<Removed> =
    LazyLock::new(|| ron::from_str(include_str!("../removed.ron")).expect("a test has read it"));

/// What stands for all the automatic modules.
pub const AUTOMATIC: &str = "ChapelStandard";

fn lists(list: &[String], name: &str) -> bool {
    list.iter().any(|it| it.strip_suffix('*').map_or(it == name, |start| name.starts_with(start)))
}

/// A `use` of one is accepted, as real programs use modules that only dead code calls.
pub fn is_missing_module(name: &str) -> bool {
    MISSING.modules.contains_key(name) || REMOVED.modules.contains_key(name)
}

/// Whether Chapel's `module` has `name`, and ours does not.
pub fn lacks(module: &str, name: &str) -> bool {
    [&MISSING.modules, &MISSING.members]
        .iter()
        .any(|it| it.get(module).is_some_and(|it| lists(it, name)))
}

/// Of the library's types.
pub fn is_missing_method(name: &str) -> bool {
    lists(&MISSING.methods, name)
}

pub fn is_idle_config(name: &str) -> bool {
    lists(&MISSING.idle_configs, name)
}

pub fn replacement_of_module(name: &str) -> Option<&'static str> {
    REMOVED.modules.get(name).map(String::as_str)
}

pub fn replacement_of_name(name: &str) -> Option<&'static str> {
    REMOVED.names.get(name).map(String::as_str)
}

pub fn replacement_of_method(name: &str) -> Option<&'static str> {
    REMOVED.methods.get(name).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_module_of_the_library_is_listed() {
        for module in MISSING.modules.keys().chain(REMOVED.modules.keys()) {
            assert!(crate::source(module).is_none(), "{module} is implemented");
        }
    }

    #[test]
    fn a_star_stands_for_a_family_of_names() {
        assert!(lacks("GMP", "mpz_add") && !lacks("GMP", "pi"));
    }
}
