//! A parallel loop of the program, and the arguments of one run of it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, slice};

use belfry_abi::{
    Array, BLOCK_THREADS, Capture, CaptureKind, Geometry, KernelHeader, LaunchValue, Loop, Thread,
};

use super::{Header, Label, Site};
use crate::gpu::{self, Kernel};
use crate::memory::{Address, HostMemory};
use crate::task::{self, Locale};

#[derive(Clone, Copy)]
pub struct ParallelLoop(&'static Loop);

// SAFETY: a `Loop` is constant but for `state`, which is atomic.
unsafe impl Send for ParallelLoop {}
// SAFETY: as above.
unsafe impl Sync for ParallelLoop {}

/// What the runtime remembers about a loop that has met a GPU locale.
struct State {
    /// One for each GPU.
    kernels: Box<[OnceLock<Kernel>]>,
    /// One for each capture, then one for the loop itself.
    warned: Box<[AtomicBool]>,
}

impl ParallelLoop {
    /// # Safety
    /// `description` is as the compiler wrote it.
    pub unsafe fn new(description: &'static Loop) -> ParallelLoop {
        ParallelLoop(description)
    }

    pub fn site(self) -> Site {
        Label(self.0.site)
    }

    pub fn kernel_name(self) -> Option<Label> {
        Label(self.0.kernel).present()
    }

    pub fn reason(self) -> Option<Label> {
        Label(self.0.reason).present()
    }

    /// An atomic variable that it uses, and that other tasks may be using too.
    pub fn contended(self) -> Option<Label> {
        Label(self.0.contended).present()
    }

    pub fn rank(self) -> usize {
        self.0.rank as usize
    }

    pub fn result_size(self) -> usize {
        self.0.result_size as usize
    }

    pub fn shared_size(self) -> usize {
        self.0.shared_size as usize
    }

    /// The geometry of a kernel that does not fix its own. So many blocks can run at once.
    pub fn geometry(self, extents: &[i64], resident_blocks: u64) -> Geometry {
        let has_few_blocks = self.0.few_blocks != 0 || self.result_size() > 0;
        // A loop that leaves most of the card idle is quickest with a thread for each iteration.
        let iterations = extents.iter().fold(1_u64, |all, &it| all.saturating_mul(it as u64));
        let is_small = iterations <= resident_blocks * BLOCK_THREADS / 2;
        match self.0.tile {
            0 if has_few_blocks => Geometry::of(extents, self.0.points, Some(resident_blocks)),
            0 => Geometry::of(extents, if is_small { [1; 3] } else { self.0.points }, None),
            side => Geometry::tiled(extents, side),
        }
    }

    pub fn is_scan(self) -> bool {
        self.0.add_prefix.is_some()
    }

    /// The zeroed bytes that a scan's kernel needs for each block.
    pub fn status_size(self) -> usize {
        // SAFETY: it is null or a constant.
        unsafe { self.0.fixed_grid.as_ref() }.map_or(0, |grid| grid.status_size as usize)
    }

    pub fn overlaps(self) -> bool {
        self.0.overlaps != 0
    }

    pub fn is_cooperative(self) -> bool {
        self.0.cooperative != 0
    }

    pub fn is_trivial(self) -> bool {
        self.0.trivial != 0
    }

    pub fn asserts(self) -> bool {
        self.0.asserts != 0
    }

    pub fn prints(self) -> bool {
        self.0.prints != 0
    }

    pub fn is_recursive(self) -> bool {
        self.0.recursive != 0
    }

    /// Where the loop's kernel on this GPU is kept once it is loaded.
    pub fn kernel_on(self, gpu: usize) -> &'static OnceLock<Kernel> {
        &self.state().kernels[gpu]
    }

    /// True the first time only.
    pub fn is_first_warning(self) -> bool {
        self.is_first_warning_about(self.captures().len())
    }

    fn is_first_warning_about(self, index: usize) -> bool {
        !self.state().warned[index].swap(true, Ordering::Relaxed)
    }

    fn captures(self) -> &'static [Capture] {
        match self.0.capture_count as usize {
            0 => &[],
            // SAFETY: the promise made to `new`.
            count => unsafe { slice::from_raw_parts(self.0.captures, count) },
        }
    }

    fn state(self) -> &'static State {
        let slot = &self.0.state;
        if slot.load(Ordering::Acquire).is_null() {
            let fresh = Box::into_raw(Box::new(State {
                kernels: (0..gpu::count()).map(|_| OnceLock::new()).collect(),
                warned: (0..=self.captures().len()).map(|_| AtomicBool::new(false)).collect(),
            }));
            // A thread that loses this race leaks a few bytes, once.
            let (success, failure) = (Ordering::Release, Ordering::Relaxed);
            _ = slot.compare_exchange(ptr::null_mut(), fresh.cast(), success, failure);
        }
        // SAFETY: the slot holds a `State` that is never freed.
        unsafe { &*slot.load(Ordering::Acquire).cast() }
    }
}

