// Assigning between strided slices gives the same result in every direction between host and GPU.
const Whole = {1..6, 0..5}, steps = (1, 2, -1, -3);
const Source = [(i, j) in Whole] 10 * i + j;

proc assigned(from: locale, to: locale, rows: int, columns: int) {
  var Result: [Whole] int;
  on from {
    const From = Source;
    on to {
      var To: [Whole] int;
      To[2..5 by rows, 1..4 by columns] = From[1..4 by -rows, 2..5 by columns];
      To += 1;
      Result = To;
    }
  }
  return Result;
}

const gpu = here.gpus[0];
var right = 0;
for rows in steps do for columns in steps {
  var Expected: [Whole] int = 1;
  for (i, k) in zip(2..5 by rows, 1..4 by -rows) do
    for (j, l) in zip(1..4 by columns, 2..5 by columns) do Expected[i, j] += 10 * k + l;
  for from in (here, gpu) do for to in (here, gpu) do right += Expected.equals(assigned(from, to, rows, columns));
}
writeln(right, " of 64");
