//! Hand-made loops: what the compiler would generate around a body.

use std::ffi::CStr;
use std::mem::{self, offset_of};
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};

use belfry_abi::{
    Array, Capture, CaptureKind, Dim, Grid, GridKind, KernelHeader, LaunchValue, Loop, Thread,
};
use belfry_runtime::entry::*;

use crate::support::{Ints, LINE};

/// One iteration. What it returns is summed if the loop reduces.
pub type Body = fn(&Arguments, i64) -> i64;

#[repr(C)]
pub struct Arguments {
    pub header: KernelHeader,
    arrays: [Captured; 2],
    pub variable: *mut i64,
    /// For a loop without captures.
    pub outer: *const Ints,
    extents: [i64; 3],
    body: Body,
    _spill: [u8; 5000],
}

#[repr(C)]
struct Captured(Array, Dim);

impl Arguments {
    pub fn get(&self, array: usize, index: i64) -> i64 {
        // SAFETY: bodies stay within their arrays.
        unsafe { *self.element(array, index) }
    }

    pub fn set(&self, array: usize, index: i64, value: i64) -> i64 {
        // SAFETY: as above.
        unsafe { *self.element(array, index) = value };
        value
    }

    pub fn sublocale_of(&self, array: usize) -> i64 {
        self.arrays[array].0.sublocale
    }

    fn element(&self, array: usize, index: i64) -> *mut i64 {
        let Captured(header, dim) = &self.arrays[array];
        header.data.cast::<i64>().wrapping_offset((index * dim.pitch) as isize)
    }
}

/// A loop under construction. Array 0 is written, and array 1 only read.
pub struct Forall {
    pub description: Loop,
    pub arguments: Box<Arguments>,
    captures: Vec<Capture>,
}

/// A thread for each iteration.
pub const POINTS: Grid = Grid {
    kind: GridKind::Points,
    points: [1; 3],
    threads: LaunchValue { offset: 0, constant: 0 },
    share: LaunchValue { offset: 0, constant: 1 },
    few_blocks: 0,
    status_size: 0,
    scratch: ptr::null(),
    scratch_count: 0,
};

pub fn forall(body: Body) -> Forall {
    let description = Loop {
        line: LINE.as_ptr(),
        kernel: c"kernel".as_ptr(),
        reason: ptr::null(),
        contended: ptr::null(),
        host: Some(host),
        combine: Some(combine),
        add_prefix: None,
        emulated: Some(map_kernel),
        rank: 3,
        arguments_size: offset_of!(Arguments, _spill) as u64,
        captures: ptr::null(),
        capture_count: 0,
        result_size: 0,
        overlaps: 0,
        grid: &POINTS,
        scans: 0,
        shared_size: 64,
        cooperative: 0,
        trivial: 0,
        asserts: 0,
        calls_host: 0,
        follows_pointers: 0,
        plain: 0,
        wide_host: None,
        atomic: 0,
        recursive: 0,
        state: AtomicPtr::default(),
    };
    // SAFETY: zeros are a value of each of these types.
    let (header, arrays) = unsafe { mem::zeroed() };
    let (variable, outer) = (ptr::null_mut(), ptr::null());
    let arguments =
        Arguments { header, arrays, variable, outer, extents: [1; 3], body, _spill: [0; 5000] };
    Forall { description, arguments: Box::new(arguments), captures: Vec::new() }
}

impl Forall {
    pub fn writing(self, array: &Ints) -> Forall {
        self.with_array(0, array, c"Out")
    }

    pub fn reading(self, array: &Ints) -> Forall {
        self.with_array(1, array, c"In")
    }

    pub fn updating(mut self, variable: *mut i64) -> Forall {
        self.arguments.variable = variable;
        let (kind, offset) = (CaptureKind::Variable, offset_of!(Arguments, variable) as u64);
        self.captures.push(Capture {
            holds_pointers: 0,
            indexed: 0,
            kind,
            offset,
            size: 8,
            written: 1,
            atomic: 0,
            name: c"x".as_ptr(),
        });
        self
    }

    pub fn summing(mut self) -> Forall {
        (self.description.result_size, self.description.cooperative) = (8, 1);
        self.description.emulated = Some(sum_kernel);
        self
    }

    pub fn ineligible(mut self, reason: Option<&'static CStr>) -> Forall {
        self.description.kernel = ptr::null();
        self.description.reason = reason.map_or(ptr::null(), CStr::as_ptr);
        self
    }

    /// Runs the loop once, over `0..count`.
    pub fn run(self, count: i64) -> i64 {
        self.finish()([1, 1, count])
    }

