//! The cards in this machine, by way of the driver's management library (NVML), which answers
//! without the cost of starting CUDA.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_uint, c_void};
use std::ptr;

use libloading::Library;

use crate::Architecture;

/// The architectures of the cards present, lowest first and each once. Empty without a driver.
pub fn architectures_present() -> Vec<Architecture> {
    let mut architectures: Vec<_> = Nvml::load()
        .map(|nvml| nvml.compute_capabilities())
        .unwrap_or_default()
        .into_iter()
        .filter_map(|(major, minor)| Architecture::for_compute_capability(major, minor))
        .collect();
    architectures.sort();
    architectures.dedup();
    architectures
}

type Status = c_int;
type Device = *mut c_void;
const SUCCESS: Status = 0;

struct Nvml {
    initialize: unsafe extern "C" fn() -> Status,
    shut_down: unsafe extern "C" fn() -> Status,
    device_count: unsafe extern "C" fn(*mut c_uint) -> Status,
    device: unsafe extern "C" fn(c_uint, *mut Device) -> Status,
    capability: unsafe extern "C" fn(Device, *mut c_int, *mut c_int) -> Status,
}

impl Nvml {
    fn load() -> Option<Self> {
        // SAFETY: this is the driver's library, and the signatures are those of `nvml.h`. It is
        // never unloaded, so the pointers stay valid.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libnvidia-ml.so.1").ok()?));
            Some(Self {
                initialize: *library.get(b"nvmlInit_v2").ok()?,
                shut_down: *library.get(b"nvmlShutdown").ok()?,
                device_count: *library.get(b"nvmlDeviceGetCount_v2").ok()?,
                device: *library.get(b"nvmlDeviceGetHandleByIndex_v2").ok()?,
                capability: *library.get(b"nvmlDeviceGetCudaComputeCapability").ok()?,
            })
        }
    }

    /// Leaves out the cards that this user may not query.
    fn compute_capabilities(&self) -> Vec<(u32, u32)> {
        let mut capabilities = Vec::new();
        // SAFETY: the queries lie between a successful initialisation and its shutdown, use only
        // handles that NVML gave out, and write to live locals.
        unsafe {
            if (self.initialize)() != SUCCESS {
                return capabilities;
            }
            let mut count = 0;
            (self.device_count)(&mut count);
            for index in 0..count {
                let (mut device, mut major, mut minor) = (ptr::null_mut(), 0, 0);
                if (self.device)(index, &mut device) == SUCCESS
                    && (self.capability)(device, &mut major, &mut minor) == SUCCESS
                {
                    capabilities.push((major.unsigned_abs(), minor.unsigned_abs()));
                }
            }
            (self.shut_down)();
        }
        capabilities
    }
}
