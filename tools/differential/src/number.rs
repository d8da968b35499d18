//! Chapel's numbers, as far as every correct compiler must agree about them.
//!
//! A real counts sixteenths, and an operation that would have to round is invalid. So neither a
//! fused multiply-add nor the order of a sum can change a result. A signed overflow is invalid too.

use crate::interpret::Stop;

pub type Number = i128;

/// The real 1.0.
const ONE: Number = 16;

/// With its width in bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(u32),
    Uint(u32),
    Real(u32),
}

pub const INT: Scalar = Scalar::Int(64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Scalar {
    pub fn bits(self) -> u32 {
        let (Self::Int(bits) | Self::Uint(bits) | Self::Real(bits)) = self;
        bits
    }

    pub fn is_real(self) -> bool {
        matches!(self, Self::Real(_))
    }

    pub fn one(self) -> Number {
        if self.is_real() { ONE } else { 1 }
    }

    pub fn apply(self, operator: Operator, left: Number, right: Number) -> Result<Number, Stop> {
        use Operator::*;
        let result = match operator {
            Add => left + right,
            Subtract => left - right,
            Multiply if !self.is_real() => left.wrapping_mul(right),
            Multiply if left * right % ONE == 0 => left * right / ONE,
            Multiply => return Err(Stop::Number),
            Divide => self.divide(left * self.one(), right)?,
            Remainder => left - right * self.exact(self.divide(left, right)?)?,
            Min => left.min(right),
            Max => left.max(right),
            And => left & right,
            Or => left | right,
            Xor => left ^ right,
            ShiftLeft | ShiftRight if !(0..self.bits().into()).contains(&right) => {
                return Err(Stop::Number);
            }
            ShiftLeft => left << right,
            ShiftRight => left >> right,
        };
        match self {
            Self::Uint(_) => Ok(self.wrap(result)),
            _ => self.exact(result),
        }
    }

    pub fn cast(self, value: Number, from: Self) -> Result<Number, Stop> {
        match (from.is_real(), self.is_real()) {
            (true, true) => self.exact(value),
            (true, false) => self.exact(value / ONE),
            (false, true) => self.exact(value * ONE),
            (false, false) => Ok(self.wrap(value)),
        }
    }

    fn divide(self, dividend: Number, divisor: Number) -> Result<Number, Stop> {
        let quotient = dividend.checked_div(divisor);
        quotient.filter(|it| !self.is_real() || it * divisor == dividend).ok_or(Stop::Number)
    }

    /// What a reduction starts from. An infinity is just outside the exact range.
    pub fn identity(self, operator: Operator) -> Number {
        let ((least, most), beyond) = (self.range(), Number::from(self.is_real()));
        match operator {
            Operator::Min => most + beyond,
            Operator::Max => least - beyond,
            Operator::And => self.wrap(-1),
            _ => 0,
        }
    }

    pub fn exact(self, value: Number) -> Result<Number, Stop> {
        let (least, most) = self.range();
        (least..=most).contains(&value).then_some(value).ok_or(Stop::Number)
    }

    fn wrap(self, value: Number) -> Number {
        let (least, most) = self.range();
        (value.wrapping_sub(least) & (most - least)) + least
    }

    fn range(self) -> (Number, Number) {
        let signed = |digits: u32| ((-1i64 << digits).into(), (!(-1i64 << digits)).into());
        match self {
            Self::Int(bits) => signed(bits - 1),
            Self::Uint(bits) => (0, (u64::MAX >> (64 - bits)).into()),
            Self::Real(32) => signed(f32::MANTISSA_DIGITS),
            Self::Real(_) => signed(f64::MANTISSA_DIGITS),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::Scalar::*;
    use super::*;

    #[test]
    fn only_unsigned_arithmetic_and_casts_wrap() {
        assert_eq!(Uint(8).apply(Subtract, 1, 2), Ok(255));
        assert_eq!(Uint(64).apply(Multiply, u64::MAX.into(), u64::MAX.into()), Ok(1));
        assert_eq!(Int(8).cast(200, INT), Ok(-56));
        assert_eq!(Int(8).apply(Add, 127, 1), Err(Stop::Number));
        assert_eq!(Int(8).apply(Remainder, -128, -1), Err(Stop::Number));
    }

    #[test]
    fn division_truncates_integers_and_never_rounds_reals() {
        assert_eq!([Divide, Remainder].map(|it| INT.apply(it, -7, 2)), [Ok(-3), Ok(-1)]);
        assert_eq!(Real(64).apply(Divide, ONE, 4 * ONE), Ok(ONE / 4));
        assert_eq!(Real(64).apply(Divide, ONE, 3 * ONE), Err(Stop::Number));
        assert_eq!(Real(32).cast(1 << 24, INT), Err(Stop::Number));
    }
}
