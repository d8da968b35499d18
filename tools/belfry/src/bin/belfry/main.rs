//! `belfry`: the compiler's command line.

mod chpl;
mod cli;
mod commands;
mod doctor;
mod flags;
mod library;
mod old_glibc;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::parse(std::env::args_os().skip(1).collect()) {
        Ok(cli) => belfry_driver::guarded(move || commands::run(cli)),
        Err(status) => status,
    }
}
