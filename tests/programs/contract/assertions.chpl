// Each way of asserting, against each kind of obstacle. The words are those of the Chapel compiler.
use GPU;
config param way = 0;

extern proc labs(x: int): int;
var total = 0;
proc readsTotal() do return total;
proc middle() do return readsTotal();

on here.gpus[0] {
  if way == 1 then forall i in 1..3 { assertOnGpu(); labs(i); }
  if way == 2 then forall i in 1..3 { assertOnGpu(); var Work: [1..2] int = i, More: [1..Work[1]] int; }
  if way == 3 then forall i in 1..3 { assertOnGpu(); new Error(); }
  if way == 4 { @assertOnGpu foreach i in 1..3 do "%i".format(i); }
  if way == 5 { @gpu.assertEligible var A = [i in 1..3] middle(); }
  if way == 6 { @assertOnGpu var x = 1; }
  if way == 7 { @assertOnGpu while false { } }

  // An assertion holds in a loop inside a kernel, and one under an `if` is left to run time.
  forall i in 1..3 { @assertOnGpu forall j in 1..3 { } }
  forall i in 1..3 { if i > 3 then assertOnGpu(); labs(i); }
  writeln("accepted");
}
