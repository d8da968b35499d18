//! Where a task runs, and what the machine has.

use std::ffi::c_char;
use std::sync::atomic::Ordering;

use crate::compiled::SourceLine;
use crate::task::{self, Locale};
use crate::{gpu, privatized, system, workers};

/// Returns the sublocale to give to [`belfry_on_exit`].
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_on_enter(
    line: *const c_char,
    node: i64,
    sublocale: i64,
) -> i64 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    task::find_node(line, node);
    task::move_to(task::find_locale(line, sublocale)).sublocale()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_on_exit(previous: i64) {
    task::move_to(Locale::from_sublocale(previous));
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sublocale() -> i64 {
    task::locale().sublocale()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_gpu_count(_node: i64) -> i64 {
    gpu::count() as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_host_name(_node: i64) -> *const c_char {
    system::host_name().as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_max_task_par(_node: i64) -> i64 {
    workers::count() as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_physical_memory(_node: i64) -> i64 {
    system::physical_memory() as i64
}

/// How many nodes share this one's machine.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_colocales(_node: i64) -> i64 {
    crate::cluster::on_host().1 as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_new_private_number() -> i64 {
    privatized::new_number() as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_set_private_object(number: i64, object: *mut u8) {
    privatized::slot(number as usize).store(object, Ordering::Release);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_private_object(number: i64) -> *mut u8 {
    privatized::slot(number as usize).load(Ordering::Acquire)
}
