//! The arithmetic behind Chapel's `BigInteger` module. `BigIntegerDigits.chpl` is the other side.

#![allow(unsafe_code, reason = "the entry points have fixed names")]

mod arithmetic;
mod primes;
mod sequences;
mod text;

use belfry_parcel::Parcel;
use dashu_int::ops::{DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

/// The error is the message with which the program halts.
type Outcome<T> = Result<T, &'static str>;

/// With no digits its value is `small`. Otherwise `small` has its sign.
#[repr(C)]
pub struct Number {
    small: i64,
    digits: Parcel<u64>,
}

impl Number {
    fn get(&self) -> IBig {
        if self.digits.is_empty() {
            return self.small.into();
        }
        IBig::from_sign_words(Sign::from(self.small < 0), &self.digits)
    }

    /// For a number that has no digits yet.
    fn set(&mut self, value: &IBig) {
        self.small = i64::try_from(value).unwrap_or_else(|_| {
            let (sign, digits) = value.as_sign_words();
            self.digits.set(digits);
            if sign == Sign::Negative { -1 } else { 1 }
        });
    }
}

/// Operands and results that `operation` does not have are zero. `failure` stays empty on success.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_bigint_compute(
    operation: &Parcel<u8>,
    a: &Number,
    b: &Number,
    c: &Number,
    first: &mut Number,
    second: &mut Number,
    failure: &mut Parcel<u8>,
) {
    match compute(operation, a.get(), b.get(), c.get()) {
        Ok(results) => {
            first.set(&results.0);
            second.set(&results.1);
        }
        Err(message) => failure.set(message.as_bytes()),
    }
}

/// Says whether `text` spells a number.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_bigint_parse(text: &Parcel<u8>, base: i64, number: &mut Number) -> bool {
    text::parse(text, base).map(|value| number.set(&value)).is_some()
}

/// Says whether there is such a base.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_bigint_spell(number: &Number, base: i64, text: &mut Parcel<u8>) -> bool {
    text::spell(&number.get(), base).map(|spelled| text.set(&spelled)).is_some()
}

fn compute(operation: &[u8], a: IBig, b: IBig, c: IBig) -> Outcome<(IBig, IBig)> {
    let only = match operation {
        b"+" => a + b,
        b"-" => a - b,
        b"*" => a * b,
        b"&" => a & b,
        b"|" => a | b,
        b"^" => a ^ b,
        b"<<" => arithmetic::shift_left(a, &b)?,
        b">>" => arithmetic::shift_right(a, &b),
        b"**" => arithmetic::power(a, b)?,
        b"divide" if b.is_zero() => return Err(arithmetic::BY_ZERO),
        b"divide" => return Ok(a.div_rem(b)),
        b"power modulo" => arithmetic::power_modulo(a, b, &c.unsigned_abs())?.into(),
        b"root" => return arithmetic::root(a, &b),
        b"gcd" => arithmetic::gcd(a, b).into(),
        b"gcd and cofactor" => return Ok(arithmetic::gcd_and_cofactor(a, b)),
        b"inverse" => arithmetic::inverse(a, &b.unsigned_abs()).map_or(IBig::NEG_ONE, IBig::from),
        b"remove factor" => return Ok(arithmetic::remove_factor(a, b)),
        b"is power" => arithmetic::is_power(a).into(),
        b"kronecker" => primes::kronecker(a, b).into(),
        b"is prime" => primes::is_likely_prime(&a.unsigned_abs(), count(&b)).into(),
        b"next prime" => primes::next(UBig::try_from(a).unwrap_or_default()).into(),
        b"factorial" => sequences::factorial(count(&a))?,
        b"binomial" => sequences::binomial(a, b)?,
        b"fibonacci" => return sequences::fibonacci(count(&a)),
        _ => return Err("BigInteger has no such operation"),
    };
    Ok((only, IBig::ZERO))
}

/// `n`, or the nearest `usize`.
fn count(n: &IBig) -> usize {
    usize::try_from(n).unwrap_or(if n.sign() == Sign::Negative { 0 } else { usize::MAX })
}

/// The crate would abort on a result of `bits` for which there is no memory.
fn check_room(bits: f64) -> Outcome<()> {
    const SURELY: f64 = (1_u64 << 27) as f64;
    const MOST: f64 = (1_u64 << 37) as f64;
    let can_reserve = || {
        let mut trial = Vec::<u8>::new();
        let outcome = trial.try_reserve_exact(bits as usize / 8 * 3);
        std::hint::black_box(&trial);
        outcome.is_ok()
    };
    if bits < SURELY || bits < MOST && can_reserve() {
        Ok(())
    } else {
        Err("the result is too large for a bigint")
    }
}
