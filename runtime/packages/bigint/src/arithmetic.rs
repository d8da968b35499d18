//! Powers, roots and divisors, with the cases on which the crate would panic taken out.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::monty::MontgomeryRepr;
use dashu_int::ops::{BitTest, ExtendedGcd, Gcd, RemEuclid, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use crate::{Outcome, check_room, count, primes};

pub const BY_ZERO: &str = "Attempt to divide by zero";

pub fn shift_left(x: IBig, places: &IBig) -> Outcome<IBig> {
    if x.is_zero() {
        return Ok(x);
    }
    check_room(count(places) as f64)?;
    Ok(x << count(places))
}

pub fn shift_right(x: IBig, places: &IBig) -> IBig {
    let places = count(places).min(x.bit_len() + 1);
    x >> places
}

/// A negative power is rounded towards zero.
pub fn power(base: IBig, exponent: IBig) -> Outcome<IBig> {
    let bits = (&base).unsigned_abs().bit_len();
    if bits == 1 || exponent.is_zero() {
        return Ok(if exponent.bit(0) { base } else { IBig::ONE });
    }
    if bits == 0 || exponent.sign() == Sign::Negative {
        return Ok(IBig::ZERO);
    }
    let exponent = usize::try_from(exponent).or(Err("Exponent too large to compute result."))?;
    check_room(bits as f64 * exponent as f64)?;
    Ok(base.pow(exponent))
}

pub fn power_modulo(base: IBig, exponent: IBig, modulus: &UBig) -> Outcome<UBig> {
    if modulus.is_zero() {
        return Err(BY_ZERO);
    }
    if modulus.is_one() {
        return Ok(UBig::ZERO);
    }
    let (sign, exponent) = exponent.into_parts();
    let base = match sign {
        Sign::Positive => base.rem_euclid(modulus.as_ibig()),
        Sign::Negative => inverse(base, modulus)
            .ok_or("powMod was given a negative exponent, and a base that has no inverse")?,
    };
    Ok(if modulus.bit(0) {
        MontgomeryRepr::new(modulus.clone()).reduce(base).pow(&exponent).residue()
    } else {
        ConstDivisor::new(modulus.clone()).reduce(base).pow(&exponent).residue()
    })
}

/// Rounded towards zero, and the remainder.
pub fn root(x: IBig, degree: &IBig) -> Outcome<(IBig, IBig)> {
    let (sign, size) = x.into_parts();
    if degree.is_zero() {
        return Err("Attempt to take the zeroth root of a bigint");
    }
    if sign == Sign::Negative && !degree.bit(0) {
        return Err("Attempt to take an even root of a negative bigint");
    }
    let (root, rest) = root_of_size(&size, count(degree));
    Ok((IBig::from_parts(sign, root), IBig::from_parts(sign, rest)))
}

fn root_of_size(size: &UBig, degree: usize) -> (UBig, UBig) {
    if size.is_zero() {
        (UBig::ZERO, UBig::ZERO)
    } else if degree >= size.bit_len() {
        (UBig::ONE, size - UBig::ONE)
    } else {
        let (root, _) = size.nth_root_with_exact(degree);
        let rest = size - root.pow(degree);
        (root, rest)
    }
}

pub fn is_power(x: IBig) -> bool {
    let (sign, size) = x.into_parts();
    let twos = size.trailing_zeros().unwrap_or(0);
    let least = if sign == Sign::Negative { 3 } else { 2 };
    let mut degrees = (least..size.bit_len())
        .filter(|&degree| twos.is_multiple_of(degree) && primes::is_small_prime(degree));
    size <= UBig::ONE || degrees.any(|degree| size.nth_root_with_exact(degree).1)
}

pub fn gcd(a: IBig, b: IBig) -> UBig {
    if b.is_zero() { a.unsigned_abs() } else { a.gcd(b) }
}

/// With the `s` nearest to zero for which `a * s + b * t` is the divisor. A tie has `a`'s sign.
pub fn gcd_and_cofactor(a: IBig, b: IBig) -> (IBig, IBig) {
    if b.is_zero() {
        let sign = a.signum();
        return (a.unsigned_abs().into(), sign);
    }
    let (divisor, cofactor, _) = (&a).gcd_ext(&b);
    let period = IBig::from(b.unsigned_abs() / &divisor);
    let mut cofactor = IBig::from(cofactor.rem_euclid(&period));
    let twice = &cofactor << 1;
    if twice > period || twice == period && a.sign() == Sign::Negative {
        cofactor -= period;
    }
    (divisor.into(), cofactor)
}

pub fn inverse(x: IBig, modulus: &UBig) -> Option<UBig> {
    if modulus.is_zero() {
        return None;
    }
    let (divisor, cofactor) = gcd_and_cofactor(x, modulus.clone().into());
    divisor.is_one().then(|| cofactor.rem_euclid(modulus.as_ibig()))
}

/// What is left of `x`, and how often `factor` divided it.
pub fn remove_factor(x: IBig, factor: IBig) -> (IBig, IBig) {
    let ((sign, mut size), (factor_sign, factor)) = (x.into_parts(), factor.into_parts());
    let times = size.remove(&factor).unwrap_or(0);
    let sign = if times.is_multiple_of(2) { sign } else { sign * factor_sign };
    (IBig::from_parts(sign, size), times.into())
}
