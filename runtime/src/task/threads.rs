//! The threads that run tasks. A task keeps its thread until it ends, and then the next reuses it.
//!
//! The first few tasks get a thread at once, and further ones queue. Whenever the queue stands
//! still, a supervisor adds threads. So no task starves, whatever the others block or spin on, and
//! a million short tasks do not make a million threads.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, Once};
use std::time::Duration;
use std::{ptr, thread};

use super::group::{Group, Task};
use crate::lock::{held, lock};
use crate::{crash, output, workers};

const STACK_SIZE: usize = 16 << 20;
/// Up to this many threads, or one for each processor, start as soon as a task needs one.
const EAGER_THREADS: usize = 16;
/// How long the queue may stand still.
const PATIENCE: Duration = Duration::from_millis(5);
/// How far back in the queue a task that waits looks for its own.
const SEARCH_DEPTH: usize = 64;

struct Pool {
    queue: VecDeque<Task>,
    /// How many tasks have left the front of the queue.
    served: u64,
    threads: usize,
    idle: usize,
    is_supervised: bool,
}

static POOL: Mutex<Pool> = Mutex::new(Pool {
    queue: VecDeque::new(),
    served: 0,
    threads: 0,
    idle: 0,
    is_supervised: false,
});
static TASK_QUEUED: Condvar = Condvar::new();

pub fn submit(task: Task) {
    let mut pool = lock(&POOL);
    pool.queue.push_back(task);
    if pool.queue.len() <= pool.idle {
        return TASK_QUEUED.notify_one();
    }
    let is_served = pool.threads < EAGER_THREADS.max(workers::count()) && pool.add_thread();
    if !is_served && !pool.is_supervised {
        pool.is_supervised = thread::Builder::new().spawn(supervise).is_ok();
    }
}

/// A task of `group` that no thread has taken.
pub fn take_back(group: &Group) -> Option<Task> {
    let queue = &mut lock(&POOL).queue;
    let mut latest = queue.iter().enumerate().rev().take(SEARCH_DEPTH);
    let (position, _) = latest.find(|(_, task)| ptr::eq(&*task.group, group))?;
    queue.remove(position)
}

impl Pool {
    fn add_thread(&mut self) -> bool {
        let has_started = thread::Builder::new().stack_size(STACK_SIZE).spawn(serve).is_ok();
        if has_started {
            self.threads += 1;
            self.idle += 1;
        }
        has_started
    }

    fn waiting(&self) -> usize {
        self.queue.len().saturating_sub(self.idle)
    }
}

fn serve() {
    crash::prepare_thread();
    let mut pool = lock(&POOL);
    loop {
        let Some(task) = pool.queue.pop_front() else {
            pool = held(TASK_QUEUED.wait(pool));
            continue;
        };
        pool.served += 1;
        pool.idle -= 1;
        drop(pool);
        task.run();
        pool = lock(&POOL);
        pool.idle += 1;
    }
}

/// Runs for as long as tasks lack a thread.
fn supervise() {
    static REFUSED: Once = Once::new();
    loop {
        let served = lock(&POOL).served;
        thread::sleep(PATIENCE);
        let mut pool = lock(&POOL);
        if pool.waiting() == 0 {
            return pool.is_supervised = false;
        }
        let wanted =
            if pool.served == served { pool.waiting().min(1 + pool.threads / 2) } else { 0 };
        if !(0..wanted).all(|_| pool.add_thread()) {
            let (threads, waiting) = (pool.threads, pool.waiting());
            let message = format_args!(
                "the system refuses more than {threads} threads, so {waiting} tasks wait for others to end"
            );
            REFUSED.call_once(|| output::advise("", message));
        }
    }
}
