//! Tests for primes.

use dashu_int::monty::MontgomeryRepr;
use dashu_int::ops::{BitTest, RemEuclid, SquareRootRem, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

/// How many of Miller and Rabin's rounds the test of Baillie and others stands for.
const ROUNDS_COVERED: usize = 24;

const TRIAL_PRIMES: [u8; 25] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97,
];

pub fn is_small_prime(n: usize) -> bool {
    n >= 2 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

/// No composite number of up to 64 bits passes, and no larger one is known to.
pub fn is_likely_prime(n: &UBig, rounds: usize) -> bool {
    if let Some(&divisor) = TRIAL_PRIMES.iter().find(|&&divisor| n % divisor == 0) {
        return *n == UBig::from(divisor);
    }
    if *n < UBig::from(101_u16 * 101) {
        return !n.is_one();
    }
    let ring = MontgomeryRepr::new(n.clone());
    let further = if n.bit_len() > 64 { rounds.saturating_sub(ROUNDS_COVERED) } else { 0 };
    let mut bases = (3..).filter(|&base| is_small_prime(base)).take(further);
    passes_miller_rabin(n, &ring, 2)
        && passes_lucas(n, &ring)
        && bases.all(|base| passes_miller_rabin(n, &ring, base))
}

pub fn next(mut n: UBig) -> UBig {
    loop {
        n += 1_u8;
        if is_likely_prime(&n, ROUNDS_COVERED + 1) {
            return n;
        }
    }
}

/// The odd part of `n`, and how many twos it has.
fn without_twos(n: UBig) -> (UBig, usize) {
    let twos = n.trailing_zeros().unwrap_or(0);
    (n >> twos, twos)
}

fn passes_miller_rabin(n: &UBig, ring: &MontgomeryRepr, base: usize) -> bool {
    let (odd, twos) = without_twos(n - 1_u8);
    let one = ring.reduce(1_u8);
    let first = ring.reduce(base).pow(&odd);
    let minus_one = -&one;
    first == one
        || std::iter::successors(Some(first), |x| Some(x.sqr())).take(twos).any(|x| x == minus_one)
}

/// The strong test, with Selfridge's parameters.
fn passes_lucas(n: &UBig, ring: &MontgomeryRepr) -> bool {
    // A square has no such discriminant.
    if n.sqrt_rem().1.is_zero() {
        return false;
    }
    let mut discriminant = 5_i64;
    while kronecker(discriminant.into(), n.clone().into()) != -1 {
        discriminant = -discriminant - 2 * discriminant.signum();
    }
    let q = ring.reduce(IBig::from((1 - discriminant) / 4).rem_euclid(n.as_ibig()));
    let (odd, twos) = without_twos(n + 1_u8);

    // V(k), V(k + 1) and Q to the k, as k takes on the bits of `odd`.
    let (mut v, mut next, mut power) = (ring.reduce(2_u8), ring.reduce(1_u8), ring.reduce(1_u8));
    for place in (0..odd.bit_len()).rev() {
        let middle = &v * &next - &power;
        if odd.bit(place) {
            let higher = &power * &q;
            power *= &higher;
            (v, next) = (middle, next.sqr() - higher.dbl());
        } else {
            (v, next) = (v.sqr() - power.clone().dbl(), middle);
            power = power.sqr();
        }
    }
    // The discriminant times U(k) is 2 V(k + 1) - V(k).
    next.dbl() == v
        || (0..twos).any(|_| {
            let is_zero = v.is_zero();
            v = v.sqr() - power.clone().dbl();
            power = power.sqr();
            is_zero
        })
}

pub fn kronecker(a: IBig, b: IBig) -> i8 {
    if b.is_zero() {
        return a.unsigned_abs().is_one().into();
    }
    if !a.bit(0) && !b.bit(0) {
        return 0;
    }
    let (sign, size) = b.into_parts();
    let (mut b, twos) = without_twos(size);
    let mut is_negative = sign == Sign::Negative && a.sign() == Sign::Negative;
    is_negative ^= twos % 2 == 1 && a.bit(1) != a.bit(2);
    let mut a = a.rem_euclid(b.as_ibig());
    while !a.is_zero() {
        let (odd, twos) = without_twos(a);
        is_negative ^= twos % 2 == 1 && b.bit(1) != b.bit(2);
        is_negative ^= odd.bit(1) && b.bit(1);
        (a, b) = (b % &odd, odd);
    }
    i8::from(b.is_one()) * if is_negative { -1 } else { 1 }
}
