//! What module GPU asks of the runtime.

use std::ffi::c_char;

use crate::compiled::SourceLine;
use crate::text::Text;
use crate::{gpu, task};

/// `attribute` is the number of one of CUDA's.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_gpu_attribute(
    line: *const c_char,
    gpu: i64,
    attribute: i64,
) -> i64 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    let value = device(line, gpu).attribute(attribute as u32);
    value.unwrap_or_else(|error| task::fail(line, error)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_gpu_name(line: *const c_char, gpu: i64, text: &mut Text) {
    // SAFETY: the source line is a constant.
    text.bytes.extend(device(unsafe { SourceLine::new(line) }, gpu).name().bytes());
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_gpu_stream(line: *const c_char) -> *mut u8 {
    // SAFETY: the source line is a constant.
    let line = unsafe { SourceLine::new(line) };
    let Some(gpu) = task::locale().gpu() else {
        task::fail(line, "halt reached - only a task on a GPU has a stream")
    };
    task::with_stream(gpu, line, |stream| stream.handle_for_c_code(line)).pointer()
}

fn device(line: SourceLine, number: i64) -> &'static dyn gpu::Device {
    let found = usize::try_from(number).ok().and_then(gpu::device);
    found.unwrap_or_else(|| task::fail(line, format_args!("there is no GPU {number}")))
}
