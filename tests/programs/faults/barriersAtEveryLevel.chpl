// Each block sorts its elements with barriers. The last block is not full, and the result is the
// same however the kernel is optimised.
use GPU;

config const n = 150;
param width = 64;

on here.gpus[0] {
  var A = [i in 0..<n] (i * 37) % 101;
  const Before = A;

  // Odd-even transposition sort.
  @gpu.blockSize(width) foreach i in 0..<n {
    const tile = createSharedArray(int, width), t = i % width, present = min(width, n - (i - t));
    tile[t] = A[i];
    for phase in 0..<width {
      syncThreads();
      if t % 2 == phase % 2 && t + 1 < present && tile[t] > tile[t + 1] then tile[t] <=> tile[t + 1];
    }
    syncThreads();
    A[i] = tile[t];
  }

  for first in 0..<n by width {
    const block = first..<min(first + width, n);
    write((&& reduce [i in block] (i == first || A[i - 1] <= A[i]),
           + reduce (A[block] ** 2 - Before[block] ** 2)));
  }
  writeln();
}
