// Loops that depend on their threads: block sizes, indices, shared memory and barriers.
use GPU, GpuDiagnostics;

config const size = 7;

proc place() do return (__primitive("gpu blockIdx x"), __primitive("gpu threadIdx x"));
proc shape() do return (__primitive("gpu gridDim x"), __primitive("gpu blockDim x"));

// Each block's sum, by halving. It is called from a loop, and the last block is not full.
proc blockSum(value: int, present: int) {
  const t = __primitive("gpu threadIdx x"): int, sums = createSharedArray(int, 64);
  sums[t] = value;
  for param round in 0..5 {
    syncThreads();
    param gap = 32 >> round;
    if t < gap && t + gap < present then sums[t] += sums[t + gap];
  }
  syncThreads();
  return sums[0];
}

on here.gpus[0] {
  var P: [1..10] 2 * int(32), Q: [1..2, 1..3] 2 * int(32), S: [0..<150] int;
  startVerboseGpu();
  @gpu.blockSize(size - 3) foreach i in 1..10 do P[i] = place();
  forall q in Q { setBlockSize(Q.size - 1); q = place(); }
  @gpu.blockSize(3) const Shapes = [1..4] shape();
  const Default = [1..513] shape();
  stopVerboseGpu();
  writeln(P, "\n", Q, "\n", Shapes[4], " ", Default[1]);

  @gpu.itersPerThread(3) foreach p in P do p = place();
  writeln([p in P] p(1));
  @gpu.itersPerThread(size - 4, cyclic=true) @gpu.blockSize(2) foreach p in P do p = place();
  writeln([p in P] 2 * p(0) + p(1));

  var total = 0;
  @gpu.blockSize(64) forall i in 0..<150 with (+ reduce total) {
    S[i] = blockSum(i, min(64, 150 - i / 64 * 64));
    total += S[i];
  }
  writeln((S[0], S[127], S[149], total));

  for threads in (1, size, 33, 1024) {
    var sum = 0, most = 0.0;
    @gpu.blockSize(threads) @gpu.itersPerThread(2)
    forall i in 1..2501 with (+ reduce sum, max reduce most) { sum += i; most reduce= i; }
    write((sum, most));
  }
  writeln();

  @gpu.blockSize(64) foreach i in 0..<128 {
    const pairs = createSharedArray((int(8), real), 64), hits = createSharedArray(int(32), 1);
    pairs[i % 64] = (1, i);
    if i % 64 == 0 then hits[0] = 0;
    syncWarp();
    const (one, neighbour) = pairs[i % 64 ^ 1];
    syncThreads();
    gpuAtomicAdd(hits[0], one);
    syncThreads();
    S[i] = 1000 * hits[0] + neighbour: int;
  }
  writeln(S[62..65]);

  var ticks: [0..0] bool;
  foreach tick in ticks {
    const start = gpuClock();
    gpuWritef("%d|%5.2f|%-4s|%#llx|%c|%%\n", -size, 0.5: real(32), "ab".c_str(), 255: uint, 65);
    tick = gpuClock() > start;
  }
  const card = deviceAttributes(here);
  writeln((ticks[0], gpuClocksPerSec(0) > 100_000_000, card.warpSize, card.maxThreadsPerBlock,
           card.name != ""));
}
gpuWritef("%s %e\n", "host", 1.5);
