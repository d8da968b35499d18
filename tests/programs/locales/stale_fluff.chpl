// Without `updateFluff`, loops over a slice still read the elements themselves.
use StencilDist;
var C: [stencilDist.createDomain({1..5, 1..3, 1..4}, here.gpus, fluff = (1, 1, 1))] int;
for (i, j, k) in C.domain do C[i, j, k] = k;
for j in 1..3 do writeln(+ scan (C[1, j, ..] * 1), " ", + reduce C[1, j, ..]);

var Line: [stencilDist.createDomain({0..16}, here.gpus, fluff = (1,))] int = 0..16;
var Shifted: [Line.domain] int;
forall (shifted, next) in zip(Shifted[0..15], Line[1..16]) do shifted = next;
writeln(+ reduce Shifted);
