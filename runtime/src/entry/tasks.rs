//! Tasks and `sync` variables. A pointer to a group owns one reference to it.

use std::ffi::c_char;
use std::sync::{Arc, LazyLock};
use std::thread;

use crate::cluster::{self, Manner};
use crate::compiled::SourceLine;
use crate::memory::{Address, HostMemory};
use crate::task::{self, Group, State, SyncVariable};

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_tasks_new() -> *const Group {
    Arc::into_raw(Arc::default())
}

/// One more reference to a group, or null for null.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_tasks_share(group: *const Group) -> *const Group {
    if !group.is_null() {
        // SAFETY: the caller's reference keeps the group alive.
        unsafe { Arc::increment_strong_count(group) }
    }
    group
}

/// Gives the reference up. Does nothing for null.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_tasks_join(group: *const Group) {
    if !group.is_null() {
        // SAFETY: the caller's reference becomes ours.
        unsafe { Arc::from_raw(group) }.join();
    }
}

/// Calls `entry` with a copy of `argument`, as a task of `group` or, if that is null, of the
/// `sync` block around.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_task_start(
    line: *const c_char,
    group: *const Group,
    entry: extern "C-unwind" fn(*mut u8),
    argument: *const u8,
    size: i64,
) {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    if Address::of(group).remote_node().is_some() {
        task::fail(
            line,
            "not supported yet: a 'coforall' over an iterator that yields on another locale",
        );
    }
    let group = match group.is_null() {
        true => task::sync_group(),
        // SAFETY: the new reference is ours.
        false => unsafe { Arc::from_raw(belfry_tasks_share(group)) },
    };
    let copy = HostMemory::scratch(line, size as usize);
    copy.start().copy_from(Address::of(argument), size as usize);
    group.start(line, move || entry(copy.start().pointer()));
}

/// Returns the group to give to [`belfry_tasks_leave_sync`].
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_tasks_enter_sync() -> *const Group {
    let outer = task::sync_group();
    task::set_sync_group(Arc::default());
    Arc::into_raw(outer)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_tasks_leave_sync(outer: *const Group) {
    task::sync_group().join();
    // SAFETY: the caller's reference becomes ours.
    task::set_sync_group(unsafe { Arc::from_raw(outer) });
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_tasks_is_serial() -> i64 {
    task::is_serial().into()
}

/// Returns what it was.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_tasks_set_serial(is_serial: i64) -> i64 {
    task::set_serial(is_serial != 0).into()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_tasks_wait_for_all() {
    Group::of_program().join();
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_tasks_running(_node: i64) -> i64 {
    task::running() as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_task_yield() {
    task::call::check();
    thread::yield_now();
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sync_new(size: i64) -> Box<SyncVariable> {
    Box::new(SyncVariable::new(size as usize))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sync_free(_variable: Box<SyncVariable>) {}

/// The one that tasks lock while they merge their shares of a reduction. It is node 0's.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sync_reductions() -> *const SyncVariable {
    static LOCK: LazyLock<SyncVariable> = LazyLock::new(|| SyncVariable::new(0));
    static FIRST: LazyLock<Address> =
        LazyLock::new(|| cluster::ask(0, Manner::Quick, |()| Address::of(&*LOCK), ()));
    FIRST.pointer().cast()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sync_lock(variable: &SyncVariable, wanted: i64) -> *mut u8 {
    variable.lock(State::ALL[wanted as usize]).pointer()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sync_unlock(variable: &SyncVariable, state: i64) {
    variable.unlock(State::ALL[state as usize]);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sync_is_full(variable: &SyncVariable) -> i64 {
    variable.is_full().into()
}

/// A number that is not 0, and that no other running thread has.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_thread_identity() -> i64 {
    // SAFETY: a plain query.
    Address(unsafe { libc::pthread_self() } as usize).leaving().0 as i64
}
