//! Reading a test's companions into a plan of what to compile and run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::companion::{self, Companion};
use crate::condition;
use crate::discover::Test;
use crate::outcome::{Failure, file_name};
use crate::process::{Context, DEFAULT_TIME_LIMIT};

/// Every compilation is followed by every execution. Neither list is empty.
#[derive(Debug)]
pub(crate) struct Plan {
    pub compilations: Vec<Configuration>,
    pub executions: Vec<Configuration>,
    pub compile_environment: Vec<(String, String)>,
    pub run_environment: Vec<(String, String)>,
    /// Files whose contents follow the output.
    pub appended_files: Vec<String>,
    pub time_limit: Duration,
    /// The file that says that the test is known to fail.
    pub excuse: Option<PathBuf>,
}

/// One line of options.
#[derive(Clone, Debug, Default)]
pub(crate) struct Configuration {
    /// As in the name of a numbered `.good` file: from 1, or 0 when there are no options.
    pub number: usize,
    pub arguments: Vec<String>,
    /// The name after `#`, without `.good`.
    pub good: Option<String>,
}

/// Why the test is not to be run, if it is not.
pub(crate) fn reason_to_skip(test: &Test, context: &Context) -> Result<Option<String>, Failure> {
    if let Some(file) = Companion::Notest.of_test(test) {
        return Ok(Some(file_name(file)));
    }
    let conditions = test.folder_conditions.iter().cloned().chain(Companion::Skipif.of_test(test));
    Ok(first_that_holds(conditions, context)?.map(file_name))
}

impl Plan {
    pub fn read(test: &Test, context: &Context) -> Result<Self, Failure> {
        let compilations = configurations(Companion::Compopts, test, context)?;
        let mut executions = configurations(Companion::Execopts, test, context)?;
        // Upstream numbers a folder's one line of options for the compiler, but not for the program.
        if let ([only], None) = (&mut executions[..], Companion::Execopts.of_test(test)) {
            only.number = 0;
        }
        if let Some(count) = number(Companion::Numlocales, test, context)?.filter(|&it| it > 1) {
            let locales = ["-nl".to_owned(), count.to_string()];
            executions.iter_mut().for_each(|it| _ = it.arguments.splice(..0, locales.clone()));
        }
        let mut appended_files = Vec::new();
        for file in Companion::Catfiles.files(test) {
            let names = companion::statements(&file, context)?.join(" ");
            appended_files.extend(names.split_whitespace().map(str::to_owned));
        }
        let suppression = first_that_holds(Companion::Suppressif.files(test), context)?;
        Ok(Self {
            compilations,
            executions,
            compile_environment: environment(Companion::Compenv, test, context)?,
            run_environment: environment(Companion::Execenv, test, context)?,
            appended_files,
            time_limit: number(Companion::Timeout, test, context)?
                .map_or(DEFAULT_TIME_LIMIT, |seconds| Duration::from_secs(seconds.into())),
            excuse: Companion::Future.of_test(test).or(suppression),
        })
    }

    pub fn has_several_configurations(&self) -> bool {
        self.compilations.len() * self.executions.len() > 1
    }

    pub fn names_a_good_file(&self) -> bool {
        self.compilations.iter().chain(&self.executions).any(|line| line.good.is_some())
    }
}

/// Each of the folder's lines joined with each of the test's.
fn configurations(
    kind: Companion,
    test: &Test,
    context: &Context,
) -> Result<Vec<Configuration>, Failure> {
    let mut all = vec![Configuration::default()];
    for file in kind.files(test) {
        let lines = companion::lines(&file, context)?;
        let lines: Vec<_> =
            lines.iter().map(|line| parse(line, &file)).collect::<Result<_, _>>()?;
        if !lines.is_empty() {
            let pairs = all.iter().flat_map(|first| lines.iter().map(move |last| (first, last)));
            all = pairs.zip(1..).map(|((first, last), number)| join(first, last, number)).collect();
        }
    }
    Ok(all)
}

fn join(first: &Configuration, last: &Configuration, number: usize) -> Configuration {
    Configuration {
        number,
        arguments: [&first.arguments[..], &last.arguments].concat(),
        good: last.good.clone().or_else(|| first.good.clone()),
    }
}

/// Splits at the first `#` that is outside quotes.
fn parse(line: &str, file: &Path) -> Result<Configuration, Failure> {
    let mut ends = line.match_indices('#').map(|(index, _)| index).chain([line.len()]);
    let (arguments, comment) = ends
        .find_map(|end| Some((shlex::split(&line[..end])?, &line[end..])))
        .ok_or_else(|| Failure::bad_companion(file, format!("a quote is not closed in: {line}")))?;
    let name = comment.trim_start_matches('#').split_whitespace().next();
    let good = name.map(|name| name.strip_suffix(".good").unwrap_or(name).to_owned());
    Ok(Configuration { number: 0, arguments, good })
}

fn environment(
    kind: Companion,
    test: &Test,
    context: &Context,
) -> Result<Vec<(String, String)>, Failure> {
    let mut variables = Vec::new();
    for file in kind.files(test) {
        for line in companion::statements(&file, context)? {
            let Some((name, value)) = line.trim_start_matches("export ").split_once('=') else {
                return Err(Failure::bad_companion(&file, format!("'{line}' is not NAME=VALUE")));
            };
            variables.push((name.trim().to_owned(), value.trim().to_owned()));
        }
    }
    Ok(variables)
}

/// The test's own number, or else the folder's.
fn number(kind: Companion, test: &Test, context: &Context) -> Result<Option<u32>, Failure> {
    let Some(file) = kind.files(test).next_back() else { return Ok(None) };
    let Some(line) = companion::statements(&file, context)?.into_iter().next() else {
        return Ok(None);
    };
    let number = line.parse();
    number.map(Some).map_err(|_| Failure::bad_companion(&file, format!("'{line}' is not a number")))
}

fn first_that_holds(
    files: impl Iterator<Item = PathBuf>,
    context: &Context,
) -> Result<Option<PathBuf>, Failure> {
    for file in files {
        if condition::holds(&file, context)? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}
