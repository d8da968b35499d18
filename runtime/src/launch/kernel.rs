//! A loop as a kernel. When its arrays are already on the GPU, nothing here locks.

use std::sync::Arc;

use super::Launch;
use super::variables::{Aliases, Claim, Written};
use crate::array::{self, Mirror, Region};
use crate::compiled::{Arguments, ArrayCapture, Header, SourceLine, VariableCapture};
use crate::diagnostics::{self, Event};
use crate::gpu::DeviceMemory;
use crate::memory::{ALIGNMENT, Address};
use crate::task::{self, Locale};
use crate::{heap, output, pointers};

pub fn run(launch: &Launch, gpu: usize) {
    let original = &launch.arguments;
    if let Some(geometry) = original.fixed_geometry(launch.extents)
        && !original.of.is_scan()
    {
        diagnostics::record_sized_launch(
            original.of.line(),
            Event::LoopLaunch,
            geometry.block[0].into(),
        );
    }
    let mut staging = Staging {
        line: original.of.line(),
        gpu,
        arguments: original.share(),
        copies: Vec::new(),
        written_variables: Vec::new(),
        written_mirrors: Vec::new(),
    };
    for array in original.arrays() {
        if let Some(storage) = array.header.device_storage() {
            storage.before_device_access();
        }
        if array.header.locale != Locale::Gpu(gpu) && !array.header.is_unified() {
            staging.add_array(&array);
        }
    }
    let _claim = Claim::of(original);
    // A copy would not be what the pointers lead to.
    let stays = |it: &&Aliases| original.of.follows_pointers() && heap::holds(it.whole.address);
    Aliases::all(original).iter().filter(|it| !stays(it)).for_each(|it| staging.add_aliases(it));

    // Nothing may be printed after a kernel that fails.
    if original.of.calls_host() {
        task::wait();
    }
    task::with_stream(gpu, staging.line, |stream| {
        stream.launch(&mut staging.arguments, launch.extents, launch.result);
    });

    // The host may change such an array as soon as it likes. Only for keys does this task wait then.
    let may_change = |it: Header| it.is_unified() && (!it.holds_keys || task::has_siblings());
    if heap::is_unified() && original.arrays().any(|array| may_change(array.header)) {
        task::wait();
    }
    let written = original.arrays().filter(|array| array.is_written).map(|array| array.header);
    for storage in written.filter_map(Header::device_storage) {
        storage.after_device_write();
    }
    for mirror in &staging.written_mirrors {
        task::wait();
        mirror.invalidate();
    }
    for (variable, copy) in &staging.written_variables {
        variable.take_from(staging.line, gpu, *copy);
    }
}

/// Copies on the GPU of what the kernel cannot reach, and arguments that point at them.
struct Staging {
    line: SourceLine,
    gpu: usize,
    arguments: Arguments,
    copies: Vec<DeviceMemory>,
    written_variables: Vec<(Written, Address)>,
    /// Of the arrays whose elements the kernel changes through references.
    written_mirrors: Vec<Arc<Mirror>>,
}

impl Staging {
    #[cold]
    fn add_array(&mut self, array: &ArrayCapture) {
        let (name, home, gpu) = (array.name, array.header.locale, self.gpu);
        if array.is_first_warning() {
            task::wait();
            let advice = format_args!(
                "'{name}' is on {home}, so it is copied to GPU {gpu} each time this loop runs"
            );
            output::advise(self.line, advice);
        }
        let span = array.header.region().span();
        let copy = self.copy_in(home, span.start, span.end - span.start);
        let data = copy + (array.header.data - span.start);
        self.arguments.redirect_array(array, data);
    }

    fn add_aliases(&mut self, Aliases { whole, captures }: &Aliases) {
        let place = self.element_in_reach(whole).unwrap_or_else(|| self.copy_variable(whole));
        for capture in captures {
            self.arguments.redirect_variable(capture, place + (capture.address - whole.address));
        }
    }

    /// Where the GPU has `variable`, if that is in one of its arrays.
    fn element_in_reach(&mut self, variable: &VariableCapture) -> Option<Address> {
        let mirror = pointers::mirror_at(variable.address)?;
        let (_, element) = mirror.original(variable.address).filter(|it| it.0 == self.gpu)?;
        mirror.flush();
        self.written_mirrors.extend(variable.is_written.then_some(mirror));
        Some(element)
    }

    fn copy_variable(&mut self, variable: &VariableCapture) -> Address {
        let written = variable.is_written.then(|| Written::new(self.line, *variable));
        let start = written.as_ref().map_or(variable.address, Written::before);
        let copy = self.copy_in(Locale::Host, start, variable.size);
        self.written_variables.extend(written.map(|written| (written, copy)));
        copy
    }

    /// The copy is aligned as the original is, since the kernel may rely on that.
    fn copy_in(&mut self, home: Locale, start: Address, size: usize) -> Address {
        let skew = start.0 % ALIGNMENT;
        let memory = DeviceMemory::new(self.line, self.gpu, skew + size, &"a loop's argument");
        let copy = memory.start() + skew;
        self.copies.push(memory);
        let target = Region::bytes(Locale::Gpu(self.gpu), copy, size);
        array::transfer(self.line, target, Region::bytes(home, start, size));
        copy
    }
}
