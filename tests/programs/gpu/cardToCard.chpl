// Copies between two GPUs, swaps across locales, and copies that run beside the task.
use GPU, GpuDiagnostics;
const (first, second) = (here.gpus[0], here.gpus[here.gpus.size - 1]);
on first var A: [1..3, 1..4] int;
on second var B: [1..3, 1..4] int;
var Host: [1..3, 1..4] int = -1;

startGpuDiagnostics();
on first do forall (i, j) in A.domain do A[i, j] = 10 * i + j;
B = A;
on first do A += 100;
on second do B[2..3, 1..2] = A[1..2, 3..4];
B[1, ..] = A[3, .. by -1];
A <=> Host;
stopGpuDiagnostics();
writeln(B, "\n", getGpuDiagnostics()[0], " ", A[2, 2], " ", Host[2, 2]);

// A kernel reads a copy of another card's array, and a loop that writes one runs on the host.
on first {
  forall (a, b) in zip(A, B) do a = b + 1;
  forall (a, b) in zip(A, B) do b = a + 1;
}
writeln(A[3, 4], " ", B[3, 4]);

var up = asyncGpuComm(A[1, ..], Host[2, ..]), down: GpuAsyncCommHandle;
down = asyncGpuComm(Host[3, ..], B[2, ..]);
gpuCommWait(up);
gpuCommWait(down);
gpuCommWait(up);
writeln(A[1, ..], "|", Host[3, ..], "|", canAccessPeer(first, first));
if canAccessPeer(first, second) {
  for enabled in (true, true, false, false) do setPeerAccess(first, second, enabled);
}
