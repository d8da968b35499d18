// A callee's use of a module-level variable keeps a loop off the GPU.
var factor = 2;
proc inner(x: int) do return factor * x;
proc outer(x: int) do return inner(x);
on here.gpus[0] {
  var A: [1..3] int;
  @assertOnGpu forall i in 1..3 do
    A[i] = outer(i);
}
