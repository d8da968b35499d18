// Each pair of loops, or each loop, is one step away from what an optimisation takes.
config const n = 600, part = 400;

proc slices() {
  var A: [0..n] int, B, C: [1..n] int;
  ref Low = A[0..<n], High = A[1..n];
  forall (low, c, i) in zip(Low, C, 1..) do (low, c) = (i, 1);
  forall (b, c, high) in zip(B, C, High) do b = c * high;
  return + reduce B;
}

proc paces() {
  var X: [0..<2 * n] int, Y: [0..<n] int;
  forall i in 0..<n do X[i] = i;
  forall i in 0..<n do Y[i] = X[2 * i];
  return + reduce Y;
}

proc writeAfterRead() {
  var X: [0..n] int = 0..n, Y: [1..n] int;
  forall i in 1..n do Y[i] = X[i - 1];
  forall i in 1..n do X[i] = 0;
  return + reduce Y;
}

proc loadBetween(ref X, ref Y, const ref element) {
  forall i in X.domain do X[i] = i;
  const seen = element;
  forall i in X.domain do Y[i] = X[i] + seen;
}

proc storeBetween(ref X, ref Y, ref element) {
  forall i in X.domain do X[i] = i;
  element = 1000;
  forall i in X.domain do Y[i] = X[i];
}

proc scanOfOverwritten() {
  var X: [1..n] int = 1..n, Y: [1..n] int;
  assert(+ reduce X > 0);
  const Odd = X % 2;
  forall x in X do x = 0;
  const Before = + scan Odd;
  forall (y, before, odd) in zip(Y, Before, Odd) do y = before * odd;
  return + reduce (X + Y);
}

proc partlyFilled() {
  var T: [1..n] int;
  forall i in 1..part do T[i] = i;
  return + reduce T;
}

proc sumIntoOwnRow() {
  var A: [1..n, 0..<n / 100] int = 1;
  forall i in 1..n do for k in A.dim(1) do A[i, 2] += A[i, k];
  return + reduce A;
}

proc interruptedRecurrence() {
  var U: [1..n, 0..n / 100] int;
  forall i in 1..n do for j in 1..n / 100 {
    U[i, j] = U[i, j - 1] + 1;
    if j % 3 == 0 then U[i, j] = 0;
  }
  return + reduce U;
}

proc triangularProduct() {
  const side = n / 15, Square = {1..side, 1..side};
  var A, B: [Square] real = 1, C: [Square] real;
  forall (i, j) in Square {
    var sum: real;
    for k in 1..j do sum += A[i, k] * B[k, j];
    C[i, j] = sum;
  }
  return + reduce C;
}

proc solverThatOverwrites() {
  var P: [0..n + 1] int = 0..n + 1, Q: [0..n + 1] int, total = 0;
  for 1..n / 100 {
    forall i in 1..n do Q[i] = P[i - 1] - P[i + 1];
    forall i in 1..n do P[i] = Q[i] % 7 + i;
    total += + reduce (P * P);
  }
  return total;
}

on here.gpus[0] {
  writeln(slices(), " ", paces(), " ", writeAfterRead());
  var X, Y: [1..n] int;
  loadBetween(X, Y, X[7]);
  write(+ reduce Y, " ");
  storeBetween(X, Y, X[7]);
  writeln(+ reduce Y, " ", scanOfOverwritten(), " ", partlyFilled());
  writeln(sumIntoOwnRow(), " ", interruptedRecurrence(), " ", triangularProduct());
  writeln(solverThatOverwrites());
}
