//! Arithmetic. MLIR's integers have no sign, so Chapel's type picks the operation.

use belfry_dialects::ops::{BinaryOp as Arith, CastOp, FloatPredicate, IntPredicate};
use belfry_dialects::{Builder, Value};
use belfry_typed::{BinaryOp, Comparison, Type, TypeId, UnaryOp};

use crate::body::Body;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
    Pointer,
}

impl Body<'_, '_> {
    fn kind(&self, ty: TypeId) -> Kind {
        match self.program.types[ty] {
            Type::Int(int) if int.signed => Kind::Signed,
            Type::Real(_) => Kind::Float,
            Type::Pointer(_) | Type::Class(_) | Type::Nil => Kind::Pointer,
            _ => Kind::Unsigned,
        }
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        match op {
            UnaryOp::Negate => self.b.negate(operand),
            UnaryOp::Not => self.b.not(operand),
        }
    }

    /// `ty` is the type of `left`.
    pub fn binary(&mut self, op: BinaryOp, ty: TypeId, [left, mut right]: [Value; 2]) -> Value {
        let kind = self.kind(ty);
        let pick = |signed, unsigned, float| match kind {
            Kind::Signed => signed,
            Kind::Float => float,
            Kind::Unsigned | Kind::Pointer => unsigned,
        };
        let arith = match op {
            BinaryOp::Compare(comparison) => return self.compare(comparison, kind, left, right),
            BinaryOp::Add => pick(Arith::Add, Arith::Add, Arith::AddFloat),
            BinaryOp::Subtract => pick(Arith::Subtract, Arith::Subtract, Arith::SubtractFloat),
            BinaryOp::Multiply => pick(Arith::Multiply, Arith::Multiply, Arith::MultiplyFloat),
            BinaryOp::Divide => {
                pick(Arith::DivideSigned, Arith::DivideUnsigned, Arith::DivideFloat)
            }
            BinaryOp::Remainder => {
                pick(Arith::RemainderSigned, Arith::RemainderUnsigned, Arith::RemainderFloat)
            }
            BinaryOp::ShiftLeft => Arith::ShiftLeft,
            BinaryOp::ShiftRight if kind == Kind::Signed => Arith::ShiftRightSigned,
            BinaryOp::ShiftRight => Arith::ShiftRightUnsigned,
            BinaryOp::And => Arith::And,
            BinaryOp::Or => Arith::Or,
            BinaryOp::Xor => Arith::Xor,
        };
        match op {
            BinaryOp::Divide if kind != Kind::Float => {
                self.check_division(kind, left, right, "Attempt to divide by zero")
            }
            BinaryOp::Remainder if kind != Kind::Float => {
                self.check_division(kind, left, right, "Attempt to compute a modulus by zero")
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => right = self.shift_amount(right, left),
            _ => {}
        }
        self.b.binary(arith, left, right)
    }

    /// Either fault would otherwise be a signal on the host and a wrong number on a GPU.
    fn check_division(&mut self, kind: Kind, dividend: Value, divisor: Value, by_zero: &str) {
        let may_be = |number| divisor.as_constant().is_none_or(|divisor| divisor == number);
        let is_not = |b: Builder, value: Value, number| {
            b.compare(IntPredicate::NotEqual, value, b.int(value.ty(), number))
        };
        if may_be(0) {
            self.check(|b| is_not(b, divisor, 0), by_zero, &[]);
        }
        if kind == Kind::Signed && may_be(-1) {
            let least = i64::MIN >> (64 - dividend.ty().integer_width().unwrap_or(64));
            self.check(
                |b| b.or(is_not(b, divisor, -1), is_not(b, dividend, least)),
                "integer division overflows",
                &[],
            );
        }
    }

    fn shift_amount(&mut self, amount: Value, shifted: Value) -> Value {
        let bits = shifted.ty().integer_width().map_or(0, i64::from);
        if amount.as_constant().is_none_or(|amount| !(0..bits).contains(&amount)) {
            let message = format!("cannot shift a {bits}-bit integer by {{}} bits");
            self.check(
                |b| b.compare(IntPredicate::LessUnsigned, amount, b.i64(bits)),
                &message,
                &[amount],
            );
        }
        self.b.cast(CastOp::Truncate, amount, shifted.ty())
    }

    fn compare(&mut self, comparison: Comparison, kind: Kind, left: Value, right: Value) -> Value {
        use {FloatPredicate as Float, IntPredicate as Int};
        let (signed, unsigned, float) = match comparison {
            Comparison::Equal => (Int::Equal, Int::Equal, Float::Equal),
            Comparison::NotEqual => (Int::NotEqual, Int::NotEqual, Float::NotEqual),
            Comparison::Less => (Int::LessSigned, Int::LessUnsigned, Float::Less),
            Comparison::LessEqual => {
                (Int::LessOrEqualSigned, Int::LessOrEqualUnsigned, Float::LessOrEqual)
            }
            Comparison::Greater => (Int::GreaterSigned, Int::GreaterUnsigned, Float::Greater),
            Comparison::GreaterEqual => {
                (Int::GreaterOrEqualSigned, Int::GreaterOrEqualUnsigned, Float::GreaterOrEqual)
            }
        };
        let as_integer =
            |pointer| self.b.cast(CastOp::PointerToInt, pointer, belfry_dialects::Type::i64());
        match kind {
            Kind::Signed => self.b.compare(signed, left, right),
            Kind::Unsigned => self.b.compare(unsigned, left, right),
            Kind::Float => self.b.compare_floats(float, left, right),
            Kind::Pointer => self.b.compare(unsigned, as_integer(left), as_integer(right)),
        }
    }

    pub fn convert(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        let (source, target) = (self.kind(from), self.unit.ty(to));
        if source == Kind::Pointer && self.kind(to) != Kind::Pointer {
            let number = self.b.cast(CastOp::PointerToInt, value, self.unit.ty(TypeId::UINT));
            return self.convert(number, TypeId::UINT, to);
        }
        if to == TypeId::BOOL && from != to {
            let zero = if source == Kind::Float {
                self.b.float(value.ty(), 0.0)
            } else {
                self.b.int(value.ty(), 0)
            };
            return self.compare(Comparison::NotEqual, source, value, zero);
        }
        let cast = match (source, self.kind(to)) {
            (_, Kind::Pointer) => CastOp::IntToPointer,
            (Kind::Float, Kind::Float)
                if value.ty().scalar_bits() < self.unit.ty(to).scalar_bits() =>
            {
                CastOp::ExtendFloat
            }
            (Kind::Float, Kind::Float) => CastOp::TruncateFloat,
            (Kind::Float, Kind::Signed) => CastOp::FloatToSigned,
            (Kind::Float, _) => CastOp::FloatToUnsigned,
            (Kind::Signed, Kind::Float) => CastOp::SignedToFloat,
            (_, Kind::Float) => CastOp::UnsignedToFloat,
            _ if target.integer_width() < value.ty().integer_width() => CastOp::Truncate,
            (Kind::Signed, _) => CastOp::ExtendSigned,
            _ => CastOp::ExtendUnsigned,
        };
        self.b.cast(cast, value, target)
    }
}
