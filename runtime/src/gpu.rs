//! The node's GPUs, real or emulated, behind one interface.

mod device;
mod emulated;
mod log;
mod nvidia;
mod peers;
mod pool;
mod stream;

use std::sync::{Mutex, OnceLock};

pub use device::{Device, Direction, Kernel, Transfer};
pub use emulated::{Fiber, show_log_of_failed_thread};
pub use nvidia::expect_c_code;
pub use peers::{can_access_peer, copy_between_gpus, set_peer_access};
pub use stream::{DeviceMemory, Stream};

use crate::compiled::Program;
use crate::output;
use crate::settings::{self, BackEnd};
use pool::Pool;

struct Gpu {
    device: Box<dyn Device>,
    /// Memory that nothing in flight uses.
    idle: Mutex<Pool>,
}

/// How many GPUs the program has. The first call chooses the back end.
pub fn count() -> usize {
    all().len()
}

pub fn device(number: usize) -> Option<&'static dyn Device> {
    all().get(number).map(|gpu| &*gpu.device)
}

fn all() -> &'static [Gpu] {
    static GPUS: OnceLock<Vec<Gpu>> = OnceLock::new();
    GPUS.get_or_init(|| {
        discover().into_iter().map(|device| Gpu { device, idle: Mutex::default() }).collect()
    })
}

fn discover() -> Vec<Box<dyn Device>> {
    let (back_end, wanted) = (settings::back_end(), settings::gpu_count());
    let can_emulate = Program::get().has_emulated_kernels;
    if wanted == Some(0) {
        return Vec::new();
    }
    if back_end != BackEnd::Emulated {
        match nvidia::discover() {
            Ok(devices) => return limit(devices, wanted),
            Err(reason) if back_end == BackEnd::Nvidia => {
                output::fail("", format_args!("CHPL_GPU=nvidia, but {reason}"))
            }
            Err(reason) if !can_emulate => output::fail(
                "",
                format_args!("{reason}; compile with --gpu=auto to run on the emulated GPU"),
            ),
            Err(reason) => output::notice(format_args!("using the emulated GPU: {reason}")),
        }
    } else if !can_emulate {
        output::fail("", "CHPL_GPU=cpu, but this program was compiled with --gpu=nvidia");
    }
    emulated::create(wanted.unwrap_or(1))
}

fn limit(mut devices: Vec<Box<dyn Device>>, wanted: Option<usize>) -> Vec<Box<dyn Device>> {
    let (present, wanted) = (devices.len(), wanted.unwrap_or(devices.len()));
    if wanted > present {
        let message =
            format_args!("ignoring CHPL_RT_NUM_GPUS_PER_LOCALE={wanted}: this node has {present}");
        output::warn("", message);
    }
    devices.truncate(wanted);
    devices
}
