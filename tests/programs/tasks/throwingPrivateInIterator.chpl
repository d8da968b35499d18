// Each of the iterator's tasks makes its own `x`, and one that throws runs no iteration.
proc start(fails: bool): int throws {
  if fails then throw new Error("no start");
  return 10;
}

iter two() { yield 1; yield 2; }
iter two(param tag) where tag == iterKind.standalone do coforall i in 1..2 do yield i;

for fails in [false, true] {
  var total: atomic int;
  try {
    forall i in two() with (var x = start(fails)) do total.add(x + i);
  } catch e: TaskErrors {
    for error in e do if error!.message() != "no start" then writeln("unexpected");
    write("thrown ");
  }
  writeln(total.read());
}
