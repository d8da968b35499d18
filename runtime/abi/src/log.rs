//! What kernels print. They only record values, and the host formats them.

use std::sync::atomic::AtomicU32;

/// In device memory. Its counts go on from one launch to the next, and wrap.
#[repr(C)]
pub struct Log {
    /// How many texts have begun, which gives each its number.
    pub texts: AtomicU32,
    /// Likewise for pieces. Piece `n` goes in slot `n % capacity`, once the host has emptied that.
    pub pieces: AtomicU32,
    /// The number of slots, which is a power of two.
    pub capacity: u32,
    pub ring: *mut Ring,
}

/// In host memory that kernels can reach. The host reads it while they run, in order.
#[repr(C)]
pub struct Ring {
    /// How many pieces the host is done with.
    pub shown: AtomicU32,
    pub slots: [Slot; 0],
}

#[repr(C)]
pub struct Slot {
    /// One more than the piece's number. It is written last.
    pub stamp: AtomicU32,
    pub text: u32,
    pub piece: Piece,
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

impl PieceKind {
    pub fn ends_text(self) -> bool {
        matches!(self, Self::Printf | Self::Print | Self::Warn | Self::Fail)
    }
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
