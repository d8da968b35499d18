//! The arguments of one run of a parallel loop.

use std::ops::Range;
use std::{ptr, slice};

use belfry_abi::{Array, Capture, CaptureKind, Dim, KernelHeader, LaunchValue, Thread};

use super::{Header, Label, ParallelLoop};
use crate::memory::{Address, HostMemory};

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
    pub is_atomic: bool,
    pub holds_pointers: bool,
    pub may_use_fluff: bool,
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
    pub holds_pointers: bool,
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
        self.captures(CaptureKind::Array).map(|(index, capture)| ArrayCapture {
            // SAFETY: the capture says that a header lies there.
            header: unsafe { Header::new(self.field(capture.offset as usize)) },
            is_written: capture.written != 0,
            is_atomic: capture.atomic != 0,
            holds_pointers: capture.holds_pointers != 0,
            may_use_fluff: capture.indexed != 0 && capture.written == 0,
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
            holds_pointers: capture.holds_pointers != 0,
            name: Label(capture.name),
            offset: capture.offset as usize,
        })
    }

    /// An integer that the compiler has said where to find.
    pub(super) fn read(&self, value: &LaunchValue) -> i64 {
        match value.offset as usize {
            0 => value.constant,
            // SAFETY: the description says that an integer lies there.
            offset => unsafe { *self.field(offset) },
        }
    }

    /// The same arguments, in the same buffer until one of the two is redirected.
    pub fn share(&self) -> Arguments {
        Arguments { of: self.of, buffer: self.buffer, copy: None }
    }

    /// The same arguments in a buffer of their own.
    pub fn duplicate(&self) -> Arguments {
        let copy = HostMemory::scratch(self.of.line(), self.size());
        copy.start().copy_from(self.buffer, self.size());
        Arguments { of: self.of, buffer: copy.start(), copy: Some(copy) }
    }

    pub fn redirect_array(&mut self, array: &ArrayCapture, data: Address) {
        let header = self.own_field::<Array>(self.of.captures()[array.index].offset as usize);
        // SAFETY: a header lies there, in our own copy.
        unsafe { ((*header).data, (*header).storage) = (data.pointer(), ptr::null()) }
    }

    /// Gives `array` the elements of `source`, which has its shape, and leaves it its indices.
    pub fn replace_elements(&mut self, array: &ArrayCapture, source: Header) {
        let header = self.own_field::<Array>(self.of.captures()[array.index].offset as usize);
        // SAFETY: a header lies there, in our own copy, and one of the same rank at the other address.
        unsafe {
            let &Array { data, storage, sublocale, .. } = &*source.address.pointer().cast();
            *header = Array { data, storage, sublocale, ..header.read() };
            let dims = slice::from_raw_parts_mut(header.add(1).cast::<Dim>(), source.dims.len());
            dims.iter_mut().zip(source.dims).for_each(|(own, given)| own.pitch = given.pitch);
        }
    }

    pub fn redirect_variable(&mut self, variable: &VariableCapture, address: Address) {
        // SAFETY: a pointer lies there, in our own copy.
        unsafe { *self.own_field(variable.offset) = address.pointer() }
    }

    pub fn set_kernel_header(&mut self, header: KernelHeader) {
        // SAFETY: every buffer starts with room for this, which is the runtime's to fill.
        unsafe { *self.field(0) = header }
    }

    /// Where the kernel calls the host, once its header is set.
    pub fn mailbox(&self) -> Address {
        // SAFETY: every buffer starts with a header.
        Address::of(unsafe { (*self.field::<KernelHeader>(0)).mailbox })
    }

    /// It `is_wide` if what it uses may be on other nodes.
    pub fn run_on_host(&self, iterations: Range<i64>, accumulator: Address, is_wide: bool) {
        let Range { start, end } = iterations;
        let run = self
            .of
            .0
            .wide_host
            .filter(|_| is_wide)
            .or(self.of.0.host)
            .expect("a loop that may run on the host has code for it");
        // SAFETY: these are the loop's own arguments.
        unsafe { run(self.field(0), start, end, accumulator.pointer()) }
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
