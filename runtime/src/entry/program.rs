//! Starting and ending, locales, the machine, time and GpuDiagnostics.

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::slice;
use crate::compiled::{Check, Program, Site};
use crate::task::{self, Locale};
use crate::{checks, config, diagnostics, gpu, memory, output, process, system, workers};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_main(
    argument_count: i32,
    arguments: *const *const c_char,
    program: &belfry_abi::Program,
) -> i32 {
    // SAFETY: these are `main`'s arguments and the compiler's description of the program.
    unsafe {
        let arguments = slice(arguments, argument_count.into()).iter();
        let arguments = arguments.map(|&argument| CStr::from_ptr(argument).to_bytes().to_vec());
        config::ARGUMENTS.get_or_init(|| arguments.collect());
        Program::register(program);
    }
    process::run(program.entry);
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_exit(status: i64) -> ! {
    task::wait();
    output::exit(status as i32)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_check_failed(check: &belfry_abi::Check, values: *const i64) -> ! {
    // SAFETY: the check is a constant, and says how many values there are.
    let (check, values) = unsafe { (Check::new(check), slice(values, check.value_count as i64)) };
    gpu::show_log_of_failed_thread();
    task::wait();
    checks::fail(&check, values)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_allocate(site: *const c_char, size: i64) -> *mut u8 {
    // SAFETY: the site is a constant.
    memory::allocate(unsafe { Site::new(site) }, size as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_reallocate(
    site: *const c_char,
    memory: *mut u8,
    size: i64,
) -> *mut u8 {
    // SAFETY: the site is a constant, and the memory is null or from `belfry_allocate`.
    let (site, moved) = unsafe { (Site::new(site), libc::realloc(memory.cast(), size as usize)) };
    if moved.is_null() { memory::exhausted(site, size as usize) } else { moved.cast() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_deallocate(memory: *mut u8) {
    // SAFETY: it is null, or from `belfry_allocate`.
    unsafe { libc::free(memory.cast()) }
}

/// Returns the sublocale to give to [`belfry_on_exit`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_on_enter(site: *const c_char, node: i64, sublocale: i64) -> i64 {
    // SAFETY: the site is a constant.
    task::move_to(task::find_locale(unsafe { Site::new(site) }, node, sublocale)).sublocale()
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_on_exit(previous: i64) {
    task::move_to(Locale::from_sublocale(previous));
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_sublocale() -> i64 {
    task::locale().sublocale()
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_gpu_count() -> i64 {
    gpu::count() as i64
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_host_name() -> *const c_char {
    system::host_name().as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_max_task_par() -> i64 {
    workers::count() as i64
}

/// A number that is not 0, and that no other running thread has.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_thread_identity() -> i64 {
    // SAFETY: a plain query.
    unsafe { libc::pthread_self() as i64 }
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_physical_memory() -> i64 {
    system::physical_memory() as i64
}

/// Monotonic seconds, read once this task's kernels are done.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_clock() -> f64 {
    static ORIGIN: OnceLock<Instant> = OnceLock::new();
    task::wait();
    ORIGIN.get_or_init(Instant::now).elapsed().as_secs_f64()
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_time_since_epoch() -> f64 {
    task::wait();
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// Does nothing for a negative time.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_sleep(seconds: f64) {
    if seconds > 0.0 {
        // Someone watching a pipe sees what was written before the pause.
        output::flush();
        thread::sleep(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_diagnostics_count(on: i64) {
    diagnostics::COUNTING.set(on != 0);
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_diagnostics_verbose_memory(on: i64) {
    diagnostics::VERBOSE_MEMORY.set(on != 0);
}

/// Off (0), on (1), or on except for the launches of array initialisers (2).
#[unsafe(no_mangle)]
pub extern "C" fn belfry_diagnostics_verbose(on: i64) {
    diagnostics::VERBOSE.set(on != 0);
    diagnostics::HIDES_INITIALIZERS.set(on == 2);
}

#[unsafe(no_mangle)]
pub extern "C" fn belfry_diagnostics_reset() {
    diagnostics::reset();
}

/// Launches of loops (0) and of array initialisers (1); copies to (2), from (3) and between (4) GPUs.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_diagnostics_get(which: i64) -> i64 {
    diagnostics::count(which as usize) as i64
}
