//! One task's work on one GPU: copies, launches, and finding out that a kernel failed.

mod memory;
mod scratch;

use std::sync::atomic::Ordering;

use belfry_abi::{Failure, Geometry, KernelHeader, Mailbox};

pub use memory::DeviceMemory;

use super::Gpu;
use super::device::{Direction, Queue, Result, Transfer};
use super::failure::FailureRecord;
use super::mailbox::DeviceMailbox;
use super::pool::{Block, Pool};
use crate::compiled::{Arguments, SourceLine};
use crate::memory::Address;
use crate::output::{self, trace};
use crate::profile::{self, Activity, Track, Work};

pub struct Stream {
    gpu: usize,
    queue: Box<dyn Queue>,
    failure: FailureRecord,
    /// Where the latest work that may still be in flight was asked for.
    in_flight: Option<SourceLine>,
    /// Memory freed while work was in flight. Only this stream can reuse it without waiting.
    retired: Pool,
    /// For reductions: a count of finished blocks, then their partial results.
    partials: Block,
    /// For reductions: mapped host memory.
    result: Block,
    /// These two are made for the first kernel that needs them.
    stopped: Option<Address>,
    mailbox: Option<DeviceMailbox>,
    /// The most bytes that a kernel's scratch arrays should take, once one has asked.
    scratch_budget: Option<u64>,
}

/// Where the partial results start, after the count.
const PARTIALS_OFFSET: usize = 256;

impl Stream {
    pub fn open(gpu: usize, line: SourceLine) -> Stream {
        let Gpu { device, is_used, .. } = &super::all()[gpu];
        is_used.store(true, Ordering::Relaxed);
        let opened = device
            .open_queue(profile::is_on().then(|| Track::of_stream(gpu, device.name())))
            .and_then(|mut queue| Ok((queue.allocate_mapped(size_of::<Failure>())?, queue)));
        let (failure, queue) = opened.unwrap_or_else(|error| output::fail(line, error));
        failure.fill(0, size_of::<Failure>());
        let failure = FailureRecord(failure);
        // A library must not end its caller.
        if !cfg!(feature = "library") && !super::emulated::is_one(&**device) {
            failure.watch();
        }
        let none = Block { start: Address::NULL, size: 0 };
        Stream {
            gpu,
            queue,
            failure,
            in_flight: None,
            retired: Pool::default(),
            partials: none,
            result: none,
            stopped: None,
            mailbox: None,
            scratch_budget: None,
        }
    }

    pub fn zero(&mut self, line: SourceLine, start: Address, size: usize) {
        let activity = activity(line, || Work::Zeroing { bytes: size });
        self.submit(line, |queue| queue.zero(start, size, activity));
    }

    /// Waits if any of the transfers is a download.
    pub fn copy(&mut self, line: SourceLine, transfers: impl IntoIterator<Item = Transfer>) {
        self.transfer(line, transfers, false);
    }

    /// As [`Stream::copy`], for the mirror of the array that was made at `line`.
    pub fn copy_for_mirror(&mut self, line: SourceLine, transfer: Transfer) {
        self.transfer(line, [transfer], true);
    }

    fn transfer(
        &mut self,
        line: SourceLine,
        transfers: impl IntoIterator<Item = Transfer>,
        is_for_mirror: bool,
    ) {
        let mut must_wait = false;
        for transfer in transfers {
            let Transfer { direction, width, height, .. } = transfer;
            trace!("{line}: copy {height} x {width} bytes ({direction:?}) on GPU {}", self.gpu);
            // Otherwise the copy would take the blame for a kernel's fault.
            if direction == Direction::Download && !must_wait {
                self.wait();
                must_wait = true;
            }
            let work = || Work::Copy { direction, bytes: width * height, is_for_mirror };
            self.submit(line, |queue| queue.copy(&transfer, activity(line, work)));
        }
        if must_wait {
            self.wait();
        }
    }

    /// Queues a kernel. If it reduces, waits, and leaves the total in `result`. If it calls the host,
    /// waits too, while the strings that it names are sure to exist.
    pub fn launch(&mut self, arguments: &mut Arguments, extents: &[i64], result: Address) {
        let source = arguments.of;
        // A scan leaves all that it has in its array.
        let (line, result_size) =
            (source.line(), if source.is_scan() { 0 } else { source.result_size() });
        let slot = source.kernel_on(self.gpu);
        let kernel = *slot.get_or_init(|| self.call(line, |queue| queue.load(source)));
        let (geometry, scratch) = match arguments.scratch_need() {
            Some(need) => self.reserve_scratch(&need, kernel.resident_blocks, |it| {
                arguments.geometry(extents, it)
            }),
            None => (arguments.geometry(extents, kernel.resident_blocks), None),
        };
        let blocks = geometry.blocks() as usize;
        if result_size > 0 {
            let most = blocks.max(kernel.resident_blocks as usize);
            self.reserve_for_reduction(line, most, result_size);
            self.result.start.copy_from(result, result_size);
        }
        if source.status_size() > 0 {
            self.reserve_for_reduction(line, blocks, source.status_size());
            self.reset(line, self.partials.start + PARTIALS_OFFSET, blocks * source.status_size());
        }
        let mailbox = if source.calls_host() { self.open_mailbox(line) } else { Address::NULL };
        arguments.set_kernel_header(KernelHeader {
            stopped: self.stopped(line).pointer().cast(),
            mailbox: mailbox.pointer().cast(),
            scratch: scratch.map_or(Address::NULL, |it| it.start).pointer(),
            failure: self.failure.0.pointer().cast(),
            partials: (self.partials.start + PARTIALS_OFFSET).pointer(),
            finished: self.partials.start.pointer().cast(),
            result: self.result.start.pointer(),
        });
        let Geometry { grid, block, .. } = geometry;
        trace!("{line}: launch on GPU {}, grid {grid:?}, block {block:?}", self.gpu);
        let activity = activity(line, || {
            let name = source.kernel_name().expect("only a loop with a kernel is launched");
            Work::Kernel { name, geometry, registers: kernel.registers }
        });
        self.submit(line, |queue| queue.launch(kernel, geometry, arguments, activity));
        scratch.into_iter().for_each(|block| self.free(block));
        if source.calls_host() {
            let outcome = self.queue.wait();
            self.mailbox.iter().for_each(DeviceMailbox::finish);
            self.call(line, |_| outcome);
            self.failure.report_any();
            crate::task::call::check();
        }
        if result_size > 0 {
            self.wait();
            result.copy_from(self.result.start, result_size);
        }
    }

