// `real(16)` is IEEE's binary16, with the same results on the host and in kernels.
use IO, Random, Sort;
type half = real(16);
config const tenth = 0.1: half, n = 5000;

writeln(numBits(half), " ", max(half), " ", tenth, " ", (tenth * 2).type: string, " ",
        (tenth * 0.5).type: string, " ", (tenth * n: real(32)).type: string);
// Ties go to even, and the least subnormal is 2 ** -24.
const ties = (2049: half, 2051: half, 65519.0: half, 65520.0: half, 0x1p-25: half, 0x1.8p-24: half);
writeln(ties);
writef("%.3dr %?\n", "1.001": half, tenth + 1i);

for place in (here, here.gpus[0]) do on place {
  const Given = [2049.0, 2051.0, 65519.0, 65520.0, 0x1p-25, 0x1.8p-24], Halves = Given: half;
  writeln(Halves);
  var A: [1..n] half = 1, B: [1..4] half;
  @gpu.assertEligible forall i in 1..4 do B[i] = sqrt(i: half) + max(i: half, 2) / 3;
  writeln(B, " ", + reduce A, " ", max reduce B, " ", B: int);
  fillRandom(A, 3);
  sort(A);
  writeln(isSorted(A), " ", abs(+ reduce A - n / 2) < 100, " ", A[1] >= 0, " ", A[n] <= 1);
}
