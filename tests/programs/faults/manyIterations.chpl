// A loop with more iterations than 32 bits can count runs each of them once.
use GPU;

config const n = (1 << 32) + 1000;

on here.gpus[0] {
  // The iterations at either end, and none in between, touch the array.
  var Hits: [0..<2000] int;
  proc visit(i) do if i < 1000 || i >= n - 1000 then gpuAtomicAdd(Hits[i % (n - 2000)], 1);
  foreach i in 0..<n do visit(i);
  @gpu.blockSize(1024) foreach i in 0..<n do visit(i);
  writeln((min reduce Hits, max reduce Hits, + reduce [i in 0..<n] 1));
}
