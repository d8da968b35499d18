//! Eigenvalues and eigenvectors. Vectors are left out if there is no room for them.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::traits::ext::ComplexFieldExt;
use faer::{Mat, Par, Side, c64};

use crate::dense::{Number, normalize, square, store};

/// Reads only the lower triangle. The values ascend.
pub fn hermitian<T: Number>(
    n: usize,
    a: &[T],
    values: &mut [f64],
    vectors: &mut [T],
) -> Option<()> {
    let mut a = square(n, a)?;
    for j in 0..n {
        (0..j).for_each(|i| a[(i, j)] = T::zero());
        a[(j, j)] = a[(j, j)].as_real();
    }
    let scale = normalize(&mut a)?;
    let found = if vectors.is_empty() {
        a.self_adjoint_eigenvalues(Side::Lower).ok()?
    } else {
        let eigen = a.self_adjoint_eigen(Side::Lower).ok()?;
        store(eigen.U(), vectors)?;
        eigen.S().column_vector().iter().map(T::real).collect()
    };
    values.iter_mut().zip(found).for_each(|(value, found)| *value = found * scale);
    Some(())
}

/// The left and the right vectors, each if wanted.
type Vectors<T> = [Option<Mat<T>>; 2];

pub trait General: Number {
    fn eigen(a: &Mat<Self>, wanted: [bool; 2]) -> Option<(Vec<c64>, Vectors<c64>)>;
}

fn room<T: Number>(n: usize, wanted: [bool; 2]) -> (Vectors<T>, MemBuffer) {
    let [left, right] =
        wanted.map(|is| if is { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No });
    let scratch = evd::evd_scratch::<T>(n, left, right, Par::Seq, Default::default());
    (wanted.map(|is| is.then(|| Mat::zeros(n, n))), MemBuffer::new(scratch))
}

impl General for c64 {
    fn eigen(a: &Mat<c64>, wanted: [bool; 2]) -> Option<(Vec<c64>, Vectors<c64>)> {
        let (mut vectors, mut buffer) = room::<c64>(a.nrows(), wanted);
        let [left, right] = vectors.each_mut().map(|side| side.as_mut().map(Mat::as_mut));
        let (mut s, stack) = (Diag::zeros(a.nrows()), MemStack::new(&mut buffer));
        evd::evd_cplx(a.as_ref(), s.as_mut(), left, right, Par::Seq, stack, Default::default())
            .ok()?;
        Some((s.column_vector().iter().copied().collect(), vectors))
    }
}

impl General for f64 {
    fn eigen(a: &Mat<f64>, wanted: [bool; 2]) -> Option<(Vec<c64>, Vectors<c64>)> {
        let n = a.nrows();
        let (mut vectors, mut buffer) = room::<f64>(n, wanted);
        let [left, right] = vectors.each_mut().map(|side| side.as_mut().map(Mat::as_mut));
        let (mut re, mut im, stack) = (Diag::zeros(n), Diag::zeros(n), MemStack::new(&mut buffer));
        let (a, params) = (a.as_ref(), Default::default());
        evd::evd_real(a, re.as_mut(), im.as_mut(), left, right, Par::Seq, stack, params).ok()?;
        let values: Vec<c64> = (0..n).map(|j| c64::new(re[j], im[j])).collect();
        let vectors = vectors.map(|side| side.map(|packed| unpack_pairs(&values, &packed)));
        Some((values, vectors))
    }
}

/// A conjugate pair's two columns hold the real and the imaginary part of its first vector.
fn unpack_pairs(values: &[c64], packed: &Mat<f64>) -> Mat<c64> {
    let n = values.len();
    let mut vectors = Mat::from_fn(n, n, |i, j| c64::from(packed[(i, j)]));
    let mut j = 0;
    while j + 1 < n {
        if values[j].im != 0.0 {
            for i in 0..n {
                vectors[(i, j)].im = packed[(i, j + 1)];
                vectors[(i, j + 1)] = vectors[(i, j)].conj();
            }
            j += 1;
        }
        j += 1;
    }
    vectors
}

/// As in LAPACK, each vector has length 1, and its largest element is real.
fn standardize(vectors: &mut Mat<c64>) {
    for column in vectors.col_iter_mut() {
        let larger = |a: c64, b: &c64| if b.abs() > a.abs() { *b } else { a };
        let (largest, length) = (column.as_ref().iter().fold(c64::ZERO, larger), column.norm_l2());
        let turn = if largest.im == 0.0 { c64::ONE } else { largest.conj().unscale(largest.abs()) };
        for x in column.iter_mut() {
            let turned = (*x * turn).unscale(length);
            *x = if *x == largest { turned.re.into() } else { turned };
        }
    }
}

/// A value that is repeated often, with too few vectors of its own, makes its later ones overflow.
/// They would all be parallel to an earlier one.
fn mend_overflows(values: &[c64], vectors: &mut Mat<c64>) -> Option<()> {
    let is_sound = |j: &usize| vectors.col(*j).is_all_finite() && vectors.col(*j).norm_max() > 0.0;
    let (sound, lost): (Vec<_>, Vec<_>) = (0..values.len()).partition(is_sound);
    for j in lost {
        let twin = sound.iter().find(|&&k| (values[k] - values[j]).abs() < 1e-12)?;
        let vector = vectors.col(*twin).to_owned();
        vectors.col_mut(j).copy_from(vector);
    }
    Some(())
}

pub fn general<T: General>(
    n: usize,
    a: &[T],
    values: &mut [c64],
    left: &mut [c64],
    right: &mut [c64],
) -> Option<()> {
    let mut a = square(n, a)?;
    let scale = normalize(&mut a)?;
    let (found, vectors) = T::eigen(&a, [!left.is_empty(), !right.is_empty()])?;
    values.iter_mut().zip(&found).for_each(|(value, found)| *value = found * scale);
    for (vectors, elements) in vectors.into_iter().zip([left, right]) {
        if let Some(mut vectors) = vectors {
            standardize(&mut vectors);
            mend_overflows(&found, &mut vectors)?;
            store(vectors.as_ref(), elements)?;
        }
    }
    Some(())
}
