//! What each command does.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use belfry_diagnostics::{Diagnostic, Severity, similar_names};
use belfry_driver::{Cache, Compilation, Emit, Failed, Library, Options};
use belfry_mason::Package;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, Command};
use crate::doctor;
use crate::flags::{CompileFlags, ReportFormat};
use crate::terminal::{Outcome, fail, print, tell};

pub fn run(mut cli: Cli) -> ExitCode {
    let outcome = match cli.command.take() {
        None => without_command(&cli),
        Some(Command::Run { compile, .. } | Command::Check { compile, .. })
            if compile.files.is_empty() =>
        {
            return for_package().map_or_else(|status| status, run);
        }
        Some(Command::Lsp { worker: false, .. }) => serve_editor(),
        Some(Command::Lsp { worker: true, .. }) => {
            belfry_lsp::work(crate::cli::options_of).map_err(fail)
        }
        Some(Command::Run { compile, arguments, no_cache }) => {
            build_and_run(&compile, &arguments, Cache::of_user().filter(|_| !no_cache))
        }
        Some(Command::Check { compile: flags, syntax_only }) => {
            compile(&flags, |it| if syntax_only { it.check_syntax() } else { it.check() })
        }
        Some(Command::Test { paths, jobs, flags }) => test(paths, jobs, flags),
        Some(Command::Setup) => belfry_toolkit::setup(&mut std::io::stdout()).map_err(fail),
        Some(Command::Doctor) => doctor::examine(),
        Some(Command::Completions { shell }) => completions(shell),
    };
    outcome.err().unwrap_or(ExitCode::SUCCESS)
}

/// This same command, with what the folder's Mason package adds to it. It runs from the package's top.
fn for_package() -> Outcome<Cli> {
    let package = enter_package()?
        .ok_or_else(|| fail("name a .chpl file, as this folder is in no Mason package"))?;
    let source = format!("src/{}.chpl", package.name);
    if !package.arguments.contains(&source) {
        return Err(fail(format!("the package has no {source}")));
    }
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if arguments[0] == "run" {
        let given = arguments.iter().position(|it| it == "--").map(|it| arguments.split_off(it));
        arguments.push("--".into());
        arguments.extend(package.program_arguments.into_iter().map(OsString::from));
        arguments.extend(given.into_iter().flatten().skip(1));
    }
    arguments.splice(1..1, package.arguments.into_iter().map(OsString::from));
    crate::cli::parse(arguments)
}

fn enter_package() -> Outcome<Option<Package>> {
    let package = Package::around(&std::env::current_dir().map_err(fail)?).map_err(fail)?;
    package.iter().try_for_each(|it| std::env::set_current_dir(&it.folder)).map_err(fail)?;
    Ok(package)
}

fn without_command(cli: &Cli) -> Outcome {
    let (flags, output) =
        (&cli.compile, cli.output.clone().unwrap_or_else(|| executable_name(&cli.compile)));
    check_first_word(flags)?;
    let library = cli.library.library(&output).map_err(fail)?;
    let cache = Cache::of_user().filter(|_| cli.library.reuse);
    match (cli.emit, &library) {
        _ if cli.dyno_resolve_only => compile_as(library, flags, |it| it.check()),
        (Some(stage), _) => emit(library, flags, stage, cli.output.as_deref()),
        (None, Some(wanted)) => {
            compile_as(library.clone(), flags, |it| it.build_library(wanted, cache.as_ref()))
                .map(|printed| tell(&printed))
        }
        (None, None) => build(flags, &output, None),
    }
}

fn executable_name(flags: &CompileFlags) -> PathBuf {
    flags.sources().next().and_then(|first| first.file_stem()).unwrap_or_default().into()
}

fn build(flags: &CompileFlags, output: &Path, cache: Option<Cache>) -> Outcome {
    tell(&compile(flags, |compilation| match cache {
        Some(cache) => compilation.build_or_reuse(output, &cache),
        None => compilation.build(output),
    })?);
    Ok(())
}

fn emit(
    library: Option<Library>,
    flags: &CompileFlags,
    stage: Emit,
    output: Option<&Path>,
) -> Outcome {
    let text = compile_as(library, flags, |compilation| {
        let text = compilation.emit(stage)?;
        output.map_or(Ok(()), |output| compilation.check_is_not_a_source(output)).map(|()| text)
    })?;
    match output {
        Some(output) => belfry_emit::write(output, text.as_bytes()).map_err(fail),
        None => print(&text),
    }
}

