//! A `sync` variable: room for a value, which is full or empty, and a lock on it.

use std::sync::{Condvar, Mutex, MutexGuard};

use super::waiting::wait_unless_failed;
use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::{Address, HostMemory};

/// What a task waits for, or leaves behind. The library numbers them in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Empty,
    Full,
    /// Whichever it is.
    Either,
}

pub struct SyncVariable {
    value: HostMemory,
    status: Mutex<Status>,
    /// One for each [`State`].
    waiters: [Condvar; 3],
}

#[derive(Default)]
struct Status {
    is_full: bool,
    is_locked: bool,
}

impl State {
    pub const ALL: [State; 3] = [State::Empty, State::Full, State::Either];
}

impl SyncVariable {
    /// It is empty, and its value is not initialised.
    pub fn new(size: usize) -> SyncVariable {
        let value = HostMemory::scratch(SourceLine::NONE, size);
        SyncVariable { value, status: Mutex::default(), waiters: Default::default() }
    }

    /// Waits until it is in the `wanted` state, and returns the address of the value.
    pub fn lock(&self, wanted: State) -> Address {
        // The task that this one hands over to has streams of its own.
        super::wait();
        let must_wait = |status: &mut Status| {
            status.is_locked || wanted != State::Either && wanted != status.state()
        };
        wait_unless_failed(&self.waiters[wanted as usize], self.status(), must_wait).is_locked =
            true;
        self.value.start()
    }

    /// Whoever this wakes will wake the next in turn.
    pub fn unlock(&self, state: State) {
        let mut status = self.status();
        status.is_locked = false;
        if state != State::Either {
            status.is_full = state == State::Full;
        }
        self.waiters[status.state() as usize].notify_one();
        self.waiters[State::Either as usize].notify_one();
    }

    pub fn is_full(&self) -> bool {
        self.status().is_full
    }

    fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }
}

impl Status {
    fn state(&self) -> State {
        if self.is_full { State::Full } else { State::Empty }
    }
}