/// The argument buffer of one run of a loop.
pub struct Arguments {
    pub of: ParallelLoop,
    buffer: Address,
    /// Holds `buffer` once it is no longer the caller's, whose captures are never changed.
    copy: Option<HostMemory>,
}

pub struct ArrayCapture<'a> {
    pub header: Header<'a>,
    pub is_written: bool,
    pub name: Label,
    of: ParallelLoop,
    index: usize,
}

#[derive(Clone, Copy)]
pub struct VariableCapture {
    pub address: Address,
    pub size: usize,
    pub is_written: bool,
    pub is_atomic: bool,
    pub name: Label,
    offset: usize,
}

impl ArrayCapture<'_> {
    /// True the first time only.
    pub fn is_first_warning(&self) -> bool {
        self.of.is_first_warning_about(self.index)
    }
}

impl Arguments {
    /// # Safety
    /// `buffer` holds the loop's arguments, and it and all that they name outlive the run.
    pub unsafe fn new(of: ParallelLoop, buffer: *mut u8) -> Arguments {
        Arguments { of, buffer: Address::of(buffer), copy: None }
    }

    pub fn address(&self) -> Address {
        self.buffer
    }

    pub fn size(&self) -> usize {
        self.of.0.arguments_size as usize
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the promise made to `new`.
        unsafe { slice::from_raw_parts(self.buffer.pointer(), self.size()) }
    }

