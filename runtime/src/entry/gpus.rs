//! What module GPU asks of the runtime.

use std::ffi::c_char;

use crate::compiled::Site;
use crate::text::Text;
use crate::{gpu, task};

/// `attribute` is the number of one of CUDA's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_gpu_attribute(
    site: *const c_char,
    gpu: i64,
    attribute: i64,
) -> i64 {
    // SAFETY: the site is a constant.
    let site = unsafe { Site::new(site) };
    let value = device(site, gpu).attribute(attribute as u32);
    value.unwrap_or_else(|error| task::fail(site, error)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn belfry_gpu_name(site: *const c_char, gpu: i64, text: &mut Text) {
    // SAFETY: the site is a constant.
    text.bytes.extend(device(unsafe { Site::new(site) }, gpu).name().bytes());
}

fn device(site: Site, number: i64) -> &'static dyn gpu::Device {
    let found = usize::try_from(number).ok().and_then(gpu::device);
    found.unwrap_or_else(|| task::fail(site, format_args!("there is no GPU {number}")))
}
