//! A GPU made of the host's threads, with memory of its own.

mod attributes;
mod fibers;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::{iter, mem, ptr, slice};

use belfry_abi::{Geometry, Thread};

pub use fibers::Fiber;

use super::device::{Device, Kernel, Queue, Result, Transfer};
use super::mailbox;
use crate::compiled::{Arguments, ParallelLoop, SourceLine};
use crate::lock::lock;
use crate::memory::{Address, HostMemory};
use crate::output::trace;
use crate::profile::{Activity, Track};
use crate::{settings, system, workers};

/// Fills memory that nothing has written yet. As a real it is a NaN, and as an integer -1.
const POISON: u8 = 0xff;
/// Enough to exercise the merging of partial results. Fixed, so that a sum is the same everywhere.
const RESIDENT_BLOCKS: u64 = 8;
/// Of a kernel whose blocks wait for each other, and so share one of the host's threads.
const MEETING_BLOCKS: u64 = 2;

thread_local! {
    /// The mailbox of the kernel that this thread is running, if that calls the host.
    static MAILBOX: Cell<Option<Address>> = const { Cell::new(None) };
}

/// A failed check in an emulated kernel ends the program at once, so its calls must be made first.
pub fn finish_calls_of_failed_thread() {
    MAILBOX.get().into_iter().for_each(mailbox::wait_until_served);
}

pub fn create(count: usize) -> Vec<Box<dyn Device>> {
    trace!("emulating {count} GPU(s)");
    (0..count).map(|_| Box::<EmulatedDevice>::default() as _).collect()
}

pub fn is_one(device: &dyn Device) -> bool {
    (device as &dyn std::any::Any).is::<EmulatedDevice>()
}

#[derive(Default)]
struct EmulatedDevice {
    allocations: Mutex<BTreeMap<Address, HostMemory>>,
}

impl Device for EmulatedDevice {
    fn name(&self) -> &str {
        "Belfry emulated GPU"
    }

    fn attribute(&self, number: u32) -> Result<i32> {
        Ok(attributes::value(number))
    }

    fn allocate_unified(&self, size: usize) -> Option<Address> {
        let memory = HostMemory::new(size, false)?;
        let start = memory.start();
        lock(&self.allocations).insert(start, memory);
        Some(start)
    }

    fn release_unified(&self, start: Address) {
        lock(&self.allocations).remove(&start);
    }

    fn open_queue(&'static self, track: Option<Track>) -> Result<Box<dyn Queue>> {
        let defers = settings::defers_launches();
        Ok(Box::new(EmulatedQueue { device: self, track, defers, held: Vec::new() }))
    }
}

struct EmulatedQueue {
    device: &'static EmulatedDevice,
    track: Option<Track>,
    /// Whether work is held back until a wait, so that a missing wait shows.
    defers: bool,
    held: Vec<Box<dyn FnOnce()>>,
}

impl EmulatedQueue {
    fn enqueue(&mut self, work: impl FnOnce() + 'static) {
        if self.held.is_empty() { work() } else { self.held.push(Box::new(work)) }
    }

    fn allocations(&self) -> MutexGuard<'_, BTreeMap<Address, HostMemory>> {
        lock(&self.device.allocations)
    }
}

impl Queue for EmulatedQueue {
    fn allocate(&mut self, size: usize) -> Result<Option<Address>> {
        Ok(HostMemory::new(size, false).map(|memory| {
            let start = memory.start();
            start.fill(POISON, size);
            self.allocations().insert(start, memory);
            start
        }))
    }

    fn release(&mut self, start: Address) -> Result<()> {
        self.allocations().remove(&start);
        Ok(())
    }

    fn allocate_mapped(&mut self, size: usize) -> Result<Address> {
        self.allocate(size)?.ok_or_else(|| "out of memory".to_owned())
    }

    fn free_memory(&mut self) -> Result<u64> {
        Ok(system::free_memory())
    }

    fn recycle(&mut self, start: Address, size: usize) {
        self.enqueue(move || start.fill(POISON, size));
    }

