//! The flags of an executable.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::{Configs, Error, file};
use crate::system;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub wants_help: bool,
    pub wants_about: bool,
    pub is_quiet: bool,
    pub environment: Vec<(String, String)>,
    /// The arguments that are left for `main`, if it takes any.
    pub for_main: Option<Vec<Vec<u8>>>,
}

/// Sets `configs`, and returns what else the arguments ask for. Later arguments win.
pub(super) fn parse(
    configs: &mut Configs,
    arguments: &[Vec<u8>],
    keeps_rest: bool,
) -> Result<Options, Error> {
    let options = Options { for_main: keeps_rest.then(Vec::new), ..Options::default() };
    let mut parser = Parser { configs, rest: arguments, options };
    while let Some(argument) = take_first(&mut parser.rest) {
        let origin = format!("<command-line arg>:{}", arguments.len() - parser.rest.len());
        let located = |message| Error { origin: origin.clone(), message };
        match argument.strip_prefix(b"-f") {
            _ if parser.passes_on(argument).map_err(located)? => {}
            Some(attached) => {
                let path =
                    Path::new(OsStr::from_bytes(parser.operand("-f", attached).map_err(located)?));
                let text = read(path).map_err(located)?;
                file::parse(parser.configs, &path.to_string_lossy(), &text)?;
            }
            None => parser.flag(&origin, argument).map_err(located)?,
        }
    }
    Ok(parser.options)
}

struct Parser<'a> {
    configs: &'a mut Configs,
    rest: &'a [Vec<u8>],
    options: Options,
}

impl<'a> Parser<'a> {
    fn flag(&mut self, origin: &str, argument: &'a [u8]) -> Result<(), String> {
        match argument {
            // A config may be called `help` or `verbose`, and then the flag is the program's.
            [b'-', b'-', assignment @ ..] if self.is_config(assignment)? => {
                let (path, value) = split(assignment);
                self.configs.assign(origin, &path, value, || take_first(&mut self.rest))?;
            }
            b"-h" | b"--help" => self.options.wants_help = true,
            b"-a" | b"--about" => self.options.wants_about = true,
            b"-q" | b"--quiet" => self.options.is_quiet = true,
            b"-v" | b"--verbose" => self.options.is_quiet = false,
            [b'-', b'n', b'l', attached @ ..] => {
                let count = self.operand("-nl", attached)?;
                self.configs.assign(origin, "numLocales", Some(count), || None)?;
            }
            [b'-', b's', attached @ ..] => {
                let (path, value) = split(self.operand("-s", attached)?);
                self.configs.assign(origin, &path, value, || None)?;
            }
            [b'-', b'E', attached @ ..] => match split(self.operand("-E", attached)?) {
                (name, Some(value)) if !name.is_empty() => {
                    self.options.environment.push((name, String::from_utf8_lossy(value).into()));
                }
                _ => return Err("-E needs an argument of the form NAME=VALUE".to_owned()),
            },
            _ => {
                let (flag, name) = (String::from_utf8_lossy(argument), split(argument).0);
                let advice = self.configs.advice(name.trim_start_matches('-'), "--");
                return Err(format!("Unexpected flag:  \"{flag}\"{advice}"));
            }
        }
        Ok(())
    }

    /// Gives `main` an argument that is not the runtime's, or everything from a `--` on.
    fn passes_on(&mut self, argument: &[u8]) -> Result<bool, String> {
        let is_ours = match argument {
            _ if self.options.for_main.is_none() => return Ok(false),
            b"-a" | b"--about" | b"-q" | b"--quiet" | b"-v" | b"--verbose" | b"-s" => true,
            [b'-', b'-' | b's', assignment @ ..] => self.is_config(assignment)?,
            [b'-', b'n', b'l', ..] | [b'-', b'E' | b'f', ..] => true,
            _ => false,
        };
        if let Some(for_main) = self.options.for_main.as_mut().filter(|_| !is_ours) {
            for_main.push(argument.to_vec());
            if argument == b"--" {
                for_main.extend_from_slice(std::mem::take(&mut self.rest));
            }
        }
        Ok(!is_ours)
    }

    fn is_config(&mut self, assignment: &[u8]) -> Result<bool, String> {
        Ok(!self.configs.named(&split(assignment).0)?.is_empty())
    }

    /// What is attached to a flag, or else the next argument.
    fn operand(&mut self, flag: &str, attached: &'a [u8]) -> Result<&'a [u8], String> {
        match attached {
            [] => take_first(&mut self.rest).ok_or(format!("\"{flag}\" needs an argument")),
            _ => Ok(attached),
        }
    }
}

fn take_first<'a>(arguments: &mut &'a [Vec<u8>]) -> Option<&'a [u8]> {
    arguments.split_off_first().map(Vec::as_slice)
}

/// `name=value`, or `name`.
fn split(assignment: &[u8]) -> (String, Option<&[u8]>) {
    let mut parts = assignment.splitn(2, |&byte| byte == b'=');
    (String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned(), parts.next())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path)
        .map_err(|error| format!("cannot read '{}': {}", path.display(), system::describe(&error)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The settings that a command line makes, or its error.
    fn outcome(line: &str) -> String {
        let mut configs = Configs::default();
        configs.declare("A", "n", "int(64)");
        configs.declare("A", "verbose", "bool");
        configs.declare("A", "name", "string");
        configs.declare("B", "name", "string");
        let arguments: Vec<_> = line.split(' ').map(|word| word.as_bytes().to_vec()).collect();
        if let Err(Error { origin, message }) = parse(&mut configs, &arguments, false) {
            return format!("{origin}: {message}");
        }
        let settings = configs.0.iter().filter_map(|config| {
            let value = config.setting.as_ref()?.value.to_string_lossy();
            Some(format!("{}.{}={value}", config.module, config.name))
        });
        settings.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_spelling_sets_a_config() {
        for line in ["--n=-5", "--n -5", "-sn=-5", "-s n=-5", "--A.n=-5", "--n=1 -q --n=-5"] {
            assert_eq!(outcome(line), "A.n=-5", "{line}");
        }
        assert_eq!(outcome("--verbose --B.name=a=b"), "A.verbose=true B.name=a=b");
        assert_eq!(outcome("-sverbose --A.name="), "A.verbose=true A.name=");
    }

    #[test]
    fn mistakes_name_their_argument() {
        let cases = [
            ("--n 1 --m=2", "3: Unexpected flag:  \"--m=2\""),
            ("word", "1: Unexpected flag:  \"word\""),
            ("-sm=2", "1: Unrecognized configuration variable 'm'"),
            ("--n", "1: Configuration variable 'n' is missing its initialization value"),
            ("--name=x", "1: Configuration variable 'name' is defined in more than one module."),
            ("-q -f", "2: \"-f\" needs an argument"),
            ("-E=1", "1: -E needs an argument of the form NAME=VALUE"),
            ("-fno/such", "1: cannot read 'no/such': No such file or directory"),
        ];
        for (line, expected) in cases {
            let found = outcome(line);
            assert!(found.starts_with(&format!("<command-line arg>:{expected}")), "{found}");
        }
    }
}
