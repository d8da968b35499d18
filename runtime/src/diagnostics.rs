//! The counters and trace lines of the modules GpuDiagnostics and MemDiagnostics.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::array::Storage;
use crate::compiled::{Program, SourceLine};
use crate::output;
use crate::settings::Switch;
use crate::system::Channel;
use crate::task::{self, Locale};

pub static COUNTING: Switch = Switch::off();
pub static VERBOSE: Switch = Switch::off();
pub static VERBOSE_MEMORY: Switch = Switch::off();
pub static HIDES_INITIALIZERS: Switch = Switch::off();

/// In the order in which the module asks for them.
#[derive(Clone, Copy)]
pub enum Event {
    LoopLaunch,
    InitializerLaunch,
    HostToDevice,
    DeviceToHost,
    DeviceToDevice,
}

static COUNTS: [AtomicU64; 5] = [const { AtomicU64::new(0) }; 5];

/// Records a launch that the source states, if the task is on a GPU.
pub fn record_launch(line: SourceLine, event: Event) {
    record_sized_launch(line, event, Program::get().block_size);
}

/// The same, where the source also states the block size.
pub fn record_sized_launch(line: SourceLine, event: Event, block_size: u64) {
    if let Locale::Gpu(gpu) = task::locale() {
        record(event, gpu, line, format_args!("kernel launch (block size: {block_size}x1x1)"));
    }
}

pub fn record_copy(line: SourceLine, to: Locale, from: Locale, size: usize) {
    let (event, gpu, direction) = match (from, to) {
        (Locale::Host, Locale::Host) => return,
        (Locale::Host, Locale::Gpu(gpu)) => (Event::HostToDevice, gpu, "host to device"),
        (Locale::Gpu(gpu), Locale::Host) => (Event::DeviceToHost, gpu, "device to host"),
        (Locale::Gpu(_), Locale::Gpu(gpu)) => (Event::DeviceToDevice, gpu, "device to device"),
    };
    // Upstream's `commid` numbers a call source line inside its compiler; scripts expect the field.
    record(event, gpu, line, format_args!("copy from {direction}, {size} bytes, commid 0"));
}

/// `verb` is what happens to the storage. Only its allocation has a `line`.
pub fn trace_storage(line: Option<SourceLine>, verb: &str, storage: &Storage) {
    if !VERBOSE_MEMORY.get() {
        return;
    }
    let place = match storage.locale() {
        Locale::Host => "cpu".into(),
        Locale::Gpu(gpu) => format!("gpu {gpu}"),
    };
    let line = line.map(|line| format!("{line}: ")).unwrap_or_default();
    let (size, start) = (storage.size(), storage.start().pointer());
    let text = format!("0 ({place}): {line}{verb} {size}B of array elements at {start:p}\n");
    output::print(Channel::Output, text.as_bytes());
}

pub fn count(event_number: usize) -> u64 {
    COUNTS[event_number].load(Relaxed)
}

pub fn reset() {
    COUNTS.iter().for_each(|count| count.store(0, Relaxed));
}

fn record(event: Event, gpu: usize, line: SourceLine, description: fmt::Arguments) {
    if COUNTING.get() {
        COUNTS[event as usize].fetch_add(1, Relaxed);
    }
    let is_hidden = matches!(event, Event::InitializerLaunch) && HIDES_INITIALIZERS.get();
    if VERBOSE.get() && !is_hidden {
        task::wait();
        let text = format!("0 (gpu {gpu}): {line}: {description}\n");
        output::print(Channel::Output, text.as_bytes());
    }
}
