//! The commands, and their help.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use belfry_driver::Emit;
use clap::{Parser, Subcommand};
use clap_complete::Shell;

use crate::flags::{CompileFlags, one_of};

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
        /// Chapel files, and folders to search
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// How many tests to run at once [default: one for each core]
        #[arg(short, long)]
        jobs: Option<NonZeroUsize>,
        /// Flags for every compilation
        #[arg(last = true)]
        flags: Vec<String>,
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
  belfry run prog.chpl -- --help           List the program's configs";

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

/// `chpl`'s flags that would change nothing here, each also with `no-` in front.
const IDLE_FLAGS: [&str; 18] = [
    "baseline",
    "cache-remote",
    "devel",
    "dyno",
    "gpu-specialization",
    "inline",
    "local",
    "optimize-forall-unordered-ops",
    "override-checking",
    "overload-sets-checks",
    "print-all-candidates",
    "print-callstack-on-error",
    "specialize",
    "stack-checks",
    "vectorize",
    "warn-unknown-attribute-toolname",
    "warn-unstable",
    "warnings",
];

fn is_idle(flag: &str) -> bool {
    IDLE_FLAGS.contains(&flag.trim_start_matches("no-")) || flag.starts_with("llvm-remarks=")
}

/// The command line without the flags that are accepted only because `chpl` has them.
pub fn meaningful_arguments() -> impl Iterator<Item = OsString> {
    let mut is_ours = true;
    std::env::args_os().filter(move |argument| {
        let flag = argument.to_str().and_then(|argument| argument.strip_prefix("--"));
        is_ours &= flag != Some("");
        !(is_ours && flag.is_some_and(is_idle))
    })
}
