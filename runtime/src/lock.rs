//! Locks without poisoning. A panic ends the process, so none is ever found half changed.

use std::sync::{LockResult, Mutex, MutexGuard, PoisonError};

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    held(mutex.lock())
}

/// The guard, as a condition variable gives it back.
pub fn held<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}
