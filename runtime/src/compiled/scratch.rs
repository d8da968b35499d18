//! How much memory the arrays take that each thread of a kernel makes.

use std::{fmt, slice};

use belfry_abi::{SCRATCH_ALIGNMENT, Scratch};

use super::{Arguments, Label, SourceLine};
use crate::memory::Bytes;

/// What one thread needs in one launch.
pub struct ScratchNeed {
    pub bytes: u64,
    /// The array that takes most, and where it is made.
    largest: Label,
    pub line: SourceLine,
}

impl Arguments {
    /// `None` if the kernel makes no arrays.
    pub fn scratch_need(&self) -> Option<ScratchNeed> {
        let grid = self.of.grid();
        // SAFETY: it is the compiler's table.
        let table = || unsafe { slice::from_raw_parts(grid.scratch, grid.scratch_count as usize) };
        let arrays = (grid.scratch_count > 0).then(table)?;
        let bytes = |array: &Scratch| {
            let bytes = (self.read(&array.room) as u64).saturating_mul(array.element_size);
            bytes.checked_next_multiple_of(SCRATCH_ALIGNMENT).unwrap_or(u64::MAX)
        };
        let largest = arrays.iter().rev().max_by_key(|it| bytes(it))?;
        let bytes = arrays.iter().map(bytes).fold(0, u64::saturating_add);
        Some(ScratchNeed { bytes, largest: Label(largest.name), line: Label(largest.line) })
    }
}

impl fmt::Display for ScratchNeed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bytes = Bytes(self.bytes);
        match &*self.largest.text() {
            "" => write!(formatter, "this loop's own arrays take {bytes} for each thread"),
            name => write!(
                formatter,
                "this loop's own arrays, such as '{name}', take {bytes} for each thread"
            ),
        }
    }
}
