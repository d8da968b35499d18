// Promoted statements and loop expressions as kernels; scalar arguments are evaluated once, on the host.
var calls = 0;
proc next() { calls += 1; return calls; }
proc affine(x: real, slope = 2.0) do return slope * x + 1;

on here.gpus[0] {
  var A: [1..4] real = 1..4, Bytes: [0..3] uint(8) = 250;
  A = A * next() + next();
  writeln(A, " ", calls);
  A -= A[1];
  A /= max reduce A / 3;
  Bytes += 10;
  @assertOnGpu var B = affine(A) + Bytes;
  writeln(B, " ", B.domain);

  const Order = [4, 1, 1], Picked = B[Order], Large = B > 8;
  writeln(Picked, "|", Large, "|", || reduce Large);

  const M = [(i, j) in {1..2, 1..4}] i * j;
  @assertOnGpu const Product = [i in 1..2] + reduce [j in 1..4] M[i, j] * A[j];
  writeln(Product);
  writeln(minloc reduce zip(Picked, Picked.domain), + reduce [a in A] (a, 1));
}
