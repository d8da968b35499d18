//! `belfry`: the compiler's command line.

mod commands;
mod flags;

use std::process::ExitCode;

use clap::Parser;
use flags::Cli;

/// Resolution and lowering recurse as deeply as the program nests, and a sum of 10,000 terms nests
/// 10,000 deep. Only the pages that are touched cost memory.
const STACK_SIZE: usize = 1 << 30;

/// The status of a fault in Belfry itself; the user's mistakes give 1.
const INTERNAL_ERROR: u8 = 2;

fn main() -> ExitCode {
    let cli = match Cli::try_parse_from(flags::meaningful_arguments()) {
        Ok(cli) => cli,
        Err(error) => {
            // A closed pipe is no reason to fail `--help`.
            _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    std::panic::set_hook(Box::new(|panic| {
        eprintln!(
            "internal error: {panic}\nThis is a bug in Belfry. Please report it, with the program that shows it."
        );
    }));
    let compiler =
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || commands::run(cli));
    match compiler {
        Ok(compiler) => compiler.join().unwrap_or(ExitCode::from(INTERNAL_ERROR)),
        Err(error) => commands::fail(format!("cannot reserve the compiler's stack: {error}")),
    }
}
