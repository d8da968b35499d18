// Each locale reads and writes its own copy of a replicated array, and may name another's.
use ReplicatedDist;

const D = {1..3} dmapped new replicatedDist();
var A: [D] int;

coforall loc in Locales with (ref A) do on loc do forall i in D do A[i] = 10 * here.id + i;
A.replicand(Locales[1])[2] = -1;
for loc in Locales do on loc do writeln(A);
writeln(A.replicand(Locales[2]));
