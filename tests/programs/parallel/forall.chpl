// A forall or foreach visits each index of any range or domain exactly once.
proc visits(D) {
  var Seen: [D] int;
  forall i in D do Seen[i] += 1;
  foreach i in D do Seen[i] += 1;
  return (min reduce Seen, max reduce Seen, + reduce Seen);
}
writeln(visits({-500..500}));
writeln(visits({1..100 by -7, -3..3}));
writeln(visits({0..0, 1..37, -4..4 by 2}));
writeln(visits({1..3, 1..2, 7..7, 0..4}));

var A: [1..6] int;
forall i in 1..6 by -2 do A[i] = i;
forall a in A do a += 1;
[i in 1..2] A[i] *= 10;
forall i in 1..0 do A[99] = 0;
forall (i, j) in {1..3, 1..0} do A[99] = 0;
writeln(A);

var Triangle: [1..3, 1..3] int;
forall i in 1..3 do forall j in 1..i do Triangle[i, j] = + reduce (j..i);
writeln(Triangle);

forall i in 1..6 {
  if i % 2 == 0 then continue;
  var Scratch: [1..i] int = 1;
  const text = i: string + "!";
  A[i] = + reduce Scratch + text.size;
}
writeln(A);
