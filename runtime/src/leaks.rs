//! `--memLeaks` and `--memLeaksLog`: what a program has made and never freed.

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::Address;
use crate::output;
use crate::system::{self, Channel};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Object,
    Array,
    /// That of a string or a container.
    Buffer,
}

pub struct Wanted {
    pub prints: bool,
    pub log: Option<PathBuf>,
}

struct Allocation {
    line: SourceLine,
    kind: Kind,
    size: usize,
}

static WANTED: OnceLock<Wanted> = OnceLock::new();
static LIVE: Mutex<BTreeMap<Address, Allocation>> = Mutex::new(BTreeMap::new());

pub fn start(wanted: Wanted) {
    if wanted.prints || wanted.log.is_some() {
        WANTED.get_or_init(|| wanted);
    }
}

#[inline]
pub fn note<T>(memory: *mut T, line: SourceLine, kind: Kind, size: usize) -> *mut T {
    if WANTED.get().is_some() {
        lock(&LIVE).insert(Address::of(memory), Allocation { line, kind, size });
    }
    memory
}

/// Must come before `memory` is freed, since another task may then get it.
#[inline]
pub fn forget<T>(memory: *mut T) {
    if WANTED.get().is_some() {
        lock(&LIVE).remove(&Address::of(memory));
    }
}

pub fn report() {
    let Some(Wanted { prints, log }) = WANTED.get() else { return };
    let rows = rows();
    let report = format!("Leaked Memory Report\ncount  bytes  what  made at\n{rows}");
    if *prints && !rows.is_empty() {
        output::print(Channel::Output, report.as_bytes());
    }
    if let Some(path) = log {
        let file = OpenOptions::new().append(true).create(true).open(path);
        if let Err(error) = file.and_then(|mut file| file.write_all(report.as_bytes())) {
            output::fail(
                "",
                format_args!("cannot write '{}': {}", path.display(), system::describe(&error)),
            );
        }
    }
}

/// One for each line and kind, the largest first.
fn rows() -> String {
    let mut totals: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for Allocation { line, kind, size } in lock(&LIVE).values() {
        let (count, bytes) = totals.entry((line.to_string(), *kind)).or_default();
        (*count, *bytes) = (*count + 1, *bytes + size);
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|&(_, (_, bytes))| std::cmp::Reverse(bytes));
    let row = |((line, kind), (count, bytes))| {
        let what = match kind {
            Kind::Object => "object",
            Kind::Array => "array",
            Kind::Buffer => "string or container",
        };
        format!("{count}  {bytes}  {what}  {line}\n")
    };
    totals.into_iter().map(row).collect()
}
