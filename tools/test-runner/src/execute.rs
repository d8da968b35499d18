//! Running one test: its hooks, the compiler, the program and the comparison.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;

use crate::companion::Companion;
use crate::discover::Test;
use crate::expected::{self, GoodFile};
use crate::outcome::{Failure, Outcome, Verdict, file_name};
use crate::plan::{self, Configuration, Plan};
use crate::process::{Capture, Context, DEFAULT_TIME_LIMIT, Finished};
use crate::sandbox::Sandbox;

/// An outcome for each configuration, or none for a file that turns out not to be a test.
pub(crate) fn run_test(test: &Test, context: &Context) -> Vec<Outcome> {
    use Companion::{Compopts, Execopts, Precomp, Prediff, Preexec};
    // Options may name a `.good` file of any name, and a hook may write one.
    let has_hooks = [Precomp, Preexec, Prediff].iter().any(|hook| hook.scripts(test).count() > 0);
    let has_options = [Compopts, Execopts].iter().any(|kind| kind.files(test).count() > 0);
    if !(test.is_certain || has_hooks || has_options) {
        return Vec::new();
    }
    let only = |verdict| vec![Outcome { path: test.path.clone(), options: None, verdict }];
    let plan = match plan::reason_to_skip(test, context) {
        Ok(Some(reason)) => return only(Verdict::Skipped(reason)),
        Ok(None) => Plan::read(test, context),
        Err(failure) => Err(failure),
    };
    let plan = match plan {
        Ok(plan) => plan,
        Err(failure) => return only(Verdict::Failed(failure)),
    };
    let is_certain = test.is_certain || plan.names_a_good_file();
    if !(is_certain || has_hooks) {
        return Vec::new();
    }
    let jobs = plan.compilations.iter().map(|options| Job { test, plan: &plan, context, options });
    let lacks_good =
        |outcome: &Outcome| matches!(outcome.verdict, Verdict::Failed(Failure::NoGoodFile { .. }));
    jobs.flat_map(|job| job.run()).filter(|outcome| is_certain || !lacks_good(outcome)).collect()
}

/// One compilation of a test, with its executions.
struct Job<'a> {
    test: &'a Test,
    plan: &'a Plan,
    context: &'a Context,
    options: &'a Configuration,
}

/// A compiler's verdict, in the sandbox that holds its work.
struct Build {
    sandbox: Sandbox,
    compiler: Finished,
}

