//! The CUDA driver's calls, with every status checked and the right context current for each.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fmt, ptr};

use cudarc::driver::sys::{self, CUdevice_attribute, CUfunction_attribute, CUjit_option};

use crate::memory::Address;
use crate::output::trace;

pub type Status = sys::CUresult;
type Result<T> = std::result::Result<T, Error>;

/// CUDA 11.0, as `cuDriverGetVersion` counts.
const OLDEST_VERSION: i32 = 11_000;
const LOG_SIZE: usize = 16 << 10;

/// What every program may need. A driver that lacks one is refused at the start.
const SYMBOLS: &str = "cuInit cuDriverGetVersion cuDeviceGetCount cuDeviceGet cuDeviceGetName \
    cuDeviceGetAttribute cuDevicePrimaryCtxRetain cuCtxSetCurrent cuModuleLoadDataEx \
    cuModuleGetFunction cuOccupancyMaxActiveBlocksPerMultiprocessor cuMemAlloc_v2 cuMemFree_v2 \
    cuMemHostAlloc cuMemGetInfo_v2 cuMemsetD8Async cuMemcpyHtoDAsync_v2 cuMemcpyDtoHAsync_v2 \
    cuMemcpyDtoDAsync_v2 cuMemcpy2DAsync_v2 cuMemcpyPeerAsync cuMemcpy3DPeerAsync \
    cuDeviceCanAccessPeer cuCtxEnablePeerAccess cuCtxDisablePeerAccess cuStreamCreate \
    cuStreamSynchronize cuLaunchKernel cuCtxSetLimit cuFuncGetAttribute cuEventCreate cuEventRecord \
    cuEventQuery cuPointerGetAttributes cuMemcpy2DUnaligned_v2";

#[derive(Clone, Copy)]
pub struct Error {
    call: &'static str,
    pub status: Status,
}

/// Calls the driver's function, with the type that cudarc declares for it. After `or` comes an older
/// name, of the same type.
macro_rules! call {
    (@inferred $argument:expr) => { _ };
    ($function:ident $(or $older:ident)? ($($argument:expr),* $(,)?)) => {{
        use $crate::gpu::nvidia::driver::library::{Declaration, find};
        static ADDRESS: std::sync::LazyLock<Option<$crate::memory::Address>> =
            std::sync::LazyLock::new(|| {
                find(stringify!($function))$(.or_else(|| find(stringify!($older))))?
            });
        let declaration: unsafe fn($(call!(@inferred $argument)),*) -> Status = sys::$function;
        let status = match *ADDRESS {
            // SAFETY: that is the function of this name. Handles are the driver's own and still
            // live, results go to locals of the right size, and addresses lie in live allocations.
            Some(address) => unsafe { declaration.at(address)($($argument),*) },
            None => Status::CUDA_ERROR_NOT_FOUND,
        };
        match status {
            Status::CUDA_SUCCESS => Ok(()),
            status => Err(Error { call: stringify!($function), status }),
        }
    }};
}

mod copies;
mod events;
mod launch;
mod library;
mod peers;

pub use events::Event;
pub use launch::{Graph, KernelCall};

/// Loads the driver and lists its cards, or says why there are none.
pub fn start() -> std::result::Result<Vec<Card>, String> {
    load_library()?;
    call!(cuInit(0)).map_err(|error| match error.status {
        Status::CUDA_ERROR_NO_DEVICE => NO_DEVICE.to_owned(),
        Status::CUDA_ERROR_STUB_LIBRARY => {
            "the libcuda on the library path is the toolkit's stub, not a driver".to_owned()
        }
        Status::CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
        | Status::CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE => {
            format!("the NVIDIA driver's library does not match its kernel module ({error})")
        }
        _ => format!("the NVIDIA driver did not start ({error})"),
    })?;
    let (mut version, mut count) = (0, 0);
    call!(cuDriverGetVersion(&mut version))?;
    let release = format!("CUDA {}.{}", version / 1000, version % 1000 / 10);
    trace!("started the driver, for {release}");
    if version < OLDEST_VERSION {
        return Err(format!(
            "the NVIDIA driver is too old: it is for {release}, and 11.0 is needed"
        ));
    }
    call!(cuDeviceGetCount(&mut count))?;
    if count == 0 {
        return Err(NO_DEVICE.to_owned());
    }
    Ok((0..count).map(Card::query).collect::<Result<_>>()?)
}

const NO_DEVICE: &str = "the NVIDIA driver found no GPU";

fn load_library() -> std::result::Result<(), String> {
    if !library::is_present() {
        return Err("no NVIDIA driver was found (libcuda.so.1)".to_owned());
    }
    match library::first_missing(SYMBOLS) {
        Some(name) => Err(format!("the NVIDIA driver is too old: it lacks {name}")),
        None => Ok(()),
    }
}

static HAS_CALLED_C: AtomicBool = AtomicBool::new(false);

/// From now on, C code may have changed any thread's context, and pinned any of the host's memory.
#[inline]
pub fn expect_c_code() {
    if !HAS_CALLED_C.load(Relaxed) {
        HAS_CALLED_C.store(true, Relaxed);
    }
}

