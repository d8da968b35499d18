// Factorisations of dense matrices, and the systems that they solve. A matrix of integers gives
// results of type `real`.

private use LinearAlgebraShapes, LinearAlgebraProducts;
private use LinearAlgebraPackage only parcel, wide, inexact, realOf, complexOf, packed, unpacked;
private import LinearAlgebraPackage as package;

class LinearAlgebraError: Error {
  var info: string;

  proc init() { }
  proc init(info: string) { this.info = info; }

  override proc message() do
    return if info.isEmpty() then "LinearAlgebra error" else "LinearAlgebra error : " + info;
}

// Row `i` of the product of the factors is row `ipiv[i]` of `A`, both counted from 0.
proc lu(A: [] ?t) {
  if !isSquare(A) then halt("LU factorization only supports square matrices");
  const n = A.shape(0);
  var a = packed(A), order = new parcel(int, n);
  package.lu(n, a, order);
  return (unpacked(a, {0..<n, 0..<n}, inexact(t)), unpacked(order, {0..<n}, int));
}

proc det(A: [] ?t) {
  if !isSquare(A) then halt("Determinant can only be computed from square matrices");
  const n = A.shape(0);
  var a = packed(A), order = new parcel(int, n), product = 1: wide(t);
  package.lu(n, a, order);
  for i in 0..<n {
    product *= a[i * n + i];
    while order[i] != i {
      const other = order[i];
      order[i] <=> order[other];
      product = -product;
    }
  }
  // The sum makes a zero positive.
  return (product + 0.0): inexact(t);
}

proc inv(A: [] ?t) {
  if !isSquare(A) then halt("Matrix inverse only supports square matrices");
  var identity: [A.domain] t;
  setDiag(identity, 0, 1: t);
  return solve(A, identity);
}

proc inv(ref A: [], overwrite: bool) {
  const inverse = inv(A);
  if overwrite then A = inverse;
  return inverse;
}

private proc checkSystem(A: [], b: []) {
  if !isSquare(A) then halt("the matrix of a linear system must be square");
  if A.shape(0) != b.shape(0) then
    halt("a linear system of ", A.shape(0), " equations cannot have ", b.shape(0), " results");
}

// `b` is a vector, or a matrix with one in each column.
proc solve(A: [] ?t, b: [] t) {
  checkSystem(A, b);
  var x = packed(b);
  if b.size > 0 && !package.solve(A.shape(0), packed(A), x) then halt("the matrix is singular");
  return unpacked(x, b.domain, inexact(t));
}

proc solve_tril(const ref L: [] ?t, const ref b: [] t, unit_diag = true) do
  return substituted(L, b, isLower = true, unit_diag);

proc solve_triu(const ref U: [] ?t, const ref b: [] t) do
  return substituted(U, b, isLower = false, hasOnes = false);

private proc substituted(A: [] ?t, b: [] t, param isLower: bool, hasOnes: bool) {
  chpl_needRank(b, 1);
  checkSystem(A, b);
  var solution: [b.domain] inexact(t);
  on here.parent {
    const a = chpl_fromZero(if A.isSparse() then Matrix(A) else A), n = b.size;
    var x = Vector(chpl_fromZero(b), inexact(t));
    for i in 0..<n by if isLower then 1 else -1 {
      for j in if isLower then 0..<i else i + 1..<n do x[i] -= a[i, j] * x[j];
      if !hasOnes then x[i] /= a[i, i];
    }
    solution = x;
  }
  return solution;
}

proc cholesky(A: [] ?t, lower = true) where A.rank == 2 {
  if !isSquare(A) then halt("Matrix passed to cholesky must be square");
  const n = A.shape(0);
  var a = packed(A);
  // The transpose of an upper factor is the lower factor of the transpose.
  if !lower then flip(a, n, conjugates = false);
  if n > 0 && !package.cholesky(n, a) then
    halt("Matrix passed must be ", if isComplexType(t) then "hermitian positive definite "
                                   else "symmetric positive definite");
  if !lower then flip(a, n, conjugates = false);
  return unpacked(a, A.domain, inexact(t));
}

private proc flip(ref a: parcel(?), n: int, param conjugates: bool) {
  for i in 0..<n do for j in 0..<i do a[i * n + j] <=> a[j * n + i];
  if conjugates then for k in 0..<a.size do a[k] = conj(a[k]);
}

// Eigenvalues

proc eigvalsh(A: [], lower = true, param overwrite = false) throws where A.rank == 2 do
  return eigh(A, lower, eigvalsOnly = true);