impl Job<'_> {
    fn run(&self) -> Vec<Outcome> {
        let build = match self.compile() {
            Ok(build) => build,
            Err(failure) => return vec![self.outcome(None, Err(failure))],
        };
        if !build.compiler.succeeded || Companion::Noexec.files(self.test).count() > 0 {
            let result = self.check(build.sandbox.folder(), None, build.compiler.output);
            let result = self.or_by_itself(result, build.compiler.succeeded);
            return vec![self.outcome(None, result)];
        }
        let executions = self.plan.executions.iter();
        executions
            .map(|options| self.outcome(Some(options), self.execute(&build, options)))
            .collect()
    }

    fn compile(&self) -> Result<Build, Failure> {
        let sandbox = Sandbox::new(&self.test.folder)?;
        let (folder, executable) = (sandbox.folder(), self.executable());
        // An executable left by an earlier build must not pass for this one's.
        if folder.join(&executable).symlink_metadata().is_ok() {
            fs::remove_file(folder.join(&executable))?;
        }
        for script in Companion::Pretest.scripts(self.test) {
            let mut command = self.context.command(&folder.join(file_name(script)), folder);
            self.context.run(
                command.arg(&self.context.compiler),
                Capture::Stdout,
                DEFAULT_TIME_LIMIT,
            )?;
        }
        self.run_hooks(Companion::Precomp, folder, &[])?;
        let mut command = self.context.command(&self.context.compiler, folder);
        command.arg(format!("{}.chpl", self.test.name)).args(["-o", &executable]);
        command.args(self.compile_arguments()).envs(self.plan.compile_environment.clone());
        let limit = self.plan.time_limit.max(DEFAULT_TIME_LIMIT);
        let compiler = self.context.run(&mut command, Capture::Both, limit)?;
        Ok(Build { sandbox, compiler })
    }

    fn execute(&self, build: &Build, options: &Configuration) -> Result<(), Failure> {
        // No execution sees the files that another wrote.
        let own =
            (self.plan.executions.len() > 1).then(|| build.sandbox.duplicate()).transpose()?;
        let folder = own.as_ref().unwrap_or(&build.sandbox).folder();
        self.run_hooks(Companion::Preexec, folder, &[])?;
        let mut command = self.context.command(&folder.join(self.executable()), folder);
        command.arg0(format!("./{}", self.executable())).envs(self.plan.run_environment.clone());
        let mut arguments = options.arguments.clone();
        let input = take_redirection(&mut arguments).map(|file| folder.join(file));
        if let Some(input) = input.or_else(|| Companion::Stdin.of_test(self.test)) {
            command
                .stdin(File::open(&input).map_err(|error| Failure::bad_companion(&input, error))?);
        }
        let program =
            self.context.run(command.args(arguments), Capture::Both, self.plan.time_limit)?;
        let output = [&build.compiler.output[..], &program.output].concat();
        self.or_by_itself(self.check(folder, Some(options), output), program.succeeded)
    }

    /// `result`, unless that is for want of a `.good` file, and the test needs none.
    fn or_by_itself(&self, result: Result<(), Failure>, succeeded: bool) -> Result<(), Failure> {
        match result {
            Err(Failure::NoGoodFile { output, .. }) if self.test.checks_itself => {
                let text = String::from_utf8_lossy(&output);
                let mut verdicts = text.lines().filter_map(|it| it.strip_prefix("Flavour: "));
                let has_passed = succeeded && verdicts.all(|it| ["OK", "SKIPPED"].contains(&it));
                if has_passed { Ok(()) } else { Err(Failure::SaysSo { output }) }
            }
            other => other,
        }
    }

    /// `execution` is `None` when only the compiler ran.
    fn check(
        &self,
        folder: &Path,
        execution: Option<&Configuration>,
        mut output: Vec<u8>,
    ) -> Result<(), Failure> {
        for name in &self.plan.appended_files {
            let missing =
                |error: io::Error| format!("cannot append {name}: {error}\n").into_bytes();
            output.extend(fs::read(folder.join(name)).unwrap_or_else(missing));
        }
        if Companion::Prediff.scripts(self.test).count() > 0 {
            let log = folder.join(self.log());
            fs::write(&log, output)?;
            let run_arguments = execution.map(|options| options.arguments.join(" "));
            let arguments = [self.compile_arguments().join(" "), run_arguments.unwrap_or_default()];
            self.run_hooks(Companion::Prediff, folder, &arguments)?;
            output = fs::read(&log).map_err(|error| Failure::bad_companion(&log, error))?;
        }
        self.good_file(execution).check(folder, output)
    }

    fn good_file<'a>(&'a self, execution: Option<&'a Configuration>) -> GoodFile<'a> {
        let named =
            execution.and_then(|options| options.good.as_ref()).or(self.options.good.as_ref());
        let numbers = match execution {
            Some(execution) => format!("{}-{}", self.options.number, execution.number),
            None => self.options.number.to_string(),
        };
        GoodFile {
            stem: named.unwrap_or(&self.test.name),
            numbers: (named.is_none() && self.plan.has_several_configurations()).then_some(numbers),
            has_several_locales: execution
                .is_some_and(|it| it.arguments.starts_with(&["-nl".into()])),
            is_fast: self.context.compile_options.iter().any(|option| option == "--fast"),
        }
    }

    /// A hook's status means nothing: many end in a `grep` that may rightly find no line.
    fn run_hooks(&self, kind: Companion, folder: &Path, extra: &[String]) -> Result<(), Failure> {
        for script in kind.scripts(self.test) {
            let mut command = self.context.command(&folder.join(file_name(script)), folder);
            command.arg(&self.test.name).arg(self.log()).arg(&self.context.compiler).args(extra);
            self.context.run(&mut command, Capture::Stdout, DEFAULT_TIME_LIMIT)?;
        }
        Ok(())
    }

    fn outcome(&self, execution: Option<&Configuration>, result: Result<(), Failure>) -> Outcome {
        let lines = [Some(self.options), execution].into_iter().flatten();
        let arguments: Vec<_> = lines.flat_map(|line| line.arguments.clone()).collect();
        let is_shown = self.plan.has_several_configurations() && !arguments.is_empty();
        let verdict = match (result, &self.plan.excuse) {
            (Ok(()), _) => Verdict::Passed,
            (Err(failure), None) => Verdict::Failed(failure),
            (Err(failure), Some(excuse)) => Verdict::Skipped(self.known_failure(&failure, excuse)),
        };
        Outcome {
            path: self.test.path.clone(),
            options: is_shown.then(|| arguments.join(" ")),
            verdict,
        }
    }

    fn known_failure(&self, failure: &Failure, excuse: &Path) -> String {
        let reason = format!("fails, as {} expects", file_name(excuse));
        let Some(bad) = Companion::Bad.of_test(self.test) else { return reason };
        match (failure, fs::read(&bad)) {
            (Failure::Differs { output, .. }, Ok(text)) if expected::agree(&text, output) => reason,
            _ => format!("{reason}, but not as {} shows", file_name(bad)),
        }
    }

    fn compile_arguments(&self) -> Vec<String> {
        [&self.test.arguments[..], &self.context.compile_options, &self.options.arguments].concat()
    }

    /// The test's name, as hooks expect, unless a folder of its modules has that name.
    fn executable(&self) -> String {
        let name = &self.test.name.replace('/', "-");
        if self.test.folder.join(name).is_dir() { format!("{name}.exe") } else { name.clone() }
    }

    fn log(&self) -> String {
        format!("{}.out.tmp", self.test.name)
    }
}

/// Removes `< FILE` from a program's arguments, and returns the file.
fn take_redirection(arguments: &mut Vec<String>) -> Option<String> {
    let index = arguments.windows(2).position(|pair| pair[0] == "<")?;
    arguments.drain(index..index + 2).next_back()
}
