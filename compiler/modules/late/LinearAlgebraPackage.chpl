// The library's side of `runtime/packages/linalg`, which works in `real(64)` or `complex(128)`, on
// the host of the node that calls.

public use ChapelParcel;

private type reals = parcel(real), complexes = parcel(complex);

extern "chpl_linalg_lu_real" proc lu(n: int, ref a: reals, ref order: parcel(int)): bool;
extern "chpl_linalg_lu_complex" proc lu(n: int, ref a: complexes, ref order: parcel(int)): bool;

extern "chpl_linalg_solve_real" proc solve(n: int, const ref a: reals, ref b: reals): bool;
extern "chpl_linalg_solve_complex"
proc solve(n: int, const ref a: complexes, ref b: complexes): bool;

extern "chpl_linalg_cholesky_real" proc cholesky(n: int, ref a: reals): bool;
extern "chpl_linalg_cholesky_complex" proc cholesky(n: int, ref a: complexes): bool;

extern "chpl_linalg_eigh_real"
proc eigh(n: int, const ref a: reals, ref values: reals, ref vectors: reals): bool;
extern "chpl_linalg_eigh_complex"
proc eigh(n: int, const ref a: complexes, ref values: reals, ref vectors: complexes): bool;

extern "chpl_linalg_eig_real"
proc eig(n: int, const ref a: reals, ref values: complexes, ref left: complexes,
         ref right: complexes): bool;
extern "chpl_linalg_eig_complex"
proc eig(n: int, const ref a: complexes, ref values: complexes, ref left: complexes,
         ref right: complexes): bool;

extern "chpl_linalg_svd_real"
proc svd(m: int, const ref a: reals, ref u: reals, ref s: reals, ref vh: reals): bool;
extern "chpl_linalg_svd_complex"
proc svd(m: int, const ref a: complexes, ref u: complexes, ref s: reals, ref vh: complexes): bool;

// What the package computes in, for elements of type `t`.
proc wide(type t) type do return if isComplexType(t) || isImagType(t) then complex else real;

// What results have: `t` itself, if it can hold them.
proc inexact(type t) type do return if isRealType(t) || isComplexType(t) then t else wide(t);

proc realOf(type t) type do return if isComplexType(t) then real(numBits(t) / 2) else inexact(t);
proc complexOf(type t) type do return complex(max(64, 2 * numBits(realOf(t))));

// The elements of `A`, row by row.
proc packed(A: []) {
  if A.isSparse() then compilerError("this procedure of LinearAlgebra needs a dense matrix");
  var elements = new parcel(wide(A.eltType), A.size);
  on elements {
    const copy: [A.indices] A.eltType = A;
    for (element, k) in zip(copy, 0..) do elements[k] = element: elements.eltType;
  }
  return elements;
}

proc unpacked(const ref elements: parcel(?), const ref indices: domain(?), type t) {
  var A: [indices] t;
  on elements {
    var copy: [(...indices.dims())] t;
    for (element, k) in zip(copy, 0..) do element = elements[k]: t;
    A = copy;
  }
  return A;
}
