//! Tasks that one statement waits for.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard};

use super::waiting::wait_while;
use super::{Context, threads};
use crate::compiled::SourceLine;
use crate::lock::lock;

/// The tasks that have begun, not ended, and are not just waiting for a group.
static RUNNING: AtomicUsize = AtomicUsize::new(1);

/// While this is 1, only the caller can raise it.
pub fn running() -> usize {
    RUNNING.load(Ordering::Acquire)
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
        self.progress().unfinished += 1;
        RUNNING.fetch_add(1, Ordering::AcqRel);
        threads::submit(Task {
            line,
            group: self,
            context: Context::current(),
            work: Box::new(work),
        });
    }

    /// Waits for the group's tasks, and runs those that have no thread yet.
    pub fn join(&self) {
        let mut progress = self.progress();
        if progress.unfinished == 0 {
            return;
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
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }
}

impl Task {
    pub fn run(self) {
        self.context.run(self.work);
        let mut progress = self.group.progress();
        progress.unfinished -= 1;
        let is_last = progress.unfinished == 0;
        if !(is_last && std::mem::take(&mut progress.has_heir)) {
            RUNNING.fetch_sub(1, Ordering::AcqRel);
        }
        if is_last {
            self.group.all_ended.notify_all();
        }
    }
}
