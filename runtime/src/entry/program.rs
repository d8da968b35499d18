//! Starting and ending.

use std::ffi::{CStr, c_char};

use super::slice;
use crate::compiled::{Check, Program};
use crate::{checks, config, gpu, output, process, task};

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_main(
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
pub extern "C-unwind" fn belfry_exit(status: i64) -> ! {
    task::wait();
    output::exit(status as i32)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_check_failed(
    check: &belfry_abi::Check,
    values: *const i64,
) -> ! {
    // SAFETY: the check is a constant, and says how many values there are.
    let (check, values) = unsafe { (Check::new(check), slice(values, check.value_count as i64)) };
    gpu::finish_calls_of_failed_thread();
    task::wait();
    checks::fail(&check, values)
}
