// Arrays, tuples and loops that belong to one iteration do not take it off the GPU.
use BitOps, GPU;

config const n = 4;
const Corners = {1..2, 0..2};

record Window { var last: [0..1] int; }

proc trace(i: int) {
  var M: [Corners] real = 0.5;
  M[2, 1] = i;
  return + reduce M[2, ..];
}

proc triple(i: int) do return [i, 2, 3];
proc doubled(A: []) { var B = A * 2; return B; }

proc run(param onGpu: bool) {
  var S: [1..n] int, A, B: [1..n, 1..n] int;
  inline proc check() do if onGpu then assertOnGpu();

  forall i in 1..n {
    check();
    for round in 1..2 {
      var t: [1..10 by 3] int;
      for j in t.domain do t[j] += i * j;
      S[i] += t[10] + t.size;
    }
  }
  writeln(S);

  forall i in 1..n with (var scratch: [0..#3] int(8), in n) {
    check();
    scratch = i: int(8);
    var w: Window, counts: 4 * int;
    w.last[i % 2] = n;
    counts[i - 1] = 100;
    const sums = + scan doubled(triple(i)), wide = doubled([1, 2, 3, 4, 5]);
    S[i] = scratch[2] + w.last[0] + counts[1] + sums[2] + wide[4] + (2 * trace(i)): int;
  }
  writeln(S);

  forall i in 1..n {
    check();
    forall j in 1..n do B[i, j] = 10 * i + j;
    A[i, ..] = B[i, ..];
    const ends: [1..2] int = A[i, 1..4 by 3];
    if i % 2 == 0 then A[i, 2..] = A[i, ..n - 1]; else A[i, ..n - 1] = A[i, 2..];
    var sum = + reduce ends;
    forall a in A[i, ..] with (+ reduce sum) do sum += a;
    S[i] = sum;
  }
  writeln(A, "\n", S);

  var Bits: [0..1] (6 * int(8), 3 * uint);
  foreach (bits, x) in zip(Bits, (0: int(8), -88: int(8))) {
    check();
    bits = ((clz(x), ctz(x), popCount(x), parity(x), rotl(x, 1), rotr(x, 11)),
            (clz(x: uint(8): uint), popcount(x: uint), rotr(x: uint(8): uint, 4)));
  }
  writeln(Bits);
}

run(false);
on here.gpus[0] do run(true);
