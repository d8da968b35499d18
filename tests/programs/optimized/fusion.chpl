// Loops give the same answers whether or not they can be fused, on the host and on a GPU.
use GpuDiagnostics;
config const n = 1000, m = 500;

proc chain(A, B) {
  const product = A * B;
  const residual = product - A;
  return + reduce (residual * residual);
}

// Fusing these is wrong if X is Y.
proc storeThenShift(ref X, Y, ref Z) {
  forall i in 1..n - 1 do X[i] = Z[i] + 1;
  forall i in 1..n - 1 do Z[i] = Y[i + 1];
}

// Fusing these is wrong unless `shift` is 0.
proc offset(ref X, ref Y, shift: int) {
  forall i in 1..n - 1 do X[i] = 3 * i;
  forall i in 1..n - 1 do Y[i] = X[i + shift];
}

// Fusing these is wrong if Y is X.
proc twoStores(ref X, ref Y, ref Z) {
  forall i in 1..n { X[i] = 1; Y[i] = 2; }
  forall i in 1..n do Z[i] = X[i];
}

proc all() {
  var A: [1..n] int = 1..n, B: [1..n] int = 2, C, D: [1..n] int;
  writeln("chain ", chain(A, B));

  storeThenShift(C, A, D);
  write("aliases ", + reduce D);
  storeThenShift(C, C, D);
  write(" ", + reduce D);
  twoStores(B, C, D);
  write(" ", + reduce D);
  twoStores(B, B, D);
  writeln(" ", + reduce D);

  C = 0;
  D = 0;
  offset(C, D, 1);
  write("offsets ", + reduce D);
  offset(C, D, 0);
  writeln(" ", + reduce D);

  var T: [1..n] int;
  forall i in 1..n do T[i] = i;
  forall i in 1..m do T[i] *= 2;
  writeln("extents ", + reduce T);

  var U: [0..n] int;
  forall i in 1..n do if i % 2 == 0 then U[i] = i;
  forall i in 1..n do C[i] = U[i] + 1;
  forall i in 1..n do U[i - 1] = C[i];
  forall i in 1..n { if i % 3 == 0 then C[i] = 0; D[i] = C[i] + U[i - 1]; }
  writeln("conditions ", + reduce D);

  var P, Q: [1..30, 1..30] int;
  forall (i, j) in P.domain do P[i, j] = 100 * i + j;
  forall (i, j) in P.domain do Q[i, j] = P[j, i];
  const R = Q - P;
  writeln("grids ", + reduce (R * R), " ", Q[2, 3]);

  var V: [1..n] int;
  forall i in 1..n do V[i] = i;
  V[2..n] += 1;
  forall i in 1..n do C[i] = V[n + 1 - i];
  writeln("slices ", C[1], " ", C[n]);
}

all();
on here.gpus[0] {
  all();
  var A: [1..n] int = 1..n;
  startGpuDiagnostics();
  var T: [1..n] int;
  forall i in 1..n do T[i] = A[i];
  const total = + reduce T;
  stopGpuDiagnostics();
  writeln(total, " in ", getGpuDiagnostics()[0].kernel_launch, " launches");
}
