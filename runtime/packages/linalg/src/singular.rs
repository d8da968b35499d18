//! Singular values.

use faer::linalg::solvers::Svd;
use faer::traits::ext::ComplexFieldExt;

use crate::dense::{Number, matrix, normalize, store};

/// `u` and `vh` are square, or else they have only the vectors that belong to the values `s`.
pub fn svd<T: Number>(m: usize, a: &[T], u: &mut [T], s: &mut [f64], vh: &mut [T]) -> Option<()> {
    let mut a = matrix(m, a)?;
    let scale = normalize(&mut a)?;
    let is_whole = u.len() == m * m && vh.len() == a.ncols() * a.ncols();
    let svd = if is_whole { Svd::new(a.as_ref()) } else { Svd::new_thin(a.as_ref()) }.ok()?;
    let values = svd.S().column_vector();
    s.iter_mut().zip(values.iter()).for_each(|(s, value)| *s = value.real() * scale);
    store(svd.U(), u)?;
    store(svd.V().adjoint().to_owned().as_ref(), vh)
}
