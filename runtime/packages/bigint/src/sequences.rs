//! Factorials, binomial coefficients and Fibonacci's numbers.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign};

use crate::{Outcome, check_room, count};

/// Of `length` numbers from `first` up. Halving keeps the factors of each product alike in size.
fn product(first: &IBig, length: usize) -> IBig {
    if length <= 16 {
        return (0..length).map(|step| first + step).product();
    }
    let half = length / 2;
    product(first, half) * product(&(first + half), length - half)
}

pub fn factorial(n: usize) -> Outcome<IBig> {
    check_room(n as f64 * n.bit_len() as f64)?;
    Ok(product(&IBig::ONE, n))
}

/// `k` is not negative.
pub fn binomial(n: IBig, k: IBig) -> Outcome<IBig> {
    if n.sign() == Sign::Negative {
        let sign = Sign::from(k.bit(0));
        return Ok(binomial(&k - n - 1, k)? * sign);
    }
    if k > n {
        return Ok(IBig::ZERO);
    }
    let k = count(&(&n - &k).min(k));
    check_room(k as f64 * n.bit_len() as f64)?;
    Ok(product(&(n - k + 1), k) / factorial(k)?)
}

/// The `n`th, and the one before it.
pub fn fibonacci(n: usize) -> Outcome<(IBig, IBig)> {
    check_room(n as f64)?;
    let (mut this, mut before) = (IBig::ZERO, IBig::ONE);
    for place in (0..n.bit_len()).rev() {
        (this, before) = (&this * (&this + (&before << 1)), (this.sqr() + before.sqr()).into());
        if n.bit(place) {
            (this, before) = (&this + before, this);
        }
    }
    Ok((this, before))
}
