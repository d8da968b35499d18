//! Typed views of operations.
//!
//! A view is an [`Operation`] of a known kind, with named accessors. The `par` operations are
//! documented where they are defined, in `par/*.td`.

mod attributes;
#[macro_use]
mod macros;
mod methods;
mod scalar;
mod views;

use std::ops::{Deref, RangeFrom};

pub use attributes::{
    Assertion, AtomicUpdate, Axis, Bins, CallStep, Capture, DimField, GeometrySetting, Grid,
    GridKind, KernelCheck, LaunchValue, LoopKind, Mapping, MemoryOrder, Obstacle, ObstacleKind,
    Schedule, ScratchArray, ThreadFact, ThreadQuery,
};
pub use scalar::{BinaryOp, CastOp, FastMath, FloatPredicate, IntPredicate, MathOp};
pub use views::*;

use crate::{Operation, SymbolTable, Value};

pub(crate) const SYMBOL_NAME: &str = "sym_name";
pub(crate) const SEGMENT_SIZES: &str = "operandSegmentSizes";

/// A view of one kind of operation.
pub trait Op: Copy + Deref<Target = Operation> {
    const NAME: &str;

    /// The view of `operation`, if it is of this kind.
    fn of(operation: Operation) -> Option<Self>;
}

impl Operation {
    pub fn to<T: Op>(self) -> Option<T> {
        T::of(self)
    }

    pub fn is<T: Op>(self) -> bool {
        self.name() == T::NAME
    }

    /// Every nested operation of one kind, outer ones first.
    pub fn find_all<T: Op>(self) -> Vec<T> {
        self.descendants().into_iter().filter_map(T::of).collect()
    }

    /// The nearest operation of one kind that this one is nested in.
    pub fn enclosing<T: Op>(self) -> Option<T> {
        self.ancestors().skip(1).find_map(T::of)
    }

    pub fn is_llvm(self) -> bool {
        self.name().starts_with("llvm.")
    }

    pub fn is_nvvm(self) -> bool {
        self.name().starts_with("nvvm.")
    }

    pub fn is_serial_loop(self) -> bool {
        self.is::<For>() || self.is::<While>()
    }
}

impl SymbolTable {
    /// The symbol of that name, if it is of this kind.
    pub fn find<T: Op>(&self, name: &str) -> Option<T> {
        self.get(name)?.to()
    }
}

impl Value {
    /// The operation that defines this value, if it is of that kind.
    pub fn defined_by<T: Op>(self) -> Option<T> {
        self.definition()?.to()
    }

    /// The value of an integer constant, sign-extended.
    pub fn as_constant(self) -> Option<i64> {
        self.defined_by::<Constant>()?.integer()
    }
}

/// Which operands an accessor returns: one, or all from some place on.
trait Operands {
    type Output;
    fn pick(self, operands: Vec<Value>) -> Self::Output;
}

impl Operands for usize {
    type Output = Value;
    fn pick(self, operands: Vec<Value>) -> Value {
        operands[self]
    }
}

impl Operands for RangeFrom<usize> {
    type Output = Vec<Value>;
    fn pick(self, mut operands: Vec<Value>) -> Vec<Value> {
        operands.split_off(self.start)
    }
}
