// Products of `real(16)`s in each layout, at sizes that leave parts of squares and of stretches.
config const rows = 136, columns = 200;

// Small whole numbers, whose sums are exact.
proc left(i: int, k: int) do return (i * 7 + k * k) % 5 - 2;
proc right(k: int, j: int) do return (j * j + 3 * k) % 3 - 1;

for depth in (64, 200, 77) do on here.gpus[0] {
  const D = {1..rows, 1..columns}, K = 1..depth;
  const A = [(i, k) in {1..rows, K}] left(i, k): real(16), At = [(k, i) in {K, 1..rows}] A[i, k];
  const B = [(k, j) in {K, 1..columns}] right(k, j): real(16), Bt = [(j, k) in {1..columns, K}] B[k, j];
  const Wanted = [(i, j) in D] + reduce [k in K] left(i, k) * right(k, j);
  var C: [D] real(16), Wide: [D] real(32);

  forall (i, j) in D do C[i, j] = + reduce (A[i, ..] * B[.., j]);
  write(&& reduce (C == Wanted), " ");
  forall (i, j) in D do Wide[i, j] = + reduce [k in K] At[k, i]: real(32) * Bt[j, k]: real(32);
  write(&& reduce (Wide == Wanted), " ");
  forall (i, j) in D do C[i, j] = max(0, + reduce [k in K] (2 * A[i, k]) * Bt[j, k]);
  writeln(&& reduce (C == max(0, 2 * Wanted)));
}
