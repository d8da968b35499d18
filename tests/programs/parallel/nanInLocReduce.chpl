// 'minloc' and 'maxloc' give the first NaN, wherever it lies and however the loop is shared out.
config const n = 5000;

for place in (here, here.gpus[0]) do on place {
  for first in (1, n / 2, n) {
    var A: [1..n] real = [i in 1..n] i % 7;
    (A[first], A[n]) = (nan, nan);
    writeln(minloc reduce zip(A, A.domain), " ", maxloc reduce zip(A, A.domain));
  }
}
