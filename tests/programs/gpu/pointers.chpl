// Kernels follow C pointers, and the host sees what they write through them.
use CTypes;

proc reverse(p: c_ptr(int), count: int) {
  for i in 0..<count / 2 do p[i] <=> p[count - 1 - i];
}

on here.gpus[0] {
  var A: [0..<8] int;
  const p = c_ptrTo(A);
  A[0] = 100;
  @assertOnGpu foreach i in 0..<8 do p[i] += i;
  writeln(A);

  A[7] = -7;
  const middle = c_ptrTo(A[4]);
  @assertOnGpu foreach i in 0..<4 do (middle + i).deref() *= 2;
  writeln(A);

  // Pointers made inside a kernel, to elements and to a local array.
  var B: [0..<2, 0..<3] int = [(i, j) in {0..<2, 0..<3}] 10 * i + j;
  writeln(B[0, 0]);
  @assertOnGpu foreach i in 0..<2 {
    var scratch: c_array(int, 3);
    for j in 0..<3 do scratch[j] = j;
    reverse(scratch, 3);
    reverse(c_ptrTo(B[i, 0]), 3);
    var triple = (0, 1, 2);
    reverse(c_ptrTo(triple[0]), 3);
    B[i, 0] += 50 * scratch[0] * triple[0];
  }
  writeln(B);

  // Both sides reach what is allocated on a GPU locale.
  const both = allocate(real, 4, clear = true);
  both[1] = 0.5;
  @assertOnGpu foreach i in 0..<4 do both[i] += i;
  writeln(both[1], " ", both[3]);
  deallocate(both);
}