    /// The loop as a function of its extents.
    pub fn finish(self) -> impl FnMut([i64; 3]) -> i64 {
        let Forall { mut description, mut arguments, captures } = self;
        description.capture_count = captures.len() as u64;
        description.captures = captures.leak().as_ptr();
        let description: &Loop = Box::leak(Box::new(description));
        move |extents| {
            arguments.extents = extents;
            let (buffer, mut total) = (ptr::from_mut(&mut *arguments).cast(), 0_i64);
            let result = if description.result_size > 0 { &raw mut total } else { ptr::null_mut() };
            // SAFETY: the description matches the arguments.
            unsafe { belfry_launch(description, buffer, extents.as_ptr(), 1, result.cast()) };
            total
        }
    }

    fn with_array(mut self, slot: usize, array: &Ints, name: &'static CStr) -> Forall {
        // SAFETY: a live header.
        self.arguments.arrays[slot] = Captured(unsafe { array.0.read() }, array.dim(0));
        let offset = (offset_of!(Arguments, arrays) + slot * size_of::<Captured>()) as u64;
        let (kind, written) = (CaptureKind::Array, (slot == 0).into());
        self.captures.push(Capture {
            holds_pointers: 0,
            indexed: 0,
            kind,
            offset,
            size: 0,
            written,
            atomic: 0,
            name: name.as_ptr(),
        });
        self
    }
}

/// The runtime's copy of the arguments ends before `_spill`, so they are read into a whole value.
unsafe fn load(buffer: *const u8) -> Arguments {
    let mut arguments = mem::MaybeUninit::<Arguments>::zeroed();
    // SAFETY: the buffer holds every field before `_spill`.
    unsafe {
        buffer.copy_to(arguments.as_mut_ptr().cast(), offset_of!(Arguments, _spill));
        arguments.assume_init()
    }
}

unsafe extern "C-unwind" fn host(buffer: *const u8, begin: i64, end: i64, accumulator: *mut u8) {
    // SAFETY: the loop's own arguments and accumulator.
    let (arguments, total) = unsafe { (load(buffer), accumulator.cast::<i64>().as_mut()) };
    let sum: i64 = (begin..end).map(|index| (arguments.body)(&arguments, index)).sum();
    total.into_iter().for_each(|total| *total += sum);
}

unsafe extern "C-unwind" fn combine(_buffer: *const u8, into: *mut u8, from: *const u8) {
    // SAFETY: both are accumulators.
    unsafe { *into.cast::<i64>() += *from.cast::<i64>() }
}

/// Runs one thread's iterations, striding over what the grid does not cover.
fn run_thread(arguments: &Arguments, thread: &Thread) -> i64 {
    let [depth, height, width] = arguments.extents;
    let along = |axis: usize, extent: i64| {
        let first = thread.block_index[axis] * thread.block_size[axis] + thread.thread_index[axis];
        (first.into()..extent).step_by((thread.grid_size[axis] * thread.block_size[axis]) as usize)
    };
    let rows = along(2, depth).flat_map(|z| along(1, height).map(move |y| z * height + y));
    let indices = rows.flat_map(|row| along(0, width).map(move |x| row * width + x));
    indices.map(|index| (arguments.body)(arguments, index)).sum()
}

unsafe extern "C-unwind" fn map_kernel(buffer: *const u8, thread: *mut Thread) {
    // SAFETY: the loop's own arguments and thread.
    unsafe { run_thread(&load(buffer), &*thread) };
}

/// Sums by warp, then by block, and the last block to finish sums the blocks.
unsafe extern "C-unwind" fn sum_kernel(buffer: *const u8, thread: *mut Thread) {
    // SAFETY: the loop's own arguments and thread; the header is as `KernelHeader` describes it.
    unsafe {
        let (arguments, this) = (load(buffer), &*thread);
        let flat = |index: [u32; 3], size: [u32; 3]| {
            (index[0] + size[0] * (index[1] + size[1] * index[2])) as usize
        };
        let total_of = |values: *mut i64, count| (0..count).map(|at| *values.add(at)).sum::<i64>();
        let rank = flat(this.thread_index, this.block_size);
        let mut sum = run_thread(&arguments, this);
        for distance in [16, 8, 4, 2, 1] {
            let half = |bits: i64| {
                belfry_emulated_shuffle(
                    thread,
                    bits as u32,
                    (rank as u32 % 32) ^ distance,
                    u32::MAX,
                )
            };
            sum += i64::from(half(sum)) | i64::from(half(sum >> 32)) << 32;
        }
        let (warps, partials) =
            (this.shared.cast::<i64>(), arguments.header.partials.cast::<i64>());
        *warps.add(rank / 32) = sum;
        belfry_emulated_barrier(thread);
        if rank != 0 {
            return;
        }
        let [threads, blocks] =
            [this.block_size, this.grid_size].map(|size| size.iter().product::<u32>());
        *partials.add(flat(this.block_index, this.grid_size)) =
            total_of(warps, threads as usize / 32);
        let finished = AtomicU32::from_ptr(arguments.header.finished);
        if finished.fetch_add(1, Ordering::AcqRel) + 1 == blocks {
            *arguments.header.result.cast() = total_of(partials, blocks as usize);
            finished.store(0, Ordering::Relaxed);
        }
    }
}
