//! What modules GpuDiagnostics and MemDiagnostics ask of the runtime.

use crate::{diagnostics, leaks};

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_diagnostics_count(on: i64) {
    diagnostics::COUNTING.set(on != 0);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_diagnostics_verbose_memory(on: i64) {
    diagnostics::VERBOSE_MEMORY.set(on != 0);
}

/// Off (0), on (1), or on except for the launches of array initialisers (2).
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_diagnostics_verbose(on: i64) {
    diagnostics::VERBOSE.set(on != 0);
    diagnostics::HIDES_INITIALIZERS.set(on == 2);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_diagnostics_reset() {
    diagnostics::reset();
}

/// Launches of loops (0) and of array initialisers (1); copies to (2), from (3) and between (4) GPUs.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_diagnostics_get(which: i64) -> i64 {
    diagnostics::count(which as usize) as i64
}

/// Or -1, unless memory is being tracked.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_memory_used() -> i64 {
    leaks::bytes_in_use().map_or(-1, |bytes| bytes as i64)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_print_memory_totals() {
    leaks::print_totals();
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_print_allocations(smallest: i64) {
    leaks::print_allocations(smallest.max(0) as usize);
}
