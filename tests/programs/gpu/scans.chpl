// Scans and filters, on the host and in kernels, against serial loops.
use GPU;

// A tile has 5,376 integers, and this many make more than one group of tiles.
config const n = 200_000;

proc serially(param op: string, A: []) {
  var total = A.first;
  return for (x, order) in zip(A, 0..) do
    step(total, if order == 0 then x else if op == "+" then total + x else max(total, x));
}

proc step(ref total, value) { total = value; return total; }

proc same(name, A: [], B: []) do if !A.equals(B) then writeln(name, " differs at size ", A.size);

proc small() {
  const A = [3, 1, 4, 1, 5], B = A > 1;
  writeln(+ scan A, "; ", * scan A, "; ", min scan A, "; ", max scan A);
  writeln(& scan A, "; ", | scan A, "; ", ^ scan A, "; ", + scan B);
  writeln(&& scan B, "; ", || scan !B, "; ", minmax scan A[..2]);
  writeln(maxloc scan zip(A, A.domain), "; ", + scan (2..8 by 3), "; ", (+ scan A[2..3]).domain);
  writeln(+ scan [(i, j) in {1..2, 1..3}] i * j);
  writeln([x in A] if x > 1 then -x, "; ", + reduce [x in A] if x != 4 then x / 2.0, "; ",
          (+ scan [x in A] if x > 5 then x).size);
}

proc large() {
  for size in (1, 5375, 5376, 5377, n) {
    const A = [i in 1..size] (i * 7919) % 1009 - 500;
    var S: [0..<size] int;
    S = + scan A;
    same("sum", S, serially("+", A));
    same("fused", max scan (A: real(32) / 4), serially("max", A: real(32) / 4));
    same("bytes", + scan A: int(8), serially("+", A: int(8)));
    const Pairs = [a in A] (a: int(16), a / 2.0);
    same("tuples", + scan Pairs, serially("+", Pairs));
    same("filter", [i in 1..size] if i % 3 == 1 then i, [i in 1..size by 3] i);

    // The target is also read, backwards.
    const Expected = serially("+", S[.. by -1]);
    S = + scan S[.. by -1];
    same("overlap", S, Expected);
  }
}

small();
large();
writeln(+ scan ["a", "b", "c"], "; ", [s in ["x", "", "y"]] if s != "" then s + s);
on here.gpus[0] {
  small();
  large();

  var R = [i in 1..n] 1.0 / i;
  @assertOnGpu const First = + scan R;
  for 1..3 do same("repeated", + scan R, First);

  var K = [i in 1..n] (i * 7919 + 5) % n, E: [1..9 by 2] real(32) = [2, 7, 1, 7, 1];
  writeln((gpuSumReduce(K > 4), gpuMinReduce(E), gpuMaxReduce(K)), gpuMinLocReduce(E), gpuMaxLocReduce(E));
  gpuSort(K);
  writeln(&& reduce (K == 0..<n));
  gpuScan(E);
  R[2] = nan;
  gpuSort(R[1..4]);
  writeln(E, "; ", R[1..5]);
}