    pub fn arrays(&self) -> impl Iterator<Item = ArrayCapture<'_>> {
        self.headers(CaptureKind::Array)
    }

    /// Each array of arrays, with the size of an entry in the table that the loop wants.
    pub fn nested_arrays(&self) -> impl Iterator<Item = (ArrayCapture<'_>, usize)> {
        let sizes = self.captures(CaptureKind::Nested).map(|(_, capture)| capture.size as usize);
        self.headers(CaptureKind::Nested).zip(sizes)
    }

    fn headers(&self, kind: CaptureKind) -> impl Iterator<Item = ArrayCapture<'_>> {
        self.captures(kind).map(|(index, capture)| ArrayCapture {
            // SAFETY: the capture says that a header lies there.
            header: unsafe { Header::new(self.field(capture.offset as usize)) },
            is_written: capture.written != 0,
            name: Label(capture.name),
            of: self.of,
            index,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = VariableCapture> {
        self.captures(CaptureKind::Variable).map(|(_, capture)| VariableCapture {
            // SAFETY: the capture says that a pointer lies there.
            address: Address::of(unsafe { *self.field::<*mut u8>(capture.offset as usize) }),
            size: capture.size as usize,
            is_written: capture.written != 0,
            is_atomic: capture.atomic != 0,
            name: Label(capture.name),
            offset: capture.offset as usize,
        })
    }

    /// The geometry that the kernel depends on, if it does. Stops the program if a GPU has none.
    pub fn fixed_geometry(&self, extents: &[i64]) -> Option<Geometry> {
        // SAFETY: it is null or a constant.
        let grid = unsafe { self.of.0.fixed_grid.as_ref()? };
        let read = |value: &LaunchValue| match value.offset as usize {
            0 => value.constant,
            // SAFETY: the description says that an integer lies there.
            offset => unsafe { *self.field(offset) },
        };
        let (block_size, per_thread) = (read(&grid.block_size), read(&grid.iterations_per_thread));
        let geometry = Geometry::fixed(extents, block_size, per_thread);
        Some(geometry.unwrap_or_else(|error| task::fail(self.of.site(), error)))
    }

    /// The same arguments, in the same buffer until one of the two is redirected.
    pub fn share(&self) -> Arguments {
        Arguments { of: self.of, buffer: self.buffer, copy: None }
    }

    /// The same arguments in a buffer of their own.
    pub fn duplicate(&self) -> Arguments {
        let copy = HostMemory::scratch(self.of.site(), self.size());
        copy.start().copy_from(self.buffer, self.size());
        Arguments { of: self.of, buffer: copy.start(), copy: Some(copy) }
    }

    pub fn redirect_array(&mut self, array: &ArrayCapture, data: Address, locale: Locale) {
        let header = self.own_field::<Array>(self.of.captures()[array.index].offset as usize);
        // SAFETY: a header lies there, in our own copy.
        unsafe { ((*header).data, (*header).sublocale) = (data.pointer(), locale.sublocale()) }
    }

    pub fn redirect_variable(&mut self, variable: &VariableCapture, address: Address) {
        // SAFETY: a pointer lies there, in our own copy.
        unsafe { *self.own_field(variable.offset) = address.pointer() }
    }

    pub fn set_kernel_header(&mut self, header: KernelHeader) {
        // SAFETY: every buffer starts with room for this, which is the runtime's to fill.
        unsafe { *self.field(0) = header }
    }

    /// Where the kernel prints, once its header is set.
    pub fn log(&self) -> Address {
        // SAFETY: every buffer starts with a header.
        Address::of(unsafe { (*self.field::<KernelHeader>(0)).log })
    }

    pub fn run_on_host(&self, iterations: Range<i64>, accumulator: Address) {
        let Range { start, end } = iterations;
        // SAFETY: these are the loop's own arguments.
        unsafe { (self.of.0.host)(self.field(0), start, end, accumulator.pointer()) }
    }

    pub fn add_prefix(&self, iterations: Range<i64>, earlier: Address) {
        let add = self.of.0.add_prefix.expect("the loop is a scan");
        // SAFETY: these are the loop's own arguments.
        unsafe { add(self.field(0), iterations.start, iterations.end, earlier.pointer()) }
    }

    pub fn combine(&self, into: Address, from: Address) {
        let combine = self.of.0.combine.expect("a loop that reduces can combine");
        // SAFETY: these are the loop's own arguments.
        unsafe { combine(self.field(0), into.pointer(), from.pointer()) }
    }

    pub fn run_emulated(&self, thread: &mut Thread) {
        let kernel = self.of.0.emulated.expect("the program has emulated kernels");
        // SAFETY: these are the loop's own arguments.
        unsafe { kernel(self.field(0), thread) }
    }

    fn captures(&self, kind: CaptureKind) -> impl Iterator<Item = (usize, &'static Capture)> {
        self.of.captures().iter().enumerate().filter(move |(_, capture)| capture.kind == kind)
    }

    fn field<T>(&self, offset: usize) -> *mut T {
        (self.buffer + offset).pointer().cast()
    }

    fn own_field<T>(&mut self, offset: usize) -> *mut T {
        if self.copy.is_none() {
            *self = self.duplicate();
        }
        self.field(offset)
    }
}
