// Three locales: conjugate gradients on block-distributed vectors that are passed to procedures.
use BlockDist;

config const n = 30;

const D = blockDist.createDomain(1..n);

proc inner(const ref X: [] real, const ref Y: [] real) do return + reduce (X * Y);

proc multiply(ref Y: [?Rows] real, const ref X: [] real) {
  forall i in Rows do
    Y[i] = 4 * X[i] - (if i > 1 then X[i - 1] else 0.0) - (if i < n then X[i + 1] else 0.0);
}

var X, Q: [D] real;
var R: [D] real = [i in D] (i % 5): real;
var P = R;
var rho = inner(R, R), steps = 0;

while rho > 1e-16 {
  multiply(Q, P);
  const alpha = rho / inner(P, Q);
  X += alpha * P;
  R -= alpha * Q;
  const previous = rho;
  rho = inner(R, R);
  P = R + (rho / previous) * P;
  steps += 1;
}

writeln("steps: ", steps);
for i in (1, 10, 11, 20, 21, n) do writef("x[%i] = %.6dr on %i\n", i, X[i], P[i].locale.id);
