//! What `--help` and `--about` print.

use super::{BUILT_IN, Configs};
use crate::compiled::Program;

const FLAGS: &str = "\
FLAGS:
======
  -h, --help            : show this list
  -a, --about           : show how this program was compiled
  -nl <n>               : the number of locales, which must be 1
  -q, --quiet           : hide warnings and notices
  -v, --verbose         : show them (the default)
  -E<name>=<value>      : set an environment variable

CONFIG VAR FLAGS:
=================
  --<name>=<value>      : set a config; also -s<name>=<value>, and --<name> for a bool
  -f<file>              : set configs from the assignments in a file

CONFIG VARS:
============
";

pub fn help(configs: &Configs) -> String {
    let width = configs.0.iter().map(|config| config.name.len()).max().unwrap_or(0);
    let mut modules = vec![BUILT_IN];
    for config in &configs.0 {
        if !modules.contains(&&*config.module) {
            modules.push(&config.module);
        }
    }
    let section = |module: &&str| {
        let mut text = format!("{module} config vars:\n");
        for config in configs.0.iter().filter(|config| config.module == *module) {
            text += &format!("  {:>width$}: {}", config.name, config.type_name);
            if let Some(setting) = &config.setting {
                text += &format!(" (configured to {})", setting.value.to_string_lossy());
            }
            text.push('\n');
        }
        text
    };
    FLAGS.to_owned() + &modules.iter().map(section).collect::<Vec<_>>().join("\n")
}

pub fn about() -> String {
    let program = Program::get();
    format!(
        "Compiled by Belfry {}\nNVIDIA kernels: {}\nEmulated kernels: {}\n",
        env!("CARGO_PKG_VERSION"),
        program.fatbin.map_or("none".into(), |_| program.architectures.text()),
        if program.has_emulated_kernels { "yes" } else { "none" },
    )
}
