// The sizes differ, on either locale.
config const onGpu = false;
on (if onGpu then here.gpus[0] else here) {
  var A: [1..10] int;
  A[1..5] = A;
}
