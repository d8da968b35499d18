// Integrates 4 / (1 + x^2) from 0 to 1 by the midpoint rule.

config const n = 1_000_000;

on here.gpus[0] {
  var X: [1..n] real;
  forall i in 1..n do X[i] = (i - 0.5) / n;
  writeln(+ reduce (4 / (1 + X * X)) / n);    // one kernel, and no temporary array
}
