// A loop that cannot be a kernel runs on the host, on the same device arrays.
use GpuDiagnostics;
var factor = 3;
proc usesGlobal(x: int) do return factor * x;
proc factorial(n: int): int do return if n == 0 then 1 else n * factorial(n - 1);

on here.gpus[0] {
  var A: [1..4] int = 1..4;
  startGpuDiagnostics();
  forall a in A do a = factorial(a);
  A = usesGlobal(A);
  forall a in A do a += (a: string).size;
  stopGpuDiagnostics();
  A += 1;
  writeln(A, " ", getGpuDiagnostics()[0].kernel_launch);

  var Words: [1..2] string = "w", Nested: [1..2] [1..2] int;
  forall i in 1..2 { Words[i] += i: string; Nested[i] += i; }
  writeln(Words, " ", Nested);
}
