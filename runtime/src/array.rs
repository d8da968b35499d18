//! Arrays: where their elements are kept, and how they move.

pub mod host_storage;
pub mod list;
mod mirror;
mod region;
pub mod resizing;
mod room;
mod slices;
mod storage;
mod transfer;
mod turns;

use std::collections::BTreeMap;
use std::sync::Mutex;

use belfry_abi::{Array, Dim};

pub use mirror::Mirror;
pub use region::Region;
pub use room::Room;
pub use slices::Slices;
pub use storage::{DeviceStorage, Storage};
pub use transfer::transfer;
pub use turns::{Turn, Turns, User};

use crate::compiled::{Header, Label, SourceLine};
use crate::diagnostics::{self, Event};
use crate::distribution::Handling;
use crate::leaks::{self, Kind};
use crate::lock::lock;
use crate::memory::{Address, HostMemory};
use crate::task::{self, Locale};

/// What the program says about a new array.
pub struct Declaration<'a> {
    pub line: SourceLine,
    pub name: Label,
    pub element_size: usize,
    pub dims: &'a [Dim],
    pub is_zeroed: bool,
    /// Whether a kernel may come upon it, even if it is the host's.
    pub is_unified: bool,
}

/// A row-major array on the task's locale.
pub fn create(declaration: &Declaration) -> *mut Array {
    let size = declaration.size();
    let mut dims = declaration.dims.to_vec();
    let mut pitch = 1_i64;
    for dim in dims.iter_mut().rev() {
        dim.pitch = pitch;
        // Only an empty array, whose pitches are never used, can wrap.
        pitch = pitch.wrapping_mul(dim.count);
    }
    if declaration.is_zeroed && dims.iter().all(|dim| dim.count > 0) {
        diagnostics::record_launch(declaration.line, Event::InitializerLaunch);
    }
    let storage = Storage::new(declaration, size);
    diagnostics::trace_storage(Some(declaration.line), "allocate", &storage);
    let array = Header::create(storage, declaration.element_size, &dims);
    leaks::note(array, declaration.line, Kind::Array, size)
}

/// An empty array on the task's locale, which lasts for good and must not be changed.
pub fn blank(rank: usize) -> *mut Array {
    static MADE: Mutex<BTreeMap<(i64, usize), Address>> = Mutex::new(BTreeMap::new());
    let make = || {
        let (line, name, dims) = (SourceLine::NONE, Label::NONE, &vec![list::dim(0); rank]);
        let empty =
            Declaration { line, name, element_size: 0, dims, is_zeroed: false, is_unified: false };
        Address::of(Header::create(Storage::new(&empty, 0), 0, dims))
    };
    lock(&MADE).entry((task::locale().sublocale(), rank)).or_insert_with(make).pointer().cast()
}

/// Assigns one array to another of the same shape.
pub fn copy(line: SourceLine, to: Header, from: Header, handling: Handling) {
    if !to.has_shape_of(from) {
        let (to, from) = (shape(to.dims), shape(from.dims));
        let message =
            format_args!("halt reached - cannot assign {from} elements to an array of {to}");
        task::fail(line, message);
    }
    [to, from].iter().for_each(|side| side.require_elements(line));
    let target = to.region();
    if target.size() == 0 {
        return;
    }
    if to.is_elsewhere() || from.is_elsewhere() {
        return crate::distribution::copy(line, to, from, handling);
    }
    diagnostics::record_copy(line, to.locale, from.locale, target.size());
    for storage in [from, to].into_iter().filter_map(Header::device_storage) {
        storage.before_device_access();
    }
    for (own, other) in [(to, from), (from, to)] {
        if let (Storage::Host(storage), Locale::Gpu(gpu)) = (own.storage(), other.locale) {
            storage.before_copy(gpu, target.size());
        }
    }
    transfer(line, target, from.region());
    if let Some(storage) = to.device_storage() {
        storage.after_device_write();
    }
}

/// Exchanges the values of two arrays of one shape, by way of the host.
pub fn swap(line: SourceLine, a: Header, b: Header) {
    let saved = HostMemory::scratch(line, a.region().size());
    let saved = a.region().packed_at(Locale::Host, saved.start());
    a.device_storage().inspect(|storage| storage.before_device_access());
    transfer(line, saved, a.region());
    copy(line, a, b, Handling::Bits);
    diagnostics::record_copy(line, b.locale, a.locale, saved.size());
    transfer(line, b.region(), saved);
    b.device_storage().inspect(|storage| storage.after_device_write());
}

impl Declaration<'_> {
    /// In bytes.
    pub fn size(&self) -> usize {
        let has_wrapped =
            |dim: &Dim| dim.count < 0 || (dim.low, dim.high, dim.count) == (i64::MIN, i64::MAX, 0);
        if self.dims.iter().any(has_wrapped) {
            task::fail(
                self.line,
                format_args!("{self} is too large: an int cannot count its elements"),
            );
        }
        if self.dims.iter().any(|dim| dim.count == 0) {
            return 0;
        }
        let mut counts = self.dims.iter().map(|dim| dim.count);
        let size = counts.try_fold(self.element_size as i64, i64::checked_mul);
        size.unwrap_or_else(|| {
            let (shape, each) = (shape(self.dims), self.element_size);
            let message = format_args!("{self} is too large: {shape} elements of {each} bytes");
            task::fail(self.line, message)
        }) as usize
    }
}

impl std::fmt::Display for Declaration<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &*self.name.text() {
            "" => write!(formatter, "an array"),
            name => write!(formatter, "array '{name}'"),
        }
    }
}

fn shape(dims: &[Dim]) -> String {
    dims.iter().map(|dim| dim.count.to_string()).collect::<Vec<_>>().join(" x ")
}