fn build_and_run(flags: &CompileFlags, arguments: &[OsString], cache: Option<Cache>) -> Outcome {
    let folder = belfry_toolkit::Scratch::new()
        .map_err(|error| fail(format!("cannot make a temporary folder: {error}")))?;
    let executable = folder.path().join(executable_name(flags));
    build(flags, &executable, cache)?;
    let status = std::process::Command::new(&executable)
        .args(arguments)
        .status()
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

fn test(
    mut paths: Vec<PathBuf>,
    jobs: Option<NonZeroUsize>,
    compile_options: Vec<String>,
) -> Outcome {
    let compiler = std::env::current_exe().map_err(fail)?;
    let is_whole = paths.is_empty();
    let package = match is_whole {
        true => enter_package()?,
        false => std::env::current_dir().ok().and_then(|it| Package::around(&it).ok()?),
    };
    if is_whole {
        let unnamed = || fail("name the tests, as this folder is in no Mason package");
        paths = package.as_ref().ok_or_else(unnamed)?.tests.clone();
    }
    let package = package.map(|it| belfry_test_runner::Package {
        folder: it.folder,
        arguments: it.arguments,
        is_whole,
    });
    let options = belfry_test_runner::Options { compiler, paths, compile_options, jobs, package };
    let summary = belfry_test_runner::run(&options).map_err(fail)?;
    summary.is_success().then_some(()).ok_or(ExitCode::FAILURE)
}

fn serve_editor() -> Outcome {
    let compiler = std::env::current_exe().map_err(fail)?;
    belfry_lsp::serve(vec![compiler.into(), "lsp".into(), "--worker".into()]).map_err(fail)
}

fn completions(shell: Shell) -> Outcome {
    // Through a buffer, since the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "belfry", &mut script);
    print(&String::from_utf8_lossy(&script))
}

fn compile<T>(
    flags: &CompileFlags,
    work: impl FnOnce(&mut Compilation) -> Result<T, Failed>,
) -> Outcome<T> {
    check_first_word(flags).and_then(|()| compile_as(None, flags, work))
}

/// Runs `work`, and prints what it has to say.
fn compile_as<T>(
    library: Option<Library>,
    flags: &CompileFlags,
    work: impl FnOnce(&mut Compilation) -> Result<T, Failed>,
) -> Outcome<T> {
    let options = Options { library, ..flags.options() };
    let mut compilation = Compilation::new(&options);
    let result = work(&mut compilation);

    if let Some((report, format)) = compilation.report.as_ref().zip(flags.reports.report_gpu) {
        print(&match format {
            ReportFormat::Text => report.to_text(flags.reports.detailed_errors),
            ReportFormat::Ron => report.to_ron(),
        })?;
    }
    if flags.reports.print_search_dirs {
        print(
            &options
                .folders_searched()
                .map(|it| format!("{}\n", Path::new(".").join(it).display()))
                .collect::<String>(),
        )?;
    }
    if flags.reports.print_module_files {
        print(&compilation.sources.names().map(|it| format!("{it}\n")).collect::<String>())?;
    }
    let is_shown =
        |it: &&Diagnostic| it.severity != Severity::Warning || !flags.reports.no_warnings;
    for diagnostic in compilation.diagnostics.iter().filter(is_shown) {
        tell(&diagnostic.render(&compilation.sources, flags.style()));
    }
    if flags.reports.time_passes {
        tell(&times_of(&compilation));
    }
    if let Some(file) = &flags.reports.print_passes_file {
        belfry_emit::write(file, times_of(&compilation).as_bytes()).map_err(fail)?;
    }
    result.map_err(|Failed| belfry_driver::status_after(&compilation.diagnostics))
}

fn times_of(Compilation { times, concurrent_times, .. }: &Compilation) -> String {
    let total = ("total", times.iter().map(|(_, time)| *time).sum());
    let line = |(name, time): &(&str, Duration), rest| {
        format!("{:9.2} ms  {name}{rest}\n", time.as_secs_f64() * 1e3)
    };
    let concurrent = concurrent_times.iter().map(|it| line(it, " (on a second thread)"));
    times.iter().chain([&total]).map(|it| line(it, "")).chain(concurrent).collect()
}

/// A mistyped command arrives here as the name of a file.
fn check_first_word(flags: &CompileFlags) -> Outcome {
    let first = flags.files.first().ok_or_else(|| fail("name a .chpl file"))?.to_string_lossy();
    let is_a_file = first.contains('.') || flags.files[0].exists();
    if is_a_file && flags.sources().next().is_some() {
        return Ok(());
    }
    let status = fail(format!("'{first}' is neither a command nor a .chpl file"));
    let (cli, source) = (Cli::command(), format!("{first}.chpl"));
    let command = similar_names(&first, cli.get_subcommands().map(|it| it.get_name())).next();
    if let Some(meant) = Path::new(&source).is_file().then_some(&*source).or(command) {
        tell(&format!("note: did you mean '{meant}'?\n"));
    }
    Err(status)
}
