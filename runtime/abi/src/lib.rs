//! The functions and the data that compiled code and the runtime share.
//!
//! The passes lay these structures out in generated code and the runtime reads them, so both take
//! sizes and offsets from here. The interface is internal: an executable always carries the runtime
//! of the compiler that built it.

mod cluster;
mod entry_points;
mod geometry;
pub mod library;
mod mailbox;

use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicPtr, AtomicU32};

pub use cluster::{
    ELSEWHERE, Footprint, MPICH_VERSION, NODE_SHIFT, OtherArray, Reach, Shape, Span, Touch,
    UNSHARED, Update, installation_home, mpich_folder,
};
pub use entry_points::{Effect, Home, Returns, Runtime, Scalar, Subject};
pub use geometry::{
    BLOCK_THREADS, Geometry, Grid, GridKind, LaunchValue, MAX_BLOCK_MEMORY, MAX_BLOCK_THREADS,
    MAX_GRID, SCRATCH_ALIGNMENT, Scratch,
};
pub use mailbox::{Mailbox, PAYLOAD_BYTES, Phase, Slot};

/// A NUL-terminated `file:line`.
pub type SourceLine = *const c_char;

/// The sublocale of a node's own processors; its GPUs count from 0.
pub const HOST: i64 = -1;

/// The highest rank of an array or a loop.
pub const MAX_RANK: usize = 8;

/// The most that every driver takes as a kernel's parameters. A larger buffer goes by its address.
pub const MAX_PARAMETER_BYTES: usize = 4096;

/// What the generated `main` hands to the runtime.
#[repr(C)]
pub struct Program {
    /// Declares the configs, initialises the modules and calls Chapel's `main`.
    pub entry: extern "C-unwind" fn(),
    /// `chpl_gpuBinary`, or null if the program has no kernels for NVIDIA GPUs.
    pub fatbin: *const u8,
    /// `chpl_gpuBinarySize`, or null likewise.
    pub fatbin_size: *const u64,
    /// What the fatbin was built for, such as `sm_80, sm_90`. Null without the NVIDIA back end.
    pub architectures: *const c_char,
    /// 1 if kernels were also compiled for the emulated GPU.
    pub emulated: u64,
    /// What the trace of launches shows for a kernel whose geometry is not fixed.
    pub block_size: u64,
    /// The checks that kernels can fail, indexed by [`Failure::check`].
    pub checks: *const Check,
    /// What kernels may have the host call, indexed by [`Slot::service`].
    pub services: *const unsafe extern "C-unwind" fn(payload: *mut u8),
    /// Null unless kernels follow pointers, so that GPUs must be able to reach the whole heap.
    pub literals: *mut Literals,
    /// What is added to the address of a global to give that of node 0's. Null if the program cannot tell
    /// that there are other nodes.
    pub globals_shift: *mut usize,
}

/// The bytes of every string literal. The runtime may move them before the program uses any.
#[repr(C)]
pub struct Literals {
    pub start: *const u8,
    pub size: u64,
}

/// The header of an array, or of a view of one. `rank` [`Dim`]s follow it in memory.
#[repr(C)]
pub struct Array {
    /// The first element, in the memory of `sublocale`. An allocation is 16-aligned at least.
    pub data: *mut u8,
    /// The runtime's record of the allocation, shared with its views. A loop's copy of the header
    /// has none if `data` is in its reach.
    pub storage: *const c_void,
    pub sublocale: i64,
    pub rank: i64,
    /// In a kernel's scratch array, the distance from one element to the next.
    pub element_size: i64,
    /// The number of the domain that resizes it, or 0.
    pub domain: i64,
    /// A sparse array's value for the indices that it lacks. In the keys of such a domain, which follow
    /// none, its number. Otherwise null.
    pub spare: *mut u8,
    /// The number of its distribution, or 0.
    pub map: i64,
}

/// One dimension of an array: index `first + p * step` is `p * pitch` elements from `data`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Dim {
    pub first: i64,
    pub step: i64,
    pub count: i64,
    /// The bounds as the program wrote them, which a stride may not reach.
    pub low: i64,
    pub high: i64,
    pub pitch: i64,
}

