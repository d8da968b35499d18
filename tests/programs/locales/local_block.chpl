// A `local` block may use its own locale's part of an array, and no other.
use BlockDist;

var A = blockDist.createArray(1..4, int);
coforall loc in Locales do on loc do local do for i in A.localSubdomain() do A[i] = here.id;
writeln(A);
local false do A[1] = A[4];
local do A[1] = A[4];
