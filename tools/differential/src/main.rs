//! Differential testing: random Chapel programs, compiled by Belfry, against an interpreter.

mod campaign;
mod check;
mod configuration;
mod generate;
mod interpret;
mod number;
mod print;
mod program;
mod reduce;
mod tally;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};

/// Checks that generated programs print what they should, in a configuration that varies by seed.
#[derive(Parser)]
struct Options {
    /// The seed of the first program
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// How many programs, with consecutive seeds
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u32,
    /// The compiler to test
    #[arg(long, value_name = "PATH", default_value = "belfry")]
    compiler: PathBuf,
    /// How many executables to work on at once
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    jobs: u16,
    /// Distribute every program's arrays over this many locales, on this machine
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    locales: u16,
    /// Run on a real card, and build nothing for the emulated GPU
    #[arg(long)]
    card: bool,
    /// Where to save the programs that fail
    #[arg(long, value_name = "FOLDER", default_value = "target/differential")]
    failures: PathBuf,
    /// Save them without shrinking them
    #[arg(long)]
    no_reduce: bool,
    /// Start on no further programs after a failure
    #[arg(long)]
    fail_fast: bool,
    /// How long a compilation or a run may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u64,
    /// Count the features used and the kernels launched, which takes twice as long
    #[arg(long, conflicts_with = "locales")]
    tally: bool,
    /// Run nothing, but write .chpl and .good files into this folder
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
    /// Further flags for the compiler
    #[arg(last = true)]
    flags: Vec<String>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let has_passed = match &options.write {
        Some(folder) => campaign::write(&options, folder).map(|()| true),
        None => campaign::run(&options),
    };
    match has_passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
