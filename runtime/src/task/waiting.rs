//! How many tasks can do nothing until another acts. The pool of threads tells a deadlock by it.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, MutexGuard};
use std::thread;
use std::time::Duration;

use super::call;
use crate::lock::held;
use crate::workers;

/// The low half counts the tasks that wait, and the high half the waits that have ended.
static CENSUS: AtomicU64 = AtomicU64::new(0);
const ONE_ENDED: u64 = 1 << 32;

thread_local! {
    static IS_WAITING: Cell<bool> = const { Cell::new(false) };
}

/// Two are equal only if no wait began or ended between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Census(u64);

impl Census {
    pub fn take() -> Census {
        Census(CENSUS.load(Relaxed))
    }

    pub fn waiting(self) -> usize {
        (self.0 % ONE_ENDED) as usize
    }
}

/// Says whether this thread's task is waiting. One that shares a loop is not counted, since the
/// loop's other threads may be at work.
pub fn set_waiting(is_waiting: bool) {
    if !super::shares_loop() && IS_WAITING.replace(is_waiting) != is_waiting {
        CENSUS.fetch_add(if is_waiting { 1 } else { ONE_ENDED - 1 }, Relaxed);
    }
}

/// Lets others run, between two looks at an atomic variable. In a crowd it sleeps, so that all
/// those that look leave the processors time for the tasks that they wait for.
pub fn give_way() {
    const CROWD: usize = 8;
    const TURN: Duration = Duration::from_micros(20);
    match Census::take().waiting() / workers::count() {
        ..CROWD => thread::yield_now(),
        for_each_processor => thread::sleep(TURN * for_each_processor as u32),
    }
}

/// As [`Condvar::wait_while`], for a task.
pub fn wait_while<'a, T>(
    changed: &Condvar,
    mut state: MutexGuard<'a, T>,
    must_wait: impl Fn(&mut T) -> bool,
) -> MutexGuard<'a, T> {
    if must_wait(&mut state) {
        set_waiting(true);
        state = held(changed.wait_while(state, must_wait));
        set_waiting(false);
    }
    state
}

/// The same for what may never happen, once another task of its call has failed.
pub fn wait_unless_failed<'a, T>(
    changed: &Condvar,
    mut state: MutexGuard<'a, T>,
    must_wait: impl Fn(&mut T) -> bool,
) -> MutexGuard<'a, T> {
    while cfg!(feature = "library") && must_wait(&mut state) {
        if call::has_failed() && !thread::panicking() {
            drop(state);
            call::check();
            unreachable!("the call has failed");
        }
        set_waiting(true);
        state = held(changed.wait_timeout(state, call::PATIENCE)).0;
        set_waiting(false);
    }
    wait_while(changed, state, must_wait)
}
