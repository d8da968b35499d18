// Ordinary constructs that must each cost one launch, and give the host's result.
use GPU, GpuDiagnostics;

const scale = 3;

proc scaled(i) do return scale * i;
proc put(ref A: [] int, i: int) { A[i] = -i; }
proc pair(i) do return (i, 2 * i);

proc report(what, result) {
  writeln(what, ": ", result, " in ", getGpuDiagnostics()[0].kernel_launch);
  resetGpuDiagnostics();
}

on here.gpus[0] {
  var A: [1..4] int, X, Y: [1..2, 1..3] int, sum = 0, outer = 1, count: atomic int;
  startGpuDiagnostics();

  forall i in 0..9 with (+ reduce sum) do sum += i;
  report("reduce intent", sum);
  foreach 1..1 with (ref outer) do outer = 2;
  report("ref intent", outer);
  foreach i in 1..4 do put(A, i);
  report("array passed by ref", A);
  foreach i in 1..4 do A[i] = scaled(i);
  report("constant in a callee", A);
  foreach i in 1..4 { var own: [1..10] int = i; A[i] = own[10]; }
  report("local array", A);
  foreach i in 1..4 do A[i] = pair(i)(1);
  report("tuple from a callee", A);
  foreach i in 1..10 do count.add(i);
  report("atomic", count);

  @assertOnGpu foreach (x, (i, j)) in zip(X, X.domain) do x = i - j;
  report("array zipped with its domain", X);
  var Differs = X != Y;
  report("comparison as an initializer", Differs);

  @assertOnGpu @gpu.blockSize(A.size) foreach a in A do a = __primitive("gpu blockDim x");
  report("block size from an array", A);
  @gpu.itersPerThread(3) @gpu.blockSize(1) foreach a in A do a = __primitive("gpu gridDim x");
  report("threads for 4 iterations, 3 each", A);
  A[3] = -7;
  report("value, then index", gpuMinLocReduce(A));

  @gpu.blockSize(32) foreach i in 1..0 { syncThreads(); A[1] = 99; }
  report("no iterations", (A[1], (+ scan A[1..0]).size));
}
