//! Bounds on what a short program can make the compiler do. `docs/limits.md` lists them.
//!
//! Each is far above real use, and low enough to be reached in seconds.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{Constant, Expr, Name};

use crate::error::{Extent, Failure, Result};

/// Of instantiations that wait for each other.
const DEEPEST: usize = 1000;
/// Of expressions that wait for each other, whether as operands or as defaults.
const DEEPEST_EXPRESSION: usize = 20_000;
/// Of procedures, and again of types, in one program.
const MOST_INSTANCES: usize = 100_000;
/// In one procedure.
const MOST_UNROLLED: u128 = 1 << 16;
/// The components and fields of a type, with theirs.
pub const MOST_PARTS: usize = 1 << 16;
/// Of defaults of generic fields that wait for each other.
pub const DEEPEST_DEFAULT: usize = 100;
/// A type's name grows with each level of an instantiation that never ends.
pub const LONGEST_TYPE_NAME: usize = 10_000;
const LONGEST_PARAM_STRING: usize = 1 << 24;

/// For a new instance of `name` that `depth` others are waiting for.
pub fn check_depth(depth: usize, name: Name, span: Span) -> Result<()> {
    require(depth <= DEEPEST, span, || {
        format!("'{name}' is instantiated more than {DEEPEST} levels deep")
    })
}

/// For a new instance of `name` that comes after `count` others.
pub fn check_count(count: usize, name: Name, span: Span) -> Result<()> {
    require(count < MOST_INSTANCES, span, || {
        format!("'{name}' takes the program past {MOST_INSTANCES} instantiations")
    })
}

pub fn check_length(value: &Expr) -> Result<()> {
    let Some(Constant::String(text) | Constant::Bytes(text)) = value.as_constant() else {
        return Ok(());
    };
    require(text.len() <= LONGEST_PARAM_STRING, value.span, || {
        format!("a param string may have at most {LONGEST_PARAM_STRING} bytes")
    })
}

/// For an expression that `depth` others are waiting for.
pub fn check_nesting(depth: usize, span: Span) -> Result<()> {
    require(depth < DEEPEST_EXPRESSION, span, || {
        format!("this expression depends on itself, or on a chain of {DEEPEST_EXPRESSION} others")
    })
}

/// For the `total` iterations of a procedure's `for param` loops.
pub fn check_unrolled(total: u128, span: Span) -> Result<()> {
    require(total <= MOST_UNROLLED, span, || {
        format!(
            "the 'for param' loops of a procedure may have at most {MOST_UNROLLED} iterations, \
                 not {total}"
        )
    })
}

pub fn require(holds: bool, span: Span, message: impl FnOnce() -> String) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Failure::ending(Extent::Program, Diagnostic::error(span, message())))
    }
}
