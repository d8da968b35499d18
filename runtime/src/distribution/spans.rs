//! Boxes with strides: a [`Span`] for each dimension.

pub use belfry_abi::Span;

pub type Spans = Vec<Span>;

pub fn whole(count: i64) -> Span {
    Span { first: 0, step: 1, count }
}

pub fn at(span: Span, position: i64) -> i64 {
    span.first.wrapping_add(position.wrapping_mul(span.step))
}

pub fn size(spans: &[Span]) -> i64 {
    spans.iter().map(|it| it.count).product()
}

/// The same numbers, in rising order.
pub fn rising(span: Span) -> Span {
    if span.step > 0 {
        span
    } else {
        Span { first: at(span, span.count - 1), step: -span.step, ..span }
    }
}

/// The numbers that `span` has at `positions`.
pub fn part(span: Span, positions: Span) -> Span {
    Span {
        first: at(span, positions.first),
        step: span.step * positions.step,
        count: positions.count,
    }
}

/// Where in `span`, which rises, `number` is.
#[inline]
pub fn position_of(span: Span, number: i64) -> Option<i64> {
    let distance = number.wrapping_sub(span.first);
    let position = if span.step == 1 {
        Some(distance)
    } else {
        (distance % span.step == 0).then(|| distance / span.step)
    };
    position.filter(|it| (0..span.count).contains(it))
}

/// The rising positions in `span` of the numbers that `other`, which rises, has too.
pub fn shared(span: Span, other: Span) -> Option<Span> {
    let [first, step, low, period] =
        [span.first, span.step, other.first, other.step].map(i128::from);
    let high = low + period * i128::from(other.count - 1);
    // The positions that lie within the other's ends.
    let (near, far) =
        if step > 0 { (low - first, high - first) } else { (first - high, first - low) };
    let least = (-(-near).div_euclid(step.abs())).max(0);
    let most = far.div_euclid(step.abs()).min(i128::from(span.count) - 1);
    // And those where `first + position * step` is `low`, modulo `period`.
    let (divisor, factor) = gcd(step.rem_euclid(period), period);
    let spacing = period / divisor;
    let start = least + ((low - first) / divisor * factor - least).rem_euclid(spacing);
    let count = ((most - start).div_euclid(spacing) + 1) as i64;
    ((low - first) % divisor == 0 && count > 0).then_some(Span {
        first: start as i64,
        step: if count > 1 { spacing as i64 } else { 1 },
        count,
    })
}

pub fn all_shared(spans: &[Span], others: &[Span]) -> Option<Spans> {
    spans.iter().zip(others).map(|(&span, &other)| shared(span, other)).collect()
}

/// Their greatest common divisor, and what `a` must be multiplied by to give that, modulo `b`.
fn gcd(a: i128, b: i128) -> (i128, i128) {
    let (mut remainders, mut factors) = ((a, b), (1, 0));
    while remainders.1 != 0 {
        let times = remainders.0 / remainders.1;
        remainders = (remainders.1, remainders.0 - times * remainders.1);
        factors = (factors.1, factors.0 - times * factors.1);
    }
    (remainders.0, factors.0)
}

/// The boxes that make up `outer` without `inner`, which lies in it. Neither has strides.
pub fn around(outer: &[Span], inner: &[Span]) -> Vec<Spans> {
    let sides = |d: usize| {
        let (end, inner_end) = (outer[d].first + outer[d].count, inner[d].first + inner[d].count);
        let both = [(outer[d].first, inner[d].first), (inner_end, end)]
            .into_iter()
            .filter(|(from, to)| from < to);
        both.map(move |(first, to)| {
            [&inner[..d], &[Span { first, step: 1, count: to - first }], &outer[d + 1..]].concat()
        })
    };
    (0..outer.len()).flat_map(sides).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_positions_are_those_that_a_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut any = |steps: &[i64]| Span {
                first: random.i64(-20..20),
                step: steps[random.usize(..steps.len())],
                count: random.i64(0..12),
            };
            let (span, other) = (any(&[-6, -2, -1, 1, 2, 3, 4]), any(&[1, 2, 3, 6]));
            let wanted = Vec::from_iter(
                (0..span.count).filter(|&it| position_of(other, at(span, it)).is_some()),
            );
            let found = shared(span, other)
                .map_or(Vec::new(), |it| (0..it.count).map(|k| at(it, k)).collect());
            assert_eq!(found, wanted, "{span:?} and {other:?}");
        }
    }

    #[test]
    fn what_lies_around_a_box_makes_up_the_rest() {
        let inner = [Span { first: 1, step: 1, count: 2 }, whole(3)];
        let rest = around(&[whole(4), whole(5)], &inner);
        assert_eq!(Vec::from_iter(rest.iter().map(|it| size(it))), [5, 5, 4]);
    }
}
