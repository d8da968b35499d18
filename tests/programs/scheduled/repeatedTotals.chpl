// A team of several warps merges totals again and again, through the same shared memory.
config const rows = 100, columns = 2048, rounds = 3;
on here.gpus[0] {
  var Totals: [1..rows] int;
  forall i in 1..rows {
    var total = i;
    for 1..rounds do total = + reduce [j in 1..columns] (total + j * j) % 1000;
    Totals[i] = total;
  }
  writeln(+ reduce Totals);
}
