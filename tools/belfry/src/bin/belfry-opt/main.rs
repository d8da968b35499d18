//! `belfry-opt`: runs passes on printed IR.

mod expectations;

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use belfry_dialects::{Diagnostic, Module};
use belfry_emit::{HostCode, LinkOptions};
use belfry_passes::report::Decision;
use belfry_passes::{PASSES, Pass, Pipeline, Remark, Runner, Stage};
use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser, ValueEnum};

/// Runs Belfry's passes and MLIR's on printed IR, in the order given.
#[derive(Parser)]
#[command(name = "belfry-opt", version)]
struct Options {
    /// The IR, or - for stdin
    #[arg(default_value = "-")]
    input: String,
    /// Write here instead of to stdout
    #[arg(short, value_name = "FILE", required_if_eq("emit", "executable"))]
    output: Option<PathBuf>,
    /// What to make of the result
    #[arg(long, value_enum, default_value_t = Emit::Mlir)]
    emit: Emit,
    /// First run the passes in this file
    #[arg(long, value_name = "FILE.ron")]
    pipeline: Option<PathBuf>,
    /// First run the pipeline, by default the compiler's, up to the end of this stage
    #[arg(long, value_name = "par|outline|gpu|nvvm|llvm")]
    through: Option<Stage>,
    /// List the passes and stop
    #[arg(long)]
    list_passes: bool,
    /// Treat the pieces between lines of "// -----" as separate inputs
    #[arg(long)]
    split_input_file: bool,
    /// Compare errors with the input's expected-error and expected-note comments
    #[arg(long)]
    verify_diagnostics: bool,
    /// Print the IR to stderr after each pass
    #[arg(long)]
    print_ir_after_all: bool,
    /// Print each pass's time to stderr
    #[arg(long)]
    time_passes: bool,
    /// Print what each optimisation did, or why not, instead of the IR
    #[arg(long)]
    remarks: bool,
    /// Leave locations out of printed IR
    #[arg(long)]
    no_locations: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    Mlir,
    /// The kernels' PTX; needs the stage nvvm
    Ptx,
    /// The host's LLVM IR; needs the stage llvm
    Llvm,
    /// Needs the stage llvm
    Executable,
}

type Fallible<T> = Result<T, Box<dyn Error>>;

const SEPARATOR: &str = "// -----";

fn main() -> ExitCode {
    let flags = PASSES.iter().map(|pass| {
        let flag = Arg::new(pass.name).long(pass.name).help(pass.summary).help_heading("Passes");
        flag.action(ArgAction::Append).num_args(0).default_missing_value("")
    });
    let matches = Options::command().args(flags).get_matches();
    let options = Options::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    belfry_driver::guarded(move || {
        run(&options, &matches).unwrap_or_else(|error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        })
    })
}

fn run(options: &Options, matches: &ArgMatches) -> Fallible<ExitCode> {
    if options.list_passes {
        let line = |pass: &Pass| format!("{:28}{}\n", pass.name, pass.summary);
        write_text(options, &PASSES.iter().map(line).collect::<String>())?;
        return Ok(ExitCode::SUCCESS);
    }
    let passes = [pipeline_passes(options)?, flagged_passes(matches)].concat();
    let (name, text) = match options.input.as_str() {
        "-" => ("<stdin>", io::read_to_string(io::stdin())?),
        path => (path, read(Path::new(path))?),
    };

    let print_after_all = options.print_ir_after_all;
    let mut runner = Runner { verify: true, print_after_all, ..Runner::default() };
    let (mut outputs, mut complaints) = (Vec::new(), Vec::new());
    for piece in if options.split_input_file { split(&text) } else { vec![text] } {
        let outcome = Module::parse(&piece, name).and_then(|module| {
            runner.run(&module, passes.iter().copied())?;
            emit(&module, options)
        });
        let error = outcome.map(|output| outputs.extend(output)).err();
        match options.verify_diagnostics {
            true => complaints.extend(expectations::mismatches(&piece, name, error.as_ref())),
            false => complaints.extend(error.map(|error| error.to_string())),
        }
    }

    if options.remarks {
        let line = |remark: &Remark| format!("{}: {}\n", remark.at, Decision::of(remark));
        outputs = vec![runner.byproducts.remarks.0.iter().map(line).collect()];
    }
    if !outputs.is_empty() {
        write_text(options, &outputs.join(&format!("\n{SEPARATOR}\n")))?;
    }
    runner.byproducts.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if options.time_passes {
        print_times(&runner.times);
    }
    complaints.iter().for_each(|complaint| eprintln!("{complaint}"));
    Ok(if complaints.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn pipeline_passes(options: &Options) -> Fallible<Vec<&'static Pass>> {
    let pipeline = match &options.pipeline {
        Some(path) => {
            Pipeline::parse(&read(path)?).map_err(|error| format!("{}: {error}", path.display()))?
        }
        None if options.through.is_some() => Pipeline::default(),
        None => return Ok(Vec::new()),
    };
    Ok(pipeline.through(options.through.unwrap_or(Stage::Llvm)).collect())
}

/// The passes on the command line, in its order.
fn flagged_passes(matches: &ArgMatches) -> Vec<&'static Pass> {
    let places = |pass: &'static Pass| {
        matches.indices_of(pass.name).into_iter().flatten().map(move |place| (place, pass))
    };
    let mut flagged: Vec<_> = PASSES.iter().flat_map(places).collect();
    flagged.sort_by_key(|&(place, _)| place);
    flagged.into_iter().map(|(_, pass)| pass).collect()
}

/// The pieces of `text`, each after enough empty lines to keep its line numbers.
fn split(text: &str) -> Vec<String> {
    let mut pieces = vec![String::new()];
    for (index, line) in text.lines().enumerate() {
        match pieces.last_mut() {
            Some(piece) if line.trim() != SEPARATOR => piece.extend([line, "\n"]),
            _ => pieces.push("\n".repeat(index + 1)),
        }
    }
    pieces
}

/// The text to print, if the result is text.
fn emit(module: &Module, options: &Options) -> Result<Option<String>, Diagnostic> {
    let text = match (options.emit, &options.output) {
        (Emit::Executable, Some(path)) => {
            let printed = HostCode::of(module).and_then(HostCode::into_object).and_then(|object| {
                belfry_emit::link(&[("program.o", &object)], path, &LinkOptions::default())
            });
            eprint!("{}", printed.map_err(Diagnostic::unlocated)?);
            return Ok(None);
        }
        (Emit::Ptx, _) => belfry_passes::ptx(module, None)?,
        (Emit::Llvm, _) => HostCode::of(module).map_err(Diagnostic::unlocated)?.to_string(),
        _ => module.print(!options.no_locations),
    };
    Ok(Some(text))
}

fn read(path: &Path) -> Fallible<String> {
    Ok(fs::read_to_string(path)
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

fn write_text(options: &Options, text: &str) -> Fallible<()> {
    match &options.output {
        Some(path) => fs::write(path, text)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?,
        None => io::stdout().write_all(text.as_bytes())?,
    }
    Ok(())
}

fn print_times(times: &[(&str, Duration)]) {
    let total = ("total", times.iter().map(|&(_, time)| time).sum());
    for (name, time) in times.iter().chain([&total]) {
        eprintln!("{:9.3} ms  {name}", time.as_secs_f64() * 1e3);
    }
}
