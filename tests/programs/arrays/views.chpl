// Slices by an array of indices, promoted targets, `reindex`, swaps and `noinit`.
record Point { var x, y: int; var name: string; }
proc bump(ref x: int) do x += 100;

for place in [here, here.gpus[0]] do on place {
  var A: [1..6] int = 1..6, Picks = [5, 1, 3], Order = [2, 0];
  A[Picks] = [50, 10, 30];
  A[Picks] += 1;
  A[Picks[Order]] *= A[[2, 4]];
  bump(A[[6]]);
  forall a in A[Picks] do a -= 1;
  A[[1]] <=> A[[2]];
  writeln(A, "|", A[Picks]);

  var M: [1..2, 1..3] int, Points: [0..2] Point;
  M[[(1, 1), (2, 3)]] = 7;
  Points.x = 1..3;
  Points[Order].y = Points[Order].x * 2;
  Points.name = "p";
  writeln(M, "|", Points.y, "|", Points[1].name);

  ref Zero = M.reindex(0..1, 10..30 by 10), Column = M[.., 2].reindex({5..6});
  forall (i, j) in Zero.domain do Zero[i, j] += i + j;
  Column[6] = -1;
  writeln(M, "|", Zero.domain, "|", A[2..6 by 2].reindex(1..3)[3]);

  var B, C: [0..2] int = noinit, Shifted: [7..9] int = 7..9;
  B = 1;
  C = 2;
  B <=> Shifted;
  {
    // A slice and a reference stay with their array.
    ref Head = B[0..1];
    B <=> C;
    write(Head, "|");
  }
  ref one = Shifted[9];
  Shifted <=> C;
  B[0..0] <=> C[2..2];
  writeln(B, "|", C, "|", Shifted.domain, " ", one);
}
