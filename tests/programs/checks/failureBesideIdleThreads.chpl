// Five threads of a warp fail while the others have no iteration. The program must still end.
config const rows = 5, columns = 3, shift = -1;
proc smooth(ref A, ref Sums, shift: int, low: int) {
  forall i in Sums.domain {
    var Row: [low - 1..low + columns] real;
    for j in low..#columns do Row[j + 1] = A[i, j];
    for j in low..#columns do Sums[i] += min(Row[shift + j - 1], A[i, j]);
  }
}
on here.gpus[0] {
  var A: [1..rows, 1..columns] real, Sums: [1..rows] real;
  smooth(A, Sums, shift, A.dim(1).low);
  writeln(Sums);
}
