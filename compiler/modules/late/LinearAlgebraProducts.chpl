// Products of dense arrays, and work on their elements. On a GPU these loops are kernels.

private use LinearAlgebraShapes;

private proc areDense(A: [], B: []) param do return A.isRectangular() && B.isRectangular();

inline proc chpl_needSameShape(A: [], B: []) {
  if A.rank != B.rank then compilerError("Unmatched ranks");
  if A.shape != B.shape then halt("Unmatched shapes");
}

proc _array.plus(A: []) where areDense(this, A) do return combined(this, "+", A);
proc _array.minus(A: []) where areDense(this, A) do return combined(this, "-", A);
proc _array.times(A: []) where areDense(this, A) do return combined(this, "*", A);
proc _array.elementDiv(A: []) where areDense(this, A) do return combined(this, "/", A);

inline proc chpl_combine(a, param op: string, b) do
  return if op == "+" then a + b else if op == "-" then a - b
         else if op == "*" then a * b else a / b;

proc chpl_resultType(A: [], B: []) type {
  var a: A.eltType, b: B.eltType;
  return (a * b).type;
}

private proc combined(A: [], param op: string, B: []) {
  chpl_needSameShape(A, B);
  var C: [B.domain] chpl_resultType(A, B);
  forall (c, a, b) in zip(C, A, B) do c = chpl_combine(a, op, b);
  return C;
}

proc dot(A: [], b: numeric) {
  var C = A * b;
  return C;
}

proc dot(a: numeric, B: []) do return dot(B, a);

proc dot(A: [] ?eltType, B: [] eltType) where areDense(A, B) {
  if A.rank > 2 || B.rank > 2 then compilerError("Ranks are not 1 or 2");
  if A.rank == 1 && B.rank == 1 then return inner(A, B);
  else if B.rank == 1 then return timesVector(A, B, kept = 0);
  else if A.rank == 1 then return timesVector(B, A, kept = 1);
  else return timesMatrix(A, B);
}

proc _array.dot(A: []) where areDense(this, A) do return denseProduct(this, A);
proc _array.dot(a: numeric) do return denseProduct(this, a);

// Within a method, `dot` would be that method.
private inline proc denseProduct(A, B) do return dot(A, B);

proc inner(const ref A: [], const ref B: []) {
  if A.rank != 1 || B.rank != 1 then compilerError("Ranks are not 1");
  if A.size != B.size then halt("Mismatched size in inner multiplication");
  return + reduce (A * B);
}

proc outer(A: [] ?eltType, B: [] eltType) {
  if A.rank != 1 || B.rank != 1 then compilerError("Ranks are not 1");
  const a = chpl_nearby(A, {A.dim(0)}), b = chpl_nearby(B, {B.dim(0)});
  var C: [A.dim(0), B.dim(0)] eltType;
  forall (i, j) in C.domain with (ref C) do C[i, j] = a[i] * b[j];
  return C;
}

// A copy where the task is, over other indices.
proc chpl_nearby(A: [], in indices: domain(?)) {
  var copy: [indices] A.eltType = A;
  return copy;
}

proc chpl_fromZero(A: []) do
  return chpl_nearby(A, if A.rank == 1 then {0..<A.size} else {0..<A.shape(0), 0..<A.shape(1)});

// The result has the dimension of `A` that is `kept`.
private proc timesVector(A: [] ?t, X: [] t, param kept: int) {
  const summed = A.dim(1 - kept);
  if summed.size != X.size then halt("Mismatched shape in matrix-vector multiplication");
  const x = chpl_nearby(X, {summed});
  var Y: [A.dim(kept)] t;
  if A.chpl_isDealt {
    forall (a, i) in zip(A, A.domain) with (+ reduce Y) do Y[i(kept)] += a * x[i(1 - kept)];
  } else {
    forall i in Y.domain with (ref Y) do
      Y[i] = + reduce [k in summed] (if kept == 0 then A[i, k] else A[k, i]) * x[k];
  }
  return Y;
}

private proc timesMatrix(A: [] ?t, B: [] t) {
  if A.shape(1) != B.shape(0) then halt("Mismatched shape in matrix-matrix multiplication");
  var C: [A.dim(0), B.dim(1)] t;
  if chpl_inEligibleLoop() != 0 then multiplyByElement(A, B, C);
  else if here.isGpu() || min((...C.shape)) < 8 then multiplyByElement(A, B, C);
  else multiplyInPanels(A, B, C);
  return C;
}

// The compiler tiles this form on a GPU.
private proc multiplyByElement(const ref A: [], const ref B: [], ref C: []) {
  const summed = A.dim(1);
  const a = chpl_nearby(A, {A.dim(0), summed}), b = chpl_nearby(B, {summed, B.dim(1)});
  forall (i, j) in C.domain with (ref C) do C[i, j] = + reduce [k in summed] a[i, k] * b[k, j];
}

