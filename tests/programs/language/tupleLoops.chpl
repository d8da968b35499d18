// A serial loop over a tuple sees what its earlier iterations did to it.

proc runningSums(in t: 4 * int) {
  for (x, i) in zip(t, 0..) do
    if i < 3 then t(i + 1) += x;
  return t;
}
writeln(runningSums((1, 2, 3, 4)));

iter positions() { for i in 1..3 do yield i; }
var t = (1, 1, 1);
for (i, x) in zip(positions(), t) do
  if i < 3 then t(i) = 2 * x;
writeln(t);

on here.gpus[0] {
  var T: [1..2] 3 * int = (1, 1, 1);
  @assertOnGpu forall j in 1..2 do
    for x in T[j] do T[j](2) += j * x;
  writeln(T);

  // The last iteration's kernel reads what the first two added.
  var A: [1..2] int, steps = (1, 2, 3);
  for step in steps {
    @assertOnGpu forall a in A do a += step;
    steps(2) += 10;
  }
  writeln(A);
}
