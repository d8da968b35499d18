// Each product of a GPU's arrays is a kernel, beside the one that clears its result.
use GpuDiagnostics, LinearAlgebra, LinearAlgebra.Sparse;

proc report(sum: int) {
  writeln(sum, " ", getGpuDiagnostics()[0].kernel_launch >= 3);
  resetGpuDiagnostics();
}

on here.gpus[0] {
  const A = [(i, j) in {1..20, 1..20}] if (i + j) % 3 == 0 then i else 0, x = [i in 0..<20] i;
  const S = CSRMatrix(A);
  startGpuDiagnostics();
  report(+ reduce dot(A, A));
  report(+ reduce dot(A, x));
  report(+ reduce dot(S, x));
  report(+ reduce outer(x, x));
}
