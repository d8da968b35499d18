// Casting an index to `complex`, and computing with complex values, are as fine in a kernel as on the CPU.
use Math;

proc everything(z) do
  return sqrt(z) + exp(z / 8) + log(z) + sin(z / 4) + tanh(z) + asin(z) + atanh(z) + z ** z / 1e3 +
         abs(z) + phase(z) + jn(2, z.re) + yn(1, z.re);

const onHost = [k in 1..4] everything(k + 0.5i);

on here.gpus[0] {
  var A, B, C: [1..4] complex;
  @assertOnGpu foreach k in 1..4 {
    A[k] = k: complex;
    B[k] = (1, k): complex * 1i;
    C[k] = A[k] + B[k] / (1 + 1i);
  }
  writeln(A, "\n", B, "\n", C);
  writeln(+ reduce (A * B), " ", * reduce B);

  var S: [1..2] complex(64) = 0.5 + 1i;
  @assertOnGpu foreach s in S do s *= conj(s) * 2i;
  @assertOnGpu foreach k in 1..1 do writeln(S[k], " ", abs(S[k]));

  @assertOnGpu foreach k in 1..4 do A[k] = everything(k + 0.5i);
  const onDevice = A;
  on Locales[0] do writeln(for k in 1..4 do isClose(onDevice[k], onHost[k], 1e-12));
}
