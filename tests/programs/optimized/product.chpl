// Rows that share their inner loop get their own sums, also where too few are left to share it.
config const rows = 403, columns = 401, depth = 9;

on here.gpus[0] {
  const A = [(i, k) in {1..rows, 1..depth}] (i + k): real;
  const B = [(k, j) in {1..depth, 1..columns}] (k * j): real;
  var C: [1..rows, 1..columns] real;
  forall (i, j) in C.domain {
    var sum = i: real;
    for k in 1..depth do sum += A[i, k] * B[k, j];
    C[i, j] = sum;
  }
  // The sums of k and of its squares, up to 9, are 45 and 285.
  writeln(+ reduce [(i, j) in C.domain] C[i, j] != i + j * (45 * i + 285));
}
