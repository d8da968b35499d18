// Iterations whose reductions decide when they end.
config const n = 300;

on here.gpus[0] {
  // Conjugate gradients on the identity plus a multiple of the projection on the odd places: two
  // eigenvalues, so two steps.
  var X, R, P, Q: [1..n] real;
  R = 6.0;
  P = R;
  var norm = + reduce (R * R), steps = 0;
  while norm > 1e-18 {
    forall i in 1..n do Q[i] = P[i] * (1 + 2 * (i % 2));
    const length = norm / + reduce (P * Q);
    X += length * P;
    R -= length * Q;
    const next = + reduce (R * R);
    P = R + next / norm * P;
    norm = next;
    steps += 1;
  }
  writef("%i %.6dr %.6dr\n", steps, X[1], X[n]);

  // A front that moves one place a step, with a swap and a `break`.
  var Old, New: [0..n] int;
  Old[0] = 1;
  New[0] = 1;
  var last = 0;
  for step in 1..10 * n {
    forall i in 1..n do New[i] = Old[i - 1];
    const changed = + reduce (New - Old);
    Old <=> New;
    last = step;
    if changed == 0 then break;
  }
  writeln(last - n, " ", (+ reduce Old) - n);

  // Each step halves the largest element.
  var Y = [i in 1..n] i: real / n, halvings = 0;
  do {
    Y /= 2;
    const largest = max reduce Y;
    halvings += 1;
  } while largest > 0.001;
  writeln(halvings, " ", Y[n] * 1024);
}
