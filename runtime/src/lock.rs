//! Locks without poisoning. A panic ends the process, so none is ever found half changed.

use std::sync::{LockResult, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    held(mutex.lock())
}

/// Gives up after a moment, since the holder may never let go: it may be the thread that faulted.
pub fn lock_if_soon<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    const PAUSE: Duration = Duration::from_millis(1);
    const ATTEMPTS: usize = 200;
    (0..ATTEMPTS).find_map(|_| mutex.try_lock().inspect_err(|_| thread::sleep(PAUSE)).ok())
}

/// The guard, as a condition variable gives it back.
pub fn held<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}

/// Gives a lock or a condition variable a new value just after a fork, whoever had it before.
#[cfg(feature = "library")]
#[allow(unsafe_code)]
pub fn start_anew<T>(shared: &'static T, value: T) {
    // SAFETY: all of either lies in cells, and the process has no other thread.
    unsafe { std::ptr::from_ref(shared).cast_mut().write_volatile(value) }
}
