// With --gpu-recursion a kernel calls recursive procedures, which may use arrays, constants,
// references and parallel loops, print, and fail.
use GPU;
config const modulus = 1000, last = 3;
const weights = (3, 5);

proc fibonacci(n: int): int do return if n < 2 then n else fibonacci(n - 1) + fibonacci(n - 2);

proc isEven(n: int): bool do return n == 0 || isOdd(n - 1);
proc isOdd(n: int): bool do return n != 0 && isEven(n - 1);

proc reduced(x: int) do return x % modulus;
proc power(n: int): int do return if n == 0 then 1 else reduced(weights(0) * power(n - 1));

proc fill(ref A: [] int, low: int, high: int, ref calls: int) {
  assertOnGpu();
  calls += 1;
  if low == high {
    A[low] = + reduce (1..low);
  } else {
    fill(A, low, (low + high) / 2, calls);
    fill(A, (low + high) / 2 + 1, high, calls);
  }
}

proc countDown(const ref A: [] int, n: int) {
  if n == 0 then return;
  writeln("at ", n, ": ", A[n * last]);
  countDown(A, n - 1);
}

on here.gpus[0] {
  @assertOnGpu const F = [i in 1..10] fibonacci(i);
  @assertOnGpu const E = [i in 98..101] isEven(i);
  @assertOnGpu const P = [i in 6..8] power(i);
  writeln(F, "\n", E, "\n", P);

  var A: [1..8] int, calls = 0;
  @assertOnGpu forall half in 0..1 with (+ reduce calls) do fill(A, 4 * half + 1, 4 * half + 4, calls);
  writeln(A, " in ", calls, " calls");
  @assertOnGpu foreach 1..1 do countDown(A, 2);
  @assertOnGpu foreach 1..1 do countDown(A, 3);
}