    fn zero(&mut self, start: Address, size: usize, activity: Option<Activity>) -> Result<()> {
        let timing = self.track.zip(activity);
        self.enqueue(move || timed(timing, || start.fill(0, size)));
        Ok(())
    }

    fn copy(&mut self, transfer: &Transfer, activity: Option<Activity>) -> Result<()> {
        // An upload's source is not ours to keep, so what is ahead of it must run now.
        self.wait()?;
        timed(self.track.zip(activity), || transfer.run_on_host());
        Ok(())
    }

    fn load(&mut self, source: ParallelLoop) -> Result<Kernel> {
        Ok(Kernel {
            handle: Address::NULL,
            resident_blocks: if source.is_resident() { MEETING_BLOCKS } else { RESIDENT_BLOCKS },
            registers: None,
            block_limit: None,
        })
    }

    fn launch(
        &mut self,
        _kernel: Kernel,
        geometry: Geometry,
        arguments: &Arguments,
        activity: Option<Activity>,
    ) -> Result<()> {
        let timing = self.track.zip(activity);
        if self.defers {
            let arguments = arguments.duplicate();
            self.held.push(Box::new(move || timed(timing, || run_grid(geometry, &arguments))));
        } else {
            timed(timing, || run_grid(geometry, arguments));
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        mem::take(&mut self.held).into_iter().for_each(|work| work());
        Ok(())
    }
}

fn timed(timing: Option<(Track, Activity)>, work: impl FnOnce()) {
    match timing {
        Some((track, activity)) => track.time(activity, work),
        None => work(),
    }
}

fn run_grid(geometry: Geometry, arguments: &Arguments) {
    let source = arguments.of;
    let blocks = geometry.blocks();
    if source.is_resident() {
        return run_together(geometry, arguments);
    }
    let parts = blocks.min(workers::count() as u64) as usize;
    // A block may wait for one with a lower number, so they start in order, as on a GPU.
    let next = AtomicU64::new(0);
    workers::run(parts, &|_| {
        let shared = HostMemory::scratch(source.line(), source.shared_size());
        MAILBOX.set(source.calls_host().then(|| arguments.mailbox()));
        for index in iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&it| it < blocks)
        {
            shared.start().fill(POISON, source.shared_size());
            let index = coordinates(index, geometry.grid);
            ThreadBlock { arguments, geometry, index, shared: shared.start() }.run();
        }
        MAILBOX.set(None);
    });
}

fn run_together(geometry: Geometry, arguments: &Arguments) {
    let (line, size) = (arguments.of.line(), arguments.of.shared_size());
    let memories: Vec<_> =
        (0..geometry.blocks()).map(|_| HostMemory::scratch(line, size)).collect();
    let blocks = memories.iter().zip(0..).map(|(shared, number)| {
        shared.start().fill(POISON, size);
        ThreadBlock { arguments, geometry, index: [number, 0, 0], shared: shared.start() }
    });
    fibers::run(&blocks.collect::<Vec<_>>());
}

struct ThreadBlock<'a> {
    arguments: &'a Arguments,
    geometry: Geometry,
    index: [u32; 3],
    shared: Address,
}

impl ThreadBlock<'_> {
    fn run(&self) {
        if self.arguments.of.is_cooperative() {
            fibers::run(slice::from_ref(self));
        } else {
            self.threads().for_each(|mut thread| self.arguments.run_emulated(&mut thread));
        }
    }

    fn line(&self) -> SourceLine {
        self.arguments.of.line()
    }

    /// With x varying fastest.
    fn threads(&self) -> impl Iterator<Item = Thread> {
        let [width, height, depth] = self.geometry.block;
        let rows = (0..depth).flat_map(move |z| (0..height).map(move |y| (y, z)));
        rows.flat_map(move |(y, z)| (0..width).map(move |x| [x, y, z])).map(|thread_index| Thread {
            thread_index,
            block_index: self.index,
            block_size: self.geometry.block,
            grid_size: self.geometry.grid,
            shared: self.shared.pointer(),
            scheduler: ptr::null_mut(),
        })
    }
}

fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(u64::from);
    [index % width, index / width % height, index / width / height].map(|value| value as u32)
}
