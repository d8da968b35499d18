//! What kernels print. They only record values, and the host formats them afterwards.

use std::sync::atomic::AtomicU32;

/// A buffer in device memory. Before a launch, all but `capacity` is zero.
#[repr(C)]
pub struct Log {
    /// The number of pages.
    pub capacity: u32,
    /// How many pages have been asked for, which may be more.
    pub taken: AtomicU32,
    /// How many texts lacked a page.
    pub dropped: AtomicU32,
    pub pages: [Page; 0],
}

/// A text is a chain of pages, which one thread fills. The first speaks for the chain.
#[repr(C)]
pub struct Page {
    /// In a first page: not 0 once the text is whole.
    pub finished: AtomicU32,
    /// In a first page: the number of pieces in the chain.
    pub count: u32,
    /// In a first page: the page that is being filled, or one past the log if there was none left.
    pub last: u32,
    pub next: u32,
    pub pieces: [Piece; Page::PIECES],
}

impl Page {
    /// With these, a page takes 256 bytes.
    pub const PIECES: usize = 15;
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Piece {
    /// A [`PieceKind`], or else the size of the bytes that `value` points at in the host's memory.
    pub tag: i64,
    pub value: u64,
}

/// What a piece's value is. The last four end a text, and say what to do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i64)]
pub enum PieceKind {
    Int = -1,
    Uint = -2,
    Real = -3,
    /// In the host's memory.
    CString = -4,
    /// Eight bytes, which are added as they are.
    Word = -8,
    /// The source line of a `gpuWritef`, whose format and arguments the text holds as words.
    Printf = -9,
    /// The descriptor to write to.
    Print = -5,
    /// The source line of a warning.
    Warn = -6,
    /// The source line of an error that stops the program.
    Fail = -7,
}

impl Piece {
    /// `None` for bytes.
    pub fn kind(self) -> Option<PieceKind> {
        use PieceKind::{CString, Fail, Int, Print, Printf, Real, Uint, Warn, Word};
        [Int, Uint, Real, CString, Word, Printf, Print, Warn, Fail]
            .into_iter()
            .find(|&it| it as i64 == self.tag)
    }
}
