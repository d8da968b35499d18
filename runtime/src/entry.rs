//! The C functions that compiled code and the standard modules call.
//!
//! Each is listed in the table of `belfry_abi`, turns its pointers into safe views, and calls one of
//! the other modules. Unless it says more, an unsafe one asks only that its pointers be what their
//! names and types say, and that source lines and names be constants of the program.
#![allow(unsafe_code, clippy::missing_safety_doc)]
// This finds a function that the table of entry points lacks, since only those are exported.
#![deny(unreachable_pub)]

mod arrays;
mod atomics;
mod casts;
mod characters;
mod configs;
mod diagnostics;
mod distributions;
mod domains;
mod emulation;
mod format;
mod gpus;
mod iterators;
mod locales;
mod loops;
mod nodes;
mod objects;
mod pointers;
mod program;
mod signatures;
mod strings;
mod tasks;
mod text;
mod time;
mod transfers;
mod writers;

use std::borrow::Cow;

use crate::memory::Address;
pub use crate::text::Text;

/// Exports each function that the table lists, from the file that it names.
macro_rules! export {
    ($($subject:ident in $file:ident {
        $($variant:ident = $symbol:ident $parameters:tt $(-> $result:tt)?: $effects:tt;)*
    })*) => {$($(
        pub use $file::$symbol;
        signatures::check!($symbol $parameters $(-> $result)?);
    )*)*};
}
belfry_abi::entry_points!(export);
pub(crate) use text::forget_unfinished_text;

/// A pointer and a count as a slice. The pointer of an empty one may be null.
unsafe fn slice<'a, T>(start: *const T, count: i64) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count <= 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count as usize) } }
}

/// The same where they may be on another node.
unsafe fn elements<'a, T: Copy>(start: *const T, count: i64) -> Cow<'a, [T]> {
    if count <= 0 || Address::of(start).remote_node().is_none() {
        // SAFETY: the caller's promise.
        return Cow::Borrowed(unsafe { slice(start, count) });
    }
    let bytes = crate::cluster::fetch_bytes(Address::of(start), count as usize * size_of::<T>());
    // SAFETY: those are the bytes of that many.
    bytes
        .chunks(size_of::<T>())
        .map(|it| unsafe { it.as_ptr().cast::<T>().read_unaligned() })
        .collect()
}
