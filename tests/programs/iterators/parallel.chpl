// Parallel loops over iterators: through their own parallel loops, and through leaders and followers.
use GpuDiagnostics;

iter evens(n) do foreach i in 0..<n do yield 2 * i;
iter shifted(n) do forall i in evens(n) do yield i + 1;

on here.gpus[0] {
  var A: [0..7] int;
  var sum = 0;
  startGpuDiagnostics();
  @assertOnGpu foreach i in evens(4) do A[i] = i;
  @assertOnGpu forall i in shifted(4) with (+ reduce sum) { A[i] = -i; sum += i; }
  for i in shifted(2) do sum += 100;
  stopGpuDiagnostics();
  writeln(A, " ", sum, " ", getGpuDiagnostics()[0].kernel_launch);
}

var used: [iterKind.leader..iterKind.standalone] atomic int;

iter count(n) do for i in 1..n do yield i;

iter count(param tag: iterKind, n) where tag == iterKind.standalone {
  used[tag].add(1);
  coforall task in 0..1 do for i in 1 + task..n by 2 do yield i;
}

iter count(param tag: iterKind, n) where tag == iterKind.leader {
  used[tag].add(1);
  coforall half in (0..<n / 2, n / 2..<n) do yield (half,);
}

iter count(param tag: iterKind, n, followThis) where tag == iterKind.follower {
  for position in followThis(0) do yield position + 1;
}

var B: [1..6] int, total = 0;
const factor = 10;
forall i in count(6) do B[i] = factor * i;
forall (i, b, j) in zip(count(6), B, 101..) with (+ reduce total) { b += i; total += j; }
forall (b, i) in zip(B, count(6)) do b += 100 * i;
forall i in count(4) with (+ reduce total) do total += i;
writeln(B, " ", total, " ", used[iterKind.standalone].read(), " ", used[iterKind.leader].read());
