// Transposing loops give the right elements in whole tiles, at the edges and in higher ranks.
config const rows = 131, columns = 70;
record pair { var a: int(32); var b: real; }

proc wrongIn(A, expected) do return + reduce [(i, j) in A.domain] (A[i, j] != expected[i, j]): int;

on here.gpus[0] {
  const Wide = {1..columns, 0..<rows}, Tall = {0..<rows, 1..columns};
  var A: [Tall] real(32), Expected: [Wide] real(32);
  forall (i, j) in Tall do A[i, j] = (1000 * i + j): real(32);
  for (j, i) in Wide do Expected[j, i] = (1000 * i + j): real(32);

  var Stored, Loaded, Added: [Wide] real(32), Copy: [Tall] real(32);
  forall (i, j) in Tall do Stored[j, i] = A[i, j];
  writeln(wrongIn(Stored, Expected));
  forall (j, i) in Wide do Loaded[j, i] = A[i, j];
  writeln(wrongIn(Loaded, Expected));
  forall (i, j) in Tall {
    const twice = A[i, j] + Expected[j, i];
    Copy[i, j] = twice / 2;
    Added[j, i] = twice - A[i, j];
  }
  writeln(wrongIn(Added, Expected), " ", wrongIn(Copy, A));

  var Pairs: [Wide] pair;
  forall (i, j) in Tall do Pairs[j, i] = new pair(i: int(32), A[i, j]);
  const (inner, corner) = (Pairs[33, 100], Pairs[columns, rows - 1]);
  writeln(inner.a, " ", inner.b: int, " ", corner.a, " ", corner.b: int);

  var Flat, Turned: [0..<rows * columns] int;
  Flat = 0..<rows * columns;
  forall (i, j) in {0..<rows, 0..<columns} do Turned[j * rows + i] = Flat[i * columns + j];
  writeln(+ reduce [k in Turned.domain] (Turned[k] != k % rows * columns + k / rows): int);

  var Box: [1..40, 1..2, 1..33] int, Back: [1..33, 1..2, 1..40] int;
  forall (i, j, k) in Box.domain do Box[i, j, k] = 10000 * i + 100 * j + k;
  writeln(Box[40, 2, 33]);
  forall (i, j, k) in Box.domain do Back[k, j, i] = Box[i, j, k];
  writeln(+ reduce [(k, j, i) in Back.domain] (Back[k, j, i] != 10000 * i + 100 * j + k): int);
}
