// A recursive call keeps a loop off the GPU.
proc depth(n: int): int do return if n == 0 then 0 else 1 + depth(n - 1);
on here.gpus[0] {
  var A: [1..3] int;
  @assertOnGpu forall i in 1..3 do A[i] = depth(i);
}
