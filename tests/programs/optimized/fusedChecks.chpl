// The first loop's failure is reported, though the second would fail in an earlier iteration.
config const n = 10;
on here.gpus[0] {
  var A: [1..n] int, B: [2..n + 1] int;
  forall i in 1..n + 1 do A[i] = i;
  forall i in 1..n + 1 do B[i] = A[i];
}
