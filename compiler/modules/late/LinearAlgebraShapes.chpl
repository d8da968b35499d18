// Making vectors and matrices, taking parts of them, and asking about their structure. A diagonal
// goes by the order of the indices, whatever their bounds and strides.

proc isDenseDom(D: domain(?)) param do return D.isRectangular();
proc isDenseArr(A: []) param do return A.isRectangular();
proc isLocalDom(D: domain(?)) param do return !D.chpl_isDealt;
proc isLocalArr(A: []) param do return !A.chpl_isDealt;
proc isDenseMatrix(A: []) param do return A.rank == 2 && A.isRectangular();
proc isDistributed(a) param do return a.chpl_isDealt;

inline proc chpl_needRank(A: [], param rank: int) do
  if A.rank != rank then compilerError("Rank is not ", rank: string);

// The `k`th index of a range, and the reverse. Neither checks.
inline proc chpl_nth(r: range(?), k: int) do return (r.first: int + k * r.stride): r.idxType;
inline proc chpl_place(r: range(?), i) do return (i: int - r.first: int) / r.stride;

// How far above the main diagonal an index is.
inline proc chpl_offDiagonal(dims, i, j) do return chpl_place(dims(1), j) - chpl_place(dims(0), i);

// Vectors

proc Vector(length: integral, type eltType = real) {
  if length <= 0 then halt("Vector length must be > 0");
  return Vector(0..<length, eltType);
}

proc Vector(space: range(?), type eltType = real) do return Vector({space}, eltType);

proc Vector(Dom: domain(?), type eltType = real) where Dom.rank == 1 {
  var V: [Dom] eltType;
  return V;
}

proc Vector(A: [] ?Atype, type eltType = Atype) {
  var V: [A.domain] eltType = A: eltType;
  return V;
}

proc Vector(x: numeric, Scalars...) where isNumeric(Scalars(0)) do
  return Vector(x, (...Scalars), eltType = x.type);

proc Vector(x: numeric, Scalars...?n, type eltType) {
  var V: [0..n] eltType;
  V[0] = x: eltType;
  for param i in 0..<n {
    if !isNumeric(Scalars(i)) then compilerError("Vector() expected numeric arguments");
    V[i + 1] = Scalars(i): eltType;
  }
  return V;
}

// Matrices

proc Matrix(rows: integral, type eltType = real) do return Matrix(rows, rows, eltType);

proc Matrix(rows: integral, cols: integral, type eltType = real) {
  if rows <= 0 || cols <= 0 then halt("Matrix dimensions must be > 0");
  return Matrix(0..<rows, 0..<cols, eltType);
}

proc Matrix(space: range(?), type eltType = real) do return Matrix({space, space}, eltType);

proc Matrix(rowSpace: range(?), colSpace: range(?), type eltType = real) do
  return Matrix({rowSpace, colSpace}, eltType);

proc Matrix(Dom: domain(?), type eltType = real) where Dom.rank == 2 {
  var A: [Dom] eltType;
  return A;
}

proc Matrix(A: [] ?Atype, type eltType = Atype) where isDenseMatrix(A) {
  var M: [A.domain] eltType = A: eltType;
  return M;
}

proc Matrix(A: [] ?Atype, type eltType = Atype) where A.rank == 2 && A.isSparse() {
  var M: [A.domain.parentDom] eltType = A.IRV: eltType;
  forall (i, value) in zip(A.domain, A) with (ref M) do M[i] = value: eltType;
  return M;
}

// From its rows.
inline proc Matrix(const Arrays: []...) where Arrays(0).rank == 1 do
  return Matrix((...Arrays), eltType = Arrays(0).eltType);

inline proc Matrix(const Arrays: []...?n, type eltType) where Arrays(0).rank == 1 {
  var M: [0..<n, 0..<Arrays(0).size] eltType;
  for param i in 0..<n {
    if Arrays(i).rank != 1 then
      compilerError("Matrix() requires a series of 1D arrays as its arguments");
    if Arrays(i).size != M.shape(1) then halt("Matrix() expected arrays of equal length");
    setRow(M, i, Arrays(i));
  }
  return M;
}

private proc setRow(ref M: [], i: int, row: []) do
  for (value, j) in zip(row, 0..) do M[i, j] = value: M.eltType;

proc eye(m: integral, type eltType = real) do return eye(m, m, eltType);
proc eye(m: integral, n: integral, type eltType = real) do return eye({0..<m, 0..<n}, eltType);

proc eye(Dom: domain(?), type eltType = real) where Dom.rank == 2 && Dom.isRectangular() {
  var A: [Dom] eltType;
  setDiag(A, 0, 1: eltType);
  return A;
}

// The powers of `x`, from `N - 1` down to 0.
proc vander(x: [], in N = 0) where x.rank == 1 {
  if N == 0 then N = x.size;
  var V: [x.dim(0), 0..<N] x.eltType;
  forall (i, j) in V.domain with (ref V) do V[i, j] = (x[i] ** (N - 1 - j)): x.eltType;
  return V;
}

// Parts

