// Without `updateFluff`, loops over a slice still read the elements themselves.
use StencilDist;
var C: [stencilDist.createDomain({1..5, 1..3, 1..4}, here.gpus, fluff = (1, 1, 1))] int;
for (i, j, k) in C.domain do C[i, j, k] = k;
for j in 1..3 do writeln(+ scan (C[1, j, ..] * 1), " ", + reduce C[1, j, ..]);
