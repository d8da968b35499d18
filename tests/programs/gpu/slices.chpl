// Kernels over slices, and slices made inside kernels.
proc total(Row) { var sum = 0; for x in Row do sum += x; return sum; }

on here.gpus[0] {
  var M: [1..3, 1..4] int, Sums: [1..3] int;
  M[2, ..] = 1..4;
  M[.., 4] += 10;
  M[1..3 by 2, 1..2] = 7;
  writeln(M);
  @assertOnGpu forall i in 1..3 do Sums[i] = total(M[i, ..]);
  writeln(Sums);
  @assertOnGpu forall i in 1..3 do Sums[i] = + reduce M[i, 2..3];
  writeln(Sums);
  @assertOnGpu forall i in 1..3 do M[i, 1..2] = i;
  writeln(M[.., 2]);

  var Line: [0..5] int = [i in 0..5] i * i, Slope: [1..4] int;
  Slope = Line[2..5] - Line[0..3];
  ref Odd = Line[1..5 by 2];
  @assertOnGpu forall i in Odd.domain do Odd[i] = -i;
  writeln(Slope, "|", Line);
}
