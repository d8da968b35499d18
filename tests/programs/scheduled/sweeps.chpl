// Serial sweeps along rows keep their order, and so every bit of their results.
config const rows = 75, columns = 203;

proc solve() {
  const Grid = {1..rows, 1..columns};
  var Right = [(i, j) in Grid] ((i * 7 + j * 3) % 19): real, Upper, X: [Grid] real;
  var Totals: [1..rows] real;

  // Thomas's algorithm for each row, with -1, 4 and -1 on the diagonals.
  forall i in 1..rows {
    Upper[i, 1] = -0.25;
    Right[i, 1] /= 4;
    for j in 2..columns {
      const pivot = 4 + Upper[i, j - 1];
      Upper[i, j] = -1 / pivot;
      Right[i, j] = (Right[i, j] + Right[i, j - 1]) / pivot;
    }
    X[i, columns] = Right[i, columns];
    for j in 1..<columns by -1 do X[i, j] = Right[i, j] - X[i, j + 1] / (1 / Upper[i, j]);
  }
  forall i in 1..rows {
    var total = 0.0;
    for j in 1..columns do total += X[i, j];
    Totals[i] = total;
  }
  return (X, Totals);
}

var X: [1..rows, 1..columns] real, Totals: [1..rows] real;
on here.gpus[0] {
  const found = solve();
  X = found[0];
  Totals = found[1];
}

var residual = 0.0, reordered = 0;
for i in 1..rows {
  var total = 0.0;
  for j in 1..columns {
    const before = if j > 1 then X[i, j - 1] else 0.0;
    const after = if j < columns then X[i, j + 1] else 0.0;
    residual = max(residual, abs(4 * X[i, j] - before - after - (i * 7 + j * 3) % 19));
    total += X[i, j];
  }
  reordered += total != Totals[i];
}
writeln(residual < 1e-12, " ", reordered);
