//! NVIDIA's GPUs, through the CUDA driver.

mod batch;
mod driver;
mod fatbin;
mod staging;
mod timing;

use std::any::Any;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use belfry_abi::{BLOCK_THREADS, Geometry, MAX_PARAMETER_BYTES};

use super::device::{Device, Direction, Kernel, Queue, Result, Transfer};
use crate::compiled::{Arguments, ParallelLoop, Program};
use crate::lock::lock;
use crate::memory::Address;
use crate::output::{self, trace};
use crate::profile::{self, Activity, Track};
use crate::settings;
use batch::BatchingStream;
pub use driver::expect_c_code;
use driver::{Card, Context, KernelCall, LoadError, Module, Status};
#[cfg(feature = "library")]
pub use driver::{restore_context, wait_for_stream};
use staging::Staging;
use timing::TimedStream;

/// The cards of this machine, at least one, or why there are none.
pub fn discover() -> Result<Vec<Box<dyn Device>>> {
    if Program::get().architectures.present().is_none() {
        return Err("this program was compiled without the NVIDIA back end".to_owned());
    }
    let devices = driver::start()?.into_iter().map(|card| {
        trace!("found {card}, with {} multiprocessors", card.multiprocessors);
        Box::new(NvidiaDevice { card, context: OnceLock::new(), module: OnceLock::new() }) as _
    });
    Ok(devices.collect())
}

/// The host's memory that the cards reach directly.
static LOCKED: Mutex<Vec<Range<Address>>> = Mutex::new(Vec::new());

struct NvidiaDevice {
    card: Card,
    context: OnceLock<Result<Context>>,
    module: OnceLock<Result<Module>>,
}

impl Device for NvidiaDevice {
    fn name(&self) -> &str {
        &self.card.name
    }

    fn attribute(&self, number: u32) -> Result<i32> {
        Ok(self.card.attribute(number)?)
    }

    fn open_queue(&'static self, track: Option<Track>) -> Result<Box<dyn Queue>> {
        let context = self.context()?;
        let stream = BatchingStream::new(TimedStream::new(context.create_stream()?, track)?);
        trace!("created a stream on {}", self.card);
        Ok(Box::new(NvidiaQueue {
            device: self,
            context,
            stream,
            spill: None,
            staging: None,
            has_recursed: false,
        }))
    }

    /// Some systems forbid the host to touch managed memory while any kernel runs. There it stays
    /// the host's, and kernels reach it over the bus.
    fn allocate_unified(&self, size: usize) -> Option<Address> {
        trace!("allocate {size} bytes of unified memory");
        let context = self.context().unwrap_or_else(|error| output::fail("", error));
        match self.card.shares_managed_memory() {
            true => context.allocate_managed(size).ok(),
            false => context.allocate_mapped(size).ok(),
        }
    }

    fn release_unified(&self, start: Address) {
        let release = if self.card.shares_managed_memory() {
            Context::release
        } else {
            Context::release_mapped
        };
        // After a kernel's fault this fails too, which the next wait reports.
        self.context().into_iter().for_each(|context| _ = release(context, start));
    }

    fn lock_pages(&self, start: Address, size: usize) -> bool {
        let is_locked = self.context().is_ok_and(|context| context.lock_pages(start, size));
        trace!("lock {size} bytes of the host's memory: {is_locked}");
        lock(&LOCKED).extend(is_locked.then(|| start..start + size));
        is_locked
    }

    fn unlock_pages(&self, start: Address) {
        lock(&LOCKED).retain(|range| range.start != start);
        self.context().into_iter().for_each(|context| context.unlock_pages(start));
    }

    fn can_access(&self, peer: usize) -> Result<bool> {
        Ok(self.card.can_access(&NvidiaDevice::numbered(peer).card)?)
    }

    fn set_access(&self, peer: usize, is_enabled: bool) -> Result<()> {
        Ok(self.context()?.set_access(NvidiaDevice::numbered(peer).context()?, is_enabled)?)
    }
}

