// The type of a distributed domain carries its distribution.
use BlockDist, ReplicatedDist;

const D = {1..1} dmapped new replicatedDist();
var Copied: D.type = D, Bare: D.type;
Bare = {1..1};

var A: [Copied] int, B: [Bare] int;
for loc in Locales do on loc do (A[1], B[1]) = (here.id + 1, here.id + 1);
for loc in Locales do on loc do writeln(A);
for loc in Locales do on loc do writeln(B);

const Blocks = blockDist.createDomain(1..4);
var Same: Blocks.type = {1..4};
writeln([Same] here.id);

var Some: sparse subdomain(Blocks), Others: Some.type;
Others += [1, 4];
writeln([Others] here.id);
