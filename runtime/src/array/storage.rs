//! The allocation behind an array and its views.

use std::sync::{Arc, OnceLock};

use super::host_storage::HostStorage;
use super::mirror::Mirror;
use super::{Declaration, Region, Turns};
use crate::compiled::{Label, SourceLine};
use crate::distribution::Distributed;
use crate::gpu::DeviceMemory;
use crate::memory::{Address, Bytes, HostMemory};
use crate::task::{self, Locale};
use crate::{diagnostics, heap, pointers, profile, system};

pub enum Storage {
    Host(HostStorage),
    Device(DeviceStorage),
    /// That of a slice which the resize at this line has put out of bounds.
    Lost(SourceLine),
    /// That of the array at `header`, which is on another node.
    Remote {
        header: Address,
        locale: Locale,
    },
    Distributed(Distributed),
    /// The host's memory, which a library's caller keeps.
    #[cfg(feature = "library")]
    Borrowed,
}

pub struct DeviceStorage {
    memory: DeviceMemory,
    size: usize,
    line: SourceLine,
    name: Label,
    pub turns: Arc<Turns>,
    /// Made when the host first asks for an element.
    mirror: OnceLock<Arc<Mirror>>,
}

impl Storage {
    pub(super) fn new(declaration: &Declaration, size: usize) -> Storage {
        let &Declaration { line, name, is_zeroed, is_unified, .. } = declaration;
        let Locale::Gpu(gpu) = task::locale() else {
            let allocate = if is_unified && heap::is_unified() {
                heap::allocate_elements
            } else {
                HostMemory::new
            };
            let memory = allocate(size, is_zeroed).unwrap_or_else(|| {
                let (size, total) = (Bytes(size as u64), Bytes(system::physical_memory()));
                let message = format_args!(
                    "out of memory: {declaration} needs {size}, and this machine has {total}"
                );
                task::fail(line, message)
            });
            return Storage::Host(HostStorage::new(memory));
        };
        let memory = DeviceMemory::new(line, gpu, size, declaration);
        if is_zeroed && size > 0 {
            task::with_stream(gpu, line, |stream| stream.zero(line, memory.start(), size));
        }
        // Another task may learn of the array through an atomic variable.
        if task::has_siblings() {
            task::wait();
        }
        let (turns, mirror) = (Turns::of_all().cloned().unwrap_or_default(), OnceLock::new());
        Storage::Device(DeviceStorage { memory, size, line, name, turns, mirror })
    }

    /// For these bytes of a library's caller.
    #[cfg(feature = "library")]
    pub fn borrowed(locale: Locale, bytes: std::ops::Range<Address>) -> Storage {
        let (Locale::Gpu(gpu), size) = (locale, bytes.end - bytes.start) else {
            return Storage::Borrowed;
        };
        let (memory, line, name) =
            (DeviceMemory::borrowed(gpu, bytes.start, size), SourceLine::NONE, Label::NONE);
        let (turns, mirror) = (Turns::of_all().cloned().unwrap_or_default(), OnceLock::new());
        Storage::Device(DeviceStorage { memory, size, line, name, turns, mirror })
    }

    pub fn start(&self) -> Address {
        match self {
            Storage::Host(storage) => storage.memory.start(),
            Storage::Device(storage) => storage.memory.start(),
            _ => Address::NULL,
        }
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        match self {
            Storage::Host(storage) => storage.memory.bytes().len(),
            Storage::Device(storage) => storage.size,
            _ => 0,
        }
    }

    pub fn locale(&self) -> Locale {
        self.on_device().map_or(Locale::Host, |storage| Locale::Gpu(storage.memory.gpu()))
    }

    #[inline]
    pub fn on_device(&self) -> Option<&DeviceStorage> {
        match self {
            Storage::Device(storage) => Some(storage),
            _ => None,
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if matches!(self, Storage::Host(_) | Storage::Device(_)) {
            diagnostics::trace_storage(None, "free", self);
        }
    }
}

impl Drop for DeviceStorage {
    /// Another task's kernel may be about to have every mirror flushed.
    fn drop(&mut self) {
        self.mirror.get().inspect(|mirror| mirror.retire());
    }
}

impl DeviceStorage {
    /// Where the host can read, or write, the element at a device address.
    #[inline]
    pub fn touch(&self, element: Address, size: usize, is_write: bool) -> Address {
        let offset = element - self.memory.start();
        let ready = self.mirror.get().and_then(|mirror| mirror.lookup(offset, size, is_write));
        ready.unwrap_or_else(|| self.fetch(offset, size, is_write))
    }

    /// As [`DeviceStorage::touch`], and tells the profile. Without a `line`, the array's own stands
    /// in. It is a call of its own so that the usual path saves no registers.
    #[cold]
    #[inline(never)]
    pub fn touch_at(
        &self,
        line: SourceLine,
        element: Address,
        size: usize,
        is_write: bool,
    ) -> Address {
        profile::count_element(line.present().unwrap_or(self.line), self.name, is_write);
        self.touch(element, size, is_write)
    }

    /// Where the host can read, or write, all of `region`: the address of its first element.
    pub fn make_resident(&self, region: &Region, is_write: bool) -> Address {
        let span = region.span();
        if span.is_empty() {
            return region.start;
        }
        self.touch(span.start, span.end - span.start, is_write) + (region.start - span.start)
    }

    /// Keeps an address from [`DeviceStorage::touch`] coherent until it is unpinned.
    pub fn pin(&self, element: Address, size: usize) {
        self.mirror().pin(element, size);
    }

    pub fn unpin(&self, element: Address) {
        self.mirror().unpin(element);
    }

    pub fn is_pinned(&self) -> bool {
        self.mirror.get().is_some_and(|mirror| mirror.is_pinned())
    }

    /// To be called before a kernel or a copy that uses the array is queued.
    #[inline]
    pub fn before_device_access(&self) {
        if let Some(mirror) = self.mirror.get() {
            mirror.flush();
        }
    }

    /// To be called after a kernel or a copy that may write the array is queued.
    #[inline]
    pub fn after_device_write(&self) {
        // A sibling that refills the mirror does not wait for our stream.
        if task::has_siblings() {
            task::wait();
        }
        if let Some(mirror) = self.mirror.get() {
            mirror.invalidate();
        }
    }

    fn mirror(&self) -> &Mirror {
        let memory = &self.memory;
        self.mirror.get_or_init(|| {
            let turns = Arc::clone(&self.turns);
            pointers::register(Mirror::new(
                self.line,
                memory.gpu(),
                memory.start(),
                self.size,
                turns,
            ))
        })
    }

    #[cold]
    #[inline(never)]
    fn fetch(&self, offset: usize, size: usize, is_write: bool) -> Address {
        // Only a program built without checks gets this far with a bad index.
        if offset >= self.size {
            let message = "halt reached - an index into the array made here is out of bounds";
            task::fail(self.line, message);
        }
        self.mirror().access(offset..self.size.min(offset + size), is_write)
    }
}