// The values ascend, and each vector is a column.
proc eigh(A: [] ?t, lower = true, param eigvalsOnly = false, param overwrite = false) throws
where A.rank == 2 && (eigvalsOnly || !overwrite) {
  if !isSquare(A) then throw new LinearAlgebraError("Non-square matrix passed to eigh");
  const n = A.shape(0);
  var a = packed(A), values = new parcel(real, n);
  var vectors = new parcel(wide(t), if eigvalsOnly then 0 else n * n);
  if !lower then flip(a, n, conjugates = true);
  if n > 0 && !package.eigh(n, a, values, vectors) then
    throw new LinearAlgebraError(failure("Eigenvalue", A));
  if eigvalsOnly then return unpacked(values, {0..<n}, realOf(t));
  else return (unpacked(values, {0..<n}, realOf(t)), unpacked(vectors, A.domain, inexact(t)));
}

proc eigh(ref A: [], lower = true, param eigvalsOnly = false, param overwrite = false) throws
where A.rank == 2 && !eigvalsOnly && overwrite {
  const (values, vectors) = eigh(A, lower);
  A = vectors;
  return values;
}

private proc failure(what: string, A: []) {
  const isAllFinite = && reduce [a in A] isFinite(a: wide(A.eltType));
  return what + if isAllFinite then " computation did not converge"
                else " computation was given a matrix that is not finite";
}

proc eigvals(A: []) where A.rank == 2 do return eig(A);

proc eig(A: [] ?t, param left = false, param right = false) where A.rank == 2 {
  if !isSquare(A) then halt("Matrix passed to eigvals must be square");
  const n = A.shape(0), square = {0..<n, 0..<n};
  var found = new parcel(complex, n);
  var l = new parcel(complex, left * n * n), r = new parcel(complex, right * n * n);
  if n > 0 && !package.eig(n, packed(A), found, l, r) then halt(failure("Eigenvalue", A));
  type c = complexOf(t);
  const values = unpacked(found, {0..<n}, c);
  if left && right then return (values, unpacked(l, square, c), unpacked(r, square, c));
  else if left then return (values, unpacked(l, square, c));
  else if right then return (values, unpacked(r, square, c));
  else return values;
}

// Singular values

proc svd(A: [] ?t) throws where A.rank == 2 do return decomposed(A, inexact(t), isThin = false);

// If it `isThin`, there are only as many vectors as values.
private proc decomposed(A: [], type t, isThin: bool) throws {
  if A.size == 0 then throw new LinearAlgebraError("svd(): A cannot be empty");
  const (m, n) = A.shape, least = min(m, n);
  const (left, right) = if isThin then (least, least) else (m, n);
  var u = new parcel(wide(t), m * left), vh = new parcel(wide(t), right * n);
  var s = new parcel(real, least);
  if !package.svd(m, packed(A), u, s, vh) then throw new LinearAlgebraError(failure("SVD", A));
  return (unpacked(u, {0..<m, 0..<left}, t), unpacked(s, {0..<least}, realOf(t)),
          unpacked(vh, {0..<right, 0..<n}, t));
}

proc chpl_singularValues(A: []) do
  return (try! decomposed(Matrix(A), inexact(A.eltType), isThin = true))(1);

// It returns the shortest best solution, the square of its residual, the rank of `A` and its
// singular values. Those up to `cond` times the largest count as zero.
proc leastSquares(A: [] ?t, b: [] t, cond = -1.0) throws {
  if A.rank != 2 then compilerError("leastSquares requires A.rank == 2");
  if b.rank != 1 then compilerError("leastSquares requires b.rank == 1");
  const (m, n) = A.shape;
  if m != b.size then
    throw new LinearAlgebraError("leastSquares(): A.shape[0] != b.shape[0]: " + m: string + " != " +
                                 b.size: string);
  if A.size == 0 then throw new LinearAlgebraError("leastSquares(): A and b cannot be empty");
  const (U, s, Vh) = decomposed(A, wide(t), isThin = true);
  const sides = Vector(chpl_fromZero(b), wide(t));
  const epsilon = if realOf(t) == real then 2.0 ** -52 else 2.0 ** -23;
  const cutoff = s[0] * if cond < 0 then max(m, n) * epsilon else cond;
  const rank = + reduce (s > cutoff);
  // Each product is conjugated twice, which spares a copy of its matrix.
  const conjugated = conj(sides), along = dot(conjugated, U);
  const weights = [(a, value) in zip(along, s)] if value > cutoff then a / value else 0: wide(t);
  const x = conj(dot(weights, Vh));
  const residue = if rank == n && m > n then norm(dot(Matrix(A, wide(t)), x).minus(sides)) ** 2
                  else 0.0;
  return (Vector(x, inexact(t)), residue: inexact(t), rank: int(32), Vector(s, realOf(t)));
}
