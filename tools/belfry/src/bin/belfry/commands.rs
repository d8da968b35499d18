//! What each command does.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use belfry_driver::{Compilation, Emit, Failed};

use crate::flags::{Cli, Command, CompileFlags, ReportFormat};

pub fn run(cli: Cli) -> ExitCode {
    let outcome = match (cli.command, cli.emit) {
        (None, None) => {
            build(&cli.compile, &cli.output.unwrap_or_else(|| executable_name(&cli.compile)))
        }
        (None, Some(stage)) => emit(&cli.compile, stage, cli.output.as_deref()),
        (Some(Command::Run { compile, arguments }), _) => build_and_run(&compile, &arguments),
        (Some(Command::Check { compile: flags, syntax_only }), _) => {
            compile(&flags, |compilation| {
                if syntax_only { compilation.check_syntax() } else { compilation.check() }
            })
        }
        (Some(Command::Test { paths, jobs, flags }), _) => {
            std::env::current_exe().map_err(fail).and_then(|compiler| {
                let options =
                    belfry_test_runner::Options { compiler, paths, compile_options: flags, jobs };
                let summary = belfry_test_runner::run(&options).map_err(fail)?;
                summary.is_success().then_some(()).ok_or(ExitCode::FAILURE)
            })
        }
        (Some(Command::Setup), _) => {
            belfry_toolkit::setup(&mut std::io::stdout()).map(drop).map_err(fail)
        }
    };
    outcome.err().unwrap_or(ExitCode::SUCCESS)
}

/// An `Err` is the status to exit with; its reason has been printed.
type Outcome<T = ()> = Result<T, ExitCode>;

fn fail(error: impl Display) -> ExitCode {
    tell(&format!("error: {error}\n"));
    ExitCode::FAILURE
}

/// Prints to stderr. There is nowhere to report that this failed.
fn tell(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

fn executable_name(flags: &CompileFlags) -> PathBuf {
    flags.sources().next().and_then(|first| first.file_stem()).unwrap_or_default().into()
}

fn build(flags: &CompileFlags, output: &Path) -> Outcome {
    tell(&compile(flags, |compilation| compilation.build(output))?);
    Ok(())
}

fn emit(flags: &CompileFlags, stage: Emit, output: Option<&Path>) -> Outcome {
    let text = compile(flags, |compilation| {
        let text = compilation.emit(stage)?;
        output.map_or(Ok(()), |output| compilation.check_is_not_a_source(output)).map(|()| text)
    })?;
    match output {
        Some(output) => belfry_emit::write(output, text.as_bytes()).map_err(fail),
        None => print(&text),
    }
}

fn print(text: &str) -> Outcome {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(fail(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

fn build_and_run(flags: &CompileFlags, arguments: &[OsString]) -> Outcome {
    let folder = belfry_toolkit::Scratch::new()
        .map_err(|error| fail(format!("cannot make a temporary folder: {error}")))?;
    let executable = folder.path().join(executable_name(flags));
    build(flags, &executable)?;
    let started = std::process::Command::new(&executable).args(arguments).spawn();
    // Now, so that nothing is left if the user interrupts the program.
    drop(folder);
    let status = started
        .and_then(|mut program| program.wait())
        .map_err(|error| fail(format!("cannot run the program: {error}")))?;
    match (status.code(), status.signal()) {
        (Some(0), _) => Ok(()),
        (Some(code), _) => Err(ExitCode::from(code as u8)),
        (None, signal) => {
            fail(format!("the program ended with {status}"));
            Err(ExitCode::from(128 + signal.unwrap_or(0) as u8))
        }
    }
}

/// Runs `work`, and prints what it has to say.
fn compile<T>(
    flags: &CompileFlags,
    work: impl FnOnce(&mut Compilation) -> Result<T, Failed>,
) -> Outcome<T> {
    if flags.sources().next().is_none() {
        let first = flags.files[0].display();
        return Err(fail(format!("'{first}' is neither a command nor a .chpl file")));
    }
    let options = flags.options();
    let mut compilation = Compilation::new(&options);
    let result = work(&mut compilation);

    if let Some((report, format)) = compilation.report.as_ref().zip(flags.report_gpu) {
        print(&match format {
            ReportFormat::Text => report.to_text(flags.detailed_errors),
            ReportFormat::Ron => report.to_ron(),
        })?;
    }
    for diagnostic in &compilation.diagnostics {
        tell(&diagnostic.render(&compilation.sources, flags.style()));
    }
    if flags.time_passes {
        let total = ("total", compilation.times.iter().map(|(_, time)| *time).sum());
        for (name, time) in compilation.times.iter().chain([&total]) {
            tell(&format!("{:9.2} ms  {name}\n", time.as_secs_f64() * 1e3));
        }
    }
    result.map_err(|Failed| ExitCode::FAILURE)
}
