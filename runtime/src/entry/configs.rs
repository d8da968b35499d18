//! Config variables, and the arguments of `main`.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::ptr;

use crate::{config, heap};

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_config_declare(
    module: *const c_char,
    name: *const c_char,
    type_name: *const c_char,
) {
    // SAFETY: all are C strings.
    let [module, name, type_name] = unsafe { strings([module, name, type_name]) };
    config::all().declare(&module, &name, &type_name);
}

/// Acts on the whole command line, once every config is declared.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_config_parse(keeps_rest: i64) {
    config::all().parse_command_line(keeps_rest != 0);
    heap::start();
    crate::cluster::serve_unless_first();
}

/// How many arguments there are for `main`, with the program's name.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_argument_count() -> i64 {
    config::main_arguments().len() as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_argument(position: usize) -> *const c_char {
    config::main_arguments()[position].as_ptr()
}

/// The text given for a config, which lasts as long as the program, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_config_value(
    module: *const c_char,
    name: *const c_char,
) -> *const c_char {
    // SAFETY: both are C strings.
    let [module, name] = unsafe { strings([module, name]) };
    config::all().value(&module, &name).map_or(ptr::null(), |value| value.as_ptr())
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_config_invalid(
    name: *const c_char,
    type_name: *const c_char,
    value: *const c_char,
) -> ! {
    // SAFETY: all are C strings.
    let [name, type_name, value] = unsafe { strings([name, type_name, value]) };
    config::all().reject(&name, &type_name, &value)
}

unsafe fn strings<'a, const N: usize>(pointers: [*const c_char; N]) -> [Cow<'a, str>; N] {
    // SAFETY: the caller's promise.
    pointers.map(|pointer| unsafe { CStr::from_ptr(pointer) }.to_string_lossy())
}

/// Takes `argument` as if it came first on the command line.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_config_preset(argument: *const c_char) {
    // SAFETY: it is a constant.
    let argument = unsafe { std::ffi::CStr::from_ptr(argument) };
    crate::lock::lock(&config::PRESETS).push(argument.to_bytes().to_vec());
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_print_usage() {
    config::all().print_usage();
}
