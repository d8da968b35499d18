// A kernel visits each index once, whatever the rank, bounds and strides.
proc visit(D) {
  on here.gpus[0] {
    var Seen: [D] int;
    @assertOnGpu forall i in D do Seen[i] += 1;
    writeln((min reduce Seen, max reduce Seen, + reduce Seen));
  }
}
for n in (1, 31, 513, 70001) do visit({-7..#n});
visit({1..1000 by -7});
visit({-1..70000, 3..4});
visit({5..5, 0..1030});
visit({1..9 by 4, -3..3, 0..66 by -2});
visit({1..3, 0..4, -2..-1, 1..33});

on here.gpus[0] {
  var Four: [1..2, 0..0, -1..0, 1..4 by -3] int;
  @assertOnGpu forall (i, j, k, l) in Four.domain do Four[i, j, k, l] = 100 * i + 10 * k + l;
  writeln(Four[2, 0, -1, 4], " ", Four[1, 0, 0, 1]);

  var Ends: [0..2] uint;
  @assertOnGpu foreach (end, i) in zip(Ends, max(uint) - 2..max(uint) by -1) do end = max(uint) - i;
  writeln(Ends);
  @assertOnGpu foreach i in 253: uint(8)..255: uint(8) do Ends[i - 253] = i;
  writeln(Ends);
}
