// Products with a sparse operand. Those with a dense one too are kernels on a GPU.

private use CompressedSparseLayout, LinearAlgebraShapes, LinearAlgebraSparse;
private use LinearAlgebraProducts except dot;

proc dot(A: [] ?eltType, B: [] eltType) where A.isSparse() || B.isSparse() {
  if A.isSparse() && A.rank != 2 || B.isSparse() && B.rank != 2 || A.rank > 2 || B.rank > 2 then
    compilerError("a product needs a sparse matrix, and a matrix or a dense vector");
  if B.rank == 1 then return timesVector(A, B, kept = 0);
  else if A.rank == 1 then return timesVector(B, A, kept = 1);
  else if B.isRectangular() then return timesDense(A, B, kept = 0);
  else if A.isRectangular() then return timesDense(B, A, kept = 1);
  else if !hasLines(A, 0) then return dot(CSRMatrix(CSRDomain(A.domain), eltType).plus(A), B);
  else if !hasLines(B, 0) then return dot(A, CSRMatrix(CSRDomain(B.domain), eltType).plus(B));
  else return timesSparse(A, B);
}

proc _array.dot(A: []) where this.isSparse() || A.isSparse() do return sparseProduct(this, A);

// Within a method, `dot` would be that method.
private inline proc sparseProduct(A, B) do return dot(A, B);

// Whether one locale keeps `A` by rows, if `d` is 0, or by columns.
private proc hasLines(A: [], param d: int) param do
  return !A.chpl_isDealt && A.chpl_layout.major == d;

// The result has the dimension of `A` that is `kept`.
private proc timesVector(A: [] ?t, X: [] t, param kept: int) {
  const summed = A.dim(1 - kept);
  if summed.size != X.size then halt("Mismatched shape in matrix-vector multiplication");
  const x = chpl_nearby(X, {summed});
  var Y: [A.dim(kept)] t;
  if hasLines(A, kept) {
    forall (y, i) in zip(Y, Y.domain) {
      var sum: t;
      for (k, a) in A.indsAndVals(i) do sum += a * x[k];
      y = sum;
    }
  } else {
    forall (a, i) in zip(A, A.domain) with (+ reduce Y) do Y[i(kept)] += a * x[i(1 - kept)];
  }
  return Y;
}

// The sparse `A` is on the left if its rows are `kept`, and otherwise on the right.
private proc timesDense(A: [] ?t, B: [] t, param kept: int) {
  const summed = A.dim(1 - kept), own = A.dim(kept), other = B.dim(1 - kept);
  if summed.size != B.shape(kept) then
    halt("Mismatched shape in sparse-dense matrix multiplication");
  const b = chpl_nearby(B, {(...ordered(kept, summed, other))});
  var C: [(...ordered(kept, own, other))] t;
  if hasLines(A, kept) {
    forall (c, i) in zip(C, C.domain) do
      for (k, a) in A.indsAndVals(i(kept)) do c += a * b[ordered(kept, k, i(1 - kept))];
  } else {
    var entries: [0..<A.size] (A.fullIdxType, t);
    for (entry, i, a) in zip(entries, A.domain, A) do entry = (i, a);
    forall j in other with (ref C) do
      for (i, a) in entries do
        C[ordered(kept, i(kept), j)] += a * b[ordered(kept, i(1 - kept), j)];
  }
  return C;
}

private inline proc ordered(param kept: int, own, other) do
  return if kept == 0 then (own, other) else (other, own);

// Gustavson's method: one pass counts the entries of each row, and another sums them.
pragma "no gpu codegen"
private proc timesSparse(A: [] ?t, B: [] t) {
  use Sort, SortInPlace;
  if A.shape(1) != B.shape(0) then halt("Mismatched shape in sparse matrix-matrix multiplication");
  const rows = A.dim(0), columns = B.dim(1), (left, right) = (A.dim(1), B.dim(0));
  // For each column, 1 more than the place of the latest row that had it.
  var counts: [0..<rows.size] int;
  forall (count, i, mark) in zip(counts, rows, 1..) with (var marks: [columns] int) do
    for (k, _) in A.colsAndVals(i) do
      for (j, _) in B.colsAndVals(chpl_nth(right, chpl_place(left, k))) do
        if marks[j] != mark then (marks[j], count) = (mark, count + 1);

  const ends = + scan counts, size = + reduce counts;
  var entries: [0..<size] A.fullIdxType, values: [0..<size] t;
  forall (count, end, i, mark) in zip(counts, ends, rows, 1..)
  with (ref entries, ref values, var marks: [columns] int, var sums: [columns] t) {
    var next = end - count;
    for (k, a) in A.colsAndVals(i) do
      for (j, b) in B.colsAndVals(chpl_nth(right, chpl_place(left, k))) {
        if marks[j] != mark {
          (marks[j], sums[j], entries[next]) = (mark, 0: t, (i, j));
          next += 1;
        }
        sums[j] += a * b;
      }
    chpl_sortInPlace(entries[end - count..<end], new chpl_byComparator(new defaultComparator()));
    for position in end - count..<end do values[position] = sums[entries[position](1)];
  }

  var D = CSRDomain(rows, columns);
  D.bulkAdd(entries);
  var C: [D] t;
  forall (i, value) in zip(entries, values) with (ref C) do C[i] = value;
  return C;
}

proc chpl_sparsePower(A: [], b: integral) {
  var D = CSRDomain(A.domain), power: [D] A.eltType;
  replace(D, power, eye(A.domain, A.eltType));
  for bit in 0..chpl_bitsBelowHighest(b) by -1 {
    replace(D, power, dot(power, power));
    if (b >> bit) & 1 then replace(D, power, dot(power, A));
  }
  return power;
}

private proc replace(ref D: domain(?), ref A: [], value: []) {
  D.clear();
  D += value.domain;
  A = value;
}
