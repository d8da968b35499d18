//! Tasks, and what the thread that runs one carries for it: its locale and its streams.

pub mod call;
mod group;
mod sync_variable;
mod threads;
mod waiting;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use belfry_abi::HOST;
use serde::{Deserialize, Serialize};

use call::Lineage;
pub use group::{Group, Token, count_as_running, running};
pub use sync_variable::{State, SyncVariable};
pub use waiting::{give_way, set_waiting};

use crate::compiled::SourceLine;
use crate::gpu::{self, Stream};
use crate::{cluster, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Locale {
    Host,
    Gpu(usize),
}

thread_local! {
    static LOCALE: Cell<Locale> = const { Cell::new(Locale::Host) };
    static SHARES_LOOP: Cell<bool> = const { Cell::new(false) };
    static IS_SERIAL: Cell<bool> = const { Cell::new(false) };
    /// That of the innermost `sync` block, in this task or one that led to it.
    static SYNC_GROUP: RefCell<Option<Arc<Group>>> = const { RefCell::new(None) };
    /// One for each GPU that the thread has used. Threads last as long as the process.
    static STREAMS: RefCell<ManuallyDrop<Vec<Option<Stream>>>> =
        const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

pub fn locale() -> Locale {
    LOCALE.get()
}

/// Returns the locale that was current.
pub fn move_to(locale: Locale) -> Locale {
    LOCALE.replace(locale)
}

/// Runs `work` on `locale`.
pub fn visit<T>(locale: Locale, work: impl FnOnce() -> T) -> T {
    let outer = move_to(locale);
    let result = work();
    move_to(outer);
    result
}

/// The node that an `on` statement names.
pub fn find_node(line: SourceLine, node: i64) -> cluster::Node {
    if node as usize >= cluster::count() {
        fail(
            line,
            format_args!("there is no locale {node}: this program runs on {}", cluster::count()),
        );
    }
    node as usize
}

/// The part of this node that it names.
pub fn find_locale(line: SourceLine, sublocale: i64) -> Locale {
    if sublocale != HOST && !(0..gpu::count() as i64).contains(&sublocale) {
        fail(line, format_args!("there is no GPU {sublocale}: this node has {}", gpu::count()));
    }
    Locale::from_sublocale(sublocale)
}

/// Whether other threads may be running the program too.
pub fn has_siblings() -> bool {
    shares_loop() || running() > 1 || cluster::count() > 1
}

/// Whether this thread is one of several that run a parallel loop.
pub fn shares_loop() -> bool {
    SHARES_LOOP.get()
}

/// Whether the task is inside a `serial` statement.
pub fn is_serial() -> bool {
    IS_SERIAL.get()
}

/// Returns what it was.
pub fn set_serial(is_serial: bool) -> bool {
    IS_SERIAL.replace(is_serial)
}

/// Who waits for a `begin`.
pub fn sync_group() -> Arc<Group> {
    SYNC_GROUP.with_borrow(Clone::clone).unwrap_or_else(Group::of_program)
}

pub fn set_sync_group(group: Arc<Group>) {
    SYNC_GROUP.set(Some(group));
}

/// What a task passes on to the threads that work for it.
#[derive(Clone)]
pub struct Context {
    locale: Locale,
    sync_group: Option<Arc<Group>>,
    lineage: Option<Arc<Lineage>>,
}

impl Context {
    pub fn current() -> Context {
        let sync_group = SYNC_GROUP.with_borrow(Clone::clone);
        Context { locale: locale(), sync_group, lineage: Lineage::current() }
    }

    /// Runs `work` in this context, and waits for the kernels that it launches. `None` if its call fails.
    fn run<T>(self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = (LOCALE.replace(self.locale), SYNC_GROUP.replace(self.sync_group));
        cluster::synchronize();
        let work = || (work(), wait()).0;
        let result = match self.lineage {
            Some(parent) => parent.child().confine(work).0,
            None => Some(work()),
        };
        LOCALE.set(outer.0);
        SYNC_GROUP.set(outer.1);
        result
    }

    /// Runs one thread's share of a parallel loop.
    pub fn run_share(&self, work: impl FnOnce()) {
        let outer = SHARES_LOOP.replace(true);
        _ = self.clone().run(work);
        SHARES_LOOP.set(outer);
    }
}

/// Runs `work` on `locale`, with a `group` for the tasks that it begins.
pub fn within<T>(locale: Locale, group: Arc<Group>, work: impl FnOnce() -> T) -> T {
    Context { locale, sync_group: Some(group), lineage: None }
        .run(work)
        .expect("it has no call of its own")
}

/// Runs `work` for a library's caller, as a task. With a `group`, it waits for the tasks that it begins.
#[cfg(feature = "library")]
pub fn run_call<T>(
    locale: Locale,
    group: Option<Arc<Group>>,
    work: impl FnOnce() -> T,
) -> Result<T, call::Failure> {
    let outer = (move_to(locale), SYNC_GROUP.replace(group.clone()));
    count_as_running(true);
    let outcome = Lineage::run_call(|| {
        let result = work();
        group.inspect(|it| it.join());
        (result, wait()).0
    });
    count_as_running(false);
    LOCALE.set(outer.0);
    SYNC_GROUP.set(outer.1);
    outcome
}

/// Gives the thread other streams, and returns those that it had.
#[cfg(feature = "library")]
pub fn replace_streams(streams: Vec<Option<Stream>>) -> Vec<Option<Stream>> {
    ManuallyDrop::into_inner(STREAMS.replace(ManuallyDrop::new(streams)))
}

/// Waits for the task's streams, and makes them fit for another task.
fn recover_streams() {
    STREAMS.with(|streams| {
        streams
            .try_borrow_mut()
            .iter_mut()
            .flat_map(|it| it.iter_mut().flatten())
            .for_each(Stream::recover)
    });
}

/// A process that has been forked has only the thread that did so.
#[cfg(feature = "library")]
pub fn forget_other_threads() {
    threads::forget();
    crate::workers::forget();
}

pub fn with_stream<T>(gpu: usize, line: SourceLine, work: impl FnOnce(&mut Stream) -> T) -> T {
    gpu::require_reach();
    STREAMS.with_borrow_mut(|streams| {
        if streams.len() <= gpu {
            streams.resize_with(gpu + 1, || None);
        }
        work(streams[gpu].get_or_insert_with(|| Stream::open(gpu, line)))
    })
}

/// Waits for this task's kernels, copies and writes to other nodes, and stops the program if one failed.
pub fn wait() {
    cluster::synchronize();
    STREAMS.with(|streams| {
        // The streams are in use if the caller is itself an emulated kernel.
        if let Ok(mut streams) = streams.try_borrow_mut() {
            streams.iter_mut().flatten().for_each(Stream::wait);
        }
    });
}

/// Stops the program with an error, unless a kernel that it launched earlier has one to report.
pub fn fail(line: SourceLine, message: impl fmt::Display) -> ! {
    wait();
    output::fail(line, message)
}

impl Locale {
    #[inline]
    pub fn from_sublocale(sublocale: i64) -> Locale {
        usize::try_from(sublocale).map_or(Locale::Host, Locale::Gpu)
    }

    pub fn sublocale(self) -> i64 {
        self.gpu().map_or(HOST, |gpu| gpu as i64)
    }

    #[inline]
    pub fn gpu(self) -> Option<usize> {
        match self {
            Locale::Host => None,
            Locale::Gpu(gpu) => Some(gpu),
        }
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Locale::Host => write!(formatter, "the host"),
            Locale::Gpu(gpu) => write!(formatter, "GPU {gpu}"),
        }
    }
}
