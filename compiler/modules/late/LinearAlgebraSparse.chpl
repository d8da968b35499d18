// Making sparse matrices, and work on their elements. Operands may have any sparse layout.

private use CompressedSparseLayout, LinearAlgebraShapes, LinearAlgebraProducts;

// These take a sparse matrix as they are.
public import LinearAlgebraShapes.{isDiag, isEye, isHermitian, isSymmetric, isZero};
public import LinearAlgebraProducts.jacobi;

proc isCSDom(D: domain(?)) param do return isCSType(D.chpl_dist);
proc isCSArr(A: []) param do return isCSType(__primitive("domain type", A.type).chpl_dist);

// Domains

proc CSRDomain(rows: integral) do return CSRDomain(rows, rows);

proc CSRDomain(rows: integral, cols: integral) {
  if rows <= 0 || cols <= 0 then halt("Matrix dimensions must be > 0");
  return CSRDomain(0..<rows, 0..<cols);
}

proc CSRDomain(space: range(?)) do return CSRDomain({space, space});
proc CSRDomain(rowSpace: range(?), colSpace: range(?)) do return CSRDomain({rowSpace, colSpace});

// A dense `Dom` is the parent of an empty domain. A sparse one is copied.
proc CSRDomain(Dom: domain(?)) where Dom.rank == 2 {
  var D: sparse subdomain(Dom) dmapped new csrLayout(sortedIndices = false);
  if Dom.isSparse() then D += Dom;
  return D;
}

// Row `k` has the columns `indices[indptr[k]..<indptr[k + 1]]`, with each counted from its start.
proc CSRDomain(parentDom: domain(?), indices: [], indptr: []) where parentDom.rank == 2 {
  var D = CSRDomain(parentDom);
  D.bulkAdd(entriesOf(parentDom, indices, indptr));
  return D;
}

proc CSRDomain(shape: 2 * int, indices: [], indptr: []) do
  return CSRDomain({0..<shape(0), 0..<shape(1)}, indices, indptr);

private proc entriesOf(parent: domain(?), indices: [], indptr: []) {
  chpl_needRank(indices, 1);
  chpl_needRank(indptr, 1);
  const starts = chpl_fromZero(indptr), columns = chpl_fromZero(indices), m = parent.shape(0);
  if starts.size != m + 1 || starts[0] != 0 || starts[m] != indices.size ||
     || reduce (starts[0..<m] > starts[1..m]) then
    halt("indptr must rise from 0 to the number of indices, ",
         "with an element for each row and one more");
  var entries: [0..<indices.size] parent.fullIdxType;
  for (i, row) in zip(parent.dim(0), 0..) do
    for k in starts[row]..<starts[row + 1] do entries[k] = (i, columns[k]: parent.idxType);
  return entries;
}

// Matrices

proc CSRMatrix(Dom: domain(?), type eltType = real) where Dom.rank == 2 {
  if isCSDom(Dom) {
    var A: [Dom] eltType;
    return A;
  } else {
    const D = CSRDomain(Dom);
    var A: [D] eltType;
    return A;
  }
}

// It leaves out the zeros of a dense `A`.
proc CSRMatrix(A: [] ?Atype, type eltType = Atype) where A.rank == 2 {
  if isCSArr(A) {
    var M: [A.domain] eltType = A: eltType;
    return M;
  } else {
    var D = CSRDomain(A.domain);
    if A.isRectangular() then D.bulkAdd(for (a, i) in zip(A, A.domain) do if a != 0 then i);
    var M: [D] eltType;
    forall (m, i) in zip(M, D) do m = A[i]: eltType;
    return M;
  }
}

// Values that are given for the same index add up.
proc CSRMatrix(parentDom: domain(?), data: [] ?eltType, indices: [], indptr: [])
where parentDom.rank == 2 {
  if data.size != indices.size then halt("data and indices must have the same size");
  const entries = entriesOf(parentDom, indices, indptr);
  var D = CSRDomain(parentDom);
  D.bulkAdd(entries);
  var A: [D] eltType;
  for (i, value) in zip(entries, data) do A[i] += value;
  return A;
}

proc CSRMatrix(shape: 2 * int, data: [], indices: [], indptr: []) do
  return CSRMatrix({0..<shape(0), 0..<shape(1)}, data, indices, indptr);

proc eye(Dom: domain(?), type eltType = real) where Dom.rank == 2 && Dom.isSparse() {
  var A = CSRMatrix(Dom.parentDom, eltType);
  setDiag(A, 0, 1: eltType);
  return A;
}

// The domain of `X` gets the indices of the diagonal.
proc setDiag(ref X: [] ?eltType, k: int = 0, val: eltType = 0) where X.isSparse() {
  chpl_needRank(X, 2);
  const diagonal = for i in zip((...chpl_diagonal(X, k))) do i;
  chpl_addThrough(X, diagonal);
  for i in diagonal do X[i] = val;
}

proc transpose(D: domain(?)) where D.isSparse() && D.rank == 2 {
  var T = CSRDomain(D.dim(1), D.dim(0));
  T.bulkAdd(for (i, j) in D do (j, i));
  return T;
}

proc transpose(A: []) where A.isSparse() && A.rank == 2 {
  const D = transpose(A.domain);
  var T: [D] A.eltType;
  forall (t, (j, i)) in zip(T, D) do t = A[i, j];
  return T;
}

proc _array.T where this.isSparse() && this.rank == 2 do return transpose(this);

// Each result has the indices of both operands. A quotient is 0 where the divisor has no entry.

private proc areSparse(A: [], B: []) param do return A.isSparse() && B.isSparse();

proc _array.plus(A: []) where areSparse(this, A) do return merged(this, "+", A);
proc _array.minus(A: []) where areSparse(this, A) do return merged(this, "-", A);
proc _array.times(A: []) where areSparse(this, A) do return merged(this, "*", A);
proc _array.elementDiv(A: []) where areSparse(this, A) do return merged(this, "/", A);

private proc merged(A: [], param op: string, B: []) {
  chpl_needSameShape(A, B);
  if A.dims() != B.dims() then halt("the sparse arrays must have the same parent domain");
  var D = A.domain;
  D += B.domain;
  var C: [D] chpl_resultType(A, B);
  forall (c, i) in zip(C, D) do
    if op != "/" || B.chpl_table.positionOf(i) >= 0 then c = chpl_combine(A[i], op, B[i]);
  return C;
}
