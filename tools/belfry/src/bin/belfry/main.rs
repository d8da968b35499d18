//! `belfry`: the compiler's command line.

mod cli;
mod commands;
mod doctor;
mod flags;
mod library;
mod old_glibc;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use cli::Cli;

fn main() -> ExitCode {
    let cli = match Cli::try_parse_from(cli::meaningful_arguments()) {
        Ok(cli) => cli,
        Err(error) => {
            // A closed pipe is no reason to fail `--help`.
            _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    belfry_driver::guarded(move || commands::run(cli))
}
