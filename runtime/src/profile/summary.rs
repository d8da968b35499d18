//! The totals for each line that `--gpuProfile` prints.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CStr;
use std::iter::zip;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use belfry_abi::Geometry;

use super::table::Column::{Left, Right};
use super::table::lay_out;
use super::{Activity, Work, elements};
use crate::compiled::SourceLine;
use crate::memory::Bytes;

#[derive(Default)]
pub struct Summary {
    gpus: BTreeSet<String>,
    rows: BTreeMap<Key, Row>,
    /// By line and reason.
    fallbacks: BTreeMap<(&'static CStr, String), Total>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    line: &'static CStr,
    description: &'static str,
    /// A line may have several kernels.
    kernel: &'static CStr,
}

#[derive(Default)]
struct Row {
    total: Total,
    bytes: u64,
    registers: Option<u32>,
    /// What the latest launch of each size took that was timed by itself.
    launches: BTreeMap<Geometry, Duration>,
    is_estimate: bool,
}

#[derive(Default)]
struct Total {
    calls: u64,
    time: Duration,
}

impl Summary {
    pub fn add_gpu(&mut self, name: &str) {
        self.gpus.insert(name.to_owned());
    }

    pub fn add(&mut self, activities: &[Activity], time: Duration) {
        let [activity] = activities else { return self.add_graph(activities, time) };
        let row = self.row(activity);
        row.total.add(time);
        match activity.work {
            Work::Kernel { geometry, registers, .. } => {
                row.registers = registers;
                row.launches.insert(geometry, time);
            }
            Work::Zeroing { bytes } | Work::Copy { bytes, .. } => row.bytes += bytes as u64,
        }
    }

    /// A batch becomes a graph only after it has run launch by launch, which gives the proportions.
    fn add_graph(&mut self, activities: &[Activity], time: Duration) {
        let weigh = |activity: &Activity| {
            let alone = match activity.work {
                Work::Kernel { geometry, .. } => self.row(activity).launches.get(&geometry),
                _ => None,
            };
            alone.map_or(0, Duration::as_nanos).max(1) as f64
        };
        let weights: Vec<_> = activities.iter().map(weigh).collect();
        let whole: f64 = weights.iter().sum();
        for (activity, weight) in zip(activities, weights) {
            let row = self.row(activity);
            row.total.add(time.mul_f64(weight / whole));
            row.is_estimate = true;
        }
    }

    pub fn add_fallback(&mut self, line: SourceLine, reason: &str, time: Duration) {
        self.fallbacks.entry((line.as_c_str(), reason.to_owned())).or_default().add(time);
    }

    fn row(&mut self, &Activity { line, work }: &Activity) -> &mut Row {
        let kernel = if let Work::Kernel { name, .. } = work { name.as_c_str() } else { c"" };
        let key = Key { line: line.as_c_str(), description: work.description(), kernel };
        self.rows.entry(key).or_default()
    }

    /// `run` is how long the program has taken.
    pub fn to_text(&self, run: Duration) -> String {
        let sections = [Some(self.device_work(run)), self.fallbacks(), element_uses()];
        sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    fn device_work(&self, run: Duration) -> String {
        let run = show_time(run);
        if self.rows.is_empty() {
            return format!("GPU profile: no work on a GPU, in a run of {run}\n");
        }
        let whole: Duration = self.rows.values().map(|row| row.total.time).sum();
        let mut rows = Vec::from_iter(&self.rows);
        rows.sort_by_key(|(_, row)| Reverse(row.total.time));
        let rows: Vec<_> = rows.into_iter().map(|(key, row)| row.cells(key, whole)).collect();
        let columns = [
            Left("line"),
            Left("work"),
            Right("calls"),
            Right("time"),
            Right("share"),
            Right("grid"),
            Right("block"),
            Right("registers"),
            Right("bytes"),
            Right("GB/s"),
        ];
        let gpus = Vec::from_iter(self.gpus.iter().map(String::as_str)).join(", ");
        let mut text = format!("GPU profile: {} on {gpus}, in a run of {run}\n", show_time(whole));
        text += &lay_out("  ", columns, &rows);
        if self.rows.values().any(|row| row.is_estimate) {
            text += "  ~ ran in graphs, whose time is divided as their kernels ran alone\n";
        }
        if self.rows.values().any(|row| row.launches.len() > 1) {
            text += "  * ran at several sizes, of which this took longest\n";
        }
        text
    }

    fn fallbacks(&self) -> Option<String> {
        let mut loops = Vec::from_iter(&self.fallbacks);
        loops.sort_by_key(|(_, total)| Reverse(total.time));
        let cells = |((line, reason), total): (&(&CStr, String), &Total)| {
            [show(line), total.calls.to_string(), show_time(total.time), reason.clone()]
        };
        let rows: Vec<_> = loops.into_iter().map(cells).collect();
        let table =
            lay_out("! ", [Left("line"), Right("calls"), Right("time"), Left("why")], &rows);
        (!rows.is_empty()).then(|| format!("Loops that ran on the CPU instead:\n{table}"))
    }
}

fn element_uses() -> Option<String> {
    let mut totals = BTreeMap::<_, [u64; 2]>::new();
    for counter in elements::counters().iter() {
        let [reads, writes] =
            totals.entry((counter.line.as_c_str(), counter.array.as_c_str())).or_default();
        *reads += counter.reads.load(Relaxed);
        *writes += counter.writes.load(Relaxed);
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|(_, [reads, writes])| Reverse(reads + writes));
    let cells = |((line, array), [reads, writes]): (_, [u64; 2])| {
        [show(line), show(array), reads.to_string(), writes.to_string()]
    };
    let rows: Vec<_> = totals.into_iter().map(cells).collect();
    let table =
        lay_out("! ", [Left("line"), Left("array"), Right("reads"), Right("writes")], &rows);
    (!rows.is_empty())
        .then(|| format!("Elements on a GPU that the host used one at a time:\n{table}"))
}

impl Row {
    fn cells(&self, key: &Key, whole: Duration) -> [String; 10] {
        let Total { calls, time } = self.total;
        let longest = self.launches.iter().max_by_key(|&(_, time)| time).map(|(&size, _)| size);
        let estimate = if self.is_estimate { "~" } else { "" };
        let several = if self.launches.len() > 1 { "*" } else { "" };
        let bytes = Some(self.bytes).filter(|&bytes| bytes > 0);
        let over = |amount: f64, time: Duration| amount / time.as_nanos().max(1) as f64;
        [
            Some(show(key.line)),
            Some(key.description.to_owned()),
            Some(calls.to_string()),
            Some(format!("{estimate}{}", show_time(time))),
            Some(format!("{:.1}%", 100.0 * over(time.as_nanos() as f64, whole))),
            longest.map(|it| format!("{several}{}", show_size(it.grid))),
            longest.map(|it| show_size(it.block)),
            self.registers.map(|count| count.to_string()),
            bytes.map(|bytes| Bytes(bytes).to_string()),
            bytes.map(|bytes| format!("{:.1}", over(bytes as f64, time))),
        ]
        .map(Option::unwrap_or_default)
    }
}

impl Total {
    fn add(&mut self, time: Duration) {
        self.calls += 1;
        self.time += time;
    }
}

fn show(text: &CStr) -> String {
    text.to_string_lossy().into_owned()
}

/// Always in one unit, so that a column can be compared at a glance.
fn show_time(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1e3)
}

fn show_size(size: [u32; 3]) -> String {
    match size {
        [x, 1, 1] => x.to_string(),
        [x, y, 1] => format!("{x}x{y}"),
        [x, y, z] => format!("{x}x{y}x{z}"),
    }
}
