//! The cards in this machine, by way of the driver's management library (NVML), which answers
//! without the cost of starting CUDA.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_uint, c_void};
use std::path::Path;
use std::ptr;

use libloading::Library;

use crate::Architecture;

/// The architectures of the cards present, lowest first and each once. Empty without a driver.
pub fn architectures_present() -> Vec<Architecture> {
    architectures_according_to(Path::new("libnvidia-ml.so.1"))
}

fn architectures_according_to(library: &Path) -> Vec<Architecture> {
    let mut architectures: Vec<_> = Nvml::load(library)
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
    fn load(path: &Path) -> Option<Self> {
        // SAFETY: this is the driver's library, and the signatures are those of `nvml.h`. It is
        // never unloaded, so the pointers stay valid.
        unsafe {
            let library = Box::leak(Box::new(Library::new(path).ok()?));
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

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use std::fs;
    use std::process::Command;

    /// Four cards, of which the second may not be queried.
    const STAND_IN: &str = "
        static int ready, cards[4][2] = {{9, 0}, {7, 0}, {8, 0}, {9, 0}};
        int nvmlInit_v2(void) { ready = 1; return 0; }
        int nvmlShutdown(void) { ready = 0; return 0; }
        int nvmlDeviceGetCount_v2(unsigned *count) { *count = 4 * ready; return 0; }
        int nvmlDeviceGetHandleByIndex_v2(unsigned index, int **card) {
          *card = cards[index];
          return index == 1 ? 4 : 0;
        }
        int nvmlDeviceGetCudaComputeCapability(int *card, int *major, int *minor) {
          *major = card[0], *minor = card[1];
          return 0;
        }";

    #[test]
    fn each_architecture_is_listed_once_and_none_without_a_driver() {
        let folder = tempfile::tempdir().unwrap();
        let (source, library) = (folder.path().join("nvml.c"), folder.path().join("nvml.so"));
        assert_eq!(architectures_according_to(&library), []);

        fs::write(&source, STAND_IN).unwrap();
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o"]).args([&library, &source]);
        assert!(compiler.status().unwrap().success());
        assert_eq!(
            architectures_according_to(&library),
            [Architecture::SM_80, Architecture::SM_90]
        );
    }
}
