// Large enough for tensor cores, with trips that fill two stretches and part of a third.
config const n = 770, depth = 35;
on here.gpus[0] {
  const A = [(i, k) in {1..n, 1..depth}] (i + k): real, B = [(k, j) in {1..depth, 1..n}] (k * j): real;
  var C: [1..n, 1..n] real;
  forall (i, j) in C.domain do for k in 1..depth do C[i, j] += A[i, k] * B[k, j];
  const sum = + reduce (1..depth), squares = + reduce (1..depth) ** 2;
  writeln(&& reduce [(i, j) in C.domain] C[i, j] == j * (i * sum + squares));
}