    /// Stops the program if a kernel failed.
    pub fn wait(&mut self) {
        let Some(line) = self.in_flight.take() else { return };
        trace!("wait for GPU {}", self.gpu);
        self.call(line, |queue| {
            let note = "note: the cause is here, or in work that this task gave the GPU earlier";
            queue.wait().map_err(|error| format!("{error}\n{note}"))
        });
        self.failure.report_any();
        if !self.retired.is_empty() {
            let mut idle = self.idle();
            self.retired.take_all().into_iter().for_each(|block| idle.put(block));
        }
    }

    /// Waits, and undoes what a task or a kernel that has failed may have left.
    pub fn recover(&mut self) {
        _ = self.queue.leave_batches();
        self.mailbox.iter().for_each(DeviceMailbox::finish);
        self.wait();
        let flags = self.stopped.map(|it| (it, size_of::<u32>()));
        let count = (self.partials.size > 0).then_some((self.partials.start, PARTIALS_OFFSET));
        flags
            .into_iter()
            .chain(count)
            .for_each(|(start, size)| _ = self.queue.zero(start, size, None));
    }

    pub fn begin_batches(&mut self) {
        self.queue.begin_batches();
    }

    pub fn end_batches(&mut self) {
        self.call(self.in_flight.unwrap_or(SourceLine::NONE), |queue| queue.end_batches());
    }

    pub fn select_for_c_code(&mut self) {
        self.call(SourceLine::NONE, |queue| queue.select_for_c_code());
    }

    pub fn handle_for_c_code(&mut self, line: SourceLine) -> Address {
        self.call(line, |queue| queue.handle_for_c_code())
    }

    pub fn wait_for_c_code(&mut self) {
        self.call(SourceLine::NONE, |queue| queue.wait_for_c_code());
    }

    /// Host memory that kernels can reach, which is never freed.
    pub fn allocate_mapped(&mut self, size: usize) -> Option<Address> {
        self.queue.allocate_mapped(size).ok()
    }

    /// Zeroes the stream's own memory, which a profile leaves out.
    fn reset(&mut self, line: SourceLine, start: Address, size: usize) {
        self.submit(line, |queue| queue.zero(start, size, None));
    }

    fn stopped(&mut self, line: SourceLine) -> Address {
        self.stopped.unwrap_or_else(|| {
            let flag = self.allocate(line, size_of::<u32>(), &"a kernel's status").start;
            self.reset(line, flag, size_of::<u32>());
            *self.stopped.insert(flag)
        })
    }

    /// Returns its address on the device.
    fn open_mailbox(&mut self, line: SourceLine) -> Address {
        let mailbox = self.mailbox.take().unwrap_or_else(|| {
            let start = self.allocate(line, size_of::<Mailbox>(), &"a kernel's output").start;
            self.call(line, |queue| DeviceMailbox::new(queue, start))
        });
        mailbox.begin();
        self.mailbox.insert(mailbox).start
    }

    fn reserve_for_reduction(&mut self, line: SourceLine, blocks: usize, result_size: usize) {
        // The kernel may pad each partial result to its alignment.
        let needed = PARTIALS_OFFSET + blocks * result_size.next_multiple_of(16);
        if self.partials.size < needed {
            if self.partials.size > 0 {
                self.free(self.partials);
            }
            self.partials = self.allocate(line, needed, &"a reduction");
            self.reset(line, self.partials.start, PARTIALS_OFFSET);
        }
        if self.result.size < result_size {
            let size = result_size.next_power_of_two().max(4096);
            self.result =
                Block { start: self.call(line, |queue| queue.allocate_mapped(size)), size };
        }
    }

    fn submit(&mut self, line: SourceLine, work: impl FnOnce(&mut dyn Queue) -> Result<()>) {
        self.call(line, work);
        self.in_flight = Some(line);
    }

    fn call<T>(&mut self, line: SourceLine, work: impl FnOnce(&mut dyn Queue) -> Result<T>) -> T {
        work(&mut *self.queue).unwrap_or_else(|error| {
            // A check that failed earlier is the better report, whatever this wait returns.
            _ = self.queue.wait();
            self.failure.report_any();
            output::fail(line, error)
        })
    }
}

/// `None` without a profile.
#[inline]
fn activity(line: SourceLine, work: impl FnOnce() -> Work) -> Option<Activity> {
    profile::is_on().then(|| Activity { line, work: work() })
}
