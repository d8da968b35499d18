// A task has streams of its own, and whoever it hands over to sees what its kernels did.
config const n = 3000;
const gpus = here.gpus, share = n / gpus.size;
var Whole: [0..<n] int, total = 0;
coforall (gpu, k) in zip(gpus, 0..) with (+ reduce total) do on gpu {
  const mine = k * share..#share;
  var Part: [mine] int = 1;
  // Two tasks on one card, on neighbouring elements.
  coforall half in 0..1 do forall i in mine by 2 align half do Part[i] += i;
  total += + reduce Part;
  Whole[mine] = Part;
  assert(here == gpu && Part.locale == gpu);
}
writeln(total == n * (n + 1) / 2, " ", && reduce (Whole == 1..n));

on gpus[0] {
  var A, B: [1..n] int, ready, taken: sync bool;
  A = 1;
  sync {
    begin {
      assert(here.isGpu());
      B = A + 1;
      ready.writeEF(true);
      taken.readFE();
      A += B;
    }
    ready.readFE();
    write(B[n], " ");
    B *= 2;
    B[1] = 0;
    taken.writeEF(true);
  }
  write(A[1], " ", A[n], " ");
  // A task that runs alone does not wait after each launch, but must when it ends.
  coforall task in 1..1 do for i in 1..3 do A *= 2;
  writeln(+ reduce A == 8 * (5 * n - 4));
}

// Kernels of several tasks update one atomic variable, and different parts of one tuple.
var hits: atomic int, marks: 4 * int(8);
coforall task in 0..3 with (ref marks) do on gpus[task % gpus.size] {
  for step in 1..50 {
    @assertOnGpu forall i in 1..2000 do hits.add(1);
    @assertOnGpu foreach i in 1..1 with (ref marks) do marks(task) += 1;
  }
}
writeln(hits.read(), " ", marks);
