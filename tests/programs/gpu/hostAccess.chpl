// Host code sees what kernels wrote, and kernels see what host code wrote.
on here.gpus[0] {
  var A: [1..10000] int;
  for step in 1..3 {
    A[step] = A[10000] + 100;
    A += 1;
  }
  writeln(A[1..4], " ", A[10000]);

  for i in 1..10000 by -1 do A[i] = i;
  writeln(+ reduce A);

  // The same element, read and written on both sides of a launch.
  const before = A[5000];
  A[5001] = -1;
  forall a in A do a *= 2;
  writeln((before, A[5000], A[5001]));

  var rounds = 0;
  while A[1] < 100 { A *= 2; rounds += 1; }
  writeln(rounds);

  // A kernel takes a scalar's value at the launch.
  var offset = 1;
  forall a in A do a = offset;
  offset = 50;
  A[2] += offset;
  writeln(A[1..3]);

  // An array is freed, and its memory reused, while a kernel that reads it is queued.
  for step in 1..3 { var Scratch: [1..10000] int = step; A += Scratch; }
  writeln(A[1..3]);
}
