//! The messages of failed run-time checks.

use crate::compiled::Check;
use crate::output;

pub fn fail(check: &Check, values: &[i64]) -> ! {
    let message = match check.message {
        Some(template) => fill_in(&template.text(), values),
        None => out_of_bounds(values),
    };
    output::fail(check.line, message)
}

fn fill_in(template: &str, values: &[i64]) -> String {
    let mut pieces = template.splitn(values.len() + 1, "{}");
    let mut message = pieces.next().unwrap_or_default().to_owned();
    for (value, piece) in values.iter().zip(pieces) {
        message += &format!("{value}{piece}");
    }
    message
}

/// One dimension of an access.
struct Subscript {
    index: i64,
    low: i64,
    high: i64,
    step: i64,
}

fn out_of_bounds(values: &[i64]) -> String {
    let (dimensions, _) = values.as_chunks();
    let subscripts: Vec<_> = dimensions
        .iter()
        .map(|&[index, low, high, step]| Subscript { index, low, high, step })
        .collect();
    let tuple = |show: fn(&Subscript) -> String| match subscripts.as_slice() {
        [only] => show(only),
        all => format!("({})", all.iter().map(show).collect::<Vec<_>>().join(", ")),
    };
    let mut message = format!(
        "halt reached - array index out of bounds\nnote: index was {} but array bounds are {}",
        tuple(|subscript| subscript.index.to_string()),
        tuple(Subscript::bounds),
    );
    if subscripts.len() > 1
        && let Some(dimension) = subscripts.iter().position(Subscript::is_outside)
    {
        let culprit = &subscripts[dimension];
        message += &format!(
            "\nnote: out of bounds in dimension {dimension} because index {} is not in {}",
            culprit.index,
            culprit.bounds(),
        );
    }
    message
}

impl Subscript {
    fn bounds(&self) -> String {
        match self.step {
            1 => format!("{}..{}", self.low, self.high),
            step => format!("{}..{} by {step}", self.low, self.high),
        }
    }

    fn is_outside(&self) -> bool {
        let first = if self.step < 0 { self.high } else { self.low };
        !(self.low..=self.high).contains(&self.index)
            || !self.index.abs_diff(first).is_multiple_of(self.step.unsigned_abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_fill_the_gaps_in_order() {
        assert_eq!(fill_in("sizes {} and {} differ", &[3, -4]), "sizes 3 and -4 differ");
        assert_eq!(fill_in("halt reached - {}", &[]), "halt reached - {}");
    }

    #[test]
    fn one_dimension_has_one_note() {
        assert_eq!(
            out_of_bounds(&[11, 1, 10, 1]),
            "halt reached - array index out of bounds\n\
             note: index was 11 but array bounds are 1..10"
        );
    }

    #[test]
    fn the_second_note_names_the_dimension_even_between_strides() {
        assert_eq!(
            out_of_bounds(&[3, 1, 3, 1, 4, 1, 9, 2]),
            "halt reached - array index out of bounds\n\
             note: index was (3, 4) but array bounds are (1..3, 1..9 by 2)\n\
             note: out of bounds in dimension 1 because index 4 is not in 1..9 by 2"
        );
    }
}