thread_local! {
    /// The latest context that we have set, and the one that a library's caller had.
    static CURRENT: Cell<Address> = const { Cell::new(Address::NULL) };
    static CALLERS: Cell<Address> = const { Cell::new(Address::NULL) };
}

/// To be called before a library returns.
#[cfg(feature = "library")]
#[inline]
pub fn restore_context() {
    if CURRENT.replace(Address::NULL) != Address::NULL {
        _ = call!(cuCtxSetCurrent(CALLERS.get().pointer().cast()));
    }
}

/// Waits for a stream of a library's caller. Any fault of its work shows in our own.
#[cfg(feature = "library")]
pub fn wait_for_stream(handle: Address) {
    _ = call!(cuStreamSynchronize(handle.pointer().cast()));
}

pub struct Card {
    handle: sys::CUdevice,
    pub name: String,
    capability: (i32, i32),
    pub multiprocessors: i32,
}

impl Card {
    fn query(ordinal: i32) -> Result<Card> {
        let (mut handle, mut name) = (0, [0_u8; 256]);
        call!(cuDeviceGet(&mut handle, ordinal))?;
        call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, handle))?;
        let attribute = |which| {
            let mut value = 0;
            call!(cuDeviceGetAttribute(&mut value, which, handle)).map(|()| value)
        };
        Ok(Card {
            handle,
            name: text_in(&name),
            capability: (
                attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
                attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            ),
            multiprocessors: attribute(
                CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
            )?,
        })
    }

    /// `number` is that of an attribute that CUDA 11.0 has.
    pub fn attribute(&self, number: u32) -> Result<i32> {
        assert!((1..=101).contains(&number) && !(92..=94).contains(&number) && number != 44);
        // SAFETY: the enum has every one of those numbers.
        let which = unsafe { std::mem::transmute::<u32, CUdevice_attribute>(number) };
        let mut value = 0;
        call!(cuDeviceGetAttribute(&mut value, which, self.handle)).map(|()| value)
    }

    /// Whether the host may use managed memory while a kernel runs.
    pub fn shares_managed_memory(&self) -> bool {
        let which = CUdevice_attribute::CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS;
        self.attribute(which as u32).is_ok_and(|value| value != 0)
    }

    pub fn architecture(&self) -> String {
        format!("sm_{}{}", self.capability.0, self.capability.1)
    }

    /// The primary context, which other CUDA libraries in the process share.
    pub fn retain_context(&self) -> Result<Context> {
        let mut context = ptr::null_mut();
        call!(cuDevicePrimaryCtxRetain(&mut context, self.handle))?;
        trace!("retained the context of {self}");
        Ok(Context(Address::of(context)))
    }
}

#[derive(Clone, Copy)]
pub struct Context(Address);

pub struct LoadError {
    pub error: Error,
    /// What the driver's compiler said.
    pub log: String,
}

impl Context {
    /// It is a blocking stream: it takes turns with the default one, which C code and the driver's
    /// synchronous copies use.
    pub fn create_stream(self) -> Result<Stream> {
        let (mut handle, flags) = (ptr::null_mut(), sys::CUstream_flags::CU_STREAM_DEFAULT);
        self.make_current()?;
        call!(cuStreamCreate(&mut handle, flags as u32))?;
        Ok(Stream { context: self, handle })
    }

    pub fn load_module(self, image: &[u8]) -> std::result::Result<Module, LoadError> {
        let (mut remarks, mut errors) = (vec![0_u8; LOG_SIZE], vec![0_u8; LOG_SIZE]);
        let mut options = [
            CUjit_option::CU_JIT_INFO_LOG_BUFFER,
            CUjit_option::CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
        ];
        // A size travels in the pointer's own slot.
        let room = ptr::without_provenance_mut(LOG_SIZE - 1);
        let mut values = [remarks.as_mut_ptr().cast(), room, errors.as_mut_ptr().cast(), room];
        let mut module = ptr::null_mut();
        let outcome = self.make_current().and_then(|()| {
            call!(cuModuleLoadDataEx(
                &mut module,
                image.as_ptr().cast(),
                options.len() as u32,
                options.as_mut_ptr(),
                values.as_mut_ptr(),
            ))
        });
        let logs = [text_in(&errors), text_in(&remarks)];
        let log = logs.iter().flat_map(|log| log.lines()).collect::<Vec<_>>().join("\n");
        for line in log.lines() {
            trace!("{line}");
        }
        outcome.map_err(|error| LoadError { error, log })?;
        Ok(Module { context: self, handle: Address::of(module) })
    }

    pub fn blocks_per_multiprocessor(
        self,
        function: Address,
        block_size: i32,
        shared: u32,
    ) -> Result<i32> {
        let (mut blocks, function) = (0, function.pointer().cast());
        self.make_current()?;
        call!(cuOccupancyMaxActiveBlocksPerMultiprocessor(
            &mut blocks,
            function,
            block_size,
            shared as usize
        ))?;
        Ok(blocks)
    }

