//! `--gpuProfile` and `--gpuTrace`: where a program's time on its GPUs went.
//!
//! Each back end times its own work, and reports it to a [`Track`] once it is done. Nothing here
//! waits for a device, so the results can be written out however the program ends.

mod elements;
mod summary;
mod table;
mod trace;

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use belfry_abi::Geometry;

pub use elements::count_element;

use crate::compiled::{Label, SourceLine};
use crate::gpu::Direction;
use crate::lock::lock;
use crate::settings::Switch;
use crate::system::{self, Channel};
use summary::Summary;
use trace::Trace;

static IS_ON: Switch = Switch::off();
static RESULTS: Mutex<Results> = Mutex::new(Results { summary: None, trace: None });

struct Results {
    summary: Option<Summary>,
    trace: Option<Trace>,
}

/// One piece of a device's work, and the line that asked for it.
#[derive(Clone, Copy)]
pub struct Activity {
    pub line: SourceLine,
    pub work: Work,
}

#[derive(Clone, Copy)]
pub enum Work {
    Kernel { name: Label, geometry: Geometry, registers: Option<u32> },
    Zeroing { bytes: usize },
    Copy { direction: Direction, bytes: usize, is_for_mirror: bool },
}

/// A sequence of activities that do not overlap: a stream, or a thread of the host.
#[derive(Clone, Copy)]
pub struct Track {
    gpu: Option<usize>,
    number: usize,
}

/// Fails if the file for the trace cannot be made.
pub fn start(wants_summary: bool, trace: Option<&Path>) -> Result<(), String> {
    if wants_summary || trace.is_some() {
        let trace = trace.map(Trace::create).transpose()?;
        *lock(&RESULTS) = Results { summary: wants_summary.then(Summary::default), trace };
        IS_ON.set(true);
        now();
        system::at_exit(finish);
    }
    Ok(())
}

#[inline]
pub fn is_on() -> bool {
    IS_ON.get()
}

/// The time since the profile began.
pub fn now() -> Duration {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed()
}

/// Runs a loop on the host that the program put on a GPU.
pub fn time_fallback(line: SourceLine, reason: &str, run: impl FnOnce()) {
    thread_local! {
        static THREAD: OnceCell<Track> = const { OnceCell::new() };
    }
    let span = time(run);
    let track = THREAD.with(|track| *track.get_or_init(|| Track::open(None, "Host")));
    let Results { summary, trace } = &mut *lock(&RESULTS);
    summary.iter_mut().for_each(|summary| summary.add_fallback(line, reason, length(&span)));
    trace.iter_mut().for_each(|trace| trace.add_fallback(track, line, reason, &span));
}

/// Prints the summary and ends the trace. It keeps clear of the console, which the caller may hold.
pub extern "C" fn finish() {
    let mut results = lock(&RESULTS);
    if let Some(summary) = results.summary.take() {
        system::flush_c_output();
        _ = system::write_all(Channel::Error, summary.to_text(now()).as_bytes());
    }
    if let Some(Err(message)) = results.trace.take().map(Trace::finish) {
        _ = system::write_all(Channel::Error, format!("error: {message}\n").as_bytes());
        system::exit_at_once(system::ERROR_STATUS);
    }
}

impl Track {
    pub fn of_stream(gpu: usize, device_name: &str) -> Track {
        Track::open(Some(gpu), &format!("GPU {gpu} ({device_name})"))
    }

    fn open(gpu: Option<usize>, owner: &str) -> Track {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let track = Track { gpu, number: COUNT.fetch_add(1, Relaxed) + 1 };
        let Results { summary, trace } = &mut *lock(&RESULTS);
        summary.iter_mut().filter(|_| gpu.is_some()).for_each(|summary| summary.add_gpu(owner));
        trace.iter_mut().for_each(|trace| trace.add_track(track, owner));
        track
    }

    /// For work that the host does itself.
    pub fn time(self, activity: Activity, run: impl FnOnce()) {
        self.record(&[activity], time(run));
    }

    /// Several `activities` are the launches of a graph, which are timed only as a whole.
    pub fn record(self, activities: &[Activity], span: Range<Duration>) {
        let Results { summary, trace } = &mut *lock(&RESULTS);
        summary.iter_mut().for_each(|summary| summary.add(activities, length(&span)));
        trace.iter_mut().for_each(|trace| trace.add(self, activities, &span));
    }
}

impl Work {
    fn description(self) -> &'static str {
        match self {
            Work::Kernel { .. } => "kernel",
            Work::Zeroing { .. } => "zeroing",
            Work::Copy { direction, is_for_mirror, .. } => match (direction, is_for_mirror) {
                (Direction::Upload, false) => "copy to GPU",
                (Direction::Upload, true) => "mirror to GPU",
                (Direction::Download, false) => "copy to host",
                (Direction::Download, true) => "mirror to host",
                (Direction::Within, _) => "copy on GPU",
                (Direction::FromPeer(_), _) => "copy between GPUs",
            },
        }
    }
}

fn time(run: impl FnOnce()) -> Range<Duration> {
    let start = now();
    run();
    start..now()
}

fn length(span: &Range<Duration>) -> Duration {
    span.end - span.start
}
