// The host fills one remote array and assigns it to another.
on here.gpus[0] var A: [1..100] int;
on here.gpus[0] var B: [1..100] int;
A = 1;
B = A;
writeln(B[42], " ", B.locale);

// Two kernels in a row use remote arrays of two dimensions.
on here.gpus[0] var Even, Odd: [1..8, 1..8] bool;
on here.gpus[0] {
  @assertOnGpu forall (i, j) in Even.domain do Even[i, j] = Odd[j, i];
  @assertOnGpu forall (i, j) in Odd.domain do Odd[i, j] = Even[j, i];
}
writeln(|| reduce Even, " ", || reduce Odd);