    /// Lets a launch ask for `size` bytes of shared memory.
    pub fn allow_shared(self, function: Address, size: u32) -> Result<()> {
        let which = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        self.make_current()?;
        call!(cuFuncSetAttribute(function.pointer().cast(), which, size as i32))
    }

    pub fn registers_per_thread(self, function: Address) -> Result<u32> {
        self.attribute_of(function, CUfunction_attribute::CU_FUNC_ATTRIBUTE_NUM_REGS)
    }

    /// The most threads that a block can have, given the registers that each takes.
    pub fn largest_block(self, function: Address) -> Result<u32> {
        self.attribute_of(function, CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
    }

    fn attribute_of(self, function: Address, which: CUfunction_attribute) -> Result<u32> {
        let mut value = 0;
        self.make_current()?;
        call!(cuFuncGetAttribute(&mut value, which, function.pointer().cast()))?;
        Ok(value as u32)
    }

    /// The driver sets this much aside for every thread that the card can run at once.
    pub fn set_stack_size(self, size: usize) -> Result<()> {
        self.make_current()?;
        call!(cuCtxSetLimit(sys::CUlimit::CU_LIMIT_STACK_SIZE, size))
    }

    pub fn allocate(self, size: usize) -> Result<Address> {
        let mut start = 0;
        self.make_current()?;
        call!(cuMemAlloc_v2(&mut start, size))?;
        Ok(Address(start as usize))
    }

    pub fn release(self, start: Address) -> Result<()> {
        self.make_current()?;
        call!(cuMemFree_v2(start.0 as u64))
    }

    /// With unified addressing, which every 64-bit driver has, kernels use the host's address.
    pub fn allocate_mapped(self, size: usize) -> Result<Address> {
        let mut start = ptr::null_mut();
        self.make_current()?;
        let flags = sys::CU_MEMHOSTALLOC_DEVICEMAP | sys::CU_MEMHOSTALLOC_PORTABLE;
        call!(cuMemHostAlloc(&mut start, size, flags))?;
        Ok(Address::of(start))
    }

    pub fn release_mapped(self, start: Address) -> Result<()> {
        self.make_current()?;
        call!(cuMemFreeHost(start.pointer().cast()))
    }

    /// Each processor that reads a page keeps a copy of it, until any of them writes there.
    pub fn allocate_managed(self, size: usize) -> Result<Address> {
        let (mut start, flags) = (0, sys::CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL);
        self.make_current()?;
        call!(cuMemAllocManaged(&mut start, size, flags as u32))?;
        let (advice, type_) = (
            sys::CUmem_advise::CU_MEM_ADVISE_SET_READ_MOSTLY,
            sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST,
        );
        // It is only advice, which a driver before CUDA 12.2 does not take in this form.
        _ = call!(cuMemAdvise_v2(
            start,
            size,
            advice,
            sys::CUmemLocation {
                type_,
                __bindgen_anon_1: sys::CUmemLocation_st__bindgen_ty_1 { id: 0 }
            }
        ));
        Ok(Address(start as usize))
    }

    pub fn free_memory(self) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        self.make_current()?;
        call!(cuMemGetInfo_v2(&mut free, &mut total))?;
        Ok(free)
    }

    /// Waits for every stream.
    pub fn wait(self) -> Result<()> {
        self.make_current()?;
        call!(cuCtxSynchronize())
    }

    #[inline]
    pub fn make_current(self) -> Result<()> {
        let is_new = CURRENT.get() != self.0;
        if cfg!(feature = "library") && CURRENT.get() == Address::NULL {
            let mut callers = ptr::null_mut();
            call!(cuCtxGetCurrent(&mut callers))?;
            CALLERS.set(Address::of(callers));
        }
        if is_new || HAS_CALLED_C.load(Relaxed) {
            call!(cuCtxSetCurrent(self.0.pointer().cast()))?;
        }
        if is_new {
            trace!("made a context current on this thread");
            CURRENT.set(self.0);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Module {
    context: Context,
    handle: Address,
}

impl Module {
    pub fn function(self, name: &CStr) -> Result<Address> {
        let mut function = ptr::null_mut();
        self.context.make_current()?;
        call!(cuModuleGetFunction(&mut function, self.handle.pointer().cast(), name.as_ptr()))?;
        Ok(Address::of(function))
    }
}

pub struct Stream {
    context: Context,
    handle: sys::CUstream,
}

impl Stream {
    pub fn handle(&self) -> Address {
        Address::of(self.handle)
    }

    pub fn wait(&self) -> Result<()> {
        self.context.make_current()?;
        call!(cuStreamSynchronize(self.handle))
    }
}

fn text_in(buffer: &[u8]) -> String {
    CStr::from_bytes_until_nul(buffer).unwrap_or_default().to_string_lossy().into_owned()
}

impl fmt::Display for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.architecture())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let call = self.call.trim_end_matches("_v2");
        write!(formatter, "{call} returned {:?}", self.status)
    }
}

impl From<Error> for String {
    #[cold]
    fn from(error: Error) -> String {
        error.to_string()
    }
}
