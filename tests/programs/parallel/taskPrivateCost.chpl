// A task's own variable that is costly to make is not made for each iteration.
var made: atomic int;

record Scratch {
  var uses = 0;
  proc init() { init this; made.add(1); }
}

var A: [1..100, 1..10] int, total = 0;
forall ((i, j), a) in zip(A.domain, A) with (var scratch: Scratch, + reduce total) {
  scratch.uses += 1;
  a = i * j;
  total += 1;
}
writeln(made.read() <= here.maxTaskPar, " ", total, " ", + reduce A);