// The rows and the columns that the `k`th diagonal goes through.
proc chpl_diagonal(A: [], k: int) {
  const (m, n) = A.shape, (down, right) = (max(-k, 0), max(k, 0));
  if down > m || right > n then halt("k is out of range");
  const length = min(m - down, n - right);
  return ((A.dim(0) # (down + length)) # -length, (A.dim(1) # (right + length)) # -length);
}

proc setDiag(ref X: [] ?eltType, k: int = 0, val: eltType = 0) where isDenseMatrix(X) do
  forall (i, j) in zip((...chpl_diagonal(X, k))) with (ref X) do X[i, j] = val;

proc diag(A: [] ?eltType, k = 0) {
  if A.rank == 2 {
    const (rows, columns) = chpl_diagonal(A, k);
    var V: [0..<rows.size] eltType;
    forall (v, i, j) in zip(V, rows, columns) do v = A[i, j];
    return V;
  } else if A.rank == 1 {
    const own = A.dim(0);
    const side = own.chpl_between(own.low, own.high + abs(k * own.stride): A.idxType);
    var M: [side, side] eltType;
    forall (i, j, from) in zip((...chpl_diagonal(M, k)), own) with (ref M) do M[i, j] = A[from];
    return M;
  } else {
    compilerError("A must have rank 2 or less");
  }
}

proc tril(A: [], k = 0) do return band(A, min(int), k);
proc triu(A: [], k = 0) do return band(A, k, max(int));

private proc band(A: [], lowest: int, highest: int) {
  chpl_needRank(A, 2);
  var B = Matrix(A);
  const dims = B.dims(), zero: A.eltType;
  forall (b, (i, j)) in zip(B, B.domain) do
    if !(lowest..highest).contains(chpl_offDiagonal(dims, i, j)) then b = zero;
  return B;
}

proc transpose(D: domain(?)) where D.isRectangular() && D.rank <= 2 do
  return if D.rank == 1 then D else {D.dim(1), D.dim(0)};

proc transpose(A: []) where A.rank == 1 do return A;

proc transpose(A: []) where isDenseMatrix(A) {
  if A.chpl_isDealt {
    const gathered: [A.indices] A.eltType = A;
    return transpose(gathered);
  }
  var T: [A.dim(1), A.dim(0)] A.eltType;
  forall (j, i) in T.domain with (ref T) do T[j, i] = A[i, j];
  return T;
}

proc _array.T where this.rank == 1 || isDenseMatrix(this) do return transpose(this);

// Questions. Each takes a sparse matrix too.

proc isSquare(A: []) {
  chpl_needRank(A, 2);
  return A.shape(0) == A.shape(1);
}

proc isDiag(A: []) do return isBand(A, 0, 0);
proc isTril(A: [], k = 0): bool do return isBand(A, min(int), k);
proc isTriu(A: [], k = 0): bool do return isBand(A, k, max(int));
proc isZero(A: []): bool do return && reduce (A == 0);
proc isEye(A: []): bool do return isSquare(A) && isDiag(A) && && reduce (diag(A) == 1);

private proc isBand(A: [], lowest: int, highest: int) {
  chpl_needRank(A, 2);
  const dims = A.dims();
  return && reduce [(a, (i, j)) in zip(A, A.domain)]
    a == 0 || (lowest..highest).contains(chpl_offDiagonal(dims, i, j));
}

proc isSymmetric(A: []): bool do return equalsMirror(A, conjugates = false);
proc isHermitian(A: []): bool do return equalsMirror(A, conjugates = true);

private proc equalsMirror(A: [], param conjugates: bool) {
  if !isSquare(A) then return false;
  const (rows, columns) = A.dims();
  var isEqual = true;
  forall (a, (i, j)) in zip(A, A.domain) with (&& reduce isEqual) {
    const mirrored = A[chpl_nth(rows, chpl_place(columns, j)),
                       chpl_nth(columns, chpl_place(rows, i))];
    isEqual &&= a == if conjugates then conj(mirrored) else mirrored;
  }
  return isEqual;
}

proc trace(A: []) {
  chpl_needRank(A, 2);
  return + reduce diag(A);
}

// Norms

enum normType { default, norm1, norm2, normInf, normFrob }

proc norm(x: [], param p = normType.default) {
  if x.rank > 2 then compilerError("Norms not implemented for array ranks > 2D");
  if x.rank == 2 && p == normType.norm2 {
    import LinearAlgebraFactors.chpl_singularValues;
    return max reduce chpl_singularValues(x);
  } else if p != normType.norm1 && p != normType.normInf {
    return sqrt(+ reduce squared(x));
  } else if x.rank == 1 {
    return if p == normType.norm1 then + reduce abs(x) else max(0, max reduce abs(x));
  } else {
    param kept = if p == normType.norm1 then 1 else 0;
    var one: x.eltType, sums: [x.dim(kept)] abs(one).type;
    forall (element, i) in zip(x, x.domain) with (+ reduce sums) do sums[i(kept)] += abs(element);
    return max(0, max reduce sums);
  }
}

private inline proc squared(x: numeric) {
  if isComplex(x) then return x.re * x.re + x.im * x.im;
  else if isIntegral(x) then return x: real * x: real;
  else return abs(x) * abs(x);
}
