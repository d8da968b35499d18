// A reduce intent on an array combines element by element.
config const n = 1000;

proc tally(param isOnGpu: bool) {
  var counts: [0..2] int = 100, total = 0;
  forall i in 1..n with (+ reduce counts, + reduce total) {
    if isOnGpu then assertOnGpu();
    counts[i % 3] += 1;
    total += i;
  }

  var greatest: [0..1, 0..1] int;
  forall i in 1..n with (max reduce greatest) do
    greatest[i % 2, i / 2 % 2] = max(greatest[i % 2, i / 2 % 2], i);

  var halves: [1..2] real;
  forall i in 1..8 with (+ reduce halves) do halves reduce= [0.5, i];

  writeln(counts, " | ", total, " | ", halves, "\n", greatest);
}

use GPU;
tally(false);
on here.gpus[0] do tally(true);

var seen: domain(int);
forall i in 1..n with (+ reduce seen) do seen += i % 7;
writeln(seen.size);
