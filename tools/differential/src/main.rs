//! Differential testing: random Chapel programs, compiled by Belfry, against an interpreter.

mod check;
mod generate;
mod interpret;
mod number;
mod print;
mod program;
mod reduce;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use clap::Parser;

use crate::check::{Build, Failure, Harness, expected_output};
use crate::generate::generate;
use crate::program::Program;

/// Checks that generated programs print what they should on the host and the emulated GPU, with
/// and without --fast.
#[derive(Parser)]
struct Options {
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How many programs, with consecutive seeds
    #[arg(long, default_value_t = 1)]
    count: u32,
    /// How many programs share an executable
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    pack: u16,
    /// The compiler to test
    #[arg(long, default_value = "belfry")]
    compiler: PathBuf,
    /// Shrink each program that fails, and print it
    #[arg(long)]
    reduce: bool,
    /// Run nothing, but write .chpl and .good files into this folder
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
    /// Further flags for the compiler
    #[arg(last = true)]
    flags: Vec<String>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let outcome = match &options.write {
        Some(folder) => write(&options, folder).map(|()| ExitCode::SUCCESS),
        None => check(&options),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn packs(options: &Options) -> impl Iterator<Item = Vec<Program>> {
    let (first, size) = (u64::from(options.seed), options.pack.into());
    let end = first + u64::from(options.count);
    (first..end).step_by(size).map(move |start| (start..end).take(size).map(generate).collect())
}

fn write(options: &Options, folder: &std::path::Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    packs(options).try_for_each(|programs| {
        let stem = folder.join(format!("from{}", programs[0].seed));
        fs::write(stem.with_extension("chpl"), print::source(&programs))?;
        fs::write(stem.with_extension("good"), expected_output(&programs))
    })
}

fn check(options: &Options) -> io::Result<ExitCode> {
    let (compiler, flags) = (options.compiler.clone(), options.flags.clone());
    let harness = Harness { compiler, flags, folder: tempfile::tempdir()? };
    let (mut passed, mut failed) = (0, 0);
    for programs in packs(options) {
        let mut failures = harness.check(&programs, Build::Checked)?;
        failures.extend(harness.check(&programs, Build::Fast)?);
        failures.sort_by_key(|it| it.seed);
        failures.dedup_by_key(|it| it.seed);
        for failure @ Failure { seed, build, step, detail } in &failures {
            println!("seed {seed}: {build:?}, {step:?}: {}", detail.trim_end());
            if options.reduce {
                let reduced = [reduce::reduce(generate(*seed), failure, &harness)?];
                println!(
                    "{}\n/* It should print:\n{}*/",
                    print::source(&reduced),
                    expected_output(&reduced)
                );
            }
        }
        (passed, failed) = (passed + programs.len() - failures.len(), failed + failures.len());
        println!("{passed} passed, {failed} failed");
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
