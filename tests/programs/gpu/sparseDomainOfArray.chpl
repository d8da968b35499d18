// A kernel may ask a sparse array for its domain, and the domain still ends with its last user.
use CompressedSparseLayout;

proc rowSums(Y: [], ref sums: [] int) do
  @assertOnGpu forall i in sums.domain do
    for j in Y.domain.dimIter(1, i) do sums[i] += Y[i, j] * Y.domain.size;

on here.gpus[0] {
  var S: sparse subdomain({1..3, 1..3}) dmapped new csrLayout();
  S += [(1, 1), (1, 3), (3, 2)];
  var Y: [S] int = 2, sums: [1..3] int;
  rowSums(Y, sums);
  writeln(sums);
}
