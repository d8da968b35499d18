//! The file of `--gpuTrace`, in Chrome's Trace Event Format.
//!
//! Each GPU is a process there, and each of its streams a thread. Events go out as they come, so a
//! long run takes no memory for them.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Write as _};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use belfry_abi::Geometry;

use super::{Activity, Track, Work, length};
use crate::compiled::SourceLine;
use crate::system;

pub struct Trace {
    path: PathBuf,
    /// The first error takes the place of the file.
    file: io::Result<BufWriter<File>>,
    is_empty: bool,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Trace, String> {
        let file = File::create(path).map_err(|error| cannot_write(path, &error))?;
        let mut trace = Trace { path: path.into(), file: Ok(BufWriter::new(file)), is_empty: true };
        trace.write("[");
        Ok(trace)
    }

    pub fn add_track(&mut self, track: Track, owner: &str) {
        let kind = if track.gpu.is_some() { "stream" } else { "thread" };
        let own_name = format!("{kind} {}", track.number);
        for (what, name) in [("process_name", owner), ("thread_name", &own_name)] {
            let fields = format!(r#""ph":"M","name":"{what}","args":{{"name":{}}}"#, Quoted(name));
            self.add_event(track, &fields);
        }
    }

    pub fn add(&mut self, track: Track, activities: &[Activity], span: &Range<Duration>) {
        let &[Activity { line, work }] = activities else {
            let name = format!("graph of {} kernels", activities.len());
            return self.add_slice(track, "graph", &name, span, &launches_by_line(activities));
        };
        let details = match work {
            Work::Kernel { name, geometry: Geometry { grid, block }, registers } => {
                let registers = registers.map_or(String::new(), |n| format!(r#","registers":{n}"#));
                let name = Quoted(&name.text());
                format!(r#""kernel":{name},"grid":{grid:?},"block":{block:?}{registers}"#)
            }
            Work::Zeroing { bytes } | Work::Copy { bytes, .. } => format!(r#""bytes":{bytes}"#),
        };
        let category = work.description();
        self.add_slice(track, category, &format!("{line} {category}"), span, &details);
    }

    pub fn add_fallback(
        &mut self,
        track: Track,
        line: SourceLine,
        reason: &str,
        span: &Range<Duration>,
    ) {
        let (name, details) =
            (format!("{line} on the CPU"), format!(r#""why":{}"#, Quoted(reason)));
        self.add_slice(track, "loop on the CPU", &name, span, &details);
    }

    pub fn finish(mut self) -> Result<(), String> {
        self.write("\n]\n");
        let outcome = self.file.and_then(|mut file| file.flush());
        outcome.map_err(|error| cannot_write(&self.path, &error))
    }

    fn add_slice(
        &mut self,
        track: Track,
        category: &str,
        name: &str,
        span: &Range<Duration>,
        details: &str,
    ) {
        let [start, length] = [span.start, length(span)].map(microseconds);
        let title = format!(r#""ph":"X","cat":"{category}","name":{}"#, Quoted(name));
        self.add_event(
            track,
            &format!(r#"{title},"ts":{start},"dur":{length},"args":{{{details}}}"#),
        );
    }

    fn add_event(&mut self, track: Track, fields: &str) {
        // A viewer takes 0 for the system's idle process, and a thread for the process of its number.
        let (process, thread) = (track.gpu.map_or(1, |gpu| gpu + 2), track.number + 100_000);
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        self.write(&format!("{comma}\n{{\"pid\":{process},\"tid\":{thread},{fields}}}"));
    }

    fn write(&mut self, text: &str) {
        if let Ok(file) = &mut self.file
            && let Err(error) = file.write_all(text.as_bytes())
        {
            self.file = Err(error);
        }
    }
}

fn launches_by_line(activities: &[Activity]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    activities.iter().for_each(|activity| *counts.entry(activity.line.text()).or_default() += 1);
    let fields = counts.iter().map(|(line, count)| format!("{}:{count}", Quoted(line)));
    fields.collect::<Vec<_>>().join(",")
}

/// Exact, so that rounding cannot make neighbours overlap.
fn microseconds(time: Duration) -> String {
    format!("{}.{:03}", time.as_micros(), time.subsec_nanos() % 1000)
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write '{}': {}", path.display(), system::describe(error))
}

/// A JSON string. A crate for this much would weigh on every executable.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_char('"')?;
        self.0.chars().try_for_each(|character| match character {
            '"' | '\\' | ..' ' => write!(formatter, "\\u{:04x}", u32::from(character)),
            _ => formatter.write_char(character),
        })?;
        formatter.write_char('"')
    }
}
