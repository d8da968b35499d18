//! The host's threads, which run the parts of one loop at a time.
//!
//! Part `k` is offered to worker `k`, so that successive loops find their data in the same cache.
//! The caller runs part 0 and then takes back any offer that is still open: a short loop never
//! waits for a thread to wake. Idle workers poll for a moment before they sleep.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use std::{hint, ptr};

use crate::lock::lock;
use crate::task::{self, Context};
use crate::{cluster, crash, settings, system};

const STACK_SIZE: usize = 64 << 20;
/// How often a waiting thread polls before it lets another thread have its processor.
const SPINS: usize = 500;
/// How long it polls before it sleeps. Waking every worker can take a good part of this.
const POLLING_TIME: Duration = Duration::from_millis(1);

static WORKERS: Mutex<Vec<Worker>> = Mutex::new(Vec::new());
/// The latest thread to wait in `run`.
static WAITER: Mutex<Option<Thread>> = Mutex::new(None);

/// How many threads can work at once, the caller included.
pub fn count() -> usize {
    static COUNT: OnceLock<usize> = OnceLock::new();
    *COUNT.get_or_init(|| {
        settings::thread_count().unwrap_or_else(|| {
            let allowed = thread::available_parallelism().map_or(1, usize::from);
            // A launcher may have given each node cores of its own already.
            match cluster::on_host().1 {
                1 => allowed,
                nodes => allowed
                    .min(system::processor_count() / nodes)
                    .min(if cluster::is_own_job() { allowed / nodes } else { allowed })
                    .max(1),
            }
        })
    })
}

/// The share of `0..total` that falls to `part` of `parts`.
pub fn share(total: u64, part: usize, parts: usize) -> Range<u64> {
    let (each, extra) = (total / parts as u64, total % parts as u64);
    let start = |part: u64| part * each + part.min(extra);
    start(part as u64)..start(part as u64 + 1)
}

/// Calls `work` once for each of `0..parts`, on the caller's locale, and returns when all are done.
pub fn run(parts: usize, work: &(dyn Fn(usize) + Sync)) {
    let Some(mut workers) = (parts > 1).then(|| WORKERS.try_lock().ok()).flatten() else {
        return (0..parts).for_each(work);
    };
    while workers.len() < parts - 1
        && let Some(worker) = Worker::start(workers.len() + 1)
    {
        workers.push(worker);
    }
    let helpers = &workers[..workers.len().min(parts - 1)];
    let job =
        Job { work, context: Context::current(), unfinished: AtomicUsize::new(helpers.len()) };
    for helper in helpers {
        helper.offer.0.store(ptr::from_ref(&job).cast_mut().cast(), Ordering::Release);
    }
    helpers.iter().for_each(|helper| helper.thread.unpark());
    job.run(0);
    // These have no worker if the system refused a thread.
    (helpers.len() + 1..parts).for_each(|part| job.run(part));
    for (index, helper) in helpers.iter().enumerate() {
        if helper.offer.take().is_some() {
            job.run(index + 1);
            job.unfinished.fetch_sub(1, Ordering::Relaxed);
        }
    }
    *lock(&WAITER) = Some(thread::current());
    wait_for(|| (job.unfinished.load(Ordering::Acquire) == 0).then_some(()));
    drop((job, workers));
    task::call::check();
}

#[cfg(feature = "library")]
pub fn forget() {
    crate::lock::start_anew(&WORKERS, Mutex::default());
    crate::lock::start_anew(&WAITER, Mutex::default());
}

struct Job<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    context: Context,
    unfinished: AtomicUsize,
}

impl Job<'_> {
    fn run(&self, part: usize) {
        self.context.run_share(|| (self.work)(part));
    }
}

struct Worker {
    offer: &'static Offer,
    thread: Thread,
}

/// A job, or null. Each has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Offer(AtomicPtr<Job<'static>>);

impl Offer {
    fn take(&self) -> Option<*const Job<'static>> {
        if self.0.load(Ordering::Relaxed).is_null() {
            return None;
        }
        let job = self.0.swap(ptr::null_mut(), Ordering::Acquire);
        (!job.is_null()).then_some(job.cast_const())
    }
}

impl Worker {
    fn start(part: usize) -> Option<Worker> {
        let offer: &Offer = Box::leak(Box::default());
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        let handle = builder.spawn(move || serve(offer, part)).ok()?;
        Some(Worker { offer, thread: handle.thread().clone() })
    }
}

fn serve(offer: &Offer, part: usize) {
    crash::prepare_thread();
    loop {
        // SAFETY: `run` keeps the job alive until `unfinished` is 0, and it is not used after that.
        let job = unsafe { &*wait_for(|| offer.take()) };
        job.run(part);
        if job.unfinished.fetch_sub(1, Ordering::Release) == 1 {
            lock(&WAITER).iter().for_each(Thread::unpark);
        }
    }
}

/// Polls, ever more politely. Whoever makes `poll` succeed must then unpark this thread.
fn wait_for<T>(poll: impl Fn() -> Option<T>) -> T {
    let mut start = None;
    loop {
        for _ in 0..SPINS {
            match poll() {
                Some(value) => return value,
                None => hint::spin_loop(),
            }
        }
        if start.get_or_insert_with(Instant::now).elapsed() < POLLING_TIME {
            thread::yield_now();
        } else {
            thread::park();
            start = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_cover_the_total_in_order() {
        assert_eq!([0, 1, 2].map(|part| share(11, part, 3)), [0..4, 4..8, 8..11]);
        assert_eq!(share(u64::MAX, 6, 7).end, u64::MAX);
    }

    #[test]
    fn every_part_runs_once_in_every_round() {
        let runs = [const { AtomicUsize::new(0) }; 5];
        for round in 1..=2000 {
            run(runs.len(), &|part| _ = runs[part].fetch_add(1, Ordering::Relaxed));
            assert!(runs.iter().all(|count| count.load(Ordering::Relaxed) == round));
        }
    }
}
