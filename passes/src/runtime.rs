//! What the runtime's entry points mean to a kernel.

use belfry_abi::{PieceKind, Runtime, Subject};
use belfry_dialects::ops::ObstacleKind;

/// What a kernel would lack if it called `entry`.
pub fn obstacle_of(entry: Runtime) -> ObstacleKind {
    match entry.subject() {
        Subject::Strings => ObstacleKind::StringMemory,
        Subject::Objects => ObstacleKind::ObjectMemory,
        Subject::Locales => ObstacleKind::Locale,
        Subject::Format => ObstacleKind::Output,
        Subject::Tasks => ObstacleKind::Tasks,
        _ => ObstacleKind::Runtime,
    }
}

/// A function with which the standard modules build a text, and that has a meaning in a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextCall {
    New,
    /// A kernel's lines are whole, so this changes nothing there.
    ComesFirst,
    /// It takes the text, a pointer and a size.
    Bytes,
    /// It takes the text and one value.
    Piece(PieceKind),
}

impl TextCall {
    pub fn of(symbol: &str) -> Option<Self> {
        Some(match Runtime::of(symbol)? {
            Runtime::TextNew => Self::New,
            Runtime::TextComesFirst => Self::ComesFirst,
            Runtime::TextBytes => Self::Bytes,
            Runtime::TextCString => Self::Piece(PieceKind::CString),
            Runtime::TextInt => Self::Piece(PieceKind::Int),
            Runtime::TextUint => Self::Piece(PieceKind::Uint),
            Runtime::TextReal => Self::Piece(PieceKind::Real),
            Runtime::TextWord => Self::Piece(PieceKind::Word),
            Runtime::TextPrintf => Self::Piece(PieceKind::Printf),
            Runtime::TextPrint => Self::Piece(PieceKind::Print),
            Runtime::TextWarn => Self::Piece(PieceKind::Warn),
            Runtime::TextFail => Self::Piece(PieceKind::Fail),
            _ => return None,
        })
    }
}
