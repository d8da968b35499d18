// A loop over a sparse domain finds its own elements without a search, and adds up each row's terms.
config const n = 700;

proc isEntry(i: int, j: int) do return (i * i + j) % (1 + i % 90) == 0;

on here.gpus[0] {
  var D, Other: sparse subdomain({1..n, 1..n});
  for (i, j) in {1..n, 1..n} {
    if isEntry(i, j) then D += (i, j);
    if isEntry(i, j) || i == j then Other += (i, j);
  }
  var A: [D] real, B: [Other] int, Y: [1..n] real, Z: [1..100 * n] int;
  forall (i, j) in D do A[i, j] = i + 2 * j;
  forall ij in D do B[ij] = ij(1);
  forall (i, j) in D with (+ reduce Y) do Y[i] += A[i, j] + A[j, i];
  forall (i, j) in Other with (+ reduce Z) do Z[100 * i] += B[i, j];

  var wrong = 0;
  for i in 1..n {
    var y, z: int;
    for j in 1..n do if isEntry(i, j) {
      y += i + 2 * j + if isEntry(j, i) then j + 2 * i else 0;
      z += j;
    }
    wrong += Y[i] != y || Z[100 * i] != z;
  }
  writeln(wrong);
}
