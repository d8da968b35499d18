// Calls, inner loops and early exits inside a kernel.
config const limit = 1000;
const Primes = (2, 3, 5);

proc collatz(in n: int) {
  var steps = 0;
  while true {
    if n == 1 || steps == limit then return steps;
    n = if n % 2 == 0 then n / 2 else 3 * n + 1;
    steps += 1;
  }
  return -1;
}
proc split(n: int, out tens: int, ref ones: int) { tens = n / 10; ones = n % 10; }

proc main() {
  on here.gpus[0] {
    var A: [1..7] int;
    @assertOnGpu forall i in 1..7 do A[i] = collatz(i);
    writeln(A);

    @assertOnGpu foreach i in 1..7 {
      if i == 1 then continue;
      label search for a in 1..i do for b in a..i by -1 do if a * b == 6 { A[i] = 10 * a + b; break search; }
    }
    writeln(A);

    const base = 100;
    proc nested(x) do return base + x;
    @assertOnGpu forall a in A {
      var tens = 0, ones = 0;
      split(a, tens, ones);
      select tens {
        when 0 do a = nested(ones);
        when 1 do for p in Primes do a += p;
        otherwise forall k in 1..ones with (+ reduce a) do a += k;
      }
    }
    writeln(A);
  }
}
