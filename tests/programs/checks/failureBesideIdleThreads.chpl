// Five threads of a warp fail while the others have no iteration. The program must still end.
config const rows = 5, width = 3, offset = -1, first = 1;

proc smooth(inout A: [], ref B: [], ref bias: real, shift, columns, low) {
  var Sums: [1..rows] real;
  forall i in Sums.domain {
    var Row: [low - 1..low + columns] real, sum = 3.5;
    for j in low..#columns do Row[j + 1] = A[i, j] + B[i, j];
    for j in low + 1..#columns - 2 {
      Row[shift + j - 1] = Row[shift + j] - (Row[j - 1] + bias);
      Row[j] = B[i, j];
    }
    for j in low..#columns do sum += min(Row[shift + j - 1], B[i, j]);
    Sums[i] = sum;
  }
  writeln(Sums);
}

on here.gpus[0] {
  var Grid: [1..rows, first..#width] real;
  smooth(Grid, Grid, Grid[1, first], offset, width, first);
}
