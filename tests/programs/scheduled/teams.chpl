// Reductions inside a loop, for rows of any length, against serial loops on the host.
config const rows = 50, columns = 700;

proc entry(i, j) do return (31 * i + 17 * j * j) % 101 - 50;

var Sums, Peaks, Places, Ragged, Bumped: [0..<rows] int, ColumnSums: [0..<columns] int;
var Centred: [0..<rows, 0..<columns] int;

on here.gpus[0] {
  var A = [(i, j) in {0..<rows, 0..<columns}] entry(i, j);
  var X, Y: [0..<rows] int, Z: [0..<columns] int, B: [A.domain] int;

  forall i in 0..<rows do X[i] = + reduce A[i, ..];
  Sums = X;
  forall i in 0..<rows do (X[i], Y[i]) = maxloc reduce zip(A[i, ..], 0..<columns);
  Peaks = X;
  Places = Y;
  forall j in 0..<columns do Z[j] = + reduce [i in 0..<rows] A[i, j];
  ColumnSums = Z;
  forall i in 0..<rows {
    var total = 0;
    for j in 0..<(i * i * i) % (columns + 1) do total += A[i, j];
    X[i] = total;
  }
  Ragged = X;
  forall i in 0..<rows {
    const least = min reduce A[i, ..];
    const total = + reduce [j in 0..<columns] A[i, j] - least;
    for j in 0..<columns do B[i, j] = total - A[i, j];
  }
  Centred = B;
  // Only one thread of a team may add, and all must see that it has.
  forall i in 0..<rows { A[i, columns / 2] += 1000; X[i] = + reduce A[i, ..]; }
  Bumped = X;
}

var wrong: 6*int;
for i in 0..<rows {
  var total, part, place = 0, least = max(int);
  for j in 0..<columns {
    total += entry(i, j);
    if j < (i * i * i) % (columns + 1) then part += entry(i, j);
    if entry(i, j) > entry(i, place) then place = j;
    least = min(least, entry(i, j));
  }
  wrong[0] += Sums[i] != total;
  wrong[1] += (Peaks[i], Places[i]) != (entry(i, place), place);
  wrong[2] += Ragged[i] != part;
  wrong[3] += Bumped[i] != total + 1000;
  for j in 0..<columns do wrong[4] += Centred[i, j] != total - columns * least - entry(i, j);
}
for j in 0..<columns {
  var total = 0;
  for i in 0..<rows do total += entry(i, j);
  wrong[5] += ColumnSums[j] != total;
}
writeln(wrong);
