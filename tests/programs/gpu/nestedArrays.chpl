// Kernels read and write the arrays in an array of arrays.
record Table { var rows: [1..3] [0..1] int; }

proc total(row: []) do return + reduce row;
proc total(t: Table, column) do return + reduce [row in t.rows] row[column];

var OnHost: [1..2] [1..2] int;
forall i in 1..2 do OnHost[i][i] = i;

on here.gpus[0] {
  var t: Table, Sums: [1..3] int;
  t.rows[2][1] = 5;
  @assertOnGpu foreach i in 1..3 do t.rows[i][0] = 10 * i + t.rows[i][1];
  writeln(t.rows[2], "; ", t.rows[3]);
  t.rows[3][1] = 7;
  @assertOnGpu forall (sum, row) in zip(Sums, t.rows[1..3 by -1]) do sum = total(row) + total(t, 0);
  writeln(Sums, "; ", + reduce [row in t.rows] row.size);

  // This one falls back to the host.
  forall i in 1..2 do t.rows[i][1] = OnHost[i][i];
  writeln(t.rows);
}
