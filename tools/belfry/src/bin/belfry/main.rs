//! `belfry`: the compiler's command line.

mod commands;
mod flags;

use std::process::ExitCode;

use clap::Parser;
use flags::Cli;

fn main() -> ExitCode {
    let cli = match Cli::try_parse_from(flags::meaningful_arguments()) {
        Ok(cli) => cli,
        Err(error) => {
            // A closed pipe is no reason to fail `--help`.
            _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    belfry_driver::guarded(move || commands::run(cli))
}
