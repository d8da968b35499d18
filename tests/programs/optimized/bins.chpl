// Atomic updates reach their array, whether or not blocks collect them first.
use GPU;
config const n = 20000;

proc count(ref Bins) {
  const size = Bins.size, low = Bins.domain.low;
  foreach i in 0..<n do gpuAtomicAdd(Bins[low + i * 7 % size], 1: Bins.eltType);
}

on here.gpus[0] {
  var Small: [-3..6] uint(32) = 5, Wide: [1..10] int = -1, Large: [0..<10000] uint(32);
  count(Small);
  count(Wide);
  count(Large);
  writeln(Small[-3], " ", Small[6], " ", Wide[10], " ", Large[9999], " ", + reduce Wide);

  var Least, Most: [0..3] int(32), Sums: [0..1, 1..2] real, Signed: [0..0] int;
  Least = 1000;
  Most = -1000;
  foreach i in 0..<n {
    gpuAtomicMin(Least[i % 3], (i - 50): int(32));
    gpuAtomicMax(Most[i % 3], -(i + 5): int(32));
    gpuAtomicAdd(Sums[i % 2, 1 + i / 2 % 2], 0.5 * (i % 4));
    gpuAtomicAdd(Signed[0], -i);
  }
  writeln(Least, " / ", Most, " / ", Sums[1, 1], " ", Sums[0, 2], " ", Signed);

  var Counters: [1..4] atomic int;
  const total = + reduce [i in 1..n] i;
  var odd = 0;
  forall i in 1..n with (+ reduce odd) {
    if i % 2 == 1 then Counters[1 + i % 4].add(3);
    odd += i % 2;
  }
  writeln(Counters[1].read(), " ", Counters[2].read(), " ", odd);

  // Each ticket is the old value, so these must go to the array itself.
  var Next: [0..0] int, Tickets: [1..n] int;
  foreach i in 1..n do Tickets[i] = gpuAtomicAdd(Next[0], 1) + 1;
  writeln((+ reduce Tickets) == total);
}
