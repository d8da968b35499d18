// An array over a sparse domain times a vector. The pattern is a nine-point stencil's on a grid.
use Time;

config const side = 1056, reps = 20;

on here.gpus[0] {
  const n = side * side, Dense = {0..<n, 0..<n};
  var D: sparse subdomain(Dense);
  for i in 0..<n {
    const y = i / side, x = i % side;
    for b in max(y - 1, 0)..min(y + 1, side - 1) do
      for a in max(x - 1, 0)..min(x + 1, side - 1) do D += (i, b * side + a);
  }
  var A: [D] real;
  forall (i, j) in D do A[i, j] = (1 + (i + 2 * j) % 5): real;
  var X, Y: [0..<n] real;
  forall i in 0..<n do X[i] = (i % 7): real;

  var clock: stopwatch;
  for rep in 0..reps {
    if rep == 1 then clock.start();   // repetition 0 is the warm-up
    forall (i, j) in D with (+ reduce Y) do Y[i] += A[i, j] * X[j];
  }
  clock.stop();

  writef("checksum %.12er\n", (+ reduce [i in 0..<n] Y[i] * (1 + i % 3)): real);
  writef("ms %.6dr\n", clock.elapsed() * 1000 / reps);
}
