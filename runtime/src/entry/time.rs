//! Clocks, and sleeping.

use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::{output, task};

/// Monotonic seconds, read once this task's kernels are done.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_clock() -> f64 {
    static ORIGIN: OnceLock<Instant> = OnceLock::new();
    task::wait();
    ORIGIN.get_or_init(Instant::now).elapsed().as_secs_f64()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_time_since_epoch() -> f64 {
    task::wait();
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// What `gpuClock` gives on the host and on the emulated GPU.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_nanoseconds() -> i64 {
    static ORIGIN: OnceLock<Instant> = OnceLock::new();
    ORIGIN.get_or_init(Instant::now).elapsed().as_nanos() as i64
}

/// Does nothing for a negative time.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sleep(seconds: f64) {
    if seconds > 0.0 {
        // Someone watching a pipe sees what was written before the pause.
        output::flush();
        thread::sleep(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    }
}
