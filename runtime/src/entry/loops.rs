//! Parallel loops.

use std::ffi::c_char;

use belfry_abi::Loop;

use super::slice;
use crate::compiled::{Arguments, ParallelLoop, SourceLine};
use crate::diagnostics::{self, Event};
use crate::launch::Launch;
use crate::memory::{self, Address};
use crate::{gpu, task};

/// Runs a loop on the current locale. `result` holds a reduction's identity, and then its total.
///
/// Of `arguments`, only the `KernelHeader` is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_launch(
    description: &'static Loop,
    arguments: *mut u8,
    extents: *const i64,
    parallel: i64,
    result: *mut u8,
) {
    // SAFETY: the description is the compiler's, and the arguments and extents match it.
    let (arguments, extents) = unsafe {
        let source = ParallelLoop::new(description);
        (Arguments::new(source, arguments), slice(extents, source.rank() as i64))
    };
    Launch {
        arguments,
        extents,
        is_parallel: parallel != 0,
        result: Address::of(result),
        absent: None,
    }
    .run();
}

/// Starts a serial loop that does little but launch kernels.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_batch_begin() {
    if let Some(gpu) = task::locale().gpu() {
        task::with_stream(gpu, SourceLine::NONE, gpu::Stream::begin_batches);
    }
}

/// Ends such a loop, on the locale where it began.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_batch_end() {
    if let Some(gpu) = task::locale().gpu() {
        task::with_stream(gpu, SourceLine::NONE, gpu::Stream::end_batches);
    }
}

/// Tells GpuDiagnostics of a launch that the source states, whatever became of it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_count_launch(
    line: *const c_char,
    iterations: i64,
    is_initializer: i64,
) {
    if iterations > 0 {
        let event = if is_initializer != 0 { Event::InitializerLaunch } else { Event::LoopLaunch };
        // SAFETY: the source line is a constant.
        diagnostics::record_launch(unsafe { SourceLine::new(line) }, event);
    }
}

/// The compiler removes each call that is in one.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_is_in_eligible_loop() -> i64 {
    0
}

/// The memory of a scratch array, for one of the host's tasks.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_scratch_new(line: *const c_char, size: i64) -> *mut u8 {
    // SAFETY: the source line is a constant.
    memory::allocate(unsafe { SourceLine::new(line) }, size as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_scratch_free(memory: *mut u8) {
    // SAFETY: it is from `belfry_scratch_new`.
    unsafe { libc::free(memory.cast()) }
}

/// Whether GpuDiagnostics wants to hear of each launch and copy.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_counts_launches() -> i64 {
    (diagnostics::COUNTING.get() || diagnostics::VERBOSE.get()).into()
}

/// Waits for this task's kernels.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_wait() {
    task::wait();
}

/// Lets other threads run, while this one waits for an atomic variable to change. The last
/// call of each wait passes 0.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_spin(is_waiting: i64) {
    task::set_waiting(is_waiting != 0);
    if is_waiting != 0 {
        task::call::check();
        task::give_way();
    }
}
