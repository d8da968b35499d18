// Three locales and `cyclicDist`: owners, strided local indices, and a zip with a block-distributed array.
use BlockDist, CyclicDist;

const Space = {1..10};
const Dealt = Space dmapped new cyclicDist(startIdx = 1);
var C: [Dealt] int;
var B = blockDist.createArray(Space, int);

forall i in Dealt do C[i] = here.id;
writeln(C);

for loc in Locales do on loc do writeln(here.id, ": ", for i in Dealt.localSubdomain() do i);

// The first array of a zip decides where an iteration runs.
forall (b, c) in zip(B, C) do b = 10 * here.id + c;
writeln(B);
forall (c, b) in zip(C, B) do c = 100 * here.id + b;
writeln(C);