impl NvidiaDevice {
    fn numbered(gpu: usize) -> &'static NvidiaDevice {
        let device: &dyn Any = &*super::all()[gpu].device;
        device.downcast_ref().expect("all GPUs have one back end")
    }

    fn context(&self) -> Result<Context> {
        self.context.get_or_init(|| Ok(self.card.retain_context()?)).clone()
    }

    fn load_module(&self, context: Context) -> Result<Module> {
        let image = Program::get().fatbin.ok_or("this program holds no kernels")?;
        trace!("load a module of {} bytes on {}", image.len(), self.card);
        let refusal = match context.load_module(image) {
            Ok(module) => return Ok(module),
            Err(refusal) => refusal,
        };
        // A driver may refuse a cubin from a newer toolkit and yet compile the PTX beside it.
        let Some(ptx) = fatbin::without_cubins(image) else { return Err(self.explain(&refusal)) };
        trace!("{}; trying the PTX alone", refusal.error);
        context.load_module(&ptx).map_err(|refusal| self.explain(&refusal))
    }

    fn explain(&self, LoadError { error, log }: &LoadError) -> String {
        let (card, built) = (&self.card, Program::get().architectures);
        let remedy = format!("compile with --gpu-arch={}", card.architecture());
        let problem = match error.status {
            Status::CUDA_ERROR_NO_BINARY_FOR_GPU => {
                format!("no binary for {card}: this program was built for {built}; {remedy}")
            }
            Status::CUDA_ERROR_UNSUPPORTED_PTX_VERSION => {
                format!(
                    "the NVIDIA driver is too old for this program's PTX; update it, or {remedy}"
                )
            }
            Status::CUDA_ERROR_JIT_COMPILER_NOT_FOUND => {
                format!("the NVIDIA driver lacks its PTX compiler; install that, or {remedy}")
            }
            _ => format!("cannot load this program's kernels on {card}"),
        };
        let notes: String = log.lines().map(|line| format!("\nnote: {line}")).collect();
        format!("{problem}\nnote: {error}{notes}")
    }
}

struct NvidiaQueue {
    device: &'static NvidiaDevice,
    context: Context,
    stream: BatchingStream,
    /// Device memory for arguments that do not fit the parameter buffer, and its size.
    spill: Option<(Address, usize)>,
    /// Made for the first large copy.
    staging: Option<Staging>,
    /// Whether a kernel that recurses was launched since the last wait.
    has_recursed: bool,
}

impl NvidiaQueue {
    /// The stream's order makes it safe to use one buffer for every launch.
    #[cold]
    fn spill(&mut self, arguments: &Arguments) -> Result<Address> {
        let size = arguments.size();
        if let Some((start, _)) = self.spill.take_if(|(_, room)| *room < size) {
            self.wait()?;
            self.release(start)?;
        }
        let (start, _) = match self.spill {
            Some(spill) => spill,
            None => {
                let start =
                    self.allocate(size)?.ok_or("out of GPU memory for a loop's arguments")?;
                *self.spill.insert((start, size))
            }
        };
        trace!("pass {size} bytes of arguments in device memory");
        self.copy(
            &Transfer::contiguous(Direction::Upload, start, arguments.address(), size),
            None,
        )?;
        Ok(start)
    }
}

fn explain_large_block(threads: u32, limit: u32, registers: u32) -> String {
    // A block has 65,536 registers. They go to its warps four at a time, and in eights to a thread.
    let fitting = (1 << 16) / threads.next_multiple_of(4 * 32) / 8 * 8;
    format!(
        "a block of {threads} threads is too large: this kernel takes {registers} registers a thread, \
         which allows {limit}\n\
         note: use a smaller block size or a constant one, or compile with --gpu-max-registers={fitting}"
    )
}

impl Queue for NvidiaQueue {
    fn allocate(&mut self, size: usize) -> Result<Option<Address>> {
        match self.context.allocate(size) {
            Err(error) if error.status == Status::CUDA_ERROR_OUT_OF_MEMORY => Ok(None),
            outcome => Ok(Some(outcome?)),
        }
    }

    fn release(&mut self, start: Address) -> Result<()> {
        Ok(self.context.release(start)?)
    }

    fn allocate_mapped(&mut self, size: usize) -> Result<Address> {
        Ok(self.context.allocate_mapped(size)?)
    }

    fn free_memory(&mut self) -> Result<u64> {
        Ok(self.context.free_memory()? as u64)
    }

    fn zero(&mut self, start: Address, size: usize, activity: Option<Activity>) -> Result<()> {
        self.stream.flushed()?.run(activity.as_slice(), |stream| stream.zero(start, size))
    }

