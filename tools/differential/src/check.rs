//! Compiles programs, runs them in each way, and compares with the interpreter.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::interpret::interpret;
use crate::print::source;
use crate::program::Program;

pub struct Harness {
    pub compiler: PathBuf,
    /// For every compilation.
    pub flags: Vec<String>,
    pub folder: tempfile::TempDir,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Checked,
    Fast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Compile,
    Run(Locale),
    /// A run with the stray input.
    Halt(Locale),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Locale {
    Host,
    Gpu,
    /// The emulated GPU, holding launches back until a wait.
    DeferredGpu,
}

const LOCALES: [Locale; 3] = [Locale::Host, Locale::Gpu, Locale::DeferredGpu];
const TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct Failure {
    pub seed: u64,
    pub build: Build,
    pub step: Step,
    pub detail: String,
}

/// What [`source`] prints for these programs.
pub fn expected_output(programs: &[Program]) -> String {
    let calls =
        programs.iter().flat_map(|program| program.inputs.iter().map(move |it| (program, it)));
    calls.map(|(it, input)| format!("seed {}\n{}", it.seed, interpret(&it.body, input).0)).collect()
}

impl Harness {
    /// The first failure of each program. They share an executable, unless it cannot be built.
    pub fn check(&self, programs: &[Program], build: Build) -> io::Result<Vec<Failure>> {
        let failure =
            |program: &Program, (step, detail)| Failure { seed: program.seed, build, step, detail };
        let mut failures = Vec::new();
        if let Some(complaint) = self.compile(programs, build)? {
            if programs.len() > 1 {
                for half in programs.chunks(programs.len().div_ceil(2)) {
                    failures.extend(self.check(half, build)?);
                }
            }
            if failures.iter().all(|it| it.step != Step::Compile) {
                failures.push(failure(&programs[0], (Step::Compile, complaint)));
            }
            return Ok(failures);
        }
        let together = self.run(&expected_output(programs), "--chosen=-1")?;
        for program in programs {
            let mut found = None;
            if together.is_some() {
                let expected = expected_output(std::slice::from_ref(program));
                found = self.run(&expected, &format!("--chosen={}", program.seed))?;
            }
            if found.is_none() && build == Build::Checked {
                found = self.stray(program)?;
            }
            failures.extend(found.map(|it| failure(program, it)));
        }
        if let Some((step, detail)) = together.filter(|_| failures.is_empty()) {
            failures.push(failure(
                &programs[0],
                (step, format!("only with the seeds after it: {detail}")),
            ));
        }
        Ok(failures)
    }

    /// The compiler's complaint, if any.
    fn compile(&self, programs: &[Program], build: Build) -> io::Result<Option<String>> {
        let file = self.path("programs.chpl");
        fs::write(&file, source(programs))?;
        let mut command = Command::new(&self.compiler);
        command.arg(file).arg("--gpu=cpu").arg("-o").arg(self.path("programs")).args(&self.flags);
        let (status, output) =
            self.execute(command.args((build == Build::Fast).then_some("--fast")))?;
        Ok((status != Some(0)).then_some(output))
    }

    fn run(&self, expected: &str, flag: &str) -> io::Result<Option<(Step, String)>> {
        for locale in LOCALES {
            let (status, output) = self.execute(self.executable(locale).arg(flag))?;
            if status != Some(0) || output != expected {
                return Ok(Some((Step::Run(locale), difference(expected, &output, status))));
            }
        }
        Ok(None)
    }

    /// A check that a pass has wrongly removed shows only in a program that should fail it.
    fn stray(&self, program: &Program) -> io::Result<Option<(Step, String)>> {
        let Some(input) = &program.stray else { return Ok(None) };
        let (expected, _) = interpret(&program.body, input);
        for locale in LOCALES {
            let flag = format!("--stray={}", program.seed);
            let (status, output) = self.execute(self.executable(locale).arg(flag))?;
            let message = output.strip_prefix(&expected).and_then(|rest| rest.lines().next());
            if status != Some(1) || !message.is_some_and(|it| it.contains("out of bounds")) {
                let expected = expected + "an index that is out of bounds";
                return Ok(Some((Step::Halt(locale), difference(&expected, &output, status))));
            }
        }
        Ok(None)
    }

    fn executable(&self, locale: Locale) -> Command {
        let mut command = Command::new(self.path("programs"));
        command.arg(format!("--onGpu={}", locale != Locale::Host)).env("CHPL_GPU", "cpu");
        command.envs((locale == Locale::DeferredGpu).then_some(("BELFRY_DEFER_LAUNCHES", "1")));
        command
    }

    /// The exit status, unless a signal or the time limit ends it, and all that it printed.
    fn execute(&self, command: &mut Command) -> io::Result<(Option<i32>, String)> {
        let log = File::create(self.path("output"))?;
        let child = command.env("BELFRY_QUIET", "1").stdout(log.try_clone()?).stderr(log).spawn();
        let mut child = child.map_err(|error| cannot_run(command.get_program().as_ref(), error))?;
        if child.wait_timeout(TIME_LIMIT)?.is_none() {
            child.kill()?;
        }
        Ok((child.wait()?.code(), String::from_utf8_lossy(&fs::read(self.path("output"))?).into()))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

fn cannot_run(program: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot run {}: {error}", program.display()))
}

fn difference(expected: &str, output: &str, status: Option<i32>) -> String {
    let same = expected.lines().zip(output.lines()).take_while(|(one, other)| one == other).count();
    let [wanted, found] = [expected, output].map(|it| it.lines().nth(same).unwrap_or("the end"));
    let end = status.map_or("killed".into(), |code| format!("status {code}"));
    format!("line {} should be {wanted}, but is {found} ({end})", same + 1)
}
