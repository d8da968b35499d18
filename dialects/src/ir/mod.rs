//! The one safe layer over MLIR's C interface.
//!
//! Each thread has one context, which is never freed, so types, attributes, locations and their
//! strings are plain values that last for ever. A handle to an operation, block, region or value
//! is `Copy` too, and cannot leave its thread, but it dies with what it names: collect first, then
//! rewrite, erase last, and keep none across a pass.
#![allow(unsafe_code)]

/// Calls one of MLIR's functions on handles.
macro_rules! mlir {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: handles are live and not null, by this module's rule, and each caller has checked
        // any kind or index that the function requires. Slices outlive the call.
        unsafe { mlir_sys::$function($($argument),*) }
    };
}

/// Defines a `Copy` wrapper that compares by identity.
macro_rules! handle {
    ($(#[$doc:meta])* $handle:ident($raw:ident)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $handle(pub(in crate::ir) mlir_sys::$raw);

        impl PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                self.0.ptr == other.0.ptr
            }
        }

        impl Eq for $handle {}

        impl std::hash::Hash for $handle {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.ptr.hash(state);
            }
        }
    };
    ($(#[$doc:meta])* $handle:ident($raw:ident), nullable) => {
        handle!($(#[$doc])* $handle($raw));

        impl $handle {
            pub(in crate::ir) fn non_null(raw: mlir_sys::$raw) -> Option<Self> {
                (!raw.ptr.is_null()).then_some(Self(raw))
            }
        }
    };
}

/// Implements `Display` and `Debug` with one of MLIR's printers.
macro_rules! printed_by {
    ($handle:ident, $printer:ident) => {
        printed_by!($handle, $printer, Display);
        printed_by!($handle, $printer, Debug);
    };
    ($handle:ident, $printer:ident, $trait:ident) => {
        impl std::fmt::$trait for $handle {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(&super::printed(|sink, to| mlir!($printer(self.0, sink, to))))
            }
        }
    };
}

mod attribute;
mod block;
mod context;
pub mod dwarf;
mod effects;
mod location;
mod module;
mod operation;
mod types;
mod value;

use std::ffi::c_void;

pub use attribute::{Attribute, intern};
pub(crate) use attribute::{AttributeValue, Key, Symbol};
pub use block::{Block, Region};
pub use effects::{Action, DeclaredEffect, Resource};
pub use location::{Location, Position};
use mlir_sys::{MlirStringCallback, MlirStringRef};
pub use module::{Module, SymbolTable};
pub use operation::Operation;
pub(crate) use operation::Recipe;
pub use types::{ArrayType, Type, TypeKind};
pub use value::Value;

fn string_ref(bytes: &(impl AsRef<[u8]> + ?Sized)) -> MlirStringRef {
    let bytes = bytes.as_ref();
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

/// The bytes of a string that the context owns.
fn interned_bytes(string: MlirStringRef) -> &'static [u8] {
    if string.length == 0 {
        return &[];
    }
    // SAFETY: the context never changes or frees its strings.
    unsafe { std::slice::from_raw_parts(string.data.cast(), string.length) }
}

/// Collects what `print` sends to the callback that it is given.
fn printed(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    extern "C" fn append(piece: MlirStringRef, text: *mut c_void) {
        // SAFETY: `text` is the vector below, and `piece` is copied before the callback returns.
        unsafe { &mut *text.cast::<Vec<u8>>() }.extend_from_slice(interned_bytes(piece));
    }
    let mut text = Vec::<u8>::new();
    print(Some(append), (&raw mut text).cast());
    String::from_utf8_lossy(&text).into_owned()
}
