//! Arithmetic on a loop's extents and positions.

use belfry_dialects::ops::BinaryOp;
use belfry_dialects::{Builder, Value};

pub fn product(b: &Builder, factors: &[Value]) -> Value {
    factors.iter().copied().reduce(|all, factor| b.mul(all, factor)).unwrap_or_else(|| b.i64(1))
}

/// The positions of the iteration numbered `number` in row-major order.
pub fn delinearize(b: &Builder, mut number: Value, extents: &[Value]) -> Vec<Value> {
    let mut positions = vec![number; extents.len()];
    for dimension in (1..extents.len()).rev() {
        positions[dimension] = b.binary(BinaryOp::RemainderUnsigned, number, extents[dimension]);
        number = b.binary(BinaryOp::DivideUnsigned, number, extents[dimension]);
        positions[dimension - 1] = number;
    }
    positions
}
