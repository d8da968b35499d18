//! The node's GPUs, real or emulated, behind one interface.

mod device;
mod emulated;
mod failure;
mod mailbox;
mod nvidia;
mod peers;
mod pool;
mod stream;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock};

pub use device::{Device, Direction, Kernel, Transfer};
pub use emulated::{Fiber, finish_calls_of_failed_thread};
pub use mailbox::is_serving_kernel;
pub use nvidia::expect_c_code;
#[cfg(feature = "library")]
pub use nvidia::{restore_context, wait_for_stream};
pub use peers::{can_access_peer, copy_between_gpus, reach_all_peers, set_peer_access};
pub use stream::{DeviceMemory, Stream};

use crate::compiled::Program;
use crate::settings::{self, BackEnd};
use crate::{cluster, output};
use pool::Pool;

struct Gpu {
    device: Box<dyn Device>,
    /// Memory that nothing in flight uses.
    idle: Mutex<Pool>,
    /// Whether any task has given it work.
    is_used: AtomicBool,
}

/// How many GPUs the program has. The first call chooses the back end.
pub fn count() -> usize {
    all().len()
}

pub fn device(number: usize) -> Option<&'static dyn Device> {
    all().get(number).map(|gpu| &*gpu.device)
}

/// As [`device`], but it leaves anything that the user must hear until the program asks for a GPU.
pub fn first_device() -> Option<&'static dyn Device> {
    node().gpus.first().map(|gpu| &*gpu.device)
}

/// Whether its memory is really the host's.
#[cfg(feature = "library")]
pub fn is_emulated(gpu: usize) -> bool {
    device(gpu).is_some_and(emulated::is_one)
}

/// A process that has been forked cannot use its parent's cards.
#[cfg(feature = "library")]
pub fn note_fork() {
    let is_real = |it: &Gpu| !emulated::is_one(&*it.device);
    IS_LOST.store(NODE.get().is_some_and(|it| it.gpus.iter().any(is_real)), Relaxed);
}

static IS_LOST: AtomicBool = AtomicBool::new(false);

/// Stops the program if the cards are out of reach.
#[inline]
pub fn require_reach() {
    if cfg!(feature = "library") && IS_LOST.load(Relaxed) {
        output::fail(
            "",
            "a forked process cannot use the GPU that its parent has used; start it with 'spawn'",
        );
    }
}

fn is_used(gpu: usize) -> bool {
    all()[gpu].is_used.load(Relaxed)
}

fn all() -> &'static [Gpu] {
    static TOLD: Once = Once::new();
    let node = node();
    TOLD.call_once(|| match &node.message {
        Some(Message::Notice(_)) if cluster::here() != 0 => {}
        Some(Message::Notice(text)) => output::notice(format_args!("{text}")),
        Some(Message::Warning(text)) => output::warn("", text),
        Some(Message::Error(_)) | None => {}
    });
    if let Some(Message::Error(text)) = &node.message {
        output::fail("", text);
    }
    &node.gpus
}

struct Node {
    gpus: Vec<Gpu>,
    message: Option<Message>,
}

enum Message {
    Notice(String),
    Warning(String),
    Error(String),
}

static NODE: OnceLock<Node> = OnceLock::new();

fn node() -> &'static Node {
    NODE.get_or_init(|| {
        let (devices, message) =
            discover().unwrap_or_else(|error| (Vec::new(), Some(Message::Error(error))));
        let gpus = devices.into_iter().map(|device| Gpu {
            device,
            idle: Mutex::default(),
            is_used: false.into(),
        });
        Node { gpus: gpus.collect(), message }
    })
}

type Found = (Vec<Box<dyn Device>>, Option<Message>);

fn discover() -> Result<Found, String> {
    let (back_end, wanted) = (settings::back_end(), settings::gpu_count());
    let can_emulate = Program::get().has_emulated_kernels;
    let notice = match back_end {
        _ if wanted == Some(0) => return Ok((Vec::new(), None)),
        BackEnd::Emulated if can_emulate => None,
        BackEnd::Emulated => {
            return Err("CHPL_GPU=cpu, but this program was compiled with --gpu=nvidia".into());
        }
        _ => match nvidia::discover() {
            Ok(devices) => return Ok(limit(own_share(devices), wanted)),
            Err(reason) if back_end == BackEnd::Nvidia => {
                return Err(format!("CHPL_GPU=nvidia, but {reason}"));
            }
            Err(reason) if !can_emulate => {
                return Err(format!(
                    "{reason}; compile with --gpu=auto to run on the emulated GPU"
                ));
            }
            Err(reason) => Some(Message::Notice(format!("using the emulated GPU: {reason}"))),
        },
    };
    Ok((emulated::create(wanted.unwrap_or(1)), notice))
}

/// The nodes of one machine divide its cards, or take turns at them if there are too few.
fn own_share(mut devices: Vec<Box<dyn Device>>) -> Vec<Box<dyn Device>> {
    let ((place, nodes), count) = (cluster::on_host(), devices.len());
    let each = (count / nodes).max(1);
    devices.drain(place * each % count..).take(each).collect()
}

fn limit(mut devices: Vec<Box<dyn Device>>, wanted: Option<usize>) -> Found {
    let (present, wanted) = (devices.len(), wanted.unwrap_or(devices.len()));
    let excess =
        || format!("ignoring CHPL_RT_NUM_GPUS_PER_LOCALE={wanted}: this node has {present}");
    devices.truncate(wanted);
    (devices, (wanted > present).then(excess).map(Message::Warning))
}