// A processor keeps a tile of sums in its registers, and reads the operands from panels: strips of
// as many rows or columns as the tile has, each laid out in the order of the sum.
pragma "no gpu codegen"
private proc multiplyInPanels(const ref A: [] ?t, const ref B: [] t, ref C: [] t) {
  param height = if isComplexType(t) then 2 else 6, width = if isComplexType(t) then 4 else 8;
  // So many panels of each operand, and so much of their depth, stay in the cache.
  param group = 24, stretch = 256;
  const left = panelsOf(A, 0, height), right = panelsOf(B, 1, width);
  const (rows, columns) = C.dims(), depth = A.shape(1);
  forall (p0, q0) in {left.dim(0), right.dim(0)} by group with (ref C) do
    for (k0, q, p) in {0..<depth by stretch, right.dim(0)[q0..#group], left.dim(0)[p0..#group]} {
      const tile = sumOfProducts(left[p, k0], right[q, k0], min(stretch, depth - k0));
      for i in 0..<min(height, rows.size - p * height) do
        for j in 0..<min(width, columns.size - q * width) do
          C[chpl_nth(rows, p * height + i), chpl_nth(columns, q * width + j)] += tile(i)(j);
    }
}

// It walks on from both elements by their addresses, since any check in this loop spills the sums.
private proc sumOfProducts(const ref left: _tuple, const ref right: _tuple, count: int) {
  const (lefts, rights) = (__primitive("address", left), __primitive("address", right));
  var sums: left.size * right.type;
  for k in 0..<count {
    const a = __primitive("dereference", lefts, k), b = __primitive("dereference", rights, k);
    for param i in 0..<a.size do for param j in 0..<b.size do sums(i)(j) += a(i) * b(j);
  }
  return sums;
}

pragma "no gpu codegen"
private proc panelsOf(const ref A: [], param across: int, param size: int) {
  if A.chpl_isDealt then return panelsOf(chpl_fromZero(A), across, size);
  const lines = A.dim(across), summed = A.dim(1 - across);
  var panels: [0..<(lines.size + size - 1) / size, 0..<summed.size] size * A.eltType;
  forall (p, k) in panels.domain with (ref panels) do
    for line in 0..<min(size, lines.size - p * size) {
      const (i, j) = (chpl_nth(lines, p * size + line), chpl_nth(summed, k));
      panels[p, k](line) = if across == 0 then A[i, j] else A[j, i];
    }
  return panels;
}

proc cross(A: [] ?eltType, B: [] eltType) {
  if A.rank != 1 || B.rank != 1 then compilerError("Ranks are not 1");
  if A.size != 3 || B.size != 3 then halt("cross() expects arrays of 3 elements");
  var a, b: 3 * eltType, C: [A.domain] eltType;
  for (x, y, k) in zip(A, B, 0..) do (a(k), b(k)) = (x, y);
  for (c, k) in zip(C, 1..) do c = a(k % 3) * b((k + 1) % 3) - a((k + 1) % 3) * b(k % 3);
  return C;
}

proc kron(A: [] ?eltType, B: [] eltType) {
  if A.rank != 2 || B.rank != 2 then compilerError("Ranks not 2");
  const a = chpl_fromZero(A), b = chpl_fromZero(B), (m, n) = B.shape;
  var C: [0..<A.shape(0) * m, 0..<A.shape(1) * n] eltType;
  forall (i, j) in C.domain with (ref C) do C[i, j] = a[i / m, j / n] * b[i % m, j % n];
  return C;
}

proc matPow(A: [], b: numeric) {
  if !isIntegral(b) then compilerError("matPow only support powers of integers");
  if !isSquare(A) then halt("Array not square");
  if b < 0 then halt("Negative powers not yet supported");
  if A.isRectangular() {
    return densePower(A, b);
  } else {
    import LinearAlgebraSparseProducts.chpl_sparsePower;
    return chpl_sparsePower(A, b);
  }
}

private proc densePower(A: [], b: integral) {
  var power: [A.domain] A.eltType;
  if b == 0 {
    setDiag(power, 0, 1: A.eltType);
  } else {
    power = A;
    for bit in 0..<chpl_bitsBelowHighest(b) by -1 {
      power = dot(power, power);
      if (b >> bit) & 1 then power = dot(power, A);
    }
  }
  return power;
}

proc chpl_bitsBelowHighest(b: integral) {
  var bits = 0;
  while b >> bits > 1 do bits += 1;
  return bits;
}

// It improves `X` until no element changes by `tol`, and returns the number of steps.
proc jacobi(A: [] ?eltType, ref X: [] eltType, b: [] eltType, tol = 0.0001, maxiter = 1000) {
  if A.rank != 2 || X.rank != 1 || b.rank != 1 then
    compilerError("jacobi: Wrong shape of input matrix or vector");
  if !isSquare(A) then halt("jacobi: Matrix A is not a square");
  if A.shape(0) != X.size || b.size != X.size then
    halt("jacobi: Mismatch shape between matrix side length and vector length");
  const diagonal = diag(A);
  for step in 1..maxiter {
    const change = (b - product(A, X)) / diagonal;
    X += change;
    if max reduce abs(change) < tol then return step;
  }
  return max(maxiter, 0);
}

private proc product(A: [], X: []) {
  if A.isRectangular() {
    return dot(A, X);
  } else {
    import LinearAlgebraSparseProducts;
    return LinearAlgebraSparseProducts.dot(A, X);
  }
}
