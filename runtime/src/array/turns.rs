//! Whose turn it is to use a device array's elements atomically.
//!
//! The host's atomic operations work on the mirror, so they cannot overlap a kernel's. Any number
//! of users on one side go together, and the sides alternate in the order of asking.

use std::sync::{Arc, Condvar, LazyLock, Mutex};

use crate::heap;
use crate::lock::{held, lock};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum User {
    Kernel,
    /// A loop on the host, which could have been a kernel.
    Loop,
    /// One operation of any other host code.
    Operation,
}

#[derive(Default)]
pub struct Turns {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// How many of each [`User`] have their turn.
    users: [usize; 3],
    /// How many have queued, and how many of those have been let in.
    queued: u64,
    admitted: u64,
}

/// It lasts until it is dropped.
pub struct Turn(Arc<Turns>, User);

impl Turns {
    /// Where a kernel may come upon any array, they all have these.
    pub fn of_all() -> Option<&'static Arc<Turns>> {
        static SHARED: LazyLock<Arc<Turns>> = LazyLock::new(Arc::default);
        heap::is_unified().then(|| &*SHARED)
    }

    /// Waits for a turn at each of `all`, in an order that every task agrees on.
    pub fn take_all<'a>(all: impl Iterator<Item = &'a Arc<Turns>>, user: User) -> Vec<Turn> {
        let mut all: Vec<_> = all.collect();
        all.sort_unstable_by_key(|turns| Arc::as_ptr(turns));
        all.dedup_by_key(|turns| Arc::as_ptr(turns));
        let take = |turns: &Arc<Turns>| {
            turns.begin(user);
            Turn(Arc::clone(turns), user)
        };
        all.into_iter().map(take).collect()
    }

    pub fn begin(&self, user: User) {
        let mut state = lock(&self.state);
        // It may be a part of that loop, which no kernel can follow until it ends.
        let joins_loop = user != User::Kernel && state.has(User::Loop);
        if !joins_loop {
            let place = state.queued;
            state.queued += 1;
            let must_wait = |state: &mut State| state.admitted != place || state.excludes(user);
            state = held(self.changed.wait_while(state, must_wait));
            state.admitted += 1;
            self.wake_queue(&state);
        }
        state.users[user as usize] += 1;
    }

    pub fn end(&self, user: User) {
        let mut state = lock(&self.state);
        state.users[user as usize] -= 1;
        self.wake_queue(&state);
    }

    fn wake_queue(&self, state: &State) {
        if state.admitted != state.queued {
            self.changed.notify_all();
        }
    }
}

impl State {
    fn has(&self, user: User) -> bool {
        self.users[user as usize] > 0
    }

    fn excludes(&self, user: User) -> bool {
        match user {
            User::Kernel => self.has(User::Loop) || self.has(User::Operation),
            User::Loop | User::Operation => self.has(User::Kernel),
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.end(self.1);
    }
}
