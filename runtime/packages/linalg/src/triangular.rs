//! Triangular factors, and solving with them.

use faer::linalg::solvers::{Llt, PartialPivLu};
use faer::traits::ext::ComplexFieldExt;
use faer::{Mat, Side};

use crate::dense::{Number, matrix, square, store};

/// Row `i` of `L U` is row `order[i]` of the matrix. `packed` has both, without L's ones.
struct Factors<T> {
    packed: Mat<T>,
    order: Vec<usize>,
}

impl<T: Number> Factors<T> {
    fn new(a: Mat<T>) -> Self {
        let n = a.nrows();
        // faer multiplies by a pivot's reciprocal. That rounds twice, which hides that a small
        // matrix of whole numbers is singular, and it cannot get past a zero.
        if n > 16 {
            let lu = PartialPivLu::new(a.as_ref());
            let packed = Mat::from_fn(n, n, |i, j| if i > j { lu.L() } else { lu.U() }[(i, j)]);
            if packed.is_all_finite() {
                return Factors { packed, order: lu.P().arrays().0.to_vec() };
            }
        }
        Self::by_division(a)
    }

    fn by_division(mut a: Mat<T>) -> Self {
        let n = a.nrows();
        let mut order: Vec<usize> = (0..n).collect();
        for k in 0..n {
            let larger = |p: usize, i: usize| if a[(i, k)].abs() > a[(p, k)].abs() { i } else { p };
            let row = (k + 1..n).fold(k, larger);
            order.swap(k, row);
            faer::perm::swap_rows_idx(a.as_mut(), k, row);
            let pivot = a[(k, k)];
            if pivot == T::zero() {
                continue;
            }
            (k + 1..n).for_each(|i| a[(i, k)] = a[(i, k)].over(pivot));
            for j in k + 1..n {
                (k + 1..n).for_each(|i| a[(i, j)] = a[(i, j)] - a[(i, k)] * a[(k, j)]);
            }
        }
        Factors { packed: a, order }
    }
}

pub fn lu<T: Number>(n: usize, a: &mut [T], order: &mut [usize]) -> Option<()> {
    let factors = Factors::new(square(n, a)?);
    (order.len() == n).then(|| order.copy_from_slice(&factors.order))?;
    store(factors.packed.as_ref(), a)
}

/// Replaces each column of `b` with its solution, unless `a` is singular.
pub fn solve<T: Number>(n: usize, a: &[T], b: &mut [T]) -> Option<()> {
    let (Factors { packed, order }, sides) = (Factors::new(square(n, a)?), matrix(n, b)?);
    (0..n).all(|i| packed[(i, i)] != T::zero()).then_some(())?;
    let mut x = Mat::from_fn(n, sides.ncols(), |i, j| sides[(order[i], j)]);
    packed.solve_unit_lower_triangular_in_place(x.as_mut());
    packed.solve_upper_triangular_in_place(x.as_mut());
    store(x.as_ref(), b)
}

/// Replaces `a` with the lower factor, reading only its lower triangle.
pub fn cholesky<T: Number>(n: usize, a: &mut [T]) -> Option<()> {
    store(Llt::new(square(n, a)?.as_ref(), Side::Lower).ok()?.L(), a)
}
