//! Starting the compiler, programs and scripts, in one environment and under a time limit.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::outcome::{Ending, Failure, file_name};
use crate::{Error, Options};

pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(300);
const OUTPUT_LIMIT_MIB: u64 = 256;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Belfry as upstream's settings would describe it, for option scripts and `.skipif` files.
const SETTINGS: [(&str, &str); 14] = [
    ("BELFRY_QUIET", "1"),
    ("CHPL_COMM", "none"),
    ("CHPL_GMP", "none"),
    ("CHPL_GPU_MEM_STRATEGY", "array_on_device"),
    ("CHPL_HOST_PLATFORM", "linux64"),
    ("CHPL_LAUNCHER", "none"),
    ("CHPL_LOCALE_MODEL", "gpu"),
    ("CHPL_NETWORK_ATOMICS", "none"),
    ("CHPL_RE2", "none"),
    ("CHPL_SANITIZE_EXE", "none"),
    ("CHPL_TARGET_ARCH", env::consts::ARCH),
    ("CHPL_TARGET_COMPILER", "llvm"),
    ("CHPL_TARGET_PLATFORM", "linux64"),
    ("CHPL_TEST_GPU", "true"),
];

/// What all the tests of a run share.
pub(crate) struct Context {
    pub compiler: PathBuf,
    pub compile_options: Vec<String>,
    settings: BTreeMap<&'static str, String>,
    stopped: Arc<AtomicBool>,
}

/// A process that exited by itself.
pub(crate) struct Finished {
    pub succeeded: bool,
    pub output: Vec<u8>,
}

/// Whether [`Finished::output`] has stderr in it, in the order of writing.
#[derive(Clone, Copy)]
pub(crate) enum Capture {
    Stdout,
    Both,
}

impl Context {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let path = &options.compiler;
        let compiler = (path.metadata().and_then(|_| path::absolute(path)))
            .map_err(|source| Error::Unreadable { path: path.clone(), source })?;
        let mut settings = BTreeMap::from(SETTINGS.map(|(name, value)| (name, value.to_owned())));
        settings.insert("COMPOPTS", options.compile_options.join(" "));
        // Tests run in process groups of their own, which the terminal's signals do not reach.
        // Once the flag is set, a signal has its usual effect again.
        let stopped = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, stopped.clone())?;
            signal_hook::flag::register(signal, stopped.clone())?;
        }
        Ok(Self { compiler, compile_options: options.compile_options.clone(), settings, stopped })
    }

    /// Ends the processes that are running.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// An environment variable as the tests see it.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.settings.get(name).cloned().or_else(|| env::var(name).ok())
    }

    /// A command that runs in `folder`, in the tests' environment and with no input.
    pub fn command(&self, program: &Path, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(folder).env("PWD", folder).envs(&self.settings).stdin(Stdio::null());
        command
    }

    /// Runs `command` to its end. Past `limit`, it and all that it started are killed.
    pub fn run(
        &self,
        command: &mut Command,
        capture: Capture,
        limit: Duration,
    ) -> Result<Finished, Failure> {
        let program = file_name(command.get_program());
        let mut log = tempfile::tempfile()?;
        command.process_group(0).stdout(log.try_clone()?);
        match capture {
            Capture::Stdout => command.stderr(Stdio::inherit()),
            Capture::Both => command.stderr(log.try_clone()?),
        };
        let child = spawn(command)
            .map_err(|source| Failure::CannotRun { program: program.clone(), source })?;
        let ending = self.wait(child, &log, limit)?;
        let mut output = Vec::new();
        log.rewind()?;
        log.take(OUTPUT_LIMIT_MIB << 20).read_to_end(&mut output)?;
        match ending {
            Ok(status) => Ok(Finished { succeeded: status.success(), output }),
            Err(ending) => Err(Failure::Abnormal { program, ending, output }),
        }
    }

    fn wait(
        &self,
        mut child: Child,
        log: &File,
        limit: Duration,
    ) -> io::Result<Result<ExitStatus, Ending>> {
        let (group, start) = (Pid::from_child(&child), Instant::now());
        let (sender, receiver) = mpsc::channel();
        let waiter = thread::spawn(move || sender.send(child.wait()));
        let ending = loop {
            if let Ok(status) = receiver.recv_timeout(POLL_INTERVAL) {
                let status = status?;
                return Ok(status.signal().map(Ending::Signal).map_or(Ok(status), Err));
            } else if self.is_stopped() {
                break Ending::Interrupted;
            } else if start.elapsed() > limit {
                break Ending::TimedOut(limit.as_secs());
            } else if log.metadata().is_ok_and(|log| log.len() > OUTPUT_LIMIT_MIB << 20) {
                break Ending::PrintedTooMuch(OUTPUT_LIMIT_MIB);
            }
        };
        // This fails only if the group has just ended by itself.
        let _ = kill_process_group(group, Signal::KILL);
        let _ = waiter.join();
        Ok(Err(ending))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A file that was just copied is briefly busy if another thread forked while it was open.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..20 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(POLL_INTERVAL);
            }
            result => return result,
        }
    }
    command.spawn()
}
