// Loops and arrays with no elements launch nothing and touch nothing.
use GpuDiagnostics;
config const zero = 0;
startGpuDiagnostics();
on here.gpus[0] {
  var Empty: [1..zero] int, Flat: [1..3, 1..zero] real;
  @assertOnGpu forall i in 1..zero do Empty[i] = 1;
  @assertOnGpu forall i in 5..zero by -2 do Empty[i] = 1;
  @assertOnGpu forall (i, j) in {5..zero, 9..zero} do Flat[i, j] = 1;
  Flat = Flat + 1;
  var sum = 7;
  forall e in Empty with (+ reduce sum) do sum += e;
  writeln((sum, + reduce Flat, max reduce Empty));
  const Copy = Empty;
  writeln("[", Copy, "]");
}
stopGpuDiagnostics();
writeln(getGpuDiagnostics()[0].kernel_launch);
