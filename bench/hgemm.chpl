// The matrix product of half-precision reals, summed in single precision.
use Time;

config const n = 4096, reps = 10;

on here.gpus[0] {
  var A, B, C: [0..<n, 0..<n] real(16);
  // Zeros and ones, so that every sum is below 2048 and exact in half precision.
  forall (i, j) in A.domain {
    A[i, j] = ((i + 2 * j) % 5 % 2): real(16);
    B[i, j] = ((3 * i + j) % 7 % 2): real(16);
  }

  var clock: stopwatch;
  for rep in 0..reps {
    if rep == 1 then clock.start();   // repetition 0 is the warm-up
    forall (i, j) in C.domain do
      C[i, j] = (+ reduce [k in 0..<n] A[i, k]: real(32) * B[k, j]: real(32)): real(16);
  }
  clock.stop();

  writef("checksum %.12er\n", (+ reduce [(i, j) in C.domain] C[i, j]: real * (i % 3)): real);
  writef("ms %.6dr\n", clock.elapsed() * 1000 / reps);
}
