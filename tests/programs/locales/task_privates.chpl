use BlockDist, CyclicDist;

record noisy { var base = 100; proc deinit() { } }

var A = blockDist.createArray(0..<7, int), C = cyclicDist.createArray(0..<7, int);
forall i in A.domain with (var n = new noisy()) do A[i] = n.base + i;
forall i in A.domain[1..5] with (var s = "ab") do C[i] = A[i - 1] + A[i + 1] + s.size;
writeln(A, "\n", C);
