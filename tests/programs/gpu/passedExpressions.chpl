// A promoted expression that is passed on is still one kernel, with no array in between.
use GpuDiagnostics;

proc sumOfSquares(values) do return + reduce (values * values);

on here.gpus[0] {
  var A, B: [1..4] real;
  A = 5;
  B = 2;
  const scale = 2.0;
  startGpuDiagnostics();
  const total = sumOfSquares(A - scale * B + 2);
  stopGpuDiagnostics();
  writeln(total, " in ", getGpuDiagnostics()[0].kernel_launch);
}
