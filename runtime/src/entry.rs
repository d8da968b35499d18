//! The C functions that compiled code and the standard modules call.
//!
//! Each turns its pointers into safe views and calls one of the other modules. Unless it says more,
//! an unsafe one asks only that its pointers be what their names and types say, and that sites and
//! names be constants of the program.
#![allow(unsafe_code, clippy::missing_safety_doc)]

mod arrays;
mod configs;
mod domains;
mod iterators;
mod kernels;
mod loops;
mod objects;
mod pointers;
mod program;
mod strings;
mod tasks;
mod text;
mod transfers;

pub use arrays::*;
pub use configs::*;
pub use domains::*;
pub use iterators::*;
pub use kernels::*;
pub use loops::*;
pub use objects::*;
pub use pointers::*;
pub use program::*;
pub use strings::*;
pub use tasks::*;
pub use text::*;
pub use transfers::*;

/// A pointer and a count as a slice. The pointer of an empty one may be null.
unsafe fn slice<'a, T>(start: *const T, count: i64) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count <= 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count as usize) } }
}
