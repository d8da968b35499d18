//! Config variables, and the command line that sets them.

mod command_line;
mod file;
mod help;

use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock};

use crate::lock::lock;
use crate::system::{self, Channel};
use crate::text::parse;
use crate::{cluster, leaks, output, profile, settings};
use command_line::Options;

/// The module of the configs that every program has.
const BUILT_IN: &str = "Built-in";

/// The program's name and its arguments.
pub static ARGUMENTS: OnceLock<Vec<Vec<u8>>> = OnceLock::new();
static MAIN_ARGUMENTS: OnceLock<Vec<CString>> = OnceLock::new();
/// What `-s` has set when compiling, as arguments.
pub static PRESETS: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());
static CONFIGS: Mutex<Configs> = Mutex::new(Configs(Vec::new()));

#[derive(Default)]
pub struct Configs(Vec<Config>);

struct Config {
    module: String,
    name: String,
    type_name: String,
    setting: Option<Setting>,
}

struct Setting {
    value: CString,
    /// The argument or the line of a file that gave it.
    origin: String,
}

#[derive(Debug, PartialEq, Eq)]
struct Error {
    origin: String,
    message: String,
}

/// The program's configs.
pub fn all() -> MutexGuard<'static, Configs> {
    lock(&CONFIGS)
}

/// The program's name, and the arguments that are neither configs nor the runtime's flags.
pub fn main_arguments() -> &'static [CString] {
    MAIN_ARGUMENTS.get().map_or(&[], Vec::as_slice)
}

impl Configs {
    pub fn declare(&mut self, module: &str, name: &str, type_name: &str) {
        let [module, name, type_name] = [module, name, type_name].map(str::to_owned);
        self.0.push(Config { module, name, type_name, setting: None });
    }

    /// Acts on the command line. Ends the program on a mistake, or after `--help`, unless it
    /// `keeps_rest` for `main`.
    pub fn parse_command_line(&mut self, keeps_rest: bool) {
        let given = ARGUMENTS.get().and_then(|arguments| arguments.split_first());
        let given = given.map(|(name, rest)| (name, [&lock(&PRESETS)[..], rest].concat()));
        let Some((name, arguments)) = given.filter(|given| keeps_rest || !given.1.is_empty())
        else {
            return cluster::start(None);
        };
        belfry_abi::BUILT_IN_CONFIGS
            .iter()
            .for_each(|(name, type_name)| self.declare(BUILT_IN, name, type_name));
        let Options { wants_help, wants_about, is_quiet, environment, for_main } =
            command_line::parse(self, &arguments, keeps_rest)
                .unwrap_or_else(|error| output::fail(error.origin, error.message));
        if wants_help || wants_about {
            let text = if wants_help { help::help(self) } else { help::about() };
            output::print(Channel::Output, text.as_bytes());
            output::exit(0);
        }
        let for_main = [name.clone()].into_iter().chain(for_main.into_iter().flatten());
        MAIN_ARGUMENTS
            .get_or_init(|| for_main.filter_map(|text| CString::new(text).ok()).collect());
        settings::QUIET.set(is_quiet);
        environment.iter().for_each(|(name, value)| system::set_environment(name, value));
        self.apply_built_ins();
    }

    pub fn print_usage(&self) {
        output::print(Channel::Output, help::help(self).as_bytes());
    }

    /// The text given for a config. A module that did not declare `name` means the built-in one.
    pub fn value(&self, module: &str, name: &str) -> Option<&CString> {
        let config = self.find(module, name).or_else(|| self.find(BUILT_IN, name))?;
        config.setting.as_ref().map(|setting| &setting.value)
    }

    /// Ends the program because `value` is not one of the config's type.
    pub fn reject(&self, name: &str, type_name: &str, value: &str) -> ! {
        let message = format_args!("bad cast from string '{value}' to {type_name} for '{name}'");
        output::fail(self.origin_of(name), message)
    }

