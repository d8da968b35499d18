// Kernels call functions of C's that are marked for the device.
use CTypes;
require "onDevice.cu";

extern {
  #include <math.h>
  typedef struct { double x, y; } point;
  static inline __host__ __device__ double length(point p) { return sqrt(p.x * p.x + p.y * p.y); }
  __host__ __device__ void split(long value, long *tens, long *ones);
}

pragma "codegen for CPU and GPU"
extern proc length(p: point): real;
pragma "codegen for CPU and GPU"
extern proc split(value: int, ref tens: int, ref ones: int);

for place in (here, here.gpus[0]) do on place {
  var Lengths: [1..3] real, Tens, Ones: [1..3] int;
  @gpu.assertEligible forall i in 1..3 {
    Lengths[i] = length(new point(3.0 * i, 4.0 * i));
    split(17 * i, Tens[i], Ones[i]);
  }
  writeln(Lengths, " ", Tens, " ", Ones);
}
