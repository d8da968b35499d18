//! The commands, and their help.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use belfry_driver::{Emit, Options};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::chpl;
use crate::flags::{CompileFlags, one_of};
use crate::terminal::{Outcome, fail};

/// `arguments` are those after the command's own name.
pub fn parse(mut arguments: Vec<OsString>) -> Outcome<Cli> {
    let first = arguments.first().and_then(|it| it.to_str());
    match first.filter(|&word| word == "help" || Cli::command().find_subcommand(word).is_some()) {
        Some("run" | "check") => _ = arguments.splice(1..1, chpl::from_environment()),
        None if !arguments.is_empty() => _ = arguments.splice(..0, chpl::from_environment()),
        _ => {}
    }
    let arguments = chpl::meaningful(arguments).map_err(fail)?;
    Cli::try_parse_from(["belfry".into()].into_iter().chain(arguments)).map_err(|error| {
        // A closed pipe is no reason to fail `--help`.
        _ = error.print();
        ExitCode::from(u8::from(error.use_stderr()))
    })
}

/// What `belfry check` with these `arguments` would compile, or the first line of what is wrong with them.
pub fn options_of(arguments: Vec<String>) -> Result<Options, String> {
    let given = arguments.into_iter().map(OsString::from);
    let arguments = chpl::meaningful(chpl::from_environment().chain(given))?;
    let cli = Cli::try_parse_from(["belfry".into()].into_iter().chain(arguments));
    let first_line = |error: clap::Error| error.to_string().lines().take(1).collect::<String>();
    Ok(cli.map_err(first_line)?.compile.options())
}

/// Compiles Chapel programs to executables whose parallel loops run on NVIDIA GPUs.
#[derive(Parser)]
#[command(name = "belfry", version, args_override_self = true, after_help = EXAMPLES)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The executable to write [default: the first source's name without .chpl]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print one stage of the compilation instead of building
    #[arg(long, value_name = "STAGE", value_parser = one_of(&[
        ("typed", Emit::Typed), ("par", Emit::Par), ("gpu", Emit::Gpu), ("nvvm", Emit::Nvvm),
        ("ptx", Emit::Ptx), ("llvm", Emit::Llvm),
    ]))]
    pub emit: Option<Emit>,
    /// Stop after checking, as `belfry check` does
    #[arg(long, alias = "no-codegen")]
    pub dyno_resolve_only: bool,
    #[command(flatten)]
    pub compile: CompileFlags,
    #[command(flatten)]
    pub library: crate::library::LibraryFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a program and run it; an earlier build is reused if nothing has changed
    #[command(args_override_self = true, after_help = RUN_EXAMPLES)]
    Run {
        /// Neither reuse a build nor keep this one
        #[arg(long)]
        no_cache: bool,
        #[command(flatten)]
        compile: CompileFlags,
        /// The program's own arguments
        #[arg(last = true, help_heading = None)]
        arguments: Vec<OsString>,
    },
    /// Report a program's errors without building it
    #[command(args_override_self = true, after_help = CHECK_EXAMPLES)]
    Check {
        /// Only parse the files
        #[arg(long)]
        syntax_only: bool,
        #[command(flatten)]
        compile: CompileFlags,
    },
    /// Run programs and compare what they print with their .good files
    #[command(after_help = TEST_EXAMPLES)]
    Test {
        /// Chapel files, and folders to search [default: the tests of this folder's Mason package]
        paths: Vec<PathBuf>,
        /// How many tests to run at once [default: one for each core]
        #[arg(short, long)]
        jobs: Option<NonZeroUsize>,
        /// Flags for every compilation
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// Serve an editor, by the Language Server Protocol
    Lsp {
        /// Accepted, since some editors pass it
        #[arg(long = "stdio", hide = true)]
        _stdio: bool,
        /// Analyse one program for the server
        #[arg(long, hide = true)]
        worker: bool,
    },
    /// Install NVIDIA's compile-time pieces and MPICH for this user
    Setup,
    /// Show what this machine has and lacks, and try a kernel
    Doctor,
    /// Print a shell's completions for belfry
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: Shell },
}

const EXAMPLES: &str = "\
Examples:
  belfry setup && belfry doctor            Get ready for NVIDIA's GPUs, and check
  belfry run prog.chpl -- --n=1000         Compile and run, with a config set
  belfry --fast prog.chpl -o prog          Build an optimised executable
  belfry --gpu-arch=sm_90 prog.chpl        Build for another machine's card
  belfry --emit=ptx prog.chpl              Print the kernels";

const RUN_EXAMPLES: &str = "\
Examples:
  belfry run prog.chpl
  belfry run --fast prog.chpl -- --n=1000
  belfry run prog.chpl -- --help           List the program's configs
  belfry run                               The Mason package in this folder";

const CHECK_EXAMPLES: &str = "\
Examples:
  belfry check prog.chpl
  belfry check --report-gpu --detailed-errors prog.chpl   Which loops become kernels, or why not";

const TEST_EXAMPLES: &str = "\
Examples:
  belfry test prog.chpl                    Compare what it prints with prog.good
  belfry test tests -j 4 -- --fast         A whole folder, optimised";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(belfry completions bash)        In ~/.bashrc; for zsh, in ~/.zshrc after compinit
  belfry completions fish | source         In ~/.config/fish/config.fish";
