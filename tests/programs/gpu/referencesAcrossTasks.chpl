// A reference to a device element sees the kernels of other tasks, and what it stores outlasts them.
proc at(ref A, i) ref do return A[i];

iter bumping(ref A: [] int) { for i in 1..2 { A += 1; yield i; } }
iter counting() { for i in 1..2 do yield i; }

on here.gpus[0] var Shared: [1..2] int;
ref atModuleLevel = at(Shared, 1);
on here.gpus[0] do Shared += 1;
atModuleLevel += 10;
on here.gpus[0] do Shared *= 2;
writeln(atModuleLevel, " ", Shared);

on here.gpus[0] {
  var A, B: [1..2] int;
  ref chosen = if A.size == 2 then A[1] else B[1];
  cobegin with (ref A, ref B) { A += 1; B += 2; }
  writeln(chosen);

  ref first = at(B, 1);
  sync begin with (ref B) B += 1;
  first += 7;
  coforall 1..1 with (ref B) do B *= 2;
  writeln(first, " ", B);

  // The task starts before the reference is made.
  var go, done: sync bool, C: [1..2] int;
  sync {
    begin with (ref C) { go.readFE(); C += 5; done.writeEF(true); }
    ref late = at(C, 2);
    go.writeEF(true);
    done.readFE();
    const seen = late;
    writeln(seen);
  }

  var D: [1..2] int;
  ref walked = at(D, 1);
  var total = 0;
  for (i, j) in zip(counting(), bumping(D)) do total += walked;
  writeln(total);
}
