// GpuDiagnostics counts one launch for each loop, promotion and default-initialised array.
use GpuDiagnostics;

proc launches() {
  const count = getGpuDiagnostics()[0].kernel_launch;
  resetGpuDiagnostics();
  return count;
}

var Host: [1..8] real;
startGpuDiagnostics();
Host += 1;
writeln(launches());
on here.gpus[0] {
  var A, B: [1..8] real;
  writeln(launches());
  A = B + 2 * A + 1;
  writeln(launches());
  for 1..3 do forall i in 1..8 do forall j in 1..2 do B[i] = j;
  writeln(launches());
  var C = A * B, D = [(i, j) in {1..2, 1..2}] i + j;
  writeln(launches());
  var Literal = [1, 2, 3];
  for a in A do a = 0;
  writeln(launches());
  var Copy = Host;
  Host = A;
  writeln(getGpuDiagnostics()[0]);
  stopGpuDiagnostics();
  A += 1;
  writeln(launches());

  startVerboseGpu();
  foreach a in A do a = 1;
  stopVerboseGpu();
}
