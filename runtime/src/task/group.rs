//! Tasks that one statement waits for.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use super::waiting::wait_while;
use super::{Context, Locale, threads};
use crate::compiled::SourceLine;
use crate::lock::lock;

/// The tasks that have begun, not ended, and are not just waiting for a group.
static RUNNING: AtomicUsize = AtomicUsize::new(!cfg!(feature = "library") as usize);

/// While this is 1, only the caller can raise it.
pub fn running() -> usize {
    RUNNING.load(Ordering::Acquire)
}

/// Says whether this thread's task is at work on this node.
pub fn count_as_running(is_running: bool) {
    if !super::shares_loop() {
        RUNNING.fetch_add(if is_running { 1 } else { usize::MAX }, Ordering::AcqRel);
    }
}

#[derive(Default)]
pub struct Group {
    progress: Mutex<Progress>,
    all_ended: Condvar,
}

#[derive(Default)]
struct Progress {
    unfinished: usize,
    /// Whether the last task to end leaves its place in [`RUNNING`] to one that waits.
    has_heir: bool,
}

pub struct Task {
    /// The statement that made it.
    pub line: SourceLine,
    pub group: Arc<Group>,
    context: Context,
    work: Box<dyn FnOnce() + Send>,
}

impl Group {
    /// The tasks that begin outside any `sync` block.
    pub fn of_program() -> Arc<Group> {
        static GROUP: LazyLock<Arc<Group>> = LazyLock::new(Arc::default);
        Arc::clone(&GROUP)
    }

    /// Runs `work` as a task on the caller's locale.
    pub fn start(self: Arc<Group>, line: SourceLine, work: impl FnOnce() + Send + 'static) {
        if super::is_serial() {
            return work();
        }
        // The new task's streams do not follow ours.
        super::wait();
        self.submit(line, Context::current(), Box::new(work));
    }

    /// Runs `work` as a task that has nothing to do with the caller, and that none waits for.
    pub fn start_alone(line: SourceLine, work: impl FnOnce() + Send + 'static) {
        Arc::<Group>::default().submit(
            line,
            Context { locale: Locale::Host, sync_group: None, lineage: None },
            Box::new(work),
        );
    }

    fn submit(
        self: Arc<Group>,
        line: SourceLine,
        context: Context,
        work: Box<dyn FnOnce() + Send>,
    ) {
        self.progress().unfinished += 1;
        RUNNING.fetch_add(1, Ordering::AcqRel);
        threads::submit(Task { line, group: self, context, work });
    }

    pub fn is_empty(&self) -> bool {
        self.progress().unfinished == 0
    }

    /// Ends one of its tasks, which has had a place in [`RUNNING`].
    fn end_task(&self) {
        let mut progress = self.progress();
        progress.unfinished -= 1;
        let is_last = progress.unfinished == 0;
        if !(is_last && std::mem::take(&mut progress.has_heir)) {
            RUNNING.fetch_sub(1, Ordering::AcqRel);
        }
        if is_last {
            self.all_ended.notify_all();
        }
    }

    /// Waits for the group's tasks, and runs those that have no thread yet.
    pub fn join(&self) {
        let mut progress = self.progress();
        if progress.unfinished == 0 {
            drop(progress);
            super::call::check();
            return crate::cluster::synchronize();
        }
        drop(progress);
        super::wait();
        progress = self.progress();
        // The other threads of a loop are still running.
        if progress.unfinished > 0 && !progress.has_heir && !super::shares_loop() {
            progress.has_heir = true;
            RUNNING.fetch_sub(1, Ordering::AcqRel);
        }
        drop(progress);
        while let Some(task) = threads::take_back(self) {
            task.run();
        }
        drop(wait_while(&self.all_ended, self.progress(), |progress| progress.unfinished > 0));
        super::call::check();
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }
}

impl Task {
    pub fn run(self) {
        _ = self.context.run(self.work);
        self.group.end_task();
    }
}

/// A reference to a group that another node can name.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Token(u64);

static TOKENS: Mutex<BTreeMap<u64, Arc<Group>>> = Mutex::new(BTreeMap::new());

impl Token {
    pub fn of(group: Arc<Group>) -> Token {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        lock(&TOKENS).insert(number, group);
        Token(number)
    }

    pub fn release(self) -> Arc<Group> {
        lock(&TOKENS).remove(&self.0).expect("it is released once")
    }

    /// Makes the group wait for the tasks of another node, until the result is given to [`Token::discharge`].
    pub fn enlist(self) -> Token {
        let group = Arc::clone(&lock(&TOKENS)[&self.0]);
        group.progress().unfinished += 1;
        Token::of(group)
    }

    pub fn discharge(self) {
        RUNNING.fetch_add(1, Ordering::AcqRel);
        self.release().end_task();
    }
}
