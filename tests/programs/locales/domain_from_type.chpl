// A type alone cannot yet give a domain its distribution, so an array over that is refused.
use ReplicatedDist;

const D = {1..1} dmapped new replicatedDist();
var Copied: D.type = D, Bare: D.type;

var A: [Copied] int;
for loc in Locales do on loc do A[1] = here.id + 1;
for loc in Locales do on loc do writeln(A);

Bare = {1..1};
var B: [Bare] int;
writeln(B);
