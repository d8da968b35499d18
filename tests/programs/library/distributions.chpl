// On one node, a distributed domain has all its indices there.
use BlockDist, CyclicDist, StencilDist, ReplicatedDist, BlockCycDist, CommDiagnostics;

const space = {1..2, 1..3};
const blocked = space dmapped new blockDist(boundingBox = space);
var A: [blocked] int;
forall (i, j) in blocked do A[i, j] = 10 * i + j + here.id;
writeln(A, "\n", A.localSubdomain(), " ", A.targetLocales().size);

var line: domain(1) dmapped new cyclicDist(startIdx = 1) = {1..2};
var B: [line] real = 0.5;
line = {1..3};
writeln(B);

const dist = new blockCycDist(startIdx = 0, blocksize = 2);
writeln(dist.createDomain(0..4), " ", cyclicDist.createDomain(1..2, 3..4));
writeln(blockDist.createArray(1..3, int, 7), " ", blockDist.createArray({0..1}, bool));

var C: [stencilDist.createDomain({0..3}, fluff = (1,))] int = 0..3;
C.updateFluff();
var R: [{1..2} dmapped new replicatedDist()] int;
R.replicand(here) = 5;
writeln(C, " ", R, " ", getCommDiagnostics());

writeln(blockDist.createDomain(space, targetLocales = here.gpus));