    fn copy(&mut self, transfer: &Transfer, activity: Option<Activity>) -> Result<()> {
        let (stream, activities) = (self.stream.flushed()?, activity.as_slice());
        if let Direction::FromPeer(peer) = transfer.direction {
            let source = NvidiaDevice::numbered(peer).context()?;
            return stream.run(activities, |stream| stream.copy_from(source, transfer));
        }
        let is_locked =
            lock(&LOCKED).iter().any(|it| it.contains(&transfer.from) || it.contains(&transfer.to));
        if Staging::suits(transfer) && !is_locked {
            self.staging = self.staging.or_else(|| Staging::new(self.context));
            if let Some(staging) = self.staging {
                return stream.run(activities, |stream| staging.copy(stream, transfer));
            }
        }
        stream.run(activities, |stream| stream.copy(transfer))?;
        if transfer.direction == Direction::Upload
            && (is_locked || stream.untimed().reads_late(transfer.from))
        {
            stream.wait()?;
        }
        Ok(())
    }

    fn load(&mut self, source: ParallelLoop) -> Result<Kernel> {
        let device = self.device;
        let module = device.module.get_or_init(|| device.load_module(self.context)).clone()?;
        let name = source.kernel_name().expect("only a loop with a kernel is launched");
        let function = module.function(name.as_c_str())?;
        if source.is_recursive() {
            let size = settings::stack_size();
            trace!("give each thread a stack of {size} bytes");
            let remedy = |error| format!("{error}\nnote: try a lower {}", settings::STACK);
            self.context.set_stack_size(size).map_err(remedy)?;
        }
        let shared = source.requested_shared_size();
        if shared > 0 {
            self.context.allow_shared(function, shared)?;
        }
        let each =
            self.context.blocks_per_multiprocessor(function, BLOCK_THREADS as i32, shared)?.max(1);
        trace!("found kernel {name}; {each} blocks fit on a multiprocessor");
        let each = if source.is_resident() { 1 } else { each };
        let registers = profile::is_on().then(|| self.context.registers_per_thread(function));
        let block_limit = source.has_fixed_grid().then(|| self.context.largest_block(function));
        Ok(Kernel {
            handle: function,
            resident_blocks: (each * device.card.multiprocessors) as u64,
            registers: registers.transpose()?,
            block_limit: block_limit.transpose()?,
        })
    }

    fn launch(
        &mut self,
        kernel: Kernel,
        geometry: Geometry,
        arguments: &Arguments,
        activity: Option<Activity>,
    ) -> Result<()> {
        let threads = geometry.block.iter().product();
        if let Some(limit) = kernel.block_limit.filter(|&limit| threads > limit) {
            let registers = self.context.registers_per_thread(kernel.handle)?;
            return Err(explain_large_block(threads, limit, registers));
        }
        self.has_recursed |= arguments.of.is_recursive();
        let parameters = match arguments.size() <= MAX_PARAMETER_BYTES {
            true => arguments.bytes().to_vec(),
            false => self.spill(arguments)?.0.to_ne_bytes().to_vec(),
        };
        let (function, overlaps) = (kernel.handle, arguments.of.overlaps());
        let shared = arguments.of.requested_shared_size();
        let call = KernelCall { function, geometry, shared, parameters, overlaps };
        if arguments.of.is_resident() {
            return self.stream.flushed()?.run(activity.as_slice(), |it| it.launch_at_once(&call));
        }
        self.stream.launch(call, activity)
    }

    fn begin_batches(&mut self) {
        self.stream.begin();
    }

    fn leave_batches(&mut self) -> Result<()> {
        self.stream.leave()
    }

    fn end_batches(&mut self) -> Result<()> {
        self.stream.end()
    }

    fn select_for_c_code(&mut self) -> Result<()> {
        Ok(self.context.make_current()?)
    }

    fn handle_for_c_code(&mut self) -> Result<Address> {
        Ok(self.stream.flushed()?.untimed().handle())
    }

    fn wait_for_c_code(&mut self) -> Result<()> {
        self.stream.flushed()?;
        Ok(self.context.wait()?)
    }

    fn wait(&mut self) -> Result<()> {
        let has_recursed = std::mem::take(&mut self.has_recursed);
        self.stream.flushed()?.wait().map_err(|error| match has_recursed {
            true => format!(
                "{error}\nnote: a recursion may have overflowed its stack; set {} above {}",
                settings::STACK,
                settings::stack_size() >> 10
            ),
            false => error,
        })
    }
}
