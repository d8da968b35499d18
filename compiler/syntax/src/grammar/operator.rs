//! Which tokens are operators, and how tightly they bind.

use crate::ast::{AssignOp, BinaryOp, UnaryOp};
use crate::lexer::Token;

/// From loosest to tightest. Calls, members, `new` and postfix `!` and `?` are tighter still.
///
/// Unlike in C, the bitwise operators bind tighter than `+`, and a sign looser than `*`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Lowest,
    /// `by`, `#`, `align`
    Stride,
    Or,
    And,
    Equality,
    Order,
    Range,
    Sum,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    /// Prefix `+` and `-`
    Sign,
    Product,
    /// Prefix `!` and `~`
    Not,
    /// `reduce`, `scan`, `dmapped`
    Reduce,
    Power,
    Cast,
}

#[derive(Clone, Copy)]
pub enum Infix {
    Binary(BinaryOp),
    Range,
    /// `reduce` or `scan`
    Reduction,
    Cast,
}

pub fn infix(token: Token) -> Option<(Infix, Precedence)> {
    let (op, precedence) = match token {
        Token::By => (BinaryOp::By, Precedence::Stride),
        Token::Hash => (BinaryOp::Count, Precedence::Stride),
        Token::Align => (BinaryOp::Align, Precedence::Stride),
        Token::OrOr => (BinaryOp::Or, Precedence::Or),
        Token::AndAnd => (BinaryOp::And, Precedence::And),
        Token::Equal => (BinaryOp::Equal, Precedence::Equality),
        Token::NotEqual => (BinaryOp::NotEqual, Precedence::Equality),
        Token::Less => (BinaryOp::Less, Precedence::Order),
        Token::LessEqual => (BinaryOp::LessEqual, Precedence::Order),
        Token::Greater => (BinaryOp::Greater, Precedence::Order),
        Token::GreaterEqual => (BinaryOp::GreaterEqual, Precedence::Order),
        Token::DotDot | Token::DotDotLess => return Some((Infix::Range, Precedence::Range)),
        Token::Plus => (BinaryOp::Add, Precedence::Sum),
        Token::Minus => (BinaryOp::Subtract, Precedence::Sum),
        Token::Bar => (BinaryOp::BitOr, Precedence::BitOr),
        Token::Caret => (BinaryOp::BitXor, Precedence::BitXor),
        Token::Ampersand => (BinaryOp::BitAnd, Precedence::BitAnd),
        Token::ShiftLeft => (BinaryOp::ShiftLeft, Precedence::Shift),
        Token::ShiftRight => (BinaryOp::ShiftRight, Precedence::Shift),
        Token::Star => (BinaryOp::Multiply, Precedence::Product),
        Token::Slash => (BinaryOp::Divide, Precedence::Product),
        Token::Percent => (BinaryOp::Remainder, Precedence::Product),
        Token::Reduce | Token::Scan => return Some((Infix::Reduction, Precedence::Reduce)),
        Token::Dmapped => (BinaryOp::Dmapped, Precedence::Reduce),
        Token::StarStar => (BinaryOp::Power, Precedence::Power),
        Token::Colon => return Some((Infix::Cast, Precedence::Cast)),
        _ => return None,
    };
    Some((Infix::Binary(op), precedence))
}

pub fn prefix(token: Token) -> Option<(UnaryOp, Precedence)> {
    match token {
        Token::Plus => Some((UnaryOp::Plus, Precedence::Sign)),
        Token::Minus => Some((UnaryOp::Negate, Precedence::Sign)),
        Token::Bang => Some((UnaryOp::Not, Precedence::Not)),
        Token::Tilde => Some((UnaryOp::BitNot, Precedence::Not)),
        _ => None,
    }
}

/// The operators that may stand before `reduce` and `scan`.
pub fn reducing(token: Token) -> Option<BinaryOp> {
    use BinaryOp::*;
    match infix(token)?.0 {
        Infix::Binary(op @ (Add | Multiply | And | Or | BitAnd | BitOr | BitXor)) => Some(op),
        _ => None,
    }
}

pub fn assignment(token: Token) -> Option<AssignOp> {
    Some(AssignOp::Compound(match token {
        Token::Assign => return Some(AssignOp::Plain),
        Token::Swap => return Some(AssignOp::Swap),
        Token::ReduceAssign => return Some(AssignOp::Reduce),
        Token::PlusAssign => BinaryOp::Add,
        Token::MinusAssign => BinaryOp::Subtract,
        Token::StarAssign => BinaryOp::Multiply,
        Token::SlashAssign => BinaryOp::Divide,
        Token::PercentAssign => BinaryOp::Remainder,
        Token::StarStarAssign => BinaryOp::Power,
        Token::ShiftLeftAssign => BinaryOp::ShiftLeft,
        Token::ShiftRightAssign => BinaryOp::ShiftRight,
        Token::AmpersandAssign => BinaryOp::BitAnd,
        Token::BarAssign => BinaryOp::BitOr,
        Token::CaretAssign => BinaryOp::BitXor,
        Token::AndAndAssign => BinaryOp::And,
        Token::OrOrAssign => BinaryOp::Or,
        _ => return None,
    }))
}

/// Whether a procedure may have this token as its name.
pub fn is_overloadable(token: Token) -> bool {
    match infix(token) {
        Some((Infix::Binary(op), _)) => {
            !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Dmapped)
        }
        Some((other, _)) => matches!(other, Infix::Cast),
        None => {
            prefix(token).is_some() || assignment(token).is_some_and(|op| op != AssignOp::Reduce)
        }
    }
}
