// Loops over several GPUs reduce into an array with fluff, and as kernels into one of the host's.
use BlockDist, StencilDist;
const D = blockDist.createDomain({0..8, 0..13}, here.gpus);
var Least: [stencilDist.createDomain({0..6}, here.gpus, fluff = (1,))] real;
forall (i, j) in D with (min reduce Least) do
  Least[(i & 6) + 0] = min(Least[(i & 6) + 0], (j - 20 + i): real);
writeln(Least);

var Counts: [0..2] int;
@assertOnGpu forall (i, j) in D with (+ reduce Counts) do Counts[j % 3] += 1;
writeln(Counts);
