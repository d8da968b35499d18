//! Works through the seeds, a pack at a time, and keeps the score.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::Options;
use crate::check::{Failure, Harness};
use crate::configuration::{Configuration, Machine, PACK};
use crate::generate::generate;
use crate::print::{expected_output, source};
use crate::program::Program;
use crate::reduce::reduce;
use crate::tally::Tally;

/// How many programs there are between two lines of progress.
const PROGRESS: usize = 1000;

struct Campaign<'a> {
    options: &'a Options,
    compiler: PathBuf,
    state: Mutex<State>,
}

struct State {
    /// The seeds that no job has taken.
    seeds: Range<u64>,
    checked: usize,
    failed: usize,
    tally: Tally,
}

/// Says whether all passed.
pub fn run(options: &Options) -> io::Result<bool> {
    // It runs in another folder, but a bare name is for `PATH`.
    let compiler = match options.compiler.components().count() {
        1 => options.compiler.clone(),
        _ => std::path::absolute(&options.compiler)?,
    };
    let state = State { seeds: seeds(options), checked: 0, failed: 0, tally: Tally::default() };
    let (campaign, start) = (Campaign { options, compiler, state: state.into() }, Instant::now());
    thread::scope(|scope| {
        let jobs = Vec::from_iter((0..options.jobs).map(|_| scope.spawn(|| campaign.work())));
        jobs.into_iter().try_for_each(|it| it.join().expect("a job has panicked"))
    })?;
    let State { checked, failed, tally, .. } = &*campaign.state();
    if options.tally {
        print!("{tally}");
    }
    let (passed, seconds) = (checked - failed, start.elapsed().as_secs());
    println!(
        "{checked} programs from seed {}: {passed} passed, {failed} failed, in {seconds} s",
        options.seed
    );
    Ok(*failed == 0)
}

pub fn write(options: &Options, folder: &Path) -> io::Result<()> {
    let mut seeds = seeds(options);
    while let Some(pack) = take_pack(&mut seeds) {
        let (configuration, programs) = generate_pack(pack, options);
        save(
            &folder.join(format!("from{}", programs[0].seed)),
            &configuration.to_string(),
            &programs,
        )?;
    }
    Ok(())
}

impl Campaign<'_> {
    fn work(&self) -> io::Result<()> {
        loop {
            let Some(pack) = take_pack(&mut self.state().seeds) else { return Ok(()) };
            self.check(pack).inspect_err(|_| self.stop())?;
        }
    }

    fn check(&self, pack: Range<u64>) -> io::Result<()> {
        let (options, folder) = (self.options, tempfile::tempdir()?);
        let (configuration, programs) = generate_pack(pack, options);
        let (compiler, time_limit) = (&self.compiler, Duration::from_secs(options.timeout));
        let harness =
            Harness { compiler, flags: &options.flags, time_limit, configuration, folder };
        let failures = harness.check(&programs)?;
        if failures.is_empty() && options.tally {
            let [stage, trace] = harness.observe()?;
            self.state().tally.count(&programs, &stage, &trace);
        } else if !failures.is_empty() && options.fail_fast {
            self.stop();
        }
        self.score(programs.len(), failures.len());
        failures.into_iter().try_for_each(|it| self.report(it, &harness))
    }

    fn score(&self, checked: usize, failed: usize) {
        let mut state = self.state();
        (state.checked, state.failed) = (state.checked + checked, state.failed + failed);
        if state.checked % PROGRESS < checked && !state.seeds.is_empty() {
            println!("{} so far, of which {} failed", state.checked, state.failed);
        }
    }

    fn report(&self, failure: Failure, harness: &Harness) -> io::Result<()> {
        let stem = |suffix| {
            self.options.failures.join(format!("seed{}{suffix}", failure.programs[0].seed))
        };
        let (whole, reduced) = (stem(""), stem("_reduced"));
        let comments = |failure: &Failure| format!("// {failure}\n{}", harness.configuration);
        save(&whole, &comments(&failure), &failure.programs)?;
        println!("{failure}\n  saved as {}.chpl", whole.display());
        if !self.options.no_reduce && failure.programs.len() == 1 {
            let failure = reduce(failure, harness)?;
            save(&reduced, &comments(&failure), &failure.programs)?;
            println!("  reduced to {}.chpl", reduced.display());
        }
        Ok(())
    }

    fn stop(&self) {
        self.state().seeds = 0..0;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("a job has panicked")
    }
}

fn seeds(options: &Options) -> Range<u64> {
    u64::from(options.seed)..u64::from(options.seed) + u64::from(options.count)
}

/// Removes the first seeds, as far as they share a configuration.
fn take_pack(seeds: &mut Range<u64>) -> Option<Range<u64>> {
    let pack = seeds.start..(seeds.start + 1).next_multiple_of(PACK).min(seeds.end);
    seeds.start = pack.end;
    Some(pack).filter(|it| !it.is_empty())
}

fn generate_pack(pack: Range<u64>, options: &Options) -> (Configuration, Vec<Program>) {
    let machine = Machine { locales: options.locales, has_card: options.card };
    let configuration = Configuration::of(pack.start, machine);
    let programs = pack.map(|seed| generate(seed, configuration.dialect)).collect();
    (configuration, programs)
}

/// The comments go last, so that the lines are those of the messages.
fn save(stem: &Path, comments: &str, programs: &[Program]) -> io::Result<()> {
    stem.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(stem.with_extension("chpl"), format!("{}\n{comments}", source(programs)))?;
    fs::write(stem.with_extension("good"), expected_output(programs))
}
