//! The threads that run tasks. A task keeps its thread until it ends, and then the next reuses it.
//!
//! The first few tasks get a thread at once, and further ones queue. Whenever the queue stands
//! still, a supervisor adds threads. So no task starves, whatever the others block or spin on, and
//! a million short tasks do not make a million threads.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, Once};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::group::{Group, Task};
use super::waiting::Census;
use crate::lock::{held, lock};
use crate::memory::Bytes;
use crate::{crash, output, workers};

const STACK_SIZE: usize = 16 << 20;
/// Small, so that there is room for it when there is none for a task.
const SUPERVISOR_STACK_SIZE: usize = 128 << 10;
/// Up to this many threads, or one for each processor, start as soon as a task needs one.
const EAGER_THREADS: usize = 16;
/// How long the queue may stand still.
const PATIENCE: Duration = Duration::from_millis(5);
/// How long it may do so, with threads refused, before the user is told.
const REFUSAL_TIME: Duration = Duration::from_millis(500);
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

const NO_THREADS: Pool =
    Pool { queue: VecDeque::new(), served: 0, threads: 0, idle: 0, is_supervised: false };
static POOL: Mutex<Pool> = Mutex::new(NO_THREADS);
static TASK_QUEUED: Condvar = Condvar::new();

pub fn submit(task: Task) {
    let mut pool = lock(&POOL);
    pool.queue.push_back(task);
    if pool.queue.len() <= pool.idle {
        return TASK_QUEUED.notify_one();
    }
    let is_served = pool.threads < EAGER_THREADS.max(workers::count()) && pool.add_thread();
    if !is_served && !pool.is_supervised {
        let supervisor = thread::Builder::new().stack_size(SUPERVISOR_STACK_SIZE);
        pool.is_supervised = supervisor.spawn(supervise).is_ok();
        if !pool.is_supervised {
            pool.warn_of_refusal();
        }
    }
}

#[cfg(feature = "library")]
pub fn forget() {
    crate::lock::start_anew(&POOL, Mutex::new(NO_THREADS));
    crate::lock::start_anew(&TASK_QUEUED, Condvar::new());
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

    fn warn_of_refusal(&self) {
        static ONLY_ONCE: Once = Once::new();
        let (line, threads) = (self.queue[0].line, self.threads);
        let message = format_args!(
            "the system refuses more than {threads} threads, so these tasks wait for others to end"
        );
        ONLY_ONCE.call_once(|| output::warn(line, message));
    }

    fn fail_for_deadlock(&self) -> ! {
        let (threads, stack) = (self.threads, Bytes(STACK_SIZE as u64));
        let message = format_args!(
            "the system refuses more than {threads} threads, and every task that has one is waiting\n\
             note: a task needs a thread and {stack} of memory; make fewer at once, or raise 'ulimit'"
        );
        output::fail(self.queue[0].line, message)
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
    let mut unchanged_since = (Census::take(), Instant::now());
    loop {
        let served = lock(&POOL).served;
        thread::sleep(PATIENCE);
        let mut pool = lock(&POOL);
        if pool.waiting() == 0 {
            return pool.is_supervised = false;
        }
        let wanted =
            if pool.served == served { pool.waiting().min(1 + pool.threads / 2) } else { 0 };
        let is_refused = !(0..wanted).all(|_| pool.add_thread());
        let census = Census::take();
        if !is_refused || census != unchanged_since.0 {
            unchanged_since = (census, Instant::now());
        }
        if unchanged_since.1.elapsed() < REFUSAL_TIME {
            continue;
        }
        // The main task has a thread that is not the pool's.
        if census.waiting() > pool.threads {
            pool.fail_for_deadlock();
        }
        pool.warn_of_refusal();
    }
}
