//! The runtime's entry points, as the IR declares them.

use belfry_abi::{Runtime, Scalar};

use crate::Type;
use crate::ops::Function;

impl Type {
    /// The types of the parameters of `entry`, and of its result if it has one.
    pub fn signature_of(entry: Runtime) -> (Vec<Type>, Vec<Type>) {
        let of = |scalar: &Scalar| match scalar {
            Scalar::Int32 => Type::i32(),
            Scalar::Int64 => Type::i64(),
            Scalar::Real => Type::f64(),
            Scalar::Pointer => Type::pointer(),
        };
        let result = entry.returns().scalar();
        (entry.parameters().iter().map(of).collect(), result.iter().map(of).collect())
    }
}

impl Function {
    /// The entry point that this declares, if any.
    pub fn runtime_entry(self) -> Option<Runtime> {
        Runtime::of(self.symbol()).filter(|_| self.is_extern())
    }
}
