//! Constants and arithmetic.

use super::Builder;
use crate::ops::{
    BinaryOp, CastOp, Compare, Constant, FloatPredicate, IntPredicate, MathOp, Op, Poison, Select,
};
use crate::{Attribute, Type, Value};

impl Builder {
    /// The low bits of `value`, as an integer of type `ty`.
    pub fn int(&self, ty: Type, value: i64) -> Value {
        self.value(Constant::NAME, &[], ty, &[("value", Attribute::integer(ty, value))])
    }

    pub fn i64(&self, value: i64) -> Value {
        self.int(Type::i64(), value)
    }

    pub fn i32(&self, value: i32) -> Value {
        self.int(Type::i32(), value.into())
    }

    pub fn bool(&self, value: bool) -> Value {
        self.int(Type::i1(), value.into())
    }

    pub fn float(&self, ty: Type, value: f64) -> Value {
        self.value(Constant::NAME, &[], ty, &[("value", Attribute::float(ty, value))])
    }

    /// A value that is never looked at.
    pub fn poison(&self, ty: Type) -> Value {
        self.make::<Poison>(&[], &[ty]).result()
    }

    pub fn binary(&self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.value(op.name(), &[left, right], left.ty(), &[])
    }

    pub fn add(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Add, left, right)
    }

    pub fn sub(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Subtract, left, right)
    }

    pub fn mul(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Multiply, left, right)
    }

    pub fn and(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::And, left, right)
    }

    pub fn or(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Or, left, right)
    }

    /// This and the next five take unsigned numbers.
    pub fn is_below(&self, left: Value, right: Value) -> Value {
        self.compare(IntPredicate::LessUnsigned, left, right)
    }

    pub fn min(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::MinUnsigned, left, right)
    }

    pub fn max(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::MaxUnsigned, left, right)
    }

    pub fn div(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::DivideUnsigned, left, right)
    }

    pub fn rem(&self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::RemainderUnsigned, left, right)
    }

    pub fn div_ceil(&self, left: Value, right: Value) -> Value {
        self.div(self.add(left, self.sub(right, self.int(right.ty(), 1))), right)
    }

    pub fn equals(&self, value: Value, constant: i64) -> Value {
        self.compare(IntPredicate::Equal, value, self.int(value.ty(), constant))
    }

    /// The low 32 bits of an integer.
    pub fn narrow(&self, value: Value) -> Value {
        self.cast(CastOp::Truncate, value, Type::i32())
    }

    /// An unsigned integer as an `i64`.
    pub fn widen(&self, value: Value) -> Value {
        self.cast(CastOp::ExtendUnsigned, value, Type::i64())
    }

    /// Whether all the `conditions` hold.
    pub fn all(&self, conditions: impl IntoIterator<Item = Value>) -> Value {
        let all = conditions.into_iter().reduce(|all, next| self.and(all, next));
        all.unwrap_or_else(|| self.bool(true))
    }

    pub fn product(&self, factors: &[Value]) -> Value {
        let product = factors.iter().copied().reduce(|all, factor| self.mul(all, factor));
        product.unwrap_or_else(|| self.i64(1))
    }

    /// The positions, in a box of these `extents`, of the point numbered `number` in row-major order.
    pub fn delinearize(&self, mut number: Value, extents: &[Value]) -> Vec<Value> {
        let mut positions = vec![number; extents.len()];
        for dimension in (1..extents.len()).rev() {
            positions[dimension] =
                self.binary(BinaryOp::RemainderUnsigned, number, extents[dimension]);
            number = self.binary(BinaryOp::DivideUnsigned, number, extents[dimension]);
            positions[dimension - 1] = number;
        }
        positions
    }

    /// Flips every bit of an integer, so it also negates an `i1`.
    pub fn not(&self, value: Value) -> Value {
        self.binary(BinaryOp::Xor, value, self.int(value.ty(), -1))
    }

    /// Negates an integer or a float.
    pub fn negate(&self, value: Value) -> Value {
        match value.ty().is_float() {
            true => self.value("arith.negf", &[value], value.ty(), &[]),
            false => self.sub(self.int(value.ty(), 0), value),
        }
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.comparison(Compare::NAME, predicate as i64, [left, right])
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.comparison("arith.cmpf", predicate as i64, [left, right])
    }

    fn comparison(&self, name: &str, predicate: i64, operands: [Value; 2]) -> Value {
        let predicate = Attribute::integer(Type::i64(), predicate);
        self.value(name, &operands, Type::i1(), &[("predicate", predicate)])
    }

    /// Chooses between two values of any one type.
    pub fn select(&self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Select::NAME, &[condition, if_true, if_false], if_true.ty(), &[])
    }

    /// Converts `value`, unless it has that type already.
    pub fn cast(&self, op: CastOp, value: Value, to: Type) -> Value {
        if value.ty() == to { value } else { self.value(op.name(), &[value], to, &[]) }
    }

    pub fn math(&self, op: MathOp, operands: &[Value]) -> Value {
        let is_test = matches!(op, MathOp::IsFinite | MathOp::IsInfinite | MathOp::IsNan);
        self.value(op.name(), operands, if is_test { Type::i1() } else { operands[0].ty() }, &[])
    }
}
