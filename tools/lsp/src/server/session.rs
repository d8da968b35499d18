//! What is known of one program, and the worker that is finding out more.

use std::ffi::OsString;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{mem, thread};

use belfry_passes::report::Loop;
use crossbeam_channel::Sender;

use crate::analysis::{Finding, Job, Names, Problem};
use crate::text::Text;
use crate::worker::findings;

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// A worker's number, and what it has found, or `None` at its end.
pub type Event = (i32, Option<Finding>);

#[derive(Default)]
pub struct Session {
    pub is_stale: bool,
    /// Of its latest worker.
    pub number: i32,
    worker: Option<Worker>,
    pub problems: Vec<Problem>,
    pub names: Names,
    /// Each with the text of its file when it was found.
    pub loops: Vec<(PathBuf, Text, Vec<Loop>)>,
}

struct Worker {
    process: Child,
    started: Instant,
    has_reported: bool,
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Session {
    pub fn number_of(&self, path: &Path) -> Option<usize> {
        self.names.files.iter().position(|file| file.path == path)
    }

    pub fn is_busy(&self) -> bool {
        self.is_stale || self.worker.is_some()
    }

    /// Whether its problems are those of the present text.
    pub fn is_current(&self) -> bool {
        !self.is_stale && self.worker.as_ref().is_none_or(|it| it.has_reported)
    }

    pub fn start(
        &mut self,
        number: i32,
        command: &[OsString],
        folder: &Path,
        job: &Job,
        events: Sender<Event>,
    ) {
        (self.is_stale, self.number, self.worker) = (false, number, None);
        match Worker::start(number, command, folder, job, events.clone()) {
            Ok(worker) => self.worker = Some(worker),
            Err(error) => {
                let problem = warning(format!("Belfry cannot analyse this program: {error}"));
                _ = events.send((number, Some(Finding::Problems(vec![problem]))));
            }
        }
    }

    pub fn stop_if_overdue(&mut self) {
        if let Some(worker) = self.worker.as_mut().filter(|it| it.started.elapsed() > TIME_LIMIT) {
            _ = worker.process.kill();
        }
    }

    /// Returns the problems that it had before, if the editor must be told of the present ones.
    pub fn learn(&mut self, finding: Option<Finding>) -> Option<Vec<Problem>> {
        match finding {
            Some(Finding::Problems(problems)) => {
                let is_repeated =
                    self.worker.as_mut().is_some_and(|it| mem::replace(&mut it.has_reported, true));
                let earlier = mem::replace(&mut self.problems, problems);
                return Some(earlier).filter(|earlier| !is_repeated || *earlier != self.problems);
            }
            Some(Finding::Names(names)) => self.names = names,
            Some(Finding::Loops(loops)) => {
                let own = |path: &Path| {
                    loops.iter().filter(|it| it.0 == path).map(|it| it.1.clone()).collect()
                };
                let files = self.names.files.iter().filter(|it| it.is_users);
                self.loops =
                    files.map(|it| (it.path.clone(), it.text.clone(), own(&it.path))).collect();
            }
            None => {
                let mut worker = self.worker.take()?;
                if !worker.process.wait().is_ok_and(|status| status.success()) {
                    let earlier = self.problems.clone();
                    self.problems.retain(|_| worker.has_reported);
                    self.problems.push(warning(
                        "Belfry did not finish with this program; `belfry check` shows why".into(),
                    ));
                    return Some(earlier);
                }
            }
        }
        None
    }
}

fn warning(message: String) -> Problem {
    Problem { at: None, is_error: false, message, notes: Vec::new() }
}

impl Worker {
    fn start(
        number: i32,
        command: &[OsString],
        folder: &Path,
        job: &Job,
        events: Sender<Event>,
    ) -> io::Result<Self> {
        let job = postcard::to_allocvec(job).map_err(io::Error::other)?;
        let mut process = Command::new(&command[0])
            .args(&command[1..])
            .current_dir(folder.ancestors().find(|it| it.is_dir()).unwrap_or(folder))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut input, output) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        thread::spawn(move || {
            _ = input.write_all(&job);
            drop(input);
            let all = findings(BufReader::new(output)).map(Some).chain([None]);
            all.for_each(|finding| _ = events.send((number, finding)));
        });
        Ok(Worker { process, started: Instant::now(), has_reported: false })
    }
}
