//! `--memTrack` and the flags that imply it: what a program has made and not yet freed.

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
    pub prints_totals: bool,
    pub log: Option<PathBuf>,
}

struct Allocation {
    line: SourceLine,
    kind: Kind,
    size: usize,
}

static WANTED: OnceLock<Wanted> = OnceLock::new();
static BOOKS: Mutex<Books> =
    Mutex::new(Books { live: BTreeMap::new(), made: 0, freed: 0, most: 0 });

/// In bytes.
struct Books {
    live: BTreeMap<Address, Allocation>,
    made: usize,
    freed: usize,
    most: usize,
}

pub fn start(wanted: Wanted) {
    WANTED.get_or_init(|| wanted);
}

#[inline]
pub fn note<T>(memory: *mut T, line: SourceLine, kind: Kind, size: usize) -> *mut T {
    if WANTED.get().is_some() {
        let books = &mut *lock(&BOOKS);
        let old = books.live.insert(Address::of(memory), Allocation { line, kind, size });
        books.freed += old.map_or(0, |it| it.size);
        books.made += size;
        books.most = books.most.max(books.made - books.freed);
    }
    memory
}

/// Must come before `memory` is freed, since another task may then get it.
#[inline]
pub fn forget<T>(memory: *mut T) {
    if WANTED.get().is_some() {
        let books = &mut *lock(&BOOKS);
        books.freed += books.live.remove(&Address::of(memory)).map_or(0, |it| it.size);
    }
}

/// For arrays that exchange their elements.
pub fn exchange_sizes<T>(a: *mut T, b: *mut T) {
    if WANTED.get().is_some() {
        let (live, both) = (&mut lock(&BOOKS).live, [Address::of(a), Address::of(b)]);
        if let [Some(first), Some(second)] = both.map(|it| live.get(&it).map(|it| it.size)) {
            for (address, size) in both.into_iter().zip([second, first]) {
                live.entry(address).and_modify(|it| it.size = size);
            }
        }
    }
}

/// `None` unless memory is being tracked.
pub fn bytes_in_use() -> Option<usize> {
    let books = lock(&BOOKS);
    WANTED.get().map(|_| books.made - books.freed)
}

pub fn print_totals() {
    let Books { made, freed, most, .. } = *lock(&BOOKS);
    let totals = [
        ("Allocated Now:", made - freed),
        ("Allocation High Water Mark:", most),
        ("Sum of Allocations:", made),
        ("Sum of Frees:", freed),
    ];
    let lines = totals.map(|(label, bytes)| format!("memStats: {label:<28}{bytes}\n"));
    output::print(Channel::Output, lines.concat().as_bytes());
}

/// Those of at least `smallest` bytes.
pub fn print_allocations(smallest: usize) {
    output::print(Channel::Output, format!("{HEADINGS}{}", rows(smallest)).as_bytes());
}

const HEADINGS: &str = "count  bytes  what  made at\n";

pub fn report() {
    let Some(Wanted { prints, prints_totals, log }) = WANTED.get() else { return };
    if *prints_totals {
        print_totals();
    }
    let rows = rows(0);
    let report = format!("Leaked Memory Report\n{HEADINGS}{rows}");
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
fn rows(smallest: usize) -> String {
    let mut totals: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for Allocation { line, kind, size } in
        lock(&BOOKS).live.values().filter(|it| it.size >= smallest)
    {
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
