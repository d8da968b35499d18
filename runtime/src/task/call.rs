//! A call into a library, which a failure ends without ending the process.
//!
//! The task that fails unwinds its stack, once the tasks that may be using that have ended. The other tasks
//! of the call do the same when they next wait for anything. In an executable there is no call.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

/// How long a task may wait before it looks whether its call has failed.
pub const PATIENCE: Duration = Duration::from_millis(10);

#[derive(Clone)]
#[cfg_attr(not(feature = "library"), allow(dead_code))]
pub enum Failure {
    /// With what an executable would print.
    Halt(String),
    /// An error that the exported procedure has thrown, likewise.
    Thrown(String),
    Exit(i32),
}

/// A task, or a thread's share of a loop. Each holds the one that it came from, up to the call itself.
#[derive(Default)]
pub struct Lineage {
    parent: Option<Arc<Lineage>>,
    failure: OnceLock<Failure>,
}

thread_local! {
    /// It is empty when its thread ends, and so needs no destructor, which calls from others' could outlive.
    static OWN: RefCell<ManuallyDrop<Option<Arc<Lineage>>>> = const { RefCell::new(ManuallyDrop::new(None)) };
}

/// What is unwound with.
struct Ended;

impl Lineage {
    pub fn current() -> Option<Arc<Lineage>> {
        if cfg!(feature = "library") { OWN.with_borrow(|it| Option::clone(it)) } else { None }
    }

    pub fn child(self: Arc<Lineage>) -> Arc<Lineage> {
        Arc::new(Lineage { parent: Some(self), failure: OnceLock::new() })
    }

    /// Runs `work` as a new call.
    #[cfg(feature = "library")]
    #[inline]
    pub fn run_call<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
        thread_local!(static SPARE: std::cell::Cell<Option<Arc<Lineage>>> = const { std::cell::Cell::new(None) });
        let spare = SPARE.try_with(std::cell::Cell::take).ok().flatten();
        let (result, call) = spare.unwrap_or_default().confine(work);
        if let Some(failure) = call.failure() {
            return Err(failure.clone());
        }
        _ = SPARE.try_with(|it| it.set((Arc::strong_count(&call) == 1).then_some(call)));
        Ok(result.expect("only a failure cuts it short"))
    }

    fn root(&self) -> &Lineage {
        std::iter::successors(Some(self), |it| it.parent.as_deref()).last().unwrap_or(self)
    }

    /// The first of its call's.
    pub fn failure(&self) -> Option<&Failure> {
        self.root().failure.get()
    }

    /// Runs `work` as this one. The result is `None` if that was cut short.
    #[inline]
    pub fn confine<T>(self: Arc<Lineage>, work: impl FnOnce() -> T) -> (Option<T>, Arc<Lineage>) {
        let (outer, was_serial) = (OWN.replace(ManuallyDrop::new(Some(self))), super::is_serial());
        let outcome = panic::catch_unwind(AssertUnwindSafe(work)).inspect_err(|cause| {
            if !cause.is::<Ended>() {
                note(Failure::Halt("internal error: a panic in Belfry's runtime\n".to_owned()));
            }
            super::set_serial(was_serial);
            super::set_waiting(false);
            crate::entry::forget_unfinished_text();
            while panic::catch_unwind(super::recover_streams).is_err() {}
        });
        (outcome.ok(), OWN.replace(outer).take().expect("it has been set"))
    }
}

/// Makes the call fail, if there is one, and lets this task go on.
pub fn note(failure: Failure) {
    Lineage::current().inspect(|own| _ = own.root().failure.set(failure));
}

/// The same, and ends this task. It returns only if there is no call.
pub fn raise(failure: impl FnOnce() -> Failure) {
    if Lineage::current().is_some() {
        note(failure());
        check();
    }
}

pub fn has_failed() -> bool {
    cfg!(feature = "library")
        && OWN.with_borrow(|own| own.as_ref().is_some_and(|it| it.failure().is_some()))
}

/// Ends this task if its call has failed.
#[inline]
pub fn check() {
    // What is dropped on the way may wait too.
    if has_failed() && !thread::panicking() {
        while OWN.with_borrow(|own| own.as_ref().is_some_and(|it| Arc::strong_count(it) > 1)) {
            thread::sleep(PATIENCE / 10);
        }
        panic::resume_unwind(Box::new(Ended));
    }
}
