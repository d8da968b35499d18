//! Counts of the requests that this node makes, for CommDiagnostics and for `--commProfile`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::{Manner, ask, everywhere, here, parent};
use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::Bytes;
use crate::output;
use crate::settings::Switch;
use crate::system::Channel;

pub static COUNTING: Switch = Switch::off();
pub static VERBOSE: Switch = Switch::off();
pub static PROFILING: Switch = Switch::off();

/// The library numbers them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Get,
    Put,
    Atomic,
    On,
    /// Work for another node that does not hold this task up.
    Spawn,
}

/// How many requests there were of each line and kind, and how many bytes they moved.
type Costs = BTreeMap<(String, Kind), [u64; 2]>;

pub static COUNTS: [AtomicU64; 5] = [const { AtomicU64::new(0) }; 5];
static COSTS: Mutex<Costs> = Mutex::new(BTreeMap::new());

pub fn count(line: SourceLine, kind: Kind, bytes: usize) {
    if COUNTING.get() {
        COUNTS[kind as usize].fetch_add(1, Relaxed);
    }
    if VERBOSE.get() {
        let text = format!("{}: {}: remote {}, {bytes} bytes\n", here(), place(line), kind.name());
        output::print(Channel::Output, text.as_bytes());
    }
    if PROFILING.get() {
        add(Costs::from([((place(line), kind), [1, bytes as u64])]));
    }
}

thread_local! {
    static IS_FORBIDDEN: Cell<bool> = Cell::default();
}

/// Whether the task is in a `local` block from now on. Returns whether it was.
pub fn forbid(is_forbidden: bool) -> bool {
    IS_FORBIDDEN.replace(is_forbidden)
}

/// To be called before the program uses an element that another node has.
pub fn check_allowed(line: SourceLine) {
    if IS_FORBIDDEN.get() && line.present().is_some() {
        crate::task::fail(line, "cannot access remote data in local block");
    }
}

fn place(line: SourceLine) -> String {
    line.present().map_or("(runtime)".into(), |it| it.to_string())
}

fn add(more: Costs) {
    let mut costs = lock(&COSTS);
    for (key, [requests, bytes]) in more {
        let totals = costs.entry(key).or_default();
        *totals = [totals[0] + requests, totals[1] + bytes];
    }
}

/// Prints the costs of all nodes, if they were asked for.
pub fn report() {
    if !PROFILING.get() {
        return;
    }
    let pass_up = |()| {
        let costs = lock(&COSTS).clone();
        (here() != 0).then(|| ask(parent(), Manner::Quick, add, costs));
    };
    everywhere(pass_up, ());
    let mut rows = Vec::from_iter(lock(&COSTS).clone());
    rows.sort_by_key(|(_, [requests, _])| std::cmp::Reverse(*requests));
    let width = rows.iter().map(|((place, _), _)| place.len()).fold("Line".len(), usize::max);
    let mut text = format!("Communication:\n  {:width$}  Kind    Requests       Bytes\n", "Line");
    for ((place, kind), [requests, bytes]) in rows {
        _ = writeln!(
            text,
            "  {place:width$}  {:6}{requests:10}  {:>10}",
            kind.name(),
            Bytes(bytes).to_string()
        );
    }
    output::print(Channel::Error, text.as_bytes());
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::Get => "get",
            Kind::Put => "put",
            Kind::Atomic => "atomic",
            Kind::On => "on",
            Kind::Spawn => "spawn",
        }
    }
}
