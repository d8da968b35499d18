//! The driver and the cards in this machine, by way of the driver's management library (NVML), which
//! answers without the cost of starting CUDA.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_uint, c_void};
use std::path::Path;
use std::ptr;

use libloading::Library;

use crate::Architecture;

#[derive(Debug, PartialEq, Eq)]
pub struct Driver {
    pub version: String,
    /// Without those that this user may not query.
    pub cards: Vec<Card>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Card {
    pub name: String,
    /// `None` if it is too old.
    pub architecture: Option<Architecture>,
}

/// The architectures of the cards present, lowest first and each once. Empty without a driver.
pub fn architectures_present() -> Vec<Architecture> {
    Driver::find().map_or(Vec::new(), |driver| driver.architectures())
}

impl Driver {
    /// `None` if there is none, or it does not start.
    pub fn find() -> Option<Self> {
        Nvml::load(Path::new("libnvidia-ml.so.1"))?.driver()
    }

    fn architectures(&self) -> Vec<Architecture> {
        let mut found: Vec<_> = self.cards.iter().filter_map(|card| card.architecture).collect();
        found.sort();
        found.dedup();
        found
    }
}

type Status = c_int;
type Device = *mut c_void;
const SUCCESS: Status = 0;

struct Nvml {
    initialize: unsafe extern "C" fn() -> Status,
    shut_down: unsafe extern "C" fn() -> Status,
    version: unsafe extern "C" fn(*mut u8, c_uint) -> Status,
    device_count: unsafe extern "C" fn(*mut c_uint) -> Status,
    device: unsafe extern "C" fn(c_uint, *mut Device) -> Status,
    name: unsafe extern "C" fn(Device, *mut u8, c_uint) -> Status,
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
                version: *library.get(b"nvmlSystemGetDriverVersion").ok()?,
                device_count: *library.get(b"nvmlDeviceGetCount_v2").ok()?,
                device: *library.get(b"nvmlDeviceGetHandleByIndex_v2").ok()?,
                name: *library.get(b"nvmlDeviceGetName").ok()?,
                capability: *library.get(b"nvmlDeviceGetCudaComputeCapability").ok()?,
            })
        }
    }

    fn driver(&self) -> Option<Driver> {
        let mut cards = Vec::new();
        // SAFETY: the queries lie between a successful initialisation and its shutdown, use only
        // handles that NVML gave out, and write to live locals of the stated sizes.
        unsafe {
            if (self.initialize)() != SUCCESS {
                return None;
            }
            let version = text_from(|buffer, size| (self.version)(buffer, size));
            let mut count = 0;
            (self.device_count)(&mut count);
            for index in 0..count {
                let (mut device, mut major, mut minor) = (ptr::null_mut(), 0, 0);
                if (self.device)(index, &mut device) == SUCCESS
                    && (self.capability)(device, &mut major, &mut minor) == SUCCESS
                {
                    let (major, minor) = (major.unsigned_abs(), minor.unsigned_abs());
                    cards.push(Card {
                        name: text_from(|buffer, size| (self.name)(device, buffer, size)),
                        architecture: Architecture::for_compute_capability(major, minor),
                    });
                }
            }
            (self.shut_down)();
            Some(Driver { version, cards })
        }
    }
}

/// What `query` writes to a buffer of the given size.
fn text_from(query: impl FnOnce(*mut u8, c_uint) -> Status) -> String {
    let mut buffer = [0; 96];
    query(buffer.as_mut_ptr(), buffer.len() as c_uint);
    CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use std::fs;
    use std::process::Command;

    /// Four cards, of which the second may not be queried.
    const STAND_IN: &str = r#"
        #include <stdio.h>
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
        }
        int nvmlDeviceGetName(int *card, char *name, unsigned size) {
          return !snprintf(name, size, "Card %d", card[0]);
        }
        int nvmlSystemGetDriverVersion(char *text, unsigned size) {
          return !snprintf(text, size, "580.1");
        }"#;

    #[test]
    fn each_architecture_is_listed_once_and_none_without_a_driver() {
        let folder = tempfile::tempdir().unwrap();
        let (source, library) = (folder.path().join("nvml.c"), folder.path().join("nvml.so"));
        assert!(Nvml::load(&library).is_none());

        fs::write(&source, STAND_IN).unwrap();
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o"]).args([&library, &source]);
        assert!(compiler.status().unwrap().success());
        let driver = Nvml::load(&library).unwrap().driver().unwrap();
        assert_eq!(driver.architectures(), [Architecture::SM_80, Architecture::SM_90]);
        assert_eq!((&*driver.version, &*driver.cards[1].name), ("580.1", "Card 8"));
    }
}
