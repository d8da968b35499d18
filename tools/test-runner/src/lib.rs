//! Runs Chapel programs against their expected output: the library behind `belfry test`.
//!
//! The conventions are those of the Chapel project's `start_test`, so its suites run unchanged.
//! A test is `NAME.chpl` with its companion files, which `docs/testing.md` lists. What the
//! compiler prints, followed by what the program prints, must equal the `.good` file.

mod companion;
mod condition;
mod discover;
mod execute;
mod expected;
mod outcome;
mod plan;
mod process;
mod report;
mod sandbox;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use discover::Test;
use outcome::Outcome;
use process::Context;
use report::Report;
pub use report::Summary;

/// Runs the tests, printing to stdout a line for each, the details of each failure and a summary.
///
/// Until it returns it catches `SIGINT` and `SIGTERM`, to stop the tests and remove their files.
pub fn run(options: &Options) -> Result<Summary, Error> {
    run_and_report(options, Report::new(&mut io::stdout()).styled_for_stdout())
}

/// Like [`run`], but prints to `output`.
pub fn run_with_output(options: &Options, output: &mut dyn Write) -> Result<Summary, Error> {
    run_and_report(options, Report::new(output))
}

fn run_and_report(options: &Options, mut report: Report) -> Result<Summary, Error> {
    let tests = discover::tests(&options.paths, options.package.as_ref())?;
    let context = Context::new(options)?;
    let jobs = options.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    run_in_order(&tests, &context, jobs, &mut report)?;
    if context.is_stopped() {
        return Err(Error::Interrupted);
    }
    if report.is_empty() {
        return Err(Error::NoTests);
    }
    Ok(report.finish()?)
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Run as `COMPILER NAME.chpl -o NAME OPTIONS...`, in a copy of the test's folder.
    pub compiler: PathBuf,
    /// Chapel files, and folders to search.
    pub paths: Vec<PathBuf>,
    /// For every compilation. They come first, so that a test's own options win.
    pub compile_options: Vec<String>,
    /// How many tests run at once. By default, one for each core.
    pub jobs: Option<NonZeroUsize>,
    pub package: Option<Package>,
}

/// The Mason package that the tests may belong to.
#[derive(Clone, Debug)]
pub struct Package {
    /// Absolute. Its tests are compiled and run there.
    pub folder: PathBuf,
    pub arguments: Vec<String>,
    /// Whether every program under the paths is one of its tests. Otherwise those are that have no `.good` file.
    pub is_whole: bool,
}

/// Why there is no summary. A test that fails is not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is neither a folder nor a .chpl file", .0.display())]
    NotChapel(PathBuf),
    #[error(
        "no tests were found; a test is a .chpl file that has a .good file beside it, or uses UnitTest"
    )]
    NoTests,
    #[error("the tests were interrupted")]
    Interrupted,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Runs tests on `jobs` threads, and reports their outcomes in the order of `tests`.
fn run_in_order(
    tests: &[Test],
    context: &Context,
    jobs: usize,
    report: &mut Report,
) -> io::Result<()> {
    let next_to_run = &AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; jobs.min(tests.len())] {
            scope.spawn(move || {
                loop {
                    let index = next_to_run.fetch_add(1, Ordering::Relaxed);
                    let Some(test) = tests.get(index) else { break };
                    let outcomes = execute::run_test(test, context);
                    if context.is_stopped() || sender.send((index, outcomes)).is_err() {
                        break;
                    }
                }
            });
        }
        report_in_order(receiver, tests.len(), report).inspect_err(|_| context.stop())
    })
}

fn report_in_order(
    finishing: mpsc::Receiver<(usize, Vec<Outcome>)>,
    total: usize,
    report: &mut Report,
) -> io::Result<()> {
    let (mut waiting, mut next) = (BTreeMap::new(), 0);
    report.show_progress(0, total)?;
    for (index, outcomes) in finishing {
        waiting.insert(index, outcomes);
        report.hide_progress()?;
        while let Some(outcomes) = waiting.remove(&next) {
            outcomes.iter().try_for_each(|outcome| report.add(outcome))?;
            next += 1;
        }
        report.show_progress(next + waiting.len(), total)?;
    }
    report.hide_progress()
}
