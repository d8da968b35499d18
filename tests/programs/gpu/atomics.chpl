// Atomic variables, fields and arrays, and the gpuAtomic procedures: on the host and in kernels.
use GPU;

record Tally { var hits: atomic int(32); var weight: atomic real; }

proc bump(counter: atomic int) do counter.add(2);

proc methods(type t) {
  var x: atomic t = 12;
  var expected: t = 3;
  const updates = (x.fetchAdd(5), x.fetchSub(1), x.exchange(9), x.fetchMin(7), x.fetchMax(8));
  const missed = x.compareExchange(expected, 1);
  const swaps = (missed, expected: int, x.compareExchangeWeak(expected, 2), x.compareAndSwap(2, 6));
  x.waitFor(6);
  atomicFence();
  return (updates: (5 * int), swaps, x.read(memoryOrder.acquire): int);
}

proc check(type t) {
  var results: [0..0] methods(t).type;
  foreach result in results do result = methods(t);
  if results[0] != methods(int) then writeln(t: string, " gave ", results);
}

proc count(param onGpu: bool) {
  var sum, twos, ticket: atomic int, tally: Tally, flag: atomic bool, winners: atomic uint(8);
  var bins: [0..3] atomic uint, order: [0..<1000] int, bits: atomic int(16) = 0x0f0;
  forall i in 1..1000 {
    if onGpu then assertOnGpu();
    sum.add(i);
    bump(twos);
    bins[i % 4].add(i: uint, memoryOrder.relaxed);
    order[ticket.fetchAdd(1)] = i;
    tally.hits.sub(1);
    tally.weight.add(0.5);
    if !flag.testAndSet() then winners.add(1);
    if i == 1 then bits.or(0x00f); else if i == 2 then bits.xor(0x100); else bits.and(0x1cf);
  }
  writeln((sum, twos, + reduce order, tally, flag, winners, bits), " ", bins);
  flag.clear();
  bins.write(7);
  writeln(flag, " ", bins.read());

  var I: [0..6] int = [0, 0, 5000, -1, -1, 0, 0], U: [0..3] uint(32), R: [0..1] real(32);
  foreach i in 1..1000 {
    gpuAtomicAdd(I[0], i);
    gpuAtomicSub(I[1], i);
    gpuAtomicMin(I[2], 10 - i);
    gpuAtomicMax(I[3], i);
    gpuAtomicAnd(I[4], ~(1 << i % 8));
    gpuAtomicOr(I[5], 1 << i % 8);
    gpuAtomicXor(I[6], i);
    gpuAtomicInc(U[0], 6);
    gpuAtomicDec(U[1], 6);
    gpuAtomicMax(U[2], (i << 22): uint(32));
    if gpuAtomicCAS(U[3], 0, 9) == 0 then gpuAtomicExch(R[0], 2.5);
    gpuAtomicAdd(R[1], 0.25);
  }
  writeln(I, "; ", U, "; ", R);
}

writeln(methods(int));
count(false);
on here.gpus[0] {
  check(int(8)); check(uint(16)); check(int(32)); check(uint); check(real(32)); check(real);
  count(true);
}
writeln((atomic int): string, " ", isAtomicType(atomic real), " ", isAtomic(1));
