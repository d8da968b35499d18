// The kernel that `belfry doctor` tries.
use GPU;

on here.gpus[0] {
  var A: [1..1000] real;
  @assertOnGpu forall i in 1..1000 do A[i] = exp(log(i: real));    // these come from libdevice
  assert(abs((+ reduce A) - 500500) < 1e-6, "the kernel's result is wrong");
}
