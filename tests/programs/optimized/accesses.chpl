// Reordered accesses, reordered dimensions and skipped initialisation change no result.
config const n = 100;

proc update(ref X, ref Y, Z) {
  forall i in 1..n {
    X[i] += 1;
    Y[i] = X[i] + Z[i];
    X[i] += Y[i];
  }
}

proc addRows(ref Sums, M) {
  forall i in 1..n do for k in 1..3 do Sums[i] += M[i] * k;
}

// On the host these run in groups of eight, with some left over in each row.
var Products: [1..3, 1..19] real;
forall (i, j) in Products.domain {
  var sum = i: real;
  for k in 1..n do sum += (j * k): real;
  Products[i, j] = sum - j;
}
writeln(+ reduce [(i, j) in Products.domain] (Products[i, j] != i + 5049 * j): int);

on here.gpus[0] {
  var A, B, C: [1..n] int = 1;
  update(A, B, C);
  write(A[n], " ", B[n]);
  update(A, B, A);
  write(" ", A[n], " ", B[n]);
  update(C, C, C);
  writeln(" ", C[n]);
  addRows(A, B);
  addRows(B, B);
  writeln(A[n], " ", B[n]);

  var Box: [1..3, 1..4, 1..5] int;
  forall (k, i, j) in {1..5, 1..3, 1..4} do Box[i, j, k] = 100 * i + 10 * j + k;
  writeln(Box[3, 1, 5], " ", + reduce Box);

  // The emulated GPU fills memory that nothing has written with -1.
  var Whole: [2..n] int;
  forall i in 2..n do Whole[i] = 1;
  var Short: [1..n] int;
  forall i in 2..n do Short[i] = 1;
  var Some: [1..n] int;
  forall i in 1..n do if i > 1 then Some[i] = 1;
  var Added: [1..n] int;
  forall i in 1..n do Added[i] += 1;
  var Half: [1..n] 2 * int;
  forall i in 1..n do Half[i][0] = 1;
  var Same: [1..n] int;
  forall i in 1..n do Same[1] = 1;
  writeln(+ reduce Whole, " ", + reduce Short, " ", + reduce Some, " ", + reduce Added, " ", Half[n], " ", + reduce Same);

  // A time loop, whose launches may be held back.
  for step in 1..300 {
    forall i in 1..n do Short[i] = Added[n + 1 - i] + 1;
    forall i in 1..n do Added[i] = Short[n + 1 - i] + step / 200;
    if step % 250 == 0 then writeln(Added[1]);
  }
  writeln(+ reduce Added);

  // Enough for each thread to take several points, and no multiple of them.
  var U, V: [0..22, 0..18, 0..70] int;
  forall (i, j, k) in U.domain do U[i, j, k] = i * i + 3 * j + k;
  const Inner = U.domain.expand(-1);
  forall (i, j, k) in Inner do V[i, j, k] = U[i - 1, j, k] + U[i + 1, j - 1, k + 1] - 2 * U[i, j, k];
  writeln(+ reduce [(i, j, k) in Inner] (V[i, j, k] == 0): int);
}