/// One parallel loop of the program: a mutable global that the compiler fills in.
#[repr(C)]
pub struct Loop {
    pub line: SourceLine,
    /// The kernel's name in the fatbin, or null if the loop cannot run on a GPU.
    pub kernel: *const c_char,
    /// Why it cannot, for the warning; null to fall back in silence.
    pub reason: *const c_char,
    /// The name of an atomic variable that a kernel must not copy while other tasks run, or null.
    pub contended: *const c_char,
    /// Runs iterations `begin..end`, numbered in row-major order, and adds to `accumulator`. Absent
    /// from a loop that is only launched where its kernel can run.
    pub host: Option<
        unsafe extern "C-unwind" fn(
            arguments: *const u8,
            begin: i64,
            end: i64,
            accumulator: *mut u8,
        ),
    >,
    /// Merges one accumulator into another, in a loop that reduces.
    pub combine:
        Option<unsafe extern "C-unwind" fn(arguments: *const u8, into: *mut u8, from: *const u8)>,
    /// In a scan, where `host` stores prefixes that start from its accumulator: puts the total of
    /// all iterations before `begin` in front of each of those.
    pub add_prefix: Option<
        unsafe extern "C-unwind" fn(arguments: *const u8, begin: i64, end: i64, earlier: *mut u8),
    >,
    /// Runs one thread of the kernel on the emulated GPU.
    pub emulated: Option<unsafe extern "C-unwind" fn(arguments: *const u8, thread: *mut Thread)>,
    pub rank: u64,
    /// The size of the argument buffer, which starts with a [`KernelHeader`].
    pub arguments_size: u64,
    /// The parts of that buffer that depend on where the loop runs.
    pub captures: *const Capture,
    pub capture_count: u64,
    /// The size of the accumulator; 0 if the loop does not reduce.
    pub result_size: u64,
    /// Null if the loop has no kernel.
    pub grid: *const Grid,
    /// 1 if the kernel may start early, since it begins by waiting for the one before.
    pub overlaps: u64,
    /// Shared memory per block; the emulated GPU provides it as [`Thread::shared`].
    pub shared_size: u64,
    /// 1 if threads meet at barriers or shuffles, so that emulated ones need fibers.
    pub cooperative: u64,
    /// 1 if it is a scan, which has no result.
    pub scans: u64,
    /// 1 if an iteration only stores a value, so that a short loop is not worth sharing out.
    pub trivial: u64,
    /// 1 if it is an error for the loop to fall back to the host.
    pub asserts: u64,
    /// 1 if the kernel may use [`KernelHeader::mailbox`].
    pub calls_host: u64,
    /// 1 if it may use the heap, and any array that it finds there.
    pub follows_pointers: u64,
    /// 1 if it only computes with what it captures, so that copies of that would serve.
    pub plain: u64,
    /// As `host`, where what it uses may be on other nodes. Null if `host` allows for that.
    pub wide_host: Option<
        unsafe extern "C-unwind" fn(arguments: *const u8, begin: i64, end: i64, total: *mut u8),
    >,
    /// 1 if it has atomic operations.
    pub atomic: u64,
    /// 1 if the kernel calls a recursive function, so that its threads need a stack.
    pub recursive: u64,
    /// Null at first; the runtime's own.
    pub state: AtomicPtr<c_void>,
}

/// The start of every argument buffer. The runtime fills it in before a launch.
#[repr(C)]
pub struct KernelHeader {
    pub failure: *mut Failure,
    /// Device memory for one accumulator a block.
    pub partials: *mut u8,
    /// How many blocks have finished. The last one merges `partials` and resets this to 0.
    pub finished: *mut u32,
    /// Where that block leaves the result: host memory that the device can write.
    pub result: *mut u8,
    /// Device memory that a failed check sets, so that checked kernels behind it do nothing. Every
    /// thread reads it, which would be too slow with `failure`.
    pub stopped: *mut u32,
    /// Null unless the loop calls the host.
    pub mailbox: *mut Mailbox,
    /// Device memory for each thread's [`Scratch`] arrays.
    pub scratch: *mut u8,
}

#[repr(C)]
pub struct Capture {
    pub kind: CaptureKind,
    pub offset: u64,
    /// The size of a [`CaptureKind::Variable`].
    pub size: u64,
    /// 1 if the loop may store through it.
    pub written: u64,
    /// 1 if it may use atomic operations on an array, or change a variable with them.
    pub atomic: u64,
    /// 1 if the variable or the elements hold pointers.
    pub holds_pointers: u64,
    /// 1 if it finds the elements of an array only by their indices, so that fluff may serve.
    pub indexed: u64,
    /// The Chapel name, for messages.
    pub name: *const c_char,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum CaptureKind {
    /// A copy of an [`Array`] and its dimensions. The runtime points `data` at memory that the
    /// loop can reach.
    Array,
    /// A pointer to a host variable. A kernel gets a copy, which comes back if it is `written`.
    Variable,
}

/// One thread of an emulated kernel. Each array is x, y, z.
#[repr(C)]
pub struct Thread {
    pub thread_index: [u32; 3],
    pub block_index: [u32; 3],
    pub block_size: [u32; 3],
    pub grid_size: [u32; 3],
    /// The block's shared memory, 16-aligned.
    pub shared: *mut u8,
    /// The runtime's own.
    pub scheduler: *mut c_void,
}

/// A run-time check in the program's text.
#[repr(C)]
pub struct Check {
    pub line: SourceLine,
    /// What follows `error: `, with `{}` for each value. Null for a bounds check, whose values are
    /// the index, low bound, high bound and step of each dimension.
    pub message: *const c_char,
    pub value_count: u64,
}

/// Where a kernel reports a failed check, in host memory: a trap would kill the context.
#[repr(C)]
pub struct Failure {
    /// The thread that changes this from 0 fills in the rest.
    pub raised: AtomicU32,
    pub check: u32,
    pub values: [i64; 4 * MAX_RANK],
}

/// The configs that every executable has, each with its type.
pub const BUILT_IN_CONFIGS: &[(&str, &str)] = &[
    ("commProfile", "bool"),
    ("dataParTasksPerLocale", "int(64)"),
    ("dataParIgnoreRunningTasks", "bool"),
    ("dataParMinGranularity", "int(64)"),
    ("debugGpu", "bool"),
    ("enableGpuP2P", "bool"),
    ("gpuNoCpuModeWarning", "bool"),
    ("gpuProfile", "bool"),
    ("gpuTrace", "string"),
    ("gpuUseStreamPerTask", "bool"),
    ("memLeaks", "bool"),
    ("memLeaksByType", "bool"),
    ("memLeaksLog", "string"),
    ("memStats", "bool"),
    ("memTrack", "bool"),
    ("numLocales", "int(64)"),
];
