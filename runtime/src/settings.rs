//! What the command line and the environment ask of the runtime.

use std::env;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::output;

pub static QUIET: Switch = Switch::off();
pub static DEBUG_GPU: Switch = Switch::off();
pub static ENABLE_P2P: Switch = Switch::off();
/// The most threads that one loop uses; 0 for all.
pub static TASKS_PER_LOOP: AtomicUsize = AtomicUsize::new(0);
/// The fewest iterations that are worth a thread.
pub static MIN_GRANULARITY: AtomicUsize = AtomicUsize::new(1);

pub struct Switch(AtomicBool);

impl Switch {
    pub const fn off() -> Switch {
        Switch(AtomicBool::new(false))
    }

    #[inline]
    pub fn get(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub fn set(&self, on: bool) {
        self.0.store(on, Relaxed);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BackEnd {
    Auto,
    Nvidia,
    Emulated,
}

pub fn back_end() -> BackEnd {
    match variable("CHPL_GPU").as_deref() {
        None | Some("auto") => BackEnd::Auto,
        Some("nvidia") => BackEnd::Nvidia,
        Some("cpu") => BackEnd::Emulated,
        Some(other) => reject("CHPL_GPU", "auto, nvidia or cpu", other),
    }
}

pub fn gpu_count() -> Option<usize> {
    const NAME: &str = "CHPL_RT_NUM_GPUS_PER_LOCALE";
    variable(NAME).map(|text| match text.parse::<u16>() {
        Ok(count) => count.into(),
        Err(_) => reject(NAME, "a number from 0 to 65535", &text),
    })
}

/// `None` for one thread on each processor.
pub fn thread_count() -> Option<usize> {
    const NAME: &str = "CHPL_RT_NUM_THREADS_PER_LOCALE";
    let text = variable(NAME)?;
    match (text.as_str(), text.parse::<u16>()) {
        ("MAX_LOGICAL" | "MAX_PHYSICAL", _) | (_, Ok(0)) => None,
        (_, Ok(count)) => Some(count.into()),
        (_, Err(_)) => reject(NAME, "a number from 0 to 65535", &text),
    }
}

/// Set for the ranks of a job whose launcher writes to a terminal.
pub const IS_TERMINAL: &str = "BELFRY_TERMINAL";
pub const STACK: &str = "BELFRY_GPU_STACK_KIB";

/// The bytes that hold what kernels have printed and the host has yet to show.
pub fn print_buffer_size() -> usize {
    kibibytes("BELFRY_GPU_PRINT_KIB", 4 << 10, 16 << 20)
}

/// The bytes of stack for each thread of a kernel that recurses. NVIDIA allows under 512 KiB.
pub fn stack_size() -> usize {
    kibibytes(STACK, 16, 511)
}

fn kibibytes(name: &str, default: usize, most: usize) -> usize {
    let parse = |text: String| match text.parse() {
        Ok(count) if (1..=most).contains(&count) => count,
        _ => reject(name, &format!("a number from 1 to {most}"), &text),
    };
    variable(name).map_or(default, parse) << 10
}

pub fn hides_advice() -> bool {
    QUIET.get() || is_on("BELFRY_QUIET")
}

pub fn defers_launches() -> bool {
    is_on("BELFRY_DEFER_LAUNCHES")
}

pub fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| value != "0")
}

fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

fn reject(name: &str, expected: &str, found: &str) -> ! {
    output::fail("", format_args!("{name} must be {expected}, not '{found}'"))
}
