//! Compiles programs, runs them, and compares what they print with what the interpreter did.

use std::fmt::{self, Display, Formatter};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::configuration::{Configuration, Processor};
use crate::print::{expected_output, source};
use crate::program::Program;

pub struct Harness<'a> {
    pub compiler: &'a Path,
    /// The user's, for every compilation.
    pub flags: &'a [String],
    pub time_limit: Duration,
    pub configuration: Configuration,
    pub folder: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Compile,
    Run(Processor),
    /// A run with the stray input.
    Halt(Processor),
}

pub struct Failure {
    /// Several if none fails alone, as may happen with a race.
    pub programs: Vec<Program>,
    pub step: Step,
    pub detail: String,
}

/// How a command ended.
struct Outcome {
    /// None after a signal, or at the time limit.
    status: Option<i32>,
    output: String,
}

impl Harness<'_> {
    /// The programs share an executable, until it fails.
    pub fn check(&self, programs: &[Program]) -> io::Result<Vec<Failure>> {
        let Some((step, detail)) = self.first_fault(programs)? else { return Ok(Vec::new()) };
        let mut failures = Vec::new();
        if programs.len() > 1 {
            for half in programs.chunks(programs.len().div_ceil(2)) {
                failures.extend(self.check(half)?);
            }
        }
        if failures.is_empty() {
            failures.push(Failure { programs: programs.to_vec(), step, detail });
        }
        Ok(failures)
    }

    pub fn first_fault(&self, programs: &[Program]) -> io::Result<Option<(Step, String)>> {
        fs::write(self.path("programs.chpl"), source(programs))?;
        let Outcome { status, output } =
            self.execute(&mut self.compilation(&["-o", "programs"]))?;
        if status != Some(0) {
            let complaint = output.lines().find(|it| it.contains("error")).unwrap_or(&output);
            return Ok(Some((Step::Compile, format!("{complaint} ({})", ending(status)))));
        }
        let expected = expected_output(programs);
        for &processor in self.configuration.processors {
            let outcome = self.execute(&mut self.executable(processor))?;
            if outcome.status != Some(0) || outcome.output != expected {
                return Ok(Some((Step::Run(processor), difference(&expected, &outcome))));
            }
        }
        let mut faults = programs.iter().map(|it| self.missing_halt(it));
        faults.find_map(Result::transpose).transpose()
    }

    /// A check that a pass has wrongly removed shows only in a program that should fail it.
    fn missing_halt(&self, program: &Program) -> io::Result<Option<(Step, String)>> {
        let Some(run) = program.stray.as_ref().filter(|_| self.configuration.has_checks) else {
            return Ok(None);
        };
        let processor = self.configuration.processors[0];
        let outcome =
            self.execute(self.executable(processor).arg(format!("--stray={}", program.seed)))?;
        let message = outcome.output.strip_prefix(&run.output).and_then(|rest| rest.lines().next());
        let halts =
            outcome.status == Some(1) && message.is_some_and(|it| it.contains("out of bounds"));
        let expected = format!("{}an index that is out of bounds", run.output);
        Ok((!halts).then(|| (Step::Halt(processor), difference(&expected, &outcome))))
    }

    /// For the latest executable: its loops in the `gpu` stage, and a trace of a run on the GPU.
    pub fn observe(&self) -> io::Result<[String; 2]> {
        let stage = self.execute(&mut self.compilation(&["--emit=gpu"]))?.output;
        self.execute(self.executable(Processor::Gpu).arg("--gpuTrace=trace.json"))?;
        Ok([stage, fs::read_to_string(self.path("trace.json"))?])
    }

    fn compilation(&self, goal: &[&str]) -> Command {
        let mut command = Command::new(self.compiler);
        command.arg("programs.chpl").args(goal).args(&self.configuration.flags).args(self.flags);
        command.env_remove("CHPL_GPU");
        command
    }

    fn executable(&self, processor: Processor) -> Command {
        let mut command = Command::new(self.path("programs"));
        command.args(self.configuration.arguments(processor));
        command.env_remove("CHPL_GPU").envs(self.configuration.environment.iter().cloned());
        command
    }

    fn execute(&self, command: &mut Command) -> io::Result<Outcome> {
        let log = File::create(self.path("output"))?;
        command.current_dir(&self.folder).env("BELFRY_QUIET", "1").stdin(Stdio::null());
        let child = command.stdout(log.try_clone()?).stderr(log).spawn();
        let mut child = child.map_err(|error| cannot_run(command.get_program().as_ref(), error))?;
        if child.wait_timeout(self.time_limit)?.is_none() {
            child.kill()?;
        }
        let status = child.wait()?.code();
        Ok(Outcome {
            status,
            output: String::from_utf8_lossy(&fs::read(self.path("output"))?).into(),
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let step = match self.step {
            Step::Compile => "compiling",
            Step::Run(Processor::Gpu) => "on the GPU",
            Step::Run(Processor::Host) => "on the host",
            Step::Halt(_) => "with its stray input",
        };
        match &self.programs[..] {
            [first, .., last] => write!(f, "seeds {} to {} together", first.seed, last.seed)?,
            programs => write!(f, "seed {}", programs[0].seed)?,
        }
        write!(f, ", {step}: {}", self.detail.trim_end())
    }
}

fn cannot_run(program: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot run {}: {error}", program.display()))
}

fn difference(expected: &str, Outcome { status, output }: &Outcome) -> String {
    let same = expected.lines().zip(output.lines()).take_while(|(one, other)| one == other).count();
    let [wanted, found] = [expected, output].map(|it| it.lines().nth(same).unwrap_or("the end"));
    format!("line {} should be {wanted}, but is {found} ({})", same + 1, ending(*status))
}

fn ending(status: Option<i32>) -> String {
    status.map_or("killed".into(), |code| format!("status {code}"))
}
