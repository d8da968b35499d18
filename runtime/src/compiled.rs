//! Safe views of the data that compiled code hands over.
//!
//! Each view has one unsafe constructor, whose caller vouches for the compiler's output.
#![allow(unsafe_code)]

mod arguments;
mod footprint;
mod grid;
mod header;
mod parallel_loop;
mod scratch;
mod shape;

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::sync::OnceLock;
use std::{fmt, ptr, slice};

pub use arguments::{Arguments, ArrayCapture, VariableCapture};
pub use footprint::Footprint;
#[cfg(feature = "library")]
pub use header::BorrowedHeader;
pub use header::{Header, OwnedHeader, Slice};
pub use parallel_loop::ParallelLoop;
pub use scratch::ScratchNeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use shape::Shape;

use crate::memory::Address;

/// The running program's kernels and checks.
pub struct Program {
    pub fatbin: Option<&'static [u8]>,
    pub architectures: Label,
    pub has_emulated_kernels: bool,
    pub block_size: u64,
    checks: *const belfry_abi::Check,
    services: *const unsafe extern "C-unwind" fn(*mut u8),
    literals: *mut belfry_abi::Literals,
    globals_shift: *mut usize,
}

// SAFETY: its pointers are to constants, but for the last two, which change before there are tasks.
unsafe impl Send for Program {}
// SAFETY: as above.
unsafe impl Sync for Program {}

static PROGRAM: OnceLock<Program> = OnceLock::new();

impl Program {
    /// # Safety
    /// Everything that `program` points at is constant and lives as long as the process.
    pub unsafe fn register(program: &belfry_abi::Program) {
        // SAFETY: the caller's promise.
        PROGRAM.get_or_init(|| unsafe {
            Program {
                fatbin: program
                    .fatbin_size
                    .as_ref()
                    .map(|&size| slice::from_raw_parts(program.fatbin, size as usize)),
                architectures: Label::new(program.architectures),
                has_emulated_kernels: program.emulated != 0,
                block_size: program.block_size,
                checks: program.checks,
                services: program.services,
                literals: program.literals,
                globals_shift: program.globals_shift,
            }
        });
    }

    pub fn get() -> &'static Program {
        PROGRAM.get().expect("belfry_main registers the program")
    }

    /// The check that a kernel named in its failure record.
    pub fn check(&self, index: u32) -> Check {
        // SAFETY: kernels record only indices of the program's own table.
        unsafe { Check::new(&*self.checks.add(index as usize)) }
    }

    /// # Safety
    /// A kernel has asked for this `service`, with this `payload`.
    pub unsafe fn serve(&self, service: u32, payload: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { (*self.services.add(service as usize))(payload) }
    }

    /// Whether it could tell that there are other nodes.
    pub fn names_nodes(&self) -> bool {
        !self.globals_shift.is_null()
    }

    pub fn shift_globals(&self, shift: usize) {
        // SAFETY: the program has no other task yet.
        unsafe { self.globals_shift.as_mut() }.into_iter().for_each(|it| *it = shift);
    }

    /// `None` unless its kernels follow pointers.
    pub fn literals(&self) -> Option<Literals> {
        (!self.literals.is_null()).then_some(Literals(self.literals))
    }
}

/// The bytes of the program's string literals.
pub struct Literals(*mut belfry_abi::Literals);

impl Literals {
    /// The old copy stays good.
    pub fn move_to(self, allocate: impl FnOnce(usize) -> Address) {
        // SAFETY: the program has no other task yet.
        let belfry_abi::Literals { start, size } = unsafe { &mut *self.0 };
        let copy = allocate(*size as usize);
        copy.copy_from(Address::of(*start), *size as usize);
        crate::cluster::note_moved_literals(Address::of(*start), copy, *size as usize);
        *start = copy.pointer();
    }
}

/// A run-time check in the program's text.
pub struct Check {
    pub line: SourceLine,
    /// `None` for a bounds check.
    pub message: Option<Label>,
    pub value_count: usize,
}

impl Check {
    /// # Safety
    /// The strings of `check` are as [`Label::new`] asks.
    pub unsafe fn new(check: &belfry_abi::Check) -> Check {
        // SAFETY: the caller's promise.
        let (line, message) = unsafe { (Label::new(check.line), Label::new(check.message)) };
        Check { line, message: message.present(), value_count: check.value_count as usize }
    }
}

/// A `file:line`.
pub type SourceLine = Label;

/// A constant string of the program, or none. It is not measured until it is shown.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Label(*const c_char);

// SAFETY: the string is constant.
unsafe impl Send for Label {}
// SAFETY: as above.
unsafe impl Sync for Label {}

impl Label {
    pub const NONE: Label = Label(ptr::null());

    /// # Safety
    /// `text` is null, or a C string that stays unchanged as long as the process lives.
    pub unsafe fn new(text: *const c_char) -> Label {
        Label(text)
    }

    pub fn present(self) -> Option<Label> {
        (!self.0.is_null()).then_some(self)
    }

    /// A number that is quicker to compare than the text. Equal texts may have different ones.
    pub fn identity(self) -> usize {
        self.0.addr()
    }

    pub fn as_c_str(self) -> &'static CStr {
        // SAFETY: the promise made to `new`.
        self.present().map_or(c"", |_| unsafe { CStr::from_ptr(self.0) })
    }

    pub fn text(self) -> Cow<'static, str> {
        self.as_c_str().to_string_lossy()
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Address::of(self.0).serialize(serializer)
    }
}

impl<'a> Deserialize<'a> for Label {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let address = Address::deserialize(deserializer)?;
        Ok(if address.remote_node().is_none() {
            Label(address.pointer().cast())
        } else {
            Label::NONE
        })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text())
    }
}
