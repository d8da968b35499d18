//! The line that this thread is resolving, for the report of a fault in the compiler.

use std::cell::Cell;

use ustr::Ustr;

use crate::Position;

thread_local! {
    static LINE: Cell<Option<(Ustr, u32)>> = const { Cell::new(None) };
}

/// Makes a position the current one, for as long as it lives.
pub struct Progress {
    outer: Option<(Ustr, u32)>,
}

impl Progress {
    pub fn at(position: Position) -> Self {
        Self { outer: LINE.replace(Some((position.file.into(), position.line))) }
    }

    pub fn current() -> Option<Position<'static>> {
        LINE.get().map(|(file, line)| Position { file: file.as_str(), line, column: 1 })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        LINE.set(self.outer);
    }
}
