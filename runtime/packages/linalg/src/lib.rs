//! The factorisations of module `LinearAlgebra`, whose side is `LinearAlgebraPackage.chpl`.
//!
//! Each function has a form for `real(64)` and one for `complex(128)`. A matrix is a parcel of its
//! rows. The result says whether the work was done; a parcel of the wrong size makes it false.

#![allow(unsafe_code, reason = "the library calls these functions by their names")]

mod dense;
mod eigen;
mod singular;
mod triangular;

use belfry_parcel::Parcel;
use faer::c64;

macro_rules! export {
    ($($real:ident, $complex:ident = $function:path [$($formal:ident: $kind:ty),*];)*) => {
        mod real {
            use super::*;
            type T = f64;
            $(export!($real = $function [$($formal: $kind),*]);)*
        }

        mod complex {
            use super::*;
            type T = c64;
            $(export!($complex = $function [$($formal: $kind),*]);)*
        }
    };
    ($name:ident = $function:path [$($formal:ident: $kind:ty),*]) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name($($formal: $kind),*) -> bool {
            $function($($formal),*).is_some()
        }
    };
}

export! {
    chpl_linalg_lu_real, chpl_linalg_lu_complex = triangular::lu
        [n: usize, a: &mut Parcel<T>, order: &mut Parcel<usize>];
    chpl_linalg_solve_real, chpl_linalg_solve_complex = triangular::solve
        [n: usize, a: &Parcel<T>, b: &mut Parcel<T>];
    chpl_linalg_cholesky_real, chpl_linalg_cholesky_complex = triangular::cholesky
        [n: usize, a: &mut Parcel<T>];
    chpl_linalg_eigh_real, chpl_linalg_eigh_complex = eigen::hermitian
        [n: usize, a: &Parcel<T>, values: &mut Parcel<f64>, vectors: &mut Parcel<T>];
    chpl_linalg_eig_real, chpl_linalg_eig_complex = eigen::general
        [n: usize, a: &Parcel<T>, values: &mut Parcel<c64>, left: &mut Parcel<c64>,
         right: &mut Parcel<c64>];
    chpl_linalg_svd_real, chpl_linalg_svd_complex = singular::svd
        [m: usize, a: &Parcel<T>, u: &mut Parcel<T>, s: &mut Parcel<f64>, vh: &mut Parcel<T>];
}
