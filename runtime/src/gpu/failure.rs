//! The record in which a stream's kernels report a failed check.

use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::{Mutex, Once};
use std::thread;
use std::time::Duration;

use belfry_abi::{Failure, MAX_RANK};

use crate::checks;
use crate::compiled::Program;
use crate::lock::lock;
use crate::memory::Address;

/// How long a kernel has to end after it has failed.
const GRACE: Duration = Duration::from_secs(1);
const WATCHER_STACK_SIZE: usize = 1 << 20;

static WATCHED: Mutex<Vec<FailureRecord>> = Mutex::new(Vec::new());

/// It lies in mapped memory that is never freed.
#[derive(Clone, Copy)]
pub struct FailureRecord(pub Address);

#[allow(unsafe_code)]
impl FailureRecord {
    fn get(self) -> &'static Failure {
        // SAFETY: it is never freed, and only the first thread that fails fills it in.
        unsafe { &*self.0.pointer().cast() }
    }

    fn is_raised(self) -> bool {
        self.get().raised.load(Acquire) != 0
    }

    /// No kernel of its stream may be running.
    pub fn report_any(self) {
        if self.is_raised() {
            self.get().raised.store(0, Relaxed);
            self.report();
        }
    }

    fn report(self) {
        let (failure, check) = (self.get(), Program::get().check(self.get().check));
        checks::fail(&check, &failure.values[..check.value_count.min(4 * MAX_RANK)]);
    }

    /// Stops the program for a failure even if its kernel never ends. That can happen, since `ptxas`
    /// lets a thread that is about to exit overwrite registers which its whole warp shares.
    pub fn watch(self) {
        extern "C" fn forget_all() {
            lock(&WATCHED).clear();
        }
        static START: Once = Once::new();
        lock(&WATCHED).push(self);
        START.call_once(|| {
            // SAFETY: a plain call. The handler runs before the driver's, which unmap the records.
            unsafe { libc::atexit(forget_all) };
            _ = thread::Builder::new().stack_size(WATCHER_STACK_SIZE).spawn(keep_watch);
        });
    }
}

fn keep_watch() {
    let raised = || lock(&WATCHED).iter().copied().find(|it| it.is_raised());
    let mut was_raised = false;
    loop {
        thread::sleep(GRACE);
        let failure = raised();
        failure.filter(|_| was_raised).into_iter().for_each(FailureRecord::report);
        was_raised = failure.is_some();
    }
}
