//! Arithmetic on `param`s, with the results that the same operations have at run time.

use std::cmp::Ordering;

use belfry_typed::{BinaryOp, Comparison, Constant, Type, UnaryOp};

/// `None` where the result is not a `param`.
pub fn convert(constant: Constant, to: &Type) -> Option<Constant> {
    Some(match (constant, to) {
        (Constant::Bool(value), _) => return convert(Constant::Int(value.into()), to),
        (Constant::Int(value), Type::Bool) => Constant::Bool(value != 0),
        (Constant::Int(value), Type::Int(int)) => Constant::Int(int.wrap(value)),
        (Constant::Int(value), Type::Enum(_)) => Constant::Int(value),
        (Constant::Int(value), Type::Real(32)) => Constant::real((value as f32).into()),
        (Constant::Int(value), &Type::Real(width)) => Constant::real(rounded(value as f64, width)),
        (Constant::Real(bits), Type::Bool) => Constant::Bool(f64::from_bits(bits) != 0.0),
        (Constant::Real(bits), Type::Int(int)) => {
            Constant::Int(int.wrap(f64::from_bits(bits) as i128))
        }
        (Constant::Real(bits), &Type::Real(width)) => {
            Constant::real(rounded(f64::from_bits(bits), width))
        }
        (Constant::String(_), Type::Pointer(_)) => constant,
        _ => return None,
    })
}

/// The nearest real of this `width`.
pub fn rounded(value: f64, width: u8) -> f64 {
    match width {
        16 => {
            // It has 11 significant bits, or fewer below 2 ** -14.
            let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).clamp(-14, 16);
            let step = 2_f64.powi(exponent - 10);
            let nearest = (value / step).round_ties_even() * step;
            if nearest.abs() > 65504.0 { value * f64::INFINITY } else { nearest }
        }
        32 => (value as f32).into(),
        _ => value,
    }
}

pub fn unary(op: UnaryOp, operand: Constant, ty: &Type) -> Option<Constant> {
    let exact = match (op, operand) {
        (UnaryOp::Negate, Constant::Int(value)) => Constant::Int(-value),
        (UnaryOp::Negate, Constant::Real(bits)) => Constant::real(-f64::from_bits(bits)),
        (UnaryOp::Not, Constant::Int(value)) => Constant::Int(!value),
        (UnaryOp::Not, Constant::Bool(value)) => Constant::Bool(!value),
        _ => return None,
    };
    convert(exact, ty)
}

/// `ty` is the type of `left`. `None` for a division by zero or a shift that is out of range.
pub fn binary(op: BinaryOp, left: Constant, right: Constant, ty: &Type) -> Option<Constant> {
    let exact = match (op, left, right) {
        (BinaryOp::Compare(comparison), ..) => {
            return Some(Constant::Bool(compare(comparison, left, right)));
        }
        (_, Constant::Bool(left), Constant::Bool(right)) => {
            Constant::Int(integer(op, left.into(), right.into(), 1)?)
        }
        (_, Constant::Int(left), Constant::Int(right)) => {
            let Type::Int(int) = ty else { return None };
            Constant::Int(integer(op, left, right, int.bits)?)
        }
        (_, Constant::Real(left), Constant::Real(right)) => {
            Constant::real(real(op, f64::from_bits(left), f64::from_bits(right))?)
        }
        _ => return None,
    };
    convert(exact, ty)
}

pub fn power(base: Constant, exponent: Constant, ty: &Type) -> Option<Constant> {
    let exact = match (base, exponent) {
        (Constant::Int(base), Constant::Int(exponent)) => {
            Constant::Int(base.wrapping_pow(exponent.try_into().ok()?))
        }
        (Constant::Real(base), Constant::Real(exponent)) => {
            Constant::real(f64::from_bits(base).powf(f64::from_bits(exponent)))
        }
        _ => return None,
    };
    convert(exact, ty)
}

pub fn square_root(operand: Constant, ty: &Type) -> Option<Constant> {
    let Constant::Real(bits) = operand else { return None };
    convert(Constant::real(f64::from_bits(bits).sqrt()), ty)
}

/// The same bits as a `to`, between a real and an unsigned integer.
pub fn reinterpret(operand: Constant, to: &Type) -> Option<Constant> {
    Some(match (operand, to) {
        (Constant::Int(bits), Type::Real(64)) => Constant::Real(bits as u64),
        (Constant::Int(bits), Type::Real(32)) => Constant::real(f32::from_bits(bits as u32).into()),
        (Constant::Real(bits), Type::Int(int)) => Constant::Int(int.wrap(match int.bits {
            64 => bits.into(),
            32 => (f64::from_bits(bits) as f32).to_bits().into(),
            _ => return None,
        })),
        _ => return None,
    })
}

/// What casting the finite `value` to a string gives: six significant digits.
pub fn real_text(value: f64) -> String {
    let rounded = format!("{value:.5e}");
    let (digits, exponent) = rounded.split_once('e').expect("the format has an exponent");
    match exponent.parse().expect("that is a number") {
        -4..6 => format!("{:?}", rounded.parse::<f64>().expect("it is a number")),
        exponent => {
            format!("{}e{exponent:+03}", digits.trim_end_matches('0').trim_end_matches('.'))
        }
    }
}

pub fn compare(comparison: Comparison, left: Constant, right: Constant) -> bool {
    let order = match (left, right) {
        (Constant::Bool(left), Constant::Bool(right)) => Some(left.cmp(&right)),
        (Constant::Int(left), Constant::Int(right)) => Some(left.cmp(&right)),
        (Constant::Real(left), Constant::Real(right)) => {
            f64::from_bits(left).partial_cmp(&f64::from_bits(right))
        }
        (Constant::String(left), Constant::String(right)) => {
            Some(left.as_str().cmp(right.as_str()))
        }
        _ => (left == right).then_some(Ordering::Equal),
    };
    match comparison {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => !order.is_some_and(Ordering::is_eq),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterEqual => order.is_some_and(Ordering::is_ge),
    }
}

fn integer(op: BinaryOp, left: i128, right: i128, bits: u8) -> Option<i128> {
    let shift = (0..bits.into()).contains(&right).then_some(right as u32);
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => Some(left.wrapping_mul(right)),
        BinaryOp::Divide => left.checked_div(right),
        BinaryOp::Remainder => left.checked_rem(right),
        BinaryOp::ShiftLeft => shift.map(|shift| left << shift),
        BinaryOp::ShiftRight => shift.map(|shift| left >> shift),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::Compare(_) => None,
    }
}

fn real(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => Some(left * right),
        BinaryOp::Divide => Some(left / right),
        BinaryOp::Remainder => Some(left % right),
        _ => None,
    }
}
