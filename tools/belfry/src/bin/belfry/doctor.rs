//! `belfry doctor`: what this machine has, what it lacks, and what to do about that.

use std::fmt::Display;
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use anstyle::{AnsiColor, Style};
use belfry_emit::LINKER;
use belfry_toolkit::{Driver, FindError, Scratch, Toolkit};

use crate::terminal::{self, Outcome, print};

/// What was found, or else what is wrong.
type Finding = Result<String, Problem>;

struct Problem {
    what: String,
    remedy: Option<&'static str>,
}

fn problem(what: impl Display, remedy: impl Into<Option<&'static str>>) -> Problem {
    Problem { what: what.to_string(), remedy: remedy.into() }
}

/// Fails if no program can run, or if there is a card that programs cannot use.
pub fn examine() -> Outcome {
    show("belfry", &Ok(env!("CARGO_PKG_VERSION").to_owned()))?;
    show("linker", &linker())?;
    let toolkit = Toolkit::find();
    show_pieces(&toolkit)?;
    let driver = Driver::find();
    show_hardware(driver.as_ref())?;
    let (emulated, nvidia) = (try_kernel("cpu"), try_kernel("nvidia"));
    show("emulated GPU", &emulated)?;
    show("NVIDIA GPU", &nvidia)?;
    show("two locales", &try_locales())?;

    let has_card = driver.is_some_and(|driver| !driver.cards.is_empty());
    let (verdict, is_well) = match (emulated, nvidia) {
        (_, Ok(_)) => ("Programs will run on the NVIDIA GPU.", true),
        (Ok(_), _) if !has_card => ("Programs will run on the emulated GPU.", true),
        (Ok(_), _) => ("Programs cannot use this machine's GPU yet.", false),
        (Err(_), _) => ("Programs cannot run yet.", false),
    };
    print(&format!("\n{verdict}\n"))?;
    is_well.then_some(()).ok_or(ExitCode::FAILURE)
}

fn linker() -> Finding {
    let remedy = "install a C compiler, such as the package gcc with libc6-dev or glibc-devel";
    let path = belfry_toolkit::on_path(LINKER)
        .ok_or_else(|| problem(format!("there is no '{LINKER}' on PATH"), remedy))?;
    let version = run(Command::new(&path).arg("--version")).map_err(|it| problem(it, remedy))?;
    Ok(format!("{}: {}", path.display(), version.lines().next().unwrap_or_default()))
}

fn show_pieces(toolkit: &Result<Toolkit, FindError>) -> Outcome {
    let toolkit = match toolkit {
        Ok(toolkit) => toolkit,
        Err(error @ FindError::BadCudaPath { .. }) => {
            return show("CUDA toolkit", &Err(problem(error, None)));
        }
        Err(FindError::NotInstalled) => {
            let remedy = "run 'belfry setup', or set CHPL_CUDA_PATH to a CUDA toolkit";
            let mut pieces = ["ptxas", "libdevice", "fatbin packer"].into_iter();
            return pieces.try_for_each(|piece| show(piece, &Err(problem("not found", remedy))));
        }
    };
    let ptxas = toolkit.highest_ptx_version().map(|version| {
        format!("{}: PTX {version}, {}", toolkit.ptxas().display(), toolkit.origin())
    });
    let remedy = "remove this toolkit or unset CHPL_CUDA_PATH, and run 'belfry setup'";
    show("ptxas", &ptxas.map_err(|error| problem(error, remedy)))?;
    show("libdevice", &Ok(toolkit.libdevice().display().to_string()))?;
    show("fatbin packer", &Ok(toolkit.packer().path().display().to_string()))
}

fn show_hardware(driver: Option<&Driver>) -> Outcome {
    let Some(Driver { version, cards }) = driver else {
        let remedy =
            "if there is a card, install NVIDIA's driver, or give the container '--gpus all'";
        show("driver", &Err(problem("not found, or not running", remedy)))?;
        return show("cards", &Err(problem("none can be seen without the driver", None)));
    };
    show("driver", &Ok(version.clone()))?;
    if cards.is_empty() {
        let remedy = "see whether 'nvidia-smi' lists one, and whether you may open /dev/nvidia*";
        show("cards", &Err(problem("none", remedy)))?;
    }
    cards.iter().enumerate().try_for_each(|(number, card)| {
        let finding = match card.architecture {
            Some(architecture) => Ok(format!("{}, {architecture}", card.name)),
            None => Err(problem(format!("{} is older than sm_50", card.name), None)),
        };
        show(&format!("card {number}"), &finding)
    })
}

fn try_kernel(gpu: &str) -> Finding {
    try_program("kernel", include_str!("doctor.chpl"), gpu, &[])?;
    Ok("a test kernel compiles, runs and gives the right answer".to_owned())
}

fn try_locales() -> Finding {
    try_program("program", include_str!("doctor_locales.chpl"), "cpu", &["-nl", "2"])?;
    let library = env::var("BELFRY_MPI").ok().filter(|it| !it.is_empty());
    Ok(format!("they talk through {}", library.as_deref().unwrap_or("Belfry's own MPICH")))
}

/// Builds and runs `text` for one value of `CHPL_GPU`, just as a user would.
fn try_program(what: &str, text: &str, gpu: &str, arguments: &[&str]) -> Result<(), Problem> {
    let prepare = || -> io::Result<_> {
        let folder = Scratch::new()?;
        fs::write(folder.path().join("doctor.chpl"), text)?;
        Ok((folder, env::current_exe()?))
    };
    let (folder, compiler) = prepare().map_err(|error| {
        problem(format!("cannot write a test {what}: {error}"), "set TMPDIR to a writable folder")
    })?;
    let remedy = "put right what is missing above; if nothing is, reinstall the tool that failed";
    let (source, program) = (folder.path().join("doctor.chpl"), folder.path().join("doctor"));
    run(Command::new(compiler).arg(source).arg("-o").arg(&program).env("CHPL_GPU", gpu))
        .map_err(|error| problem(format!("a test {what} does not compile:\n{error}"), remedy))?;
    let outcome = run(Command::new(program).args(arguments).env("CHPL_GPU", gpu));
    outcome
        .map(drop)
        .map_err(|it| problem(format!("a test {what} compiles, but does not run:\n{it}"), None))
}

/// What `command` printed, or why it failed.
fn run(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| error.to_string())?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end().to_owned();
    match (output.status.success(), text(&output.stderr)) {
        (true, _) => Ok(text(&output.stdout)),
        (false, errors) if errors.is_empty() => Err(output.status.to_string()),
        (false, errors) => Err(errors),
    }
}

fn show(subject: &str, finding: &Finding) -> Outcome {
    const WIDTH: usize = 15;
    let (mark, color, text) = match finding {
        Ok(found) => ("ok", AnsiColor::Green, found.clone()),
        Err(Problem { what, remedy: None }) => ("no", AnsiColor::Red, what.clone()),
        Err(Problem { what, remedy: Some(remedy) }) => {
            ("no", AnsiColor::Red, format!("{what}\nremedy: {remedy}"))
        }
    };
    let style = if terminal::has_color(&io::stdout()) { color.on_default() } else { Style::new() };
    let text = text.replace('\n', &format!("\n    {:WIDTH$}", ""));
    print(&format!("{style}{mark}{style:#}  {subject:WIDTH$}{text}\n"))
}