    fn apply_built_ins(&self) {
        if let Some(tasks) = self.built_in("dataParTasksPerLocale", "a count", parse::integer) {
            settings::TASKS_PER_LOOP.store(tasks, Relaxed);
        }
        if let Some(size) = self.built_in("dataParMinGranularity", "a count", parse::integer) {
            settings::MIN_GRANULARITY.store(size, Relaxed);
        }
        let boolean = |text: &[u8]| str::from_utf8(text).ok()?.parse().ok();
        settings::DEBUG_GPU.set(self.built_in("debugGpu", "bool", boolean).unwrap_or(false));
        settings::ENABLE_P2P.set(self.built_in("enableGpuP2P", "bool", boolean).unwrap_or(false));
        let count = |text: &[u8]| parse::integer(text).filter(|it| (1..1 << 15).contains(it));
        cluster::start(self.built_in("numLocales", "a number from 1 to 32767", count));
        cluster::traffic::PROFILING
            .set(self.built_in("commProfile", "bool", boolean).unwrap_or(false));
        let wants_profile = self.built_in("gpuProfile", "bool", boolean).unwrap_or(false);
        let own = |path: &Path| match cluster::here() {
            0 => path.to_owned(),
            node => path.with_added_extension(node.to_string()),
        };
        if let Err(message) =
            profile::start(wants_profile, self.built_in_path("gpuTrace").map(own).as_deref())
        {
            output::fail(self.origin_of("gpuTrace"), message);
        }
        let is_set = |name| self.built_in(name, "bool", boolean).unwrap_or(false);
        let wanted = leaks::Wanted {
            prints: is_set("memLeaks") || is_set("memLeaksByType"),
            prints_totals: is_set("memStats"),
            log: self.built_in_path("memLeaksLog").map(Path::to_owned),
        };
        if is_set("memTrack") || wanted.prints || wanted.prints_totals || wanted.log.is_some() {
            leaks::start(wanted);
        }
    }

    fn built_in_path(&self, name: &str) -> Option<&Path> {
        let path = self.value(BUILT_IN, name).filter(|path| !path.is_empty())?;
        Some(Path::new(OsStr::from_bytes(path.as_bytes())))
    }

    fn built_in<T>(&self, name: &str, kind: &str, parse: fn(&[u8]) -> Option<T>) -> Option<T> {
        let text = self.value(BUILT_IN, name)?;
        parse(text.as_bytes()).or_else(|| self.reject(name, kind, &text.to_string_lossy()))
    }

    fn origin_of(&self, name: &str) -> &str {
        let mut named = self.0.iter().filter(|config| config.name == name);
        named.find_map(|config| config.setting.as_ref()).map_or("", |setting| &setting.origin)
    }

    fn find(&self, module: &str, name: &str) -> Option<&Config> {
        self.0.iter().find(|config| config.module == module && config.name == name)
    }

    /// The configs that `name` or `Module.name` sets: at most one of the program's, and a built-in.
    fn named(&mut self, path: &str) -> Result<Vec<&mut Config>, String> {
        let (module, name) = path.rsplit_once('.').map_or((None, path), |(m, n)| (Some(m), n));
        let is_meant = |config: &&mut Config| {
            config.name == name && module.is_none_or(|module| module == config.module)
        };
        let found: Vec<_> = self.0.iter_mut().filter(is_meant).collect();
        if found.iter().filter(|config| config.module != BUILT_IN).count() > 1 {
            return Err(format!(
                "Configuration variable '{name}' is defined in more than one module.  Use '--help' \
                 for a list of configuration variables and '-s<module>.{name}' to disambiguate."
            ));
        }
        Ok(found)
    }

    /// A further line for an error, if `written` may be a slip for the name of a config.
    fn advice(&self, written: &str, dashes: &str) -> String {
        let written = written.to_lowercase();
        let edits = |config: &Config| strsim::osa_distance(&written, &config.name.to_lowercase());
        let nearest = self.0.iter().min_by_key(|config| edits(config));
        match nearest.filter(|config| edits(config) <= written.len() / 3) {
            Some(Config { name, .. }) if !settings::hides_advice() => {
                format!("\nnote: did you mean '{dashes}{name}'?")
            }
            _ => String::new(),
        }
    }

    /// Sets `path`. If it is a bool, `value` may be absent; if not, `next` is asked for one.
    fn assign<'a>(
        &mut self,
        origin: &str,
        path: &str,
        value: Option<&'a [u8]>,
        next: impl FnOnce() -> Option<&'a [u8]>,
    ) -> Result<(), String> {
        let configs = self.named(path)?;
        let Some(first) = configs.first() else {
            let advice = self.advice(path, "");
            return Err(format!("Unrecognized configuration variable '{path}'{advice}"));
        };
        let value = value.or((first.type_name == "bool").then_some(b"true")).or_else(next);
        let value = value.ok_or_else(|| {
            format!("Configuration variable '{path}' is missing its initialization value")
        })?;
        let value =
            CString::new(value).map_err(|_| format!("the value of '{path}' holds a NUL"))?;
        for config in configs {
            config.setting = Some(Setting { value: value.clone(), origin: origin.to_owned() });
        }
        Ok(())
    }
}
