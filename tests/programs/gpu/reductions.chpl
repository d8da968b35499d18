// Reductions on a GPU, over every numeric type. All sums are exact.
proc extremes(type t) {
  const A = [i in 1..5000] (if i == 4000 then 9 else if i % 100 == 0 then 1 else 2): t;
  write((+ reduce A[3991..4010], min reduce A, max reduce A));
}

on here.gpus[0] {
  extremes(int(8)); extremes(int(16)); extremes(int(32)); extremes(int); writeln();
  extremes(uint(8)); extremes(uint(16)); extremes(uint(32)); extremes(uint); writeln();
  extremes(real(32)); extremes(real); writeln();

  const N: [1..100000] int = 1..100000;
  writeln((+ reduce (N * N), max reduce -N, + reduce (N % 3 == 0), max reduce (-N): uint));
  writeln(+ reduce [(i, j, k) in {1..30, 1..40, 0..1}] i * j * k);
}
