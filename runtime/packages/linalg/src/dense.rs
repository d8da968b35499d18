//! Matrices, to and from the slices of their rows.

use faer::traits::ComplexField;
use faer::traits::ext::ComplexFieldExt;
use faer::{Mat, MatRef, c64};

pub trait Number: ComplexField<Real = f64, Canonical = Self> + Copy {
    fn over(self, divisor: Self) -> Self;
}

impl Number for f64 {
    fn over(self, divisor: f64) -> f64 {
        self / divisor
    }
}

impl Number for c64 {
    fn over(self, divisor: c64) -> c64 {
        let size = divisor.re.abs().max(divisor.im.abs());
        self.unscale(size) / divisor.unscale(size)
    }
}

/// The matrix of so many `rows`, unless it is empty or ragged.
pub fn matrix<T: Number>(rows: usize, elements: &[T]) -> Option<Mat<T>> {
    let columns = elements.len().checked_div(rows)?;
    (columns > 0 && rows * columns == elements.len())
        .then(|| MatRef::from_row_major_slice(elements, rows, columns).to_owned())
}

pub fn square<T: Number>(rows: usize, elements: &[T]) -> Option<Mat<T>> {
    matrix(rows, elements).filter(|a| a.ncols() == rows)
}

pub fn store<T: Copy>(a: MatRef<'_, T>, elements: &mut [T]) -> Option<()> {
    (elements.len() == a.nrows() * a.ncols()).then_some(())?;
    let rows = (0..a.nrows()).flat_map(|i| (0..a.ncols()).map(move |j| a[(i, j)]));
    elements.iter_mut().zip(rows).for_each(|(element, value)| *element = value);
    Some(())
}

/// Divides `a` by a power of two near its largest element, which it returns, so that no iteration
/// overflows. It refuses a matrix that is not finite, on which none would end.
pub fn normalize<T: Number>(a: &mut Mat<T>) -> Option<f64> {
    a.is_all_finite().then_some(())?;
    let largest = a.norm_max();
    let scale = if largest == 0.0 { 1.0 } else { largest.log2().floor().clamp(-1e3, 1e3).exp2() };
    for column in a.col_iter_mut() {
        column.iter_mut().for_each(|x| *x = x.mul_real(&scale.recip()));
    }
    Some(scale)
}
