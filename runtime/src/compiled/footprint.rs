//! The elements of one array that a loop uses.

use belfry_abi::Reach;

use super::{Header, SourceLine};
use crate::cluster::headers;

/// The fields are those of [`belfry_abi::Footprint`].
pub struct Footprint<'a> {
    pub array: Header<'a>,
    pub is_read: bool,
    pub is_written: bool,
    pub is_filled: bool,
    pub may_copy: bool,
    pub may_use_fluff: bool,
    pub is_dense: bool,
    pub reaches: &'a [Reach],
}

impl<'a> Footprint<'a> {
    /// # Safety
    /// `given` is as compiled code wrote it, and its array is live during `'a`.
    pub unsafe fn new(line: SourceLine, given: &'a belfry_abi::Footprint) -> Footprint<'a> {
        // SAFETY: the caller's promise.
        let array = unsafe { Header::new(headers::in_reach(line, given.array)) };
        array.require_elements(line);
        let [is_read, is_written, is_filled, may_copy, may_use_fluff, is_dense] = [
            given.is_read,
            given.is_written,
            given.is_filled,
            given.may_copy,
            given.may_use_fluff,
            given.is_dense,
        ]
        .map(|it| it != 0);
        Footprint {
            array,
            is_read,
            is_written,
            is_filled,
            may_copy,
            may_use_fluff,
            is_dense,
            reaches: &given.reaches[..array.dims.len()],
        }
    }
}
